import { type ByteRange, GpuBuffer } from './buffer.js';
import { type Bytes, bytesOf, isBytes } from './bytes.js';
import { RayfrontError } from './error.js';
import type { Gpu } from './gpu.js';
import { lazyModule } from './modules.js';
import { lend, rawOf } from './resource.js';
import { type Sampling, Texture } from './texture.js';
import type { RawBindings, RawShader } from './wasm/main.js';
import type { RawLayouts } from './wasm/reflect.js';

/** What compute passes and ray pipelines are made from. */
export interface ShaderOptions {
  /** WGSL, or several files by name, which share one namespace. `#import NAME` lines bring in the library's. */
  code: string | Record<string, string>;
  /** What errors call `code` when it is one text. Default: `shader.wgsl`. */
  file?: string;
  /** Values of `override` declarations. */
  constants?: Record<string, number | boolean>;
  /** Resources for every call, which a call's own `bindings` add to or replace. */
  bindings?: Bindings;
}

/** A value in the shape of a WGSL type. Vectors and matrices (column-major) are arrays of numbers. */
export type PlainValue = number | boolean | ArrayLike<PlainValue> | { readonly [member: string]: PlainValue };

/**
 * Resources by the names of their WGSL variables. A uniform or read-only storage variable also takes a plain
 * value, which is laid out as its type, or bytes, which are copied as they are.
 */
export type Bindings = Record<
  string,
  GpuBuffer | (ByteRange & { buffer: GpuBuffer }) | Texture | Sampling | Bytes | PlainValue
>;

/** Something that brings bindings of its own, as a TLAS does. @internal */
export interface Binder {
  readonly raw: { bindTo(bindings: RawBindings): void };
}

const loadReflect = lazyModule(
  'reflect',
  () => import('./wasm/reflect.js'),
  () => new URL('./wasm/reflect_bg.wasm', import.meta.url),
);

type Kind = ReturnType<RawShader['resources']>[number][1];

/** Turns a user's `bindings` into what the wasm module takes, by the types in their shader. @internal */
export class UserShader {
  readonly layouts: RawLayouts;
  readonly #gpu: Gpu;
  readonly #resources: { name: string; kind: Kind; size: number }[];
  readonly #defaults: Bindings | undefined;

  private constructor(gpu: Gpu, shader: RawShader, layouts: RawLayouts, defaults: Bindings | undefined) {
    this.layouts = layouts;
    this.#gpu = gpu;
    this.#defaults = defaults;
    const sizeOf = (name: string, kind: Kind): number =>
      kind === 'texture' || kind === 'sampler' ? 0 : layouts.size(name);
    this.#resources = shader.resources().map(([name, kind]) => ({ name, kind, size: sizeOf(name, kind) }));
  }

  /** Has the browser check the shader, and then makes something of it. It frees `shader`. */
  static async compile<T>(
    gpu: Gpu,
    shader: RawShader,
    options: Pick<ShaderOptions, 'bindings'>,
    make: (user: UserShader) => Promise<T>,
  ): Promise<T> {
    try {
      const [reflect] = await Promise.all([loadReflect(), shader.validate(gpu.raw)]);
      return await make(
        new UserShader(gpu, shader, new reflect.RawLayouts(shader.types()), options.bindings),
      );
    } finally {
      shader.free();
    }
  }

  /** Lends the bindings of one call. */
  bind<T>(call: { bindings?: Bindings; tlas?: unknown } | undefined, use: (raw: RawBindings) => T): T {
    return lend(new this.#gpu.wasm.RawBindings(), (raw) => {
      for (const { name, kind, size } of this.#resources) {
        const value = call?.bindings?.[name] ?? this.#defaults?.[name];
        if (value === undefined) continue;
        if (kind === 'sampler') raw.sampler(name, value);
        else if (kind === 'texture') raw.texture(name, rawOf(value, Texture, `\`${name}\` needs a texture`));
        else this.#bindBuffer(raw, name, kind, size, value);
      }
      if (call?.tlas !== undefined) {
        const binder = (call.tlas as Partial<Binder> | null)?.raw;
        if (!binder?.bindTo) throw new RayfrontError('invalid-argument', '`tlas` must be a TLAS');
        binder.bindTo(raw);
      }
      return use(raw);
    });
  }

  destroy(): void {
    this.layouts.free();
  }

  #bindBuffer(raw: RawBindings, name: string, kind: Kind, size: number, value: Bindings[string]): void {
    const inner = (value as { buffer?: unknown } | null)?.buffer;
    if (value instanceof GpuBuffer) return raw.buffer(name, value.raw, undefined, size);
    if (inner instanceof GpuBuffer) return raw.buffer(name, inner.raw, value, size);
    if (kind === 'output' || value instanceof Texture) {
      throw new RayfrontError('invalid-argument', `\`${name}\` needs a buffer from gpu.createBuffer()`);
    }
    const bytes = isBytes(value) ? bytesOf(value, name) : this.layouts.encode(name, value);
    if (kind === 'uniform') raw.uniform(name, bytes, size);
    else raw.storage(name, this.#gpu.raw, bytes, size);
  }
}
