import { throwIfAborted } from './task.js';

/** Waits for work that others share: an abort ends the wait, and the work goes on. @internal */
export async function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  throwIfAborted(signal);
  let stop!: () => void;
  const aborted = new Promise<void>((resolve) => (stop = () => resolve()));
  signal?.addEventListener('abort', stop);
  await Promise.race([work, aborted]).finally(() => signal?.removeEventListener('abort', stop));
  throwIfAborted(signal);
  return work;
}
