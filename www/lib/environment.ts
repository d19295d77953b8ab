import type { FileSource } from './files.js';
import type { Gpu } from './gpu.js';
import { Resource } from './resource.js';
import { loadSky } from './sky-file.js';
import type { TaskOptions } from './task.js';
import type { RawEnvironment } from './wasm/main.js';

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
    const sky = await loadSky(source, gpu.wasm.RawEnvironment.maxSide(gpu.raw), options);
    return new Environment(new gpu.wasm.RawEnvironment(gpu.raw, sky));
  }
}
