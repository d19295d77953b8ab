// What the viewers of a page share: the device, environments, and the GPU's time.
import type { Environment } from '../environment.js';
import type { Gpu, GpuOptions } from '../gpu.js';

/** Milliseconds of each frame. */
const FRAME_BUDGET = 12;

let device: Promise<Gpu> | undefined;
const environments = new Map<
  string,
  { loading: Promise<Environment>; stop: AbortController; users: number }
>();
const tracing = { time: 0, now: 0, before: 0 };

/** Nothing but the element is downloaded until a viewer loads. After a failure, the next tries again. @internal */
export function sharedGpu(options: GpuOptions): Promise<Gpu> {
  if (!device) {
    device = import('../gpu.js').then(({ createGpu }) => createGpu(options));
    device.catch(() => (device = undefined));
  }
  return device;
}

/** The environment at a URL, which is kept until every user's `signal` has aborted. @internal */
export function sharedEnvironment(gpu: Gpu, url: string, signal: AbortSignal): Promise<Environment> {
  if (!environments.has(url)) {
    const stop = new AbortController();
    environments.set(url, { loading: gpu.loadEnvironment(url, { signal: stop.signal }), stop, users: 0 });
  }
  const entry = environments.get(url)!;
  const forget = (): unknown => environments.get(url) === entry && environments.delete(url);
  // The next to ask tries again.
  entry.loading.catch(forget);
  const release = (): void => {
    if (--entry.users > 0) return;
    forget();
    entry.stop.abort();
    entry.loading.then(
      (environment) => environment.destroy(),
      () => undefined,
    );
  };
  entry.users++;
  // A viewer whose `src` changes asks for it again within the same task.
  signal.addEventListener('abort', () => setTimeout(release));
  return entry.loading;
}

/** Counts a viewer as tracing in the frame at `time`, and gives its share by the count of the frame before. @internal */
export function frameBudget(time: number): number {
  if (time !== tracing.time) Object.assign(tracing, { time, now: 0, before: tracing.now });
  return FRAME_BUDGET / Math.max(++tracing.now, tracing.before);
}
