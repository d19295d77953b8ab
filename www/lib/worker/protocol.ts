import type { ErrorCode } from '../error.js';

/** The wasm modules that run in workers. @internal */
export type ModuleName = 'loader' | 'draco' | 'ktx2' | 'exr' | 'sky';

/** What a job can ask of the page, which does all the fetching. @internal */
export interface Host {
  module(name: ModuleName): Promise<WebAssembly.Module>;
  meshoptUrl(): string;
  /** The contents of a file that a model names. */
  buffer(uri: string): Promise<Blob>;
  /** Each image that a model uses, with its index in the file: a URI, or its contents. */
  images(images: { index: number; source: string | Blob; isEmissive: boolean }[]): void;
  /** What shaders a model needs. */
  forecast(bytes: Uint8Array): void;
  /** The next mesh of a model: with its tree, or else with its long arrays apart and the boxes to build one from. */
  mesh(bytes: Uint8Array, words?: Uint32Array, boxes?: Float32Array): void;
}

/** @internal */
export type ToWorker =
  { type: 'run'; job: string; input: unknown } | { type: 'answer'; id: number; value: unknown };

/** @internal */
export type FromWorker =
  | { type: 'ask'; id: number; method: keyof Host; parameters: unknown[] }
  | { type: 'done'; result: unknown }
  | { type: 'failed'; code: ErrorCode; message: string };

/** The buffers of the typed arrays among `values`, to be moved to the other thread, not copied. @internal */
export function buffersOf(values: unknown[]): ArrayBuffer[] {
  return values.filter((value) => ArrayBuffer.isView(value)).map((view) => view.buffer as ArrayBuffer);
}
