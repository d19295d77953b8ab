import { demand, RayfrontError } from './error.js';

/** A typed array, a `DataView` or an `ArrayBuffer`. */
export type Bytes = ArrayBufferView | ArrayBuffer;

/** @internal */
export function isBytes(value: unknown): value is Bytes {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
}

/** A view, not a copy. `name` is what an error calls the value. @internal */
export function bytesOf(value: Bytes, name: string): Uint8Array {
  if (!isBytes(value))
    throw new RayfrontError('invalid-argument', `${name} must be a typed array or an ArrayBuffer`);
  return ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);
}

/** Given a lone number, a typed array's constructor would make that many zeros. @internal */
export function numbersOf(values: ArrayLike<number>, name: string): ArrayLike<number> {
  demand(Array.isArray(values) || ArrayBuffer.isView(values), `\`${name}\` must be an array of numbers`);
  return values;
}
