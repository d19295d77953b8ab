import { type Bytes, bytesOf } from './bytes.js';
import type { Gpu } from './gpu.js';
import { rawOf } from './resource.js';
import { type Sampling, Texture } from './texture.js';
import type { RawTexture } from './wasm/main.js';

const rawTexture = (texture: Texture): RawTexture =>
  rawOf(texture, Texture, 'a heap image must be a texture');

/**
 * Buffers and images that any shader picks by slot number at run time, after `#import gpu/heap`.
 * Buffers and images are numbered separately. A new one takes the lowest free slot, and loaded scenes take
 * image slots too.
 */
export class Heap {
  readonly #gpu: Gpu;

  /** @internal */
  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** Copies the data into a new slot. */
  addBuffer(data: Bytes): number {
    return this.#gpu.raw.addHeapBuffer(bytesOf(data, 'the data'));
  }

  /** Replaces the data of a slot. Its size may change. */
  setBuffer(slot: number, data: Bytes): void {
    this.#gpu.raw.setHeapBuffer(slot, bytesOf(data, 'the data'));
  }

  freeBuffer(slot: number): void {
    this.#gpu.raw.freeHeapBuffer(slot);
  }

  /**
   * Shows a texture of `rgba8unorm`, `rgba8unorm-srgb` or `rgba32float` in a new slot, at its own size.
   * The slot follows writes to the texture, and keeps its pixels after it is destroyed.
   */
  addImage(texture: Texture, sampling?: Sampling): number {
    return this.#gpu.raw.addHeapImage(rawTexture(texture), sampling);
  }

  setImage(slot: number, texture: Texture, sampling?: Sampling): void {
    this.#gpu.raw.setHeapImage(slot, rawTexture(texture), sampling);
  }

  freeImage(slot: number): void {
    this.#gpu.raw.freeHeapImage(slot);
  }
}
