import type { EnvironmentOptions, EnvironmentPicture, EnvironmentPixels } from './environment.js';
import { RayfrontError } from './error.js';
import { type FileSource, Load, startsWith } from './files.js';
import type { Gpu } from './gpu.js';
import { decodeImage } from './image-decoding.js';
import type { TaskOptions } from './task.js';
import { prepareWorker, runJob } from './worker/pool.js';

const OPEN_EXR = [0x76, 0x2f, 0x31, 0x01];
/** JPEG, PNG and WebP. */
const IMAGES = [
  [0xff, 0xd8],
  [0x89, 0x50],
  [0x52, 0x49, 0x46, 0x46],
];

const maxSideOf = (gpu: Gpu): number => gpu.wasm.RawEnvironment.maxSide(gpu.raw);

/** Reads an .hdr, .exr or image file as the bytes of a `Sky`. @internal */
export function loadSky(gpu: Gpu, source: FileSource, options: TaskOptions): Promise<Uint8Array> {
  return Load.run(options, async (load) => {
    prepareWorker();
    const { blob, name } = await load.read(source);
    for (const magic of IMAGES) {
      if (await startsWith(blob, magic)) return buildSky(gpu, [blob], { signal: load.signal }, name);
    }
    const job = (await startsWith(blob, OPEN_EXR)) ? 'decodeExr' : 'decodeHdr';
    return runJob(job, { blob, maxSide: maxSideOf(gpu) }, { signal: load.signal, name });
  });
}

/** The bytes of a `Sky`, from one picture or the six of a cube. @internal */
export function buildSky(
  gpu: Gpu,
  given: EnvironmentPicture[],
  options: EnvironmentOptions,
  name = 'the picture',
): Promise<Uint8Array> {
  return Load.run(options, async ({ signal }) => {
    const maxSide = maxSideOf(gpu);
    const decode = (picture: EnvironmentPicture): EnvironmentPixels | Promise<ImageBitmap> => {
      const { width, height, data } = (picture ?? {}) as EnvironmentPixels;
      return data
        ? { width, height, data }
        : decodeImage(gpu, picture as ImageBitmapSource, { name, signal, maxSide });
    };
    const pictures = await Promise.all(given.map(decode));
    const shapes = new Set(
      pictures.map((it) => `${it.width} ${it.height} ${'data' in it && it.data.length}`),
    );
    if (![1, 6].includes(pictures.length) || shapes.size > 1) {
      throw new RayfrontError(
        'invalid-argument',
        'an environment is one picture, or six of one size and kind',
      );
    }
    const transfer = pictures.filter((picture) => picture instanceof ImageBitmap);
    return runJob('buildSky', { pictures, flipY: options?.flipY, maxSide }, { signal, transfer });
  });
}
