import { GpuBuffer } from './buffer.js';
import type { Gpu } from './gpu.js';
import { Picture } from './picture.js';
import { rawOf, Resource } from './resource.js';
import type { TaskOptions } from './task.js';
import type { Tlas } from './tlas.js';
import { type Bindings, type ShaderOptions, UserShader } from './user-shader.js';
import type { RawBindings, RawFrame, RawRayPipeline } from './wasm/main.js';

/** The names of the functions that handle one kind of geometry. */
export interface HitGroup {
  closestHit?: string;
  anyHit?: string;
  intersection?: string;
}

/** The most that one call of a stage emits. Each is 1 unless given. */
export interface MaxEmits {
  /** Rays from raygen. */
  primaryRays?: number;
  /** Rays from a closest-hit or miss stage. */
  rays?: number;
  /** Shadow rays and shadow queries from any stage. */
  shadowRays?: number;
}

export interface RayPipelineOptions extends ShaderOptions {
  /** Generations of rays, the primary one included. Later rays are not traced. Default: 8. */
  maxDepth?: number;
  /**
   * Emitting more is the error `too-many-rays`. Without it, stages may emit any number, unless they write to a
   * resource: then it is 1. Declaring 1 also selects the fastest kernels.
   */
  maxEmits?: number | MaxEmits;
  /** Names for the accumulators 1, 2 and so on of `rtAccumulateTo`, which come back in `picture.outputs`. */
  outputs?: readonly string[];
  /** The shader binding table. What is left out is the function that is named after its stage, if there is one. */
  raygen?: string;
  miss?: readonly string[];
  hitGroups?: readonly HitGroup[];
  unoccluded?: string;
  resolve?: string;
  /** How the bounce loop is dispatched. The results are the same. Default: `direct`, which is faster. */
  scheduling?: 'direct' | 'indirect';
  /** The most memory for ray queues. Default: 150 MiB, or a third of the gpu's `memoryBudget`. */
  queueBytes?: number;
}

/** What every launch of a pipeline takes. */
export interface LaunchOptions {
  /** Needed unless the stages emit no ray. */
  tlas?: Tlas;
  bindings?: Bindings;
  /** The floats that `rtAddSum` adds to. */
  sums?: GpuBuffer;
  /** How many times raygen runs for each launch id. A picture is the mean of its samples. Default: 1. */
  samples?: number;
  /** The first `rtSampleIndex()`. Default: 0. */
  firstSample?: number;
  /** Replaces the pipeline's. */
  maxDepth?: number;
}

export interface RayRenderOptions extends LaunchOptions, TaskOptions {
  width: number;
  height: number;
}

export interface RayDispatchOptions extends LaunchOptions {
  /** The launch size, along one to three axes. */
  size: number | readonly number[];
}

export interface RayDrawOptions extends LaunchOptions {
  /**
   * Adds each frame's samples to those before. It starts again when the size, the TLAS or anything in `bindings`
   * changes, and at `reset()`. What shaders write is not seen as a change.
   */
  accumulate?: boolean;
  /** With `accumulate`, tracing stops here. */
  maxSamples?: number;
}

/** A user's ray-tracing stages. Draw it with `frame.draw(pipeline, { tlas, bindings })`. */
export class RayPipeline extends Resource<RawRayPipeline> {
  readonly #gpu: Gpu;
  readonly #shader: UserShader;

  private constructor(gpu: Gpu, raw: RawRayPipeline, shader: UserShader) {
    super(raw, 'ray pipeline');
    this.#gpu = gpu;
    this.#shader = shader;
  }

  /** @internal */
  static async create(gpu: Gpu, options: RayPipelineOptions): Promise<RayPipeline> {
    const stages = new gpu.wasm.RawStages(options);
    try {
      return await UserShader.compile(gpu, stages.shader(), options, async (shader) => {
        const sizes = [
          shader.layouts.size('RtPayloadSize'),
          shader.layouts.size('RtShadowPayloadSize'),
        ] as const;
        return new RayPipeline(gpu, await stages.build(gpu.raw, ...sizes, options), shader);
      });
    } finally {
      stages.free();
    }
  }

  /** The samples in each pixel of the last frame that was drawn. */
  get samples(): number {
    return this.raw.samples();
  }

  /** Launches one raygen for each pixel and sample. It rejects with `scene-changed` if its inputs are edited. */
  async render(options: RayRenderOptions): Promise<Picture> {
    return new Picture(
      this.#gpu.wasm,
      await this.#bind(options, (raw, bindings) => raw.render(bindings, options)),
    );
  }

  /**
   * Launches rays that are not pixels. The work is submitted at once, so later calls see its results. The promise
   * resolves when it is done, and rejects if a stage faulted.
   */
  async dispatch(options: RayDispatchOptions): Promise<void> {
    await this.#bind(options, (raw, bindings) => raw.dispatch(bindings, options));
  }

  /** Called by `frame.draw`. @hidden */
  drawInto(frame: RawFrame, options?: RayDrawOptions): void {
    this.#bind(options, (raw, bindings) => raw.draw(frame, bindings, options));
  }

  /** Makes the next frame start its accumulation again. */
  reset(): void {
    this.raw.reset();
  }

  override destroy(): void {
    if (!this.destroyed) this.#shader.destroy();
    super.destroy();
  }

  #bind<T>(options: LaunchOptions | undefined, use: (raw: RawRayPipeline, bindings: RawBindings) => T): T {
    const { raw } = this;
    return this.#shader.bind(options, (bindings) => {
      const sums = options?.sums;
      if (sums !== undefined)
        bindings.buffer('rtSums', rawOf(sums, GpuBuffer, '`sums` must be a buffer'), undefined, 4);
      return use(raw, bindings);
    });
  }
}
