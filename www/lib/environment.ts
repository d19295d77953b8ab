import type { FileSource } from './files.js';
import type { Gpu } from './gpu.js';
import { Resource } from './resource.js';
import { buildSky, loadSky } from './sky-file.js';
import type { TaskOptions } from './task.js';
import type { RawEnvironment } from './wasm/main.js';

/** RGBA, top row first. Bytes are sRGB, as in `ImageData`; other numbers are linear. */
export interface EnvironmentPixels {
  width: number;
  height: number;
  data: ArrayLike<number>;
}

/** Pixels, or an image, canvas or the like. */
export type EnvironmentPicture = EnvironmentPixels | ImageBitmapSource;

export interface EnvironmentOptions extends TaskOptions {
  /** The bottom row comes first. */
  flipY?: boolean;
}

/** The light around a scene, from an equirectangular picture. Any number of path tracers can share it. */
export class Environment extends Resource<RawEnvironment> {
  readonly width: number;
  readonly height: number;

  private constructor(raw: RawEnvironment) {
    super(raw, 'environment');
    [this.width, this.height] = raw.size();
  }

  /** @internal */
  static async load(gpu: Gpu, source: FileSource, options: TaskOptions): Promise<Environment> {
    const sky = await loadSky(gpu, source, options);
    return new Environment(new gpu.wasm.RawEnvironment(gpu.raw, sky));
  }

  /** @internal */
  static async create(
    gpu: Gpu,
    pictures: EnvironmentPicture[],
    options: EnvironmentOptions,
  ): Promise<Environment> {
    const sky = await buildSky(gpu, pictures, options);
    return new Environment(new gpu.wasm.RawEnvironment(gpu.raw, sky));
  }
}
