import type { PictureSettings } from '../path-tracer-types.js';

/** The element's properties. Each reflects the attribute of its name in kebab case. */
export interface ViewerAttributes {
  /** The URL of a .glb or .gltf file. */
  src: string | null;
  /** What screen readers call it. */
  alt: string | null;
  /** The URL of an image to show until the model does, or where it cannot. */
  poster: string | null;
  /** `eager` loads at once. `auto` and `lazy` wait until the element is near the viewport. */
  loading: 'auto' | 'lazy' | 'eager';
  /** `manual` keeps the poster until `dismissPoster()`. */
  reveal: 'auto' | 'manual';
  cameraControls: boolean;
  disableZoom: boolean;
  disablePan: boolean;
  /** `pan-y` or `pan-x` leaves touches in that direction to scroll the page. */
  touchAction: 'none' | 'pan-x' | 'pan-y';
  autoRotate: boolean;
  /** Azimuth from +Z toward +X, angle from +Y, and distance. A percentage is of the distance that frames the model. */
  cameraOrbit: string;
  /** Three lengths. `auto` is the middle of the model. */
  cameraTarget: string;
  /** The vertical angle, which widens where the element is too narrow for the model. `auto` is 30deg. */
  fieldOfView: string;
  /** The URL of an equirectangular picture that lights the model. Default: the skybox, or else a studio. */
  environmentImage: string | null;
  /** The URL of one to show behind it. Without one, the element's CSS background shows. */
  skyboxImage: string | null;
  /** Null is 1, except that a model with its own lights is metered. */
  exposure: number | null;
  toneMapping: 'auto' | 'neutral' | 'commerce' | 'aces' | 'agx' | 'linear' | 'none';
  /** Above 0, the model casts its shadow on a floor. */
  shadowIntensity: number;
  autoplay: boolean;
  /** Default: the first. */
  animationName: string | null;
  variantName: string | null;
  /** For each pixel, before it stops. Null is 1024. */
  samples: number | null;
}

const DEFAULTS: ViewerAttributes = {
  src: null,
  alt: null,
  poster: null,
  loading: 'auto',
  reveal: 'auto',
  cameraControls: false,
  disableZoom: false,
  disablePan: false,
  touchAction: 'none',
  autoRotate: false,
  cameraOrbit: '0deg 75deg 105%',
  cameraTarget: 'auto auto auto',
  fieldOfView: 'auto',
  environmentImage: null,
  skyboxImage: null,
  exposure: null,
  toneMapping: 'auto',
  shadowIntensity: 0,
  autoplay: false,
  animationName: null,
  variantName: null,
  samples: null,
};
const NUMBERS = ['exposure', 'shadowIntensity', 'samples'];

/** Each attribute's property. @internal */
export const PROPERTIES = new Map(
  Object.keys(DEFAULTS).map((name) => [
    name.replace(/[A-Z]/g, '-$&').toLowerCase(),
    name as keyof ViewerAttributes,
  ]),
);

/** Defines the properties. As in HTML, an attribute that makes no sense counts as absent. @internal */
export function reflect(prototype: HTMLElement): void {
  for (const [attribute, name] of PROPERTIES) {
    const absent = DEFAULTS[name];
    Object.defineProperty(prototype, name, {
      get(this: HTMLElement) {
        const text = this.getAttribute(attribute);
        if (absent === false) return text !== null;
        if (!text) return absent;
        return NUMBERS.includes(name)
          ? Number(text) >= 0 && Number(text) < Infinity
            ? Number(text)
            : absent
          : text;
      },
      set(this: HTMLElement, value: unknown) {
        if (absent === false) this.toggleAttribute(attribute, Boolean(value));
        else if (value === null || value === undefined) this.removeAttribute(attribute);
        else this.setAttribute(attribute, String(value));
      },
    });
  }
}

const TONE_MAPS = new Map<string, PictureSettings['toneMapping']>([
  ['aces', 'aces'],
  ['agx', 'agx'],
  ['linear', 'none'],
  ['none', 'none'],
]);
const MOST_SAMPLES = 2 ** 20;
const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** @internal */
export const samplesOf = ({ samples }: ViewerAttributes, absent: number): number =>
  clamp(Math.round(samples ?? absent), 1, MOST_SAMPLES);

/** @internal */
export function settingsOf(attributes: ViewerAttributes): PictureSettings {
  const { exposure, toneMapping, shadowIntensity } = attributes;
  return {
    exposure: exposure === null ? 'auto' : clamp(exposure, 1e-9, 1e9),
    toneMapping: TONE_MAPS.get(toneMapping) ?? 'neutral',
    shadowCatcher: shadowIntensity > 0,
    samples: samplesOf(attributes, 1024),
  };
}
