import { demand, RayfrontError } from './error.js';
import type { Main } from './gpu.js';
import { runJob } from './worker/pool.js';

/** What a picture is made from. It needs `data`, `frame` or both. @internal */
export interface PictureParts {
  width: number;
  height: number;
  data?: Float32Array;
  /** How it looks on a screen, as a frame holds it: sRGB-encoded, then premultiplied. */
  frame?: Uint8Array;
  outputs?: Record<string, Float32Array>;
}

/** Values that pass through wasm memory at a time, since it cannot shrink again. */
const STRIP = 2 ** 18;

function convert<From extends Float32Array | Uint8Array, To extends Float32Array | Uint8ClampedArray>(
  source: From,
  type: new (length: number) => To,
  convertStrip: (strip: From) => ArrayLike<number>,
): To {
  const target = new type(source.length);
  for (let at = 0; at < source.length; at += STRIP)
    target.set(convertStrip(source.subarray(at, at + STRIP) as From), at);
  return target;
}

export type PictureType = 'image/png' | 'image/jpeg' | 'image/webp' | 'image/x-exr';

/** What a `render()` returns. It is plain memory, with nothing to destroy. */
export class Picture {
  readonly width: number;
  readonly height: number;
  /** Further images of the same size by name, such as normals: four floats a pixel. */
  readonly outputs: Readonly<Record<string, Float32Array>>;
  readonly #wasm: Main;
  readonly #parts: PictureParts;

  /** @internal */
  constructor(wasm: Main, parts: PictureParts) {
    ({ width: this.width, height: this.height, outputs: this.outputs = {} } = parts);
    this.#wasm = wasm;
    this.#parts = parts;
  }

  /** Linear RGBA, premultiplied, top row first. */
  get data(): Float32Array {
    return (this.#parts.data ??= convert(this.#parts.frame!, Float32Array, this.#wasm.linearFromFrame));
  }

  /** 8-bit sRGB, tone mapped where the source has a tone map. */
  toImageData(): ImageData {
    const { frame } = this.#parts;
    const bytes = frame
      ? convert(frame, Uint8ClampedArray, this.#wasm.bytesFromFrame)
      : convert(this.data, Uint8ClampedArray, this.#wasm.bytesFromLinear);
    return new ImageData(bytes as ImageDataArray, this.width, this.height);
  }

  /** An image file. `quality` is from 0 to 1, for JPEG and WebP. OpenEXR holds `data`, and `outputs` as layers. */
  async toBlob(type: PictureType = 'image/png', quality?: number): Promise<Blob> {
    demand(/^image\//.test(type), "the type must be a MIME type, such as 'image/png'");
    if (type === 'image/x-exr') return this.#toExr();
    const canvas = new OffscreenCanvas(this.width, this.height);
    canvas.getContext('2d')?.putImageData(this.toImageData(), 0, 0);
    const blob = await canvas.convertToBlob({ type, quality }).catch((cause: unknown) => {
      throw new RayfrontError(
        'limit-exceeded',
        `this browser cannot encode ${this.width}×${this.height} pixels`,
        { cause },
      );
    });
    // A canvas answers a type that it does not know with a PNG.
    if (blob.type !== type) throw new RayfrontError('unsupported', `this browser cannot encode ${type}`);
    return blob;
  }

  async #toExr(): Promise<Blob> {
    const { width, height, data, outputs } = this;
    const names = ['', ...Object.keys(outputs)];
    const pixels = new Float32Array(data.length * names.length);
    [data, ...Object.values(outputs)].forEach((image, at) => pixels.set(image, at * data.length));
    const file = await runJob('encodeExr', { width, height, names, pixels }, { transfer: [pixels.buffer] });
    return new Blob([file as Uint8Array<ArrayBuffer>], { type: 'image/x-exr' });
  }
}
