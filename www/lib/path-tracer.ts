import { Environment } from './environment.js';
import type { Gpu } from './gpu.js';
import type {
  LiveProgress,
  PathTracerEvents,
  PathTracerOptions,
  PathTracerSettings,
  PictureSettings,
  PlacedCamera,
  RenderOptions,
} from './path-tracer-types.js';
import { withToolkit } from './main-module.js';
import { Picture } from './picture.js';
import { rawOf, Resource } from './resource.js';
import { Scene } from './scene/scene.js';
import { nextTask } from './scene/steps.js';
import type { RawEnvironment, RawFrame, RawPathTracer } from './wasm/main.js';
import type { Drawable } from './window-types.js';

/** What is at a pixel. */
export interface PickResult extends NonNullable<ReturnType<Scene['describeHit']>> {
  /** In world space. */
  position: [number, number, number];
  /** From the camera. */
  distance: number;
  /** As in the `instance` output and in ray queries on `scene.tlas`. */
  instance: number;
  geometry: number;
  primitive: number;
}

const NEEDS_SCENE = '`scene` must be a scene from loadScene or createScene';

function environmentsOf(settings: PictureSettings | undefined): [RawEnvironment?, RawEnvironment?] {
  const raws = [settings?.environment, settings?.background].map((it) =>
    it instanceof Environment ? it.raw : undefined,
  );
  return [raws[0]?.share(), raws[1]?.share()];
}

/** Renders a scene, progressively in a window or to a still. */
export class PathTracer extends Resource<RawPathTracer, PathTracerEvents> implements Drawable {
  readonly #gpu: Gpu;
  #scene: Scene;
  #progress: LiveProgress = { samples: 0, done: 0, total: 0, converged: false };
  readonly #wake = (): void => this.raw.wake();

  private constructor(gpu: Gpu, scene: Scene) {
    super(new gpu.wasm.RawPathTracer(gpu.raw, rawOf(scene, Scene, NEEDS_SCENE)), 'path tracer');
    this.#gpu = gpu;
    this.#scene = scene;
  }

  /** @internal */
  static async create(gpu: Gpu, options: PathTracerOptions): Promise<PathTracer> {
    const tracer = new PathTracer(gpu, options?.scene);
    try {
      if (options.environment === undefined) tracer.set({ environment: 'studio' });
      tracer.set(options);
      // Finding the emissive triangles gets a task of its own, and so do their tree and the shaders' linking.
      await nextTask();
      tracer.raw.gatherEmitters();
      await nextTask();
      await tracer.raw.compile();
      return tracer;
    } catch (error) {
      tracer.destroy();
      throw error;
    }
  }

  get scene(): Scene {
    return this.#scene;
  }

  /** The live view's camera, also where it frames the scene by itself. */
  get camera(): PlacedCamera {
    return this.raw.camera();
  }

  /** As of the last frame that it was drawn on. */
  get progress(): LiveProgress {
    return this.#progress;
  }

  /** Changes the settings that are given. The live view starts again only if its samples no longer apply. */
  set(settings: PathTracerSettings): void {
    const { scene = this.#scene } = settings ?? {};
    const next = scene === this.#scene ? undefined : rawOf(scene, Scene, NEEDS_SCENE);
    this.raw.set(settings, ...environmentsOf(settings));
    if (next) {
      this.raw.setScene(next);
      this.#scene.removeEventListener('change', this.#wake);
      this.#scene = scene;
    }
    scene.addEventListener('change', this.#wake);
    this.#wake();
  }

  /** A still of the scene as it is now. If the scene is edited before it ends, it rejects with `scene-changed`. */
  async render(options?: RenderOptions): Promise<Picture> {
    return new Picture(this.#gpu.wasm, await this.raw.render(options, ...environmentsOf(options)));
  }

  /**
   * What the live view shows at a point, in CSS pixels from the canvas's top left; null for the background.
   * Before the tracer is drawn, the point is a pixel of a still.
   */
  async pick(x: number, y: number): Promise<PickResult | null> {
    const scene = this.#scene;
    const hit = await withToolkit(() => this.raw.pick(x, y));
    return hit && { ...scene.describeHit(hit.instance, hit.geometry), ...hit };
  }

  /** The scene and the environments live on. */
  override destroy(): void {
    this.#scene.removeEventListener('change', this.#wake);
    super.destroy();
  }

  /** Called by `frame.draw`. @hidden */
  drawInto(frame: RawFrame): void {
    const before = this.#progress;
    const now: LiveProgress = (this.#progress = this.raw.draw(frame, performance.now() / 1000));
    const hasMoved = now.done !== before.done || now.total !== before.total;
    if (hasMoved) this.emit('progress', now);
    if (now.converged && (hasMoved || !before.converged)) this.emit('converged', now);
  }
}
