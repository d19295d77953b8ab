import { demand, RayfrontError } from './error.js';

/** How far a job is. Loads count bytes, and renders count pixel samples. `total` is 0 while unknown. */
export interface Progress {
  done: number;
  total: number;
}

/** What every load and `render()` takes. */
export interface TaskOptions {
  /** Aborting it rejects the job with the code `aborted`. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** @internal */
export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new RayfrontError('aborted', 'the signal was aborted', { cause: signal.reason });
}

/** Checks the options of a job that is about to start. @internal */
export function checkTask({ signal, onProgress }: TaskOptions): void {
  demand(signal == null || signal instanceof AbortSignal, '`signal` must be an AbortSignal');
  demand(onProgress == null || typeof onProgress === 'function', '`onProgress` must be a function');
  throwIfAborted(signal);
}
