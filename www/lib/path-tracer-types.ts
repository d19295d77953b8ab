import type { Environment } from './environment.js';
import type { Scene } from './scene/scene.js';
import type { Progress, TaskOptions } from './task.js';

type Vector = Readonly<[number, number, number]>;

/** A CSS colour, which is sRGB, or three or four linear numbers. */
export type SkyColor = string | ArrayLike<number>;

/** With neither `position` nor `matrix`, it frames the whole scene. */
export interface Camera {
  position?: ArrayLike<number>;
  /** Default: the origin. */
  target?: ArrayLike<number>;
  /** Default: +Y. */
  up?: ArrayLike<number>;
  /** In place of those three: camera to world, looking along -Z, as three.js's `matrixWorld`. */
  matrix?: ArrayLike<number>;
  /** The full vertical angle of a perspective view, in degrees. Default: 45. */
  fovY?: number;
  /** The full height of an orthographic view. Giving it makes the view orthographic. */
  height?: number;
  /** A kind, or a perspective or orthographic matrix, whose near and far planes are ignored. */
  projection?: 'perspective' | 'orthographic' | 'panoramic' | ArrayLike<number>;
  /** The diameter of the lens in scene units, for depth of field. Default: 0, a pinhole. */
  aperture?: number;
  /** Default: the distance to `target`. */
  focusDistance?: number;
}

/** A camera as the tracer uses it. */
export interface PlacedCamera extends Omit<Camera, 'matrix'> {
  position: Vector;
  target: Vector;
  up: Vector;
}

/** What `tracer.set` keeps, and `render()` can replace for one picture. */
export interface PictureSettings {
  /** The light around the scene: a picture, an even colour, or `null` for none. Default: `'studio'`. */
  environment?: Environment | SkyColor | null;
  /** Default: 1. */
  environmentIntensity?: number;
  /** Degrees about +Y. It turns a background picture too. */
  environmentRotation?: number;
  /**
   * What the camera sees beyond the scene: `'environment'` (the default), `'transparent'`, another environment,
   * or a colour, which goes on after tone mapping.
   */
  background?: Environment | SkyColor;
  /** An endless floor that shows only shadows: under the scene, or at a height. */
  shadowCatcher?: boolean | { height?: number };
  /** Default, or null: one that frames the whole scene. */
  camera?: Camera | null;
  /** Whether the camera sees through the backs of single-sided materials, as glTF asks. Default: true. */
  backfaceCulling?: boolean;
  /** The most scattering events on a path, up to 256: 1 is direct light. Default: 8. */
  maxBounces?: number;
  /** For each pixel. Default: 256 for `render()`, and 1024 before the live view stops. */
  samples?: number;
  /** Of a still. Default: 1024. */
  width?: number;
  /** Default: 768. */
  height?: number;
  /** Default: on for the live view, where it fades out as samples add up, and off for `render()`. */
  denoise?: boolean;
  /** The most radiance that one indirect sample adds. It trades fireflies for bias. Default, or null: no limit. */
  clamp?: number | null;
  /** A factor before tone mapping. The default, `'auto'`, meters scenes with punctual lights and is 1 for others. */
  exposure?: number | 'auto';
  /** Default: `'neutral'`, Khronos PBR Neutral. */
  toneMapping?: 'neutral' | 'agx' | 'aces' | 'none';
  /** Pictures with the same seed and settings are the same. Default: 0. */
  seed?: number;
}

export interface PathTracerSettings extends PictureSettings {
  scene?: Scene;
  /** Milliseconds of GPU time for each frame of the live view. Default: 12. */
  frameBudget?: number;
}

export interface PathTracerOptions extends PathTracerSettings {
  scene: Scene;
}

export interface RenderOptions extends PictureSettings, TaskOptions {
  /** Renders only these pixels of the picture, and gives a picture of their size. */
  region?: { x?: number; y?: number; width?: number; height?: number };
  /** Where in each pixel's sequence to start. Renders of adjoining ranges average to the render of them all. */
  firstSample?: number;
  /** Images of the first hit, for `picture.outputs`: three values a pixel, then its coverage. */
  outputs?: readonly ('albedo' | 'normal' | 'depth' | 'instance')[];
}

/** How far the live view is. `done` and `total` count pixel samples. */
export interface LiveProgress extends Progress {
  /** That every pixel has. */
  samples: number;
  /** It has all its samples, and traces nothing until something changes. */
  converged: boolean;
}

export interface PathTracerEvents {
  /** The live view got further, or started again. */
  progress: CustomEvent<LiveProgress>;
  converged: CustomEvent<LiveProgress>;
}
