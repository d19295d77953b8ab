import { isBytes } from './bytes.js';
import { RayfrontError } from './error.js';
import { Load, startsWith } from './files.js';
import type { Gpu } from './gpu.js';
import type { LoadTextureOptions, TextureSource } from './texture.js';
import { runJob } from './worker/pool.js';

const KTX2 = [0xab, 0x4b, 0x54, 0x58, 0x20, 0x32, 0x30, 0xbb];
const THUMBNAIL_SIDE = 64;

interface DecodeOptions {
  /** What errors and warnings call the image. */
  name: string;
  signal: AbortSignal;
  /** Default: the device's limit. */
  maxSide?: number;
  flipY?: boolean;
  /** Scales it to a square of this side, whatever its size. */
  square?: number;
}

/**
 * Decodes whatever the browser can, and KTX2. Textures hold data as often as colour, so alpha stays straight
 * and no colour is converted. An image that is too large is scaled down, with a warning.
 * @internal
 */
export async function decodeImage(
  gpu: Gpu,
  image: ImageBitmapSource,
  options: DecodeOptions,
): Promise<ImageBitmap> {
  const { name, signal, maxSide = Infinity, flipY, square } = options;
  const isKtx2 = image instanceof Blob && (await startsWith(image, KTX2));
  const source = isKtx2 ? await runJob('decodeKtx2', { blob: image }, { signal, name }) : image;
  const imageOrientation = flipY ? 'flipY' : 'from-image';
  const decode = (resize?: ImageBitmapOptions): Promise<ImageBitmap> =>
    createImageBitmap(source, {
      premultiplyAlpha: 'none',
      colorSpaceConversion: 'none',
      imageOrientation,
      ...resize,
    }).catch((cause: unknown) => {
      const problem = 'it is damaged, too large, or in a format that this browser does not read';
      throw new RayfrontError('invalid-file', `cannot decode ${name}: ${problem}`, { cause });
    });

  if (square) return decode({ resizeWidth: square, resizeHeight: square, resizeQuality: 'high' });
  const bitmap = await decode();
  const { width, height } = bitmap;
  const scale = Math.min(maxSide, gpu.device.limits.maxTextureDimension2D) / Math.max(width, height);
  if (scale >= 1) return bitmap;
  // Scaling the bitmap would block this thread; decoding the file again does not.
  bitmap.close();
  const [resizeWidth, resizeHeight] = [width, height].map((side) => Math.max(1, Math.round(side * scale)));
  gpu.emit('warning', `scaled ${name} down from ${width}×${height} to ${resizeWidth}×${resizeHeight}`);
  return decode({ resizeWidth, resizeHeight, resizeQuality: 'high' });
}

/** A small square copy of an emissive image, which tells the light tree where it is bright. @internal */
export async function thumbnailOf(
  gpu: Gpu,
  image: ImageBitmapSource,
  options: DecodeOptions,
): Promise<Uint8Array> {
  const bitmap = await decodeImage(gpu, image, { ...options, square: THUMBNAIL_SIDE });
  const context = new OffscreenCanvas(THUMBNAIL_SIDE, THUMBNAIL_SIDE).getContext('2d', {
    willReadFrequently: true,
  })!;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return new Uint8Array(context.getImageData(0, 0, THUMBNAIL_SIDE, THUMBNAIL_SIDE).data.buffer);
}

/** @internal */
export function loadImage(
  gpu: Gpu,
  source: TextureSource,
  options: LoadTextureOptions,
): Promise<[ImageBitmap, thumbnail: Uint8Array | undefined]> {
  return Load.run(options, async (load) => {
    const isFile =
      typeof source === 'string' || source instanceof URL || source instanceof Blob || isBytes(source);
    const { blob, name } = isFile ? await load.read(source) : { blob: source, name: 'the image' };
    const decoding = { name, signal: load.signal, flipY: options?.flipY };
    return Promise.all([
      decodeImage(gpu, blob, decoding),
      options?.emissive ? thumbnailOf(gpu, blob, decoding) : undefined,
    ]);
  });
}
