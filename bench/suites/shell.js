// The window's own cost, and the router's.
import { createGpu, createRouter } from 'rayfront';
import { time } from '../lib/measure.js';

const FRAMES = 300;
const ROUTES = 1000;

const nextFrame = () => new Promise(requestAnimationFrame);

/** Mean milliseconds of the window's whole animation-frame callback: input, and for a new colour clear, blit and submit. */
async function emptyFrame(gpu, changesColor) {
  const request = globalThis.requestAnimationFrame;
  let spent = 0;
  // One reading of the clock is coarser than a frame's cost, but its rounding averages out.
  globalThis.requestAnimationFrame = (callback) =>
    request((now) => {
      const start = performance.now();
      callback(now);
      spent += performance.now() - start;
    });
  const view = gpu.createWindow();
  if (changesColor) view.onFrame(({ index }) => view.set({ clearColor: [index % 2, 0, 0] }));
  const until = (count) =>
    new Promise((resolve) => view.onFrame(({ index }) => index === count && resolve()));
  await until(FRAMES);
  spent = 0;
  await until(2 * FRAMES);
  const { width, height } = view.size;
  view.destroy();
  globalThis.requestAnimationFrame = request;
  return {
    'clear colour': changesColor ? 'changes' : 'stays',
    size: `${width}×${height}`,
    'CPU ms': spent / FRAMES,
  };
}

async function idleFrames(gpu) {
  const view = gpu.createWindow({ redraw: 'on-demand' });
  view.onFrame(() => {});
  view.createOrbitControls({ set() {} }, { camera: { position: [0, 0, 1], target: [0, 0, 0] } });
  for (let frame = 0; frame < 10; frame++) await nextFrame();
  const before = view.frames;
  await new Promise((resolve) => setTimeout(resolve, 2000));
  view.destroy();
  return view.frames - before;
}

async function routeMatch() {
  const patterns = Array.from({ length: ROUTES }, (_, i) => [`/area${i % 10}/page${i}/:id/edit`, () => {}]);
  const router = await createRouter(Object.fromEntries(patterns));
  const match = (i) => {
    if (!router.match(`/area${i % 10}/page${i % ROUTES}/${i}/edit?tab=posts`))
      throw new Error('no route matched');
  };
  const milliseconds = await time(match, { calls: ROUTES });
  router.destroy();
  return milliseconds;
}

export default async function ({ report }) {
  const gpu = await createGpu();
  for (const changesColor of [false, true]) report('An empty frame', await emptyFrame(gpu, changesColor));
  report('Drawing on demand', { 'frames in 2 idle seconds': await idleFrames(gpu) });
  report('Route matching', { routes: ROUTES, ms: await routeMatch() });
  gpu.destroy();
}
