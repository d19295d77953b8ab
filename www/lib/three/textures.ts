import type * as THREE from 'three';
import type { Environment, EnvironmentPicture, EnvironmentPixels } from '../environment.js';
import { RayfrontError } from '../error.js';
import type { MaterialTexture } from '../scene/material-types.js';
import type { Texture, Wrap } from '../texture.js';
import { idOf } from './changes.js';
import type { Context } from './context.js';

// The values of three.js's constants, which the compiler checks.
const HALF_FLOAT: typeof THREE.HalfFloatType = 1016;
const UV_MAPPING: typeof THREE.UVMapping = 300;
const NEAREST: typeof THREE.NearestFilter = 1003;
const WRAPS: Record<THREE.Wrapping, Wrap> = { 1000: 'repeat', 1001: 'clamp', 1002: 'mirror' };

const isOnGpu = (texture: THREE.Texture): boolean =>
  texture.isRenderTargetTexture || 'isCompressedTexture' in texture;
const isSrgb = (texture: THREE.Texture): boolean => texture.colorSpace === 'srgb';

/** A canvas that a GPU draws is cleared once shown, and a video frame is closed once used. */
const isFleeting = ({ image }: THREE.Texture): boolean =>
  ['getContext', 'displayWidth'].some((key) => key in Object(image));

/** three.js cannot flip a bitmap. What is read back has its bottom row first. */
const isFlipped = (texture: THREE.Texture): boolean =>
  texture.flipY && !isOnGpu(texture) && !(texture.image instanceof ImageBitmap);

/** A data texture's texels as RGBA: bytes where they are bytes, and else floats. */
function expand(texture: THREE.Texture): EnvironmentPixels & { data: Uint8Array | Float32Array } {
  const {
    width,
    height,
    data: stored,
  } = texture.image as { width: number; height: number; data: THREE.TypedArray };
  const isBytes = stored instanceof Uint8Array || stored instanceof Uint8ClampedArray;
  if (!isBytes && !(stored instanceof Float32Array) && texture.type !== HALF_FLOAT) {
    throw new RayfrontError('unsupported', 'its data is not bytes, half floats or floats');
  }
  const { buffer, byteOffset, length } = stored;
  const values = isBytes
    ? new Uint8Array(buffer, byteOffset, length)
    : stored instanceof Float32Array
      ? stored
      : new Float32Array(new Float16Array(buffer, byteOffset, length));
  const channels = length / (width * height);
  if (channels === 4) return { width, height, data: values };
  const data = new (isBytes ? Uint8Array : Float32Array)(4 * width * height);
  for (let at = 0; at < data.length; at++) {
    data[at] =
      at % 4 < channels ? values[(at >> 2) * channels + (at % 4)] : at % 4 < 3 ? 0 : isBytes ? 255 : 1;
  }
  return { width, height, data };
}

async function capture({ renderer }: Context) {
  if (!renderer)
    throw new RayfrontError('unsupported', 'it is only on the GPU; give fromThree the `renderer` to read it');
  return new (await import('./capture.js')).Capture(renderer);
}

async function upload(context: Context, texture: THREE.Texture, emissive: boolean): Promise<Texture> {
  const { gpu, signal } = context;
  if (!isOnGpu(texture) && !('isDataTexture' in texture)) {
    return gpu.loadTexture(texture.image as ImageBitmapSource, {
      colorSpace: isSrgb(texture) ? 'srgb' : 'linear',
      emissive,
      signal,
    });
  }
  const pixels = isOnGpu(texture) ? await (await capture(context)).flat(texture) : expand(texture);
  const format =
    pixels.data instanceof Float32Array ? 'rgba32float' : isSrgb(texture) ? 'rgba8unorm-srgb' : 'rgba8unorm';
  return gpu.createTexture({ ...pixels, format });
}

/** Undefined while it loads, or if it cannot. */
function loaded<T extends Texture | Environment>(
  context: Context,
  key: string,
  texture: THREE.Texture,
  load: () => Promise<T>,
  more?: () => unknown,
): T | undefined {
  const { source, version, isRenderTargetTexture } = texture;
  if (!isRenderTargetTexture && (version === 0 || !source.data)) {
    context.report(texture, 'it has no image yet');
    return undefined;
  }
  const { value, failure } = context.loads.get(
    key,
    () => [texture.source, texture.source.version, texture.pmremVersion, texture.colorSpace, more?.()],
    load,
    isFleeting(texture),
  );
  if (failure) context.report(texture, failure);
  return value;
}

/** Clones of a texture share its pixels. @internal */
export function textureOf(
  context: Context,
  texture: THREE.Texture | null | undefined,
  emissive = false,
): MaterialTexture {
  if (!texture) return null;
  const pixels = loaded(
    context,
    `texture ${idOf(texture.source)} ${isSrgb(texture)} ${emissive}`,
    texture,
    () => upload(context, texture, emissive),
  );
  if (!pixels) return null;
  if (texture.channel > 1) context.report(texture, 'only `uv` and `uv1` are read, so it follows `uv`');
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  const { elements } = texture.matrix;
  return {
    texture: pixels,
    // Flipped, it is read at 1 - v.
    matrix: isFlipped(texture)
      ? elements.map((value, at) => (at % 3 === 1 ? elements[at + 1] - value : value))
      : elements,
    uvSet: texture.channel === 1 ? 1 : 0,
    wrapU: WRAPS[texture.wrapS],
    wrapV: WRAPS[texture.wrapT],
    filter: texture.magFilter === NEAREST ? 'nearest' : 'linear',
  };
}

function pictureOf(texture: THREE.Texture): EnvironmentPicture {
  if (!('isDataTexture' in texture)) return texture.image as ImageBitmapSource;
  const pixels = expand(texture);
  const isLinearBytes = pixels.data instanceof Uint8Array && !isSrgb(texture);
  return isLinearBytes ? { ...pixels, data: Float32Array.from(pixels.data, (byte) => byte / 255) } : pixels;
}

async function surround(context: Context, texture: THREE.Texture): Promise<Environment> {
  const { gpu, signal } = context;
  if (isOnGpu(texture))
    return gpu.createEnvironment(await (await capture(context)).around(texture), { flipY: true, signal });
  if (!('isCubeTexture' in texture))
    return gpu.createEnvironment(pictureOf(texture), { flipY: !isFlipped(texture), signal });
  const faces = (texture.image as (THREE.Texture | ImageBitmapSource)[]).map((face) =>
    'isTexture' in face ? pictureOf(face) : face,
  );
  return gpu.createEnvironment(faces, { flipY: texture.flipY, signal });
}

/** `role` keeps the last picture in use while another loads. @internal */
export function environmentOf(
  context: Context,
  role: string,
  texture: THREE.Texture,
): Environment | undefined {
  if (texture.mapping !== UV_MAPPING) {
    return loaded(
      context,
      role,
      texture,
      () => surround(context, texture),
      () => texture.flipY,
    );
  }
  context.report(texture, `as the ${role}, it must be a cube texture or have an equirectangular \`mapping\``);
  return undefined;
}
