import { messageOf, RayfrontError } from './error.js';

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

/** Downloads a file, with errors that name its URL. @internal */
export async function download(url: string | URL, { signal, onProgress }: TaskOptions = {}): Promise<Blob> {
  const name = String(url).slice(0, 200);
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    if (!onProgress || !response.body) return await response.blob();
    const size = Number(response.headers.get('content-length'));
    let done = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        done += chunk.length;
        // With compression, the header counts fewer bytes than arrive.
        onProgress({ done, total: done > size ? 0 : size });
        stream.enqueue(chunk);
      },
    });
    return await new Response(response.body.pipeThrough(counter), { headers: response.headers }).blob();
  } catch (cause) {
    throwIfAborted(signal);
    throw new RayfrontError('fetch-failed', `cannot load ${name}: ${messageOf(cause)}`, { cause });
  }
}
