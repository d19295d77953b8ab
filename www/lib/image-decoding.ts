import { RayfrontError } from './error.js';
import { type NamedFile, startsWith } from './files.js';
import { runJob } from './worker/pool.js';

const KTX2 = [0xab, 0x4b, 0x54, 0x58, 0x20, 0x32, 0x30, 0xbb];
/** Textures hold data as often as colour, so the stored numbers must come through untouched. */
const UNTOUCHED: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };

/** @internal */
export interface DecodedImage {
  bitmap: ImageBitmap;
  /** Set if it was scaled down. */
  warning?: string;
}

/** Decodes whatever the browser can, and KTX2, scaled down so that no side is over `maxSide`. @internal */
export async function decodeImage(
  file: NamedFile,
  maxSide: number,
  signal: AbortSignal,
): Promise<DecodedImage> {
  const { blob, name } = file;
  const source = (await startsWith(blob, KTX2))
    ? await runJob('decodeKtx2', { blob }, { signal, name })
    : blob;
  const decode = (options?: ImageBitmapOptions): Promise<ImageBitmap> =>
    createImageBitmap(source, { ...UNTOUCHED, ...options }).catch((cause: unknown) => {
      const problem = 'it is damaged, too large, or in a format that this browser does not read';
      throw new RayfrontError('invalid-file', `Cannot load ${name}: ${problem}.`, { cause });
    });

  const bitmap = await decode();
  const { width, height } = bitmap;
  const scale = maxSide / Math.max(width, height);
  if (scale >= 1) return { bitmap };
  // Scaling the bitmap would block this thread; decoding the file again does not.
  bitmap.close();
  const [resizeWidth, resizeHeight] = [width, height].map((side) => Math.max(1, Math.round(side * scale)));
  return {
    bitmap: await decode({ resizeWidth, resizeHeight, resizeQuality: 'high' }),
    warning: `Scaled ${name} down from ${width}×${height} to ${resizeWidth}×${resizeHeight}.`,
  };
}
