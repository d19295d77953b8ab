import { Clipboard } from './clipboard.js';
import { type CameraTarget, Controls, type FlyOptions, type OrbitOptions } from './controls.js';
import { demand, messageOf, permitted, RayfrontError } from './error.js';
import type { Gpu } from './gpu.js';
import { Input } from './input.js';
import { Resource } from './resource.js';
import type { RawFrame, RawWindow } from './wasm/main.js';
import type {
  Drawable,
  Frame,
  WindowCanvas,
  WindowEvents,
  WindowOptions,
  WindowSettings,
  WindowSize,
} from './window-types.js';

/** A canvas can show one window, so a new one replaces the old. */
const windows = new WeakMap<WindowCanvas, GpuWindow>();

function createCanvas(parent: Element | undefined): HTMLCanvasElement {
  if (!globalThis.document)
    throw new RayfrontError('unsupported', 'in a worker, a window needs an OffscreenCanvas');
  demand(parent === undefined || typeof parent?.appendChild === 'function', '`parent` must be an element');
  const canvas = document.createElement('canvas');
  canvas.style.cssText = `display:block;width:100%;height:100%;${parent ? '' : 'position:fixed;inset:0'}`;
  return (parent ?? document.body).appendChild(canvas);
}

/** A canvas, kept at the screen's resolution, with its frame loop and its input. */
export class GpuWindow extends Resource<RawWindow, WindowEvents> {
  readonly canvas: WindowCanvas;
  readonly input: Input;
  readonly clipboard: Clipboard;
  /** @internal */
  protected override readonly callsBack = true;
  readonly #gpu: Gpu;
  readonly #target: RawFrame;
  readonly #callbacks = new Set<(frame: Frame) => void>();
  /** These run before the callbacks. @internal */
  readonly controls = new Set<Controls>();
  readonly #cleanUps: (() => void)[] = [];
  #frames = 0;
  /** Kept between resizes, since asking for it is much of what an empty frame costs. */
  #frameSize: WindowSize | undefined;
  /** The latest of each callback and of each of the controls. */
  readonly #failures = new WeakMap<object, string>();

  /** @internal */
  static create(gpu: Gpu, given?: WindowCanvas | WindowOptions, options: WindowOptions = {}): GpuWindow {
    const isCanvas = (value: unknown): value is WindowCanvas =>
      typeof (value as WindowCanvas)?.getContext === 'function';
    if (given && !isCanvas(given) && 'canvas' in Object(given)) [given, options] = [given.canvas, given];
    if (isCanvas(given)) {
      windows.get(given)?.destroy();
      return new GpuWindow(gpu, given, options);
    }
    // Null is what a selector that found nothing gives.
    if (given !== undefined && given?.constructor !== Object) {
      throw new RayfrontError('invalid-argument', `createWindow takes a canvas, not ${String(given)}`);
    }
    const settings = given ?? options;
    const canvas = createCanvas(settings.parent);
    try {
      const window = new GpuWindow(gpu, canvas, settings);
      window.#cleanUps.push(() => canvas.remove());
      return window;
    } catch (error) {
      canvas.remove();
      throw error;
    }
  }

  private constructor(gpu: Gpu, canvas: WindowCanvas, options: WindowOptions) {
    const onFrame = (time: number, delta: number): boolean => this.#runFrame(time, delta);
    const emit = (type: keyof WindowEvents, detail: unknown): void => {
      if (type === 'resize') this.#frameSize = undefined;
      this.emit(type, detail);
    };
    const emitInput = (type: never, detail: unknown): unknown => this.input.emit(type, detail);
    super(new gpu.wasm.RawWindow(gpu.raw, canvas, options, onFrame, emit, emitInput), 'window');
    this.canvas = canvas;
    this.#gpu = gpu;
    this.#target = this.raw.frame();
    this.input = new Input(this.raw.input());
    this.clipboard = new Clipboard(gpu.wasm);
    this.#cleanUps.push(
      gpu.on('restored', () => this.requestFrame()),
      gpu.on('destroy', () => this.destroy()),
    );
    windows.set(canvas, this);
    try {
      this.raw.start();
      this.set(options);
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** The size in device pixels, which is zero while the canvas takes no room. */
  get size(): WindowSize {
    return this.raw.size();
  }

  /** How many frames have been drawn. */
  get frames(): number {
    return this.#frames;
  }

  /** Changes the settings that are given. */
  set(settings: WindowSettings): void {
    this.raw.set(settings);
  }

  /** Sets the size in CSS pixels. Inside a frame callback, it takes effect after that frame. */
  resize(width: number, height: number): void {
    this.raw.resize(width, height);
  }

  /** Calls `callback` for each frame, after those added before it, until the returned function is called. */
  onFrame(callback: (frame: Frame) => void): () => void {
    if (typeof callback !== 'function')
      throw new RayfrontError('invalid-argument', 'onFrame takes a function');
    this.raw.requestFrame();
    this.#callbacks.add(callback);
    return () => void this.#callbacks.delete(callback);
  }

  /** Asks for one more frame, when drawing on demand. */
  requestFrame(): void {
    // A load that ends after the window was destroyed may still ask.
    if (!this.destroyed) this.raw.requestFrame();
  }

  get fullscreen(): boolean {
    return this.raw.holds('fullscreenElement');
  }

  /** Browsers allow entering only in response to a click or a key. */
  async setFullscreen(on: boolean): Promise<void> {
    if (on === this.fullscreen) return;
    await permitted('full screen', () => this.raw.ask(on ? 'requestFullscreen' : 'exitFullscreen'));
  }

  get pointerLock(): boolean {
    return this.raw.holds('pointerLockElement');
  }

  /** Hides the pointer and reports only its movement. Browsers allow it only in response to a click or a key. */
  async setPointerLock(on: boolean): Promise<void> {
    if (on === this.pointerLock) return;
    await permitted('pointer lock', () => this.raw.ask(on ? 'requestPointerLock' : 'exitPointerLock'));
  }

  /** Circles the camera of a path tracer, or of anything with `set({ camera })`, around its target. */
  createOrbitControls(target: CameraTarget, options?: OrbitOptions): Controls<OrbitOptions> {
    return new Controls(
      new this.#gpu.wasm.RawControls(this.input.raw, false, options),
      this,
      target,
      options,
    );
  }

  /** Flies that camera through the scene. */
  createFlyControls(target: CameraTarget, options?: FlyOptions): Controls<FlyOptions> {
    return new Controls(new this.#gpu.wasm.RawControls(this.input.raw, true, options), this, target, options);
  }

  /** Stops the frames, removes every listener, and leaves the canvas as it was found. */
  override destroy(): void {
    if (this.destroyed) return;
    this.#callbacks.clear();
    this.controls.forEach((controls) => controls.destroy());
    super.destroy();
    this.input.destroy();
    this.#cleanUps.forEach((cleanUp) => cleanUp());
    queueMicrotask(() => this.#target.free());
  }

  #runFrame(time: number, delta: number): boolean {
    let isOpen = true;
    const draw = <Options>(drawable: Drawable<Options>, options?: Options): void => {
      if (!isOpen)
        throw new RayfrontError('not-allowed', 'this frame is over: draw inside the onFrame callback');
      if (!drawable?.drawInto)
        throw new RayfrontError('invalid-argument', 'frame.draw takes something drawable');
      if (!this.destroyed) drawable.drawInto(this.#target, options);
    };
    const { width, height, pixelRatio } = (this.#frameSize ??= this.size);
    const frame: Frame = {
      width,
      height,
      pixelRatio,
      time,
      delta,
      index: this.#frames++,
      input: this.input,
      draw,
    };
    for (const controls of this.controls) this.#attempt(controls, () => controls.update(delta));
    for (const callback of [...this.#callbacks]) {
      if (this.#callbacks.has(callback)) this.#attempt(callback, () => callback(frame));
    }
    isOpen = false;
    return this.#callbacks.size > 0;
  }

  /** An error that comes back in every frame is reported once. */
  #attempt(source: object, action: () => void): void {
    try {
      action();
    } catch (error) {
      if (messageOf(error) !== this.#failures.get(source)) reportError(error);
      this.#failures.set(source, messageOf(error));
    }
  }
}
