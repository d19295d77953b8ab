import { messageOf, RayfrontError } from '../error.js';
import { compileModule, once } from '../modules.js';
import { throwIfAborted } from '../task.js';
import type * as jobs from './jobs.js';
import type { FromWorker, Host, ModuleName, ToWorker } from './protocol.js';

type Jobs = typeof jobs;

/** A worker's wasm memory never shrinks, so it is ended once loading pauses for this long. */
const IDLE_MILLISECONDS = 2000;
const MAX_WORKERS = 4;

const modules: Record<ModuleName, () => Promise<WebAssembly.Module>> = {
  loader: once(() => compileModule('loader', () => new URL('../wasm/loader_bg.wasm', import.meta.url))),
  draco: once(() => compileModule('draco', () => new URL('../wasm/draco_bg.wasm', import.meta.url))),
  ktx2: once(() => compileModule('ktx2', () => new URL('../wasm/ktx2_bg.wasm', import.meta.url))),
  exr: once(() => compileModule('exr', () => new URL('../wasm/exr_bg.wasm', import.meta.url))),
  sky: once(() => compileModule('sky', () => new URL('../wasm/sky_bg.wasm', import.meta.url))),
};

const everyJob: Partial<Host> = {
  module: (name) => modules[name](),
  meshoptUrl: () => new URL('./meshopt.js', import.meta.url).href,
};

const idle = new Map<Worker, ReturnType<typeof setTimeout>>();
const waiting = new Set<() => void>();
let busy = 0;

/** The script is complete in itself, so that bundlers need only copy it, as they do the wasm. */
function spawn(): Worker {
  const script = new URL('./worker.js', import.meta.url);
  if (script.origin === location.origin) return new Worker(script);
  // A worker's own URL must have the page's origin; what it imports need not.
  const stub = new Blob([`importScripts(${JSON.stringify(script)})`], { type: 'text/javascript' });
  const url = URL.createObjectURL(stub);
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  return worker;
}

function take(worker: Worker): Worker {
  clearTimeout(idle.get(worker));
  idle.delete(worker);
  return worker;
}

function rest(worker: Worker): void {
  worker.onmessage = null;
  worker.onerror = () => take(worker).terminate();
  idle.set(
    worker,
    setTimeout(() => take(worker).terminate(), IDLE_MILLISECONDS),
  );
}

/** Starts a worker and its module while a file is still downloading. The job reports any failure. @internal */
export function prepareWorker(): void {
  modules.loader().catch(() => undefined);
  if (idle.size === 0 && busy < MAX_WORKERS) rest(spawn());
}

/** @internal */
export interface JobOptions {
  /** Ends the job at once, wherever it is. */
  signal?: AbortSignal;
  /** The file that the job reads, for its errors. */
  name?: string;
  host?: Partial<Host>;
  /** Buffers of the input to move to the worker. The rest is copied. */
  transfer?: Transferable[];
}

function converse(worker: Worker, run: ToWorker, options: JobOptions, ended: AbortSignal): Promise<unknown> {
  const { signal, name, host, transfer = [] } = options;
  const methods = { ...everyJob, ...host } as Record<keyof Host, (...parameters: unknown[]) => unknown>;
  return new Promise((resolve, reject) => {
    const abort = (): void =>
      reject(new RayfrontError('aborted', 'the signal was aborted', { cause: signal?.reason }));
    signal?.addEventListener('abort', abort, { signal: ended });
    worker.onerror = (event) => {
      event.preventDefault();
      const reason = event.message ?? 'its script was not found, or a Content-Security-Policy forbids it';
      reject(new RayfrontError('fetch-failed', `cannot start the worker: ${reason}`));
    };
    worker.onmessage = async ({ data }: MessageEvent<FromWorker>) => {
      if (data.type === 'done') return resolve(data.result);
      if (data.type === 'failed') {
        return reject(
          new RayfrontError(data.code, name ? `cannot load ${name}: ${data.message}` : data.message),
        );
      }
      try {
        const value = await methods[data.method](...data.parameters);
        worker.postMessage({ type: 'answer', id: data.id, value } satisfies ToWorker);
      } catch (error) {
        reject(error instanceof RayfrontError ? error : new RayfrontError('invalid-file', messageOf(error)));
      }
    };
    worker.postMessage(run, transfer);
  });
}

/**
 * Runs a function of `jobs.ts` in a worker. A job that waits its turn reads its input only then, so the
 * input must not change until it ends.
 * @internal
 */
export async function runJob<Name extends keyof Jobs>(
  job: Name,
  input: Parameters<Jobs[Name]>[0],
  options: JobOptions = {},
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  if (busy < MAX_WORKERS) busy++;
  else await new Promise<void>((resolve) => waiting.add(resolve));
  const ended = new AbortController();
  let worker: Worker | undefined;
  try {
    throwIfAborted(options.signal);
    const [resting] = idle.keys();
    worker = resting ? take(resting) : spawn();
    const result = await converse(worker, { type: 'run', job, input }, options, ended.signal);
    rest(worker);
    return result as Awaited<ReturnType<Jobs[Name]>>;
  } catch (error) {
    // It may be in the middle of a build, or its module may have trapped.
    worker?.terminate();
    throw error;
  } finally {
    ended.abort();
    const [next] = waiting;
    if (waiting.delete(next)) next();
    else busy--;
  }
}
