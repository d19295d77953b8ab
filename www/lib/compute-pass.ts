import { GpuBuffer } from './buffer.js';
import { type Bytes, isBytes } from './bytes.js';
import type { Gpu } from './gpu.js';
import { rawOf, Resource } from './resource.js';
import type { Tlas } from './tlas.js';
import { type Bindings, type ShaderOptions, UserShader } from './user-shader.js';
import type { RawComputePass, RawFrame } from './wasm/main.js';

export interface ComputePassOptions extends Omit<ShaderOptions, 'code'> {
  /** WGSL as for any shader, GLSL text, or the bytes of a SPIR-V module. */
  code: ShaderOptions['code'] | Bytes;
  /** Default: `spirv` for bytes, otherwise `wgsl`. Push constants are bound by name, as a uniform. */
  language?: 'wgsl' | 'glsl' | 'spirv';
  /** Macros, for GLSL. */
  defines?: Record<string, string | number | boolean>;
  /** The text of each file that GLSL includes, by path. */
  includes?: Record<string, string>;
  /** Needed only when the code has several `@compute` functions. */
  entryPoint?: string;
  /** Its name in timers and errors. Default: the entry point. */
  label?: string;
}

export interface DispatchOptions {
  /** How many workgroups, along one to three axes. */
  workgroups?: number | readonly number[];
  /** In place of `workgroups`: a buffer with the three counts as `u32`, which a shader may have written. */
  indirect?: GpuBuffer | { buffer: GpuBuffer; byteOffset?: number };
  bindings?: Bindings;
  /** What a shader that imports `bvh/query` traces its rays against. */
  tlas?: Tlas;
}

/** The same pass in WGSL. Only a page that brings GLSL or SPIR-V downloads the translator. */
async function inWgsl(options: ComputePassOptions): Promise<ComputePassOptions> {
  const from = options?.language ?? (isBytes(options?.code) ? 'spirv' : 'wgsl');
  if (from === 'wgsl') return options;
  const { translate } = await import('./shader.js');
  const { code, file: fileName, defines, includes, entryPoint, constants, ...rest } = options;
  const values = Object.fromEntries(
    Object.entries(constants ?? {}).map(([name, value]) => [name, Number(value)]),
  );
  const settings = {
    from,
    stage: 'compute',
    fileName,
    defines,
    includes,
    entryPoint,
    constants: values,
  } as const;
  return { ...rest, code: await translate(code as string | Bytes, settings), file: 'translated.wgsl' };
}

/** A user's compute shader. */
export class ComputePass extends Resource<RawComputePass> {
  /** @internal */
  readonly shader: UserShader;

  private constructor(raw: RawComputePass, shader: UserShader) {
    super(raw, 'compute pass');
    this.shader = shader;
  }

  /** @internal */
  static async create(gpu: Gpu, given: ComputePassOptions): Promise<ComputePass> {
    const options = await inWgsl(given);
    const shader = new gpu.wasm.RawShader(options);
    return UserShader.compile(gpu, shader, options, async (user) => {
      return new ComputePass(await gpu.wasm.RawComputePass.create(gpu.raw, shader, options), user);
    });
  }

  /** Submits the work and returns at once. Later calls and reads see its results. */
  dispatch(options: DispatchOptions): void {
    const { raw } = this;
    this.shader.bind(options, (bindings) => {
      const indirect = options?.indirect;
      if (indirect === undefined) return raw.dispatch(bindings, options);
      const range = indirect instanceof GpuBuffer ? { buffer: indirect } : indirect;
      raw.dispatchIndirect(bindings, rawOf(range?.buffer, GpuBuffer, '`indirect` must be a buffer'), range);
    });
  }

  /** Called by `frame.draw`. The shader reads and writes the frame through `#import ui/frame`. @hidden */
  drawInto(frame: RawFrame, options?: Omit<DispatchOptions, 'indirect'>): void {
    const { raw } = this;
    this.shader.bind(options, (bindings) => raw.draw(frame, bindings, options));
  }

  override destroy(): void {
    if (!this.destroyed) this.shader.destroy();
    super.destroy();
  }
}
