export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** Milliseconds. */
export async function timeOnce(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Milliseconds a call: the median of several rounds, after a warm-up that brings the GPU's clocks up.
 * A round makes `calls` calls and then waits for `settle`.
 */
export async function time(work, { settle, calls = 1, rounds = 7, warmUpMs = 200 } = {}) {
  let count = 0;
  const round = () =>
    timeOnce(async () => {
      for (let call = 0; call < calls; call++) await work(count++);
      await settle?.();
    });
  for (let warm = 0; warm < warmUpMs;) warm += await round();
  const times = [];
  while (times.length < rounds) times.push(await round());
  return median(times) / calls;
}

/** The rate of one call of `work(units)` that takes about `seconds`. Shorter calls find its size. */
export async function unitsASecond(work, seconds) {
  for (let units = 1; ;) {
    const taken = (await timeOnce(() => work(units))) / 1000;
    if (taken > 0.8 * seconds) return units / taken;
    units = Math.ceil((units * seconds) / taken);
  }
}

/** Runs `work`, and gives the longest time in milliseconds that the main thread was not free meanwhile. */
export async function longestTask(work) {
  const { port1, port2 } = new MessageChannel();
  let [last, longest] = [performance.now(), 0];
  const beat = () => {
    const now = performance.now();
    [last, longest] = [now, Math.max(longest, now - last)];
    port2.postMessage(0);
  };
  port1.onmessage = beat;
  beat();
  await work();
  beat();
  port1.close();
  return longest;
}

/** Milliseconds of each pass label for one of the `count` things that `work` does. */
export async function passTimes(gpu, count, work) {
  if (!gpu.info.features.includes('timestamp-query')) return {};
  gpu.startTimers();
  await work();
  const timings = await gpu.readTimers();
  gpu.stopTimers();
  return Object.fromEntries(timings.map(({ label, milliseconds }) => [label, milliseconds / count]));
}
