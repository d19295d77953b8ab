import { type Bytes, bytesOf } from './bytes.js';
import { Resource } from './resource.js';
import type { RawBuffer } from './wasm/main.js';

/** Part of a buffer, in bytes that are multiples of 4. */
export interface ByteRange {
  /** Default: 0. */
  byteOffset?: number;
  /** Default: the rest of the buffer. */
  byteLength?: number;
}

/** The class of a typed array, such as `Float32Array`. */
export interface ArrayType<T extends ArrayBufferView> {
  new (buffer: ArrayBuffer): T;
  readonly BYTES_PER_ELEMENT: number;
}

/**
 * An array on the GPU that grows as it is written. What JavaScript wrote is back after a lost device;
 * what shaders wrote is not.
 */
export class GpuBuffer<T extends ArrayBufferView = ArrayBufferView> extends Resource<RawBuffer> {
  readonly #type: ArrayType<T>;

  /** @internal */
  constructor(raw: RawBuffer, type: ArrayType<T>) {
    super(raw, 'buffer');
    this.#type = type;
  }

  get byteLength(): number {
    return this.raw.size();
  }

  /** In elements of its type. */
  get length(): number {
    return Math.floor(this.byteLength / this.#type.BYTES_PER_ELEMENT);
  }

  /** For other WebGPU code on `gpu.device`. It is replaced when the buffer grows or the device is lost. */
  get gpuBuffer(): GPUBuffer {
    return this.raw.webgpu();
  }

  /** Takes effect after all earlier dispatches, and grows the buffer if the data ends past it. */
  write(data: Bytes, options?: Pick<ByteRange, 'byteOffset'>): void {
    this.raw.write(bytesOf(data, 'the data'), options);
  }

  /** Keeps the contents that fit, and adds zeros. */
  resize(byteLength: number): void {
    this.raw.resize({ byteLength });
  }

  /** Sets every byte to zero. */
  clear(): void {
    this.raw.clear();
  }

  /** The contents after all earlier dispatches, as an array of the buffer's type. */
  async read(range?: ByteRange): Promise<T> {
    return new this.#type(await this.raw.read(range));
  }
}
