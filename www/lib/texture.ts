import { type Bytes, bytesOf } from './bytes.js';
import { Resource } from './resource.js';
import type { TaskOptions } from './task.js';
import type { RawTexture } from './wasm/main.js';

export type TextureFormat =
  | 'r8unorm'
  | 'rg8unorm'
  | 'rgba8unorm'
  | 'rgba8unorm-srgb'
  | 'rgba16float'
  | 'r32float'
  | 'rg32float'
  | 'rgba32float'
  | 'r32uint'
  | 'rg32uint'
  | 'rgba32uint'
  | 'r32sint';

export interface TextureOptions {
  width: number;
  height: number;
  /** Default: 1. */
  layers?: number;
  /** Default: `rgba32float` for `Float32Array` data, else `rgba8unorm-srgb`, which shaders read as linear. */
  format?: TextureFormat;
  /** Keeps a full chain of mip levels up to date. Default: false. */
  mips?: boolean;
  /** Texels in the format, top row first, one layer after another. Default: zeros. */
  data?: Bytes;
}

export interface LoadTextureOptions extends TaskOptions {
  /** `linear` is for data such as normals, which shaders read undecoded. Default: `srgb`. */
  colorSpace?: 'srgb' | 'linear';
  flipY?: boolean;
  /** For an `emissiveTexture`: light samples then go where it is bright, which means less noise. */
  emissive?: boolean;
  mips?: boolean;
}

/** A URL, the bytes of a KTX2 file or any image that the browser decodes, or a canvas, bitmap, video and so on. */
export type TextureSource = string | URL | Bytes | ImageBitmapSource;

/** Part of one layer of a texture. The default is all of the first. */
export interface TextureRegion {
  x?: number;
  y?: number;
  layer?: number;
  width?: number;
  height?: number;
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** How a texture is sampled: the value of a `sampler` binding, and the options of a heap image. */
export interface Sampling {
  /** Default: `repeat`. */
  wrap?: Wrap;
  wrapU?: Wrap;
  wrapV?: Wrap;
  /** Default: `linear`. */
  filter?: 'linear' | 'nearest';
}

/** A 2D image or an array of them. What JavaScript wrote is back after a lost device. */
export class Texture extends Resource<RawTexture> {
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  readonly format: TextureFormat;
  /** Of an image that was loaded as `emissive`. @internal */
  thumbnail: Uint8Array | undefined;

  /** @internal */
  constructor(create: (options: TextureOptions) => RawTexture, options: TextureOptions) {
    const format =
      options?.format ?? (options?.data instanceof Float32Array ? 'rgba32float' : 'rgba8unorm-srgb');
    super(create({ ...options, format }), 'texture');
    ({ width: this.width, height: this.height, layers: this.layers = 1 } = options);
    this.format = format;
    if (options.data === undefined) return;
    const bytes = bytesOf(options.data, '`data`');
    const size = bytes.length / this.layers;
    for (let layer = 0; layer < this.layers; layer++)
      this.write(bytes.subarray(layer * size, (layer + 1) * size), { layer });
  }

  /** For other WebGPU code on `gpu.device`. It is replaced when the device is lost. */
  get gpuTexture(): GPUTexture {
    return this.raw.webgpu();
  }

  /** Writes texels in the texture's format, top row first. */
  write(data: Bytes, region?: TextureRegion): void {
    this.raw.writeBytes(bytesOf(data, 'the data'), region);
  }

  /** The texels of a region at a mip level, top row first. Half floats come as their bits. */
  async read(
    region?: TextureRegion & { level?: number },
  ): Promise<Uint8Array | Uint16Array | Uint32Array | Int32Array | Float32Array> {
    const buffer = await this.raw.read(region);
    if (this.format.endsWith('32float')) return new Float32Array(buffer);
    if (this.format.endsWith('32uint')) return new Uint32Array(buffer);
    if (this.format.endsWith('32sint')) return new Int32Array(buffer);
    return this.format.endsWith('16float') ? new Uint16Array(buffer) : new Uint8Array(buffer);
  }
}
