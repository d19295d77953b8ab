import { createGpu } from 'rayfront';

/** A gpu that lasts until `signal` is aborted. */
export async function gpuUntil(signal) {
  const gpu = await createGpu();
  if (signal.aborted) gpu.destroy();
  signal.throwIfAborted();
  signal.addEventListener('abort', () => gpu.destroy());
  return gpu;
}

/** A gpu and an on-demand window for the life of a page. Errors of the device go to `status`. */
export async function openStage(canvas, signal, status, options) {
  const gpu = await gpuUntil(signal);
  gpu.on('error', ({ detail }) => status.fail(detail));
  // A software adapter traces about a thousandth of the rays that a GPU does.
  const pixelRatio = gpu.info.adapter.isSoftware ? 0.25 : null;
  return { gpu, view: gpu.createWindow(canvas.node, { redraw: 'on-demand', pixelRatio, ...options }) };
}

export const samplesText = (count) => `${count.toLocaleString('en')} sample${count === 1 ? '' : 's'}`;
