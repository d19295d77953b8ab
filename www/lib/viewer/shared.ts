// What the viewers of a page share: the device, environments, and the GPU's time.
import type { Environment } from '../environment.js';
import type { Gpu, GpuOptions } from '../gpu.js';

/** Milliseconds of each frame. */
const FRAME_BUDGET = 12;

let device: Promise<Gpu> | undefined;
const environments = new Map<string, { loading: Promise<Environment>; users: number }>();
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
  const entry = environments.get(url) ?? { loading: gpu.loadEnvironment(url), users: 0 };
  environments.set(url, entry);
  entry.users++;
  signal.addEventListener('abort', () => {
    if (--entry.users > 0) return;
    environments.delete(url);
    entry.loading.then(
      (environment) => environment.destroy(),
      () => undefined,
    );
  });
  return entry.loading;
}

/** Counts a viewer as tracing in the frame at `time`, and gives its share by the count of the frame before. @internal */
export function frameBudget(time: number): number {
  if (time !== tracing.time) Object.assign(tracing, { time, now: 0, before: tracing.now });
  return FRAME_BUDGET / Math.max(++tracing.now, tracing.before);
}
