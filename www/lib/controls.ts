import { demand } from './error.js';
import { Resource } from './resource.js';
import type { RawControls } from './wasm/main.js';
import type { GpuWindow } from './window.js';

type Vector = [number, number, number];

/** What controls read and change of a camera. They pass its other fields on. */
export interface ControlledCamera {
  position: Readonly<Vector>;
  target: Readonly<Vector>;
  up?: Readonly<Vector>;
  /** In degrees. */
  fovY?: number;
  /** Of an orthographic view. */
  height?: number;
}

/** Anything that controls can drive. */
export interface CameraTarget {
  /** Read before each move, so that a camera set from outside is carried on from. */
  readonly camera?: ControlledCamera;
  set(changes: { camera: ControlledCamera }): unknown;
}

export interface ControlsOptions {
  /** Where to start. Needed if the target has no `camera`. */
  camera?: ControlledCamera;
  /** While false, the wheel and touches scroll the page again. */
  enabled?: boolean;
  pan?: boolean;
  zoom?: boolean;
  /** Seconds by which the camera trails a gesture. Default: 0.06. */
  damping?: number;
}

export interface OrbitOptions extends ControlsOptions {
  /** Degrees a second. */
  autoRotate?: number;
  minDistance?: number;
  maxDistance?: number;
}

export interface FlyOptions extends ControlsOptions {
  /** Scene units a second. Default: half the distance to the camera's target. */
  speed?: number;
}

export interface ControlsEvents {
  /** The controls moved the camera. */
  change: CustomEvent<ControlledCamera>;
}

/** Moves a camera by mouse, touch, keys and gamepad, at the start of each of a window's frames. */
export class Controls<Options extends ControlsOptions = ControlsOptions> extends Resource<
  RawControls,
  ControlsEvents
> {
  readonly #window: GpuWindow;
  readonly #target: CameraTarget;
  #camera: ControlledCamera | undefined;

  /** @internal */
  constructor(
    raw: RawControls,
    window: GpuWindow,
    target: CameraTarget,
    options: ControlsOptions | undefined,
  ) {
    super(raw, 'controls');
    this.#window = window;
    this.#target = target;
    try {
      demand(
        typeof target?.set === 'function' && (options?.camera ?? target.camera),
        'controls need a target with set({ camera }), and a camera to start from',
      );
      if (options?.camera) this.#move(options.camera);
    } catch (error) {
      this.destroy();
      throw error;
    }
    window.controls.add(this);
  }

  /** Changes the options that are given. */
  set(options: Options): void {
    this.raw.set(options);
    if (options?.camera) this.#move(options.camera);
  }

  /** @internal */
  update(seconds: number): void {
    if (this.#target instanceof Resource && this.#target.destroyed) return this.destroy();
    if (!this.raw.gather(seconds)) return;
    const before = (this.#target.camera ?? this.#camera) as ControlledCamera;
    const { position = [], target = [], up = [0, 1, 0], fovY = 45, height = 0 } = before;
    const numbers = Float64Array.of(...position, ...target, ...up, fovY, height);
    this.raw.apply(numbers);
    const vector = (at: number): Vector => [numbers[at], numbers[at + 1], numbers[at + 2]];
    const camera = {
      ...before,
      position: vector(0),
      target: vector(3),
      ...(height > 0 && { height: numbers[10] }),
    };
    this.#move(camera);
    this.emit('change', camera);
  }

  override destroy(): void {
    this.#window.controls.delete(this);
    super.destroy();
  }

  #move(camera: ControlledCamera): void {
    this.#camera = camera;
    this.#target.set({ camera });
  }
}
