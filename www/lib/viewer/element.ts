import { RayfrontError } from '../error.js';
import type { GpuOptions } from '../gpu.js';
import type { PathTracer } from '../path-tracer.js';
import type { Scene } from '../scene/scene.js';
import { checkTask } from '../task.js';
import { PROPERTIES, reflect, type ViewerAttributes } from './attributes.js';
import { Chrome } from './chrome.js';
import { type Orbit, orbitOf } from './framing.js';
import { Session } from './session.js';
import type { ViewerBlobOptions, ViewerEvents } from './types.js';

interface Listening {
  addEventListener<Type extends keyof ViewerEvents>(
    type: Type,
    listener: (event: ViewerEvents[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<Type extends keyof ViewerEvents>(
    type: Type,
    listener: (event: ViewerEvents[Type]) => void,
    options?: boolean | EventListenerOptions,
  ): void;
}

/** In metres. As a string, it is a value for an attribute. */
export interface Point {
  x: number;
  y: number;
  z: number;
}

/** A server has no `HTMLElement`. */
const Base = (globalThis.HTMLElement ?? Object) as unknown as new () => Listening &
  HTMLElement &
  ViewerAttributes;

function pointOf([x, y, z]: readonly number[] = [0, 0, 0]): Point {
  return Object.defineProperty({ x, y, z }, 'toString', { value: () => `${x}m ${y}m ${z}m` });
}

/** `<rayfront-viewer>`: a path-traced glTF model, with the attributes and events of `<model-viewer>`. */
export class RayfrontViewer extends Base {
  /** For the one device that all viewers share. Set it before the first loads. */
  static gpuOptions: GpuOptions = {};
  static readonly observedAttributes: readonly string[] = [...PROPERTIES.keys()];

  readonly #chrome = new Chrome(this);
  readonly #changed = new Set<keyof ViewerAttributes>();
  readonly #nearness = new IntersectionObserver(
    (entries) => {
      this.#isNear ||= entries.some((entry) => entry.isIntersecting);
      this.#schedule();
    },
    { rootMargin: '200px' },
  );
  #session: Session | undefined;
  #isScheduled = false;
  #isNear = false;
  #isDismissed = false;
  #hasPicture = false;

  static {
    reflect(this.prototype);
  }

  /** Whether the model of `src` is ready. */
  get loaded(): boolean {
    return this.#session?.url === this.src && this.#session?.stage !== undefined;
  }

  /** For whatever the attributes do not cover. Null until `load`; each `src` has its own. */
  get tracer(): PathTracer | null {
    return this.#session?.stage?.tracer ?? null;
  }

  /** The model, to edit. Null until `load`. */
  get scene(): Scene | null {
    return this.tracer?.scene ?? null;
  }

  get availableVariants(): string[] {
    return this.scene?.variants ?? [];
  }

  get availableAnimations(): string[] {
    return this.scene?.animations.map(({ name }) => name) ?? [];
  }

  get paused(): boolean {
    return !this.#session?.stage?.playing;
  }

  /** Of the animation, in seconds. */
  get duration(): number {
    const animations = this.scene?.animations ?? [];
    return (animations.find(({ name }) => name === this.animationName) ?? animations[0])?.duration ?? 0;
  }

  get currentTime(): number {
    return this.scene?.time ?? 0;
  }

  set currentTime(time: number) {
    this.#update();
    this.scene?.play(undefined, { time, speed: this.scene.playing ? 1 : 0 });
  }

  play(): void {
    this.#update();
    this.#session?.stage?.setPlaying(true);
  }

  pause(): void {
    this.#update();
    this.#session?.stage?.setPlaying(false);
  }

  /** Where the camera is now. As a string, it is a value for `camera-orbit`. */
  getCameraOrbit(): Orbit {
    this.#update();
    const camera = this.tracer?.camera;
    const orbit = camera ? orbitOf(camera.position, camera.target) : { theta: 0, phi: 0, radius: 0 };
    return Object.defineProperty(orbit, 'toString', {
      value: () => `${orbit.theta}rad ${orbit.phi}rad ${orbit.radius}m`,
    });
  }

  getCameraTarget(): Point {
    this.#update();
    return pointOf(this.tracer?.camera.target);
  }

  /** The vertical angle, in degrees. */
  getFieldOfView(): number {
    this.#update();
    return this.tracer?.camera.fovY ?? 0;
  }

  /** Of the model's bounds. */
  getDimensions(): Point {
    return pointOf(this.#session?.stage?.framing.size);
  }

  /** Applies the camera attributes now. They are never eased. */
  jumpCameraToGoal(): void {
    this.#update();
  }

  /** With `reveal="manual"`, loads the model and shows it. */
  dismissPoster(): void {
    this.#isDismissed = true;
    this.#schedule();
  }

  /** Renders a still of the view. It loads the model first if need be, and rejects if that fails. */
  async toBlob(options: ViewerBlobOptions = {}): Promise<Blob> {
    const signal = options?.signal;
    checkTask({ signal });
    this.#update(true);
    if (!this.#session)
      throw new RayfrontError('not-allowed', 'toBlob needs a viewer that is in a page and has a `src`');
    return (await this.#session.settled(signal)).toBlob(options ?? {});
  }

  /** @internal */
  connectedCallback(): void {
    // A property that was set before the element was defined hides the accessor.
    for (const name of PROPERTIES.values()) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#nearness.observe(this);
    this.#schedule();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#nearness.disconnect();
    this.#isNear = false;
    this.#schedule();
  }

  /** @internal */
  attributeChangedCallback(attribute: string): void {
    this.#changed.add(PROPERTIES.get(attribute)!);
    this.#schedule();
  }

  /** Changes in one task apply together, so an element that is moved keeps its model. */
  #schedule(): void {
    if (!this.#isScheduled) queueMicrotask(() => this.#update());
    this.#isScheduled = true;
  }

  #update(mustLoad = false): void {
    if (!this.#isScheduled && !mustLoad) return;
    this.#isScheduled = false;
    const changed = new Set(this.#changed);
    this.#changed.clear();
    this.#chrome.update(this);

    const url = this.isConnected ? this.src : null;
    if (this.#session && this.#session.url !== url) {
      this.#session.end();
      [this.#session, this.#hasPicture] = [undefined, false];
    }
    const isRevealed = this.reveal !== 'manual' || this.#isDismissed;
    if (this.#session) {
      this.#session.update(changed);
    } else if (url && (mustLoad || this.loading === 'eager' || (this.#isNear && isRevealed))) {
      this.#session = this.#open(url);
    }
    this.#chrome.showPoster(!(this.#hasPicture && isRevealed));
    this.#chrome.canvas.style.visibility = isRevealed && this.#session ? '' : 'hidden';
  }

  #open(url: string): Session {
    const emit = (type: string, detail: unknown): void =>
      void this.dispatchEvent(new CustomEvent(type, { detail }));
    const onPicture = (): void => {
      if (!this.#hasPicture) this.#schedule();
      this.#hasPicture = true;
    };
    return new Session(
      { viewer: this, chrome: this.#chrome, gpuOptions: RayfrontViewer.gpuOptions, emit, onPicture },
      url,
    );
  }
}
