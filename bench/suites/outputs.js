// Sponza as large stills within a memory budget, and as a live view under a moving camera.
//   scale=1  samples=4  seconds=1   samples=0 skips the stills
import { createGpu } from 'rayfront';
import { meanLuminance } from '../lib/images.js';
import { timeOnce } from '../lib/measure.js';
import { gpuMemory } from '../lib/memory.js';
import { loadData, SCENES } from '../lib/scenes.js';

const MIB = 2 ** 20;
const { bytes, environment: sky, camera } = SCENES.sponza;

async function start(options) {
  const gpu = await createGpu(options);
  const [scene, environment] = await Promise.all([
    bytes().then((it) => gpu.loadScene(it)),
    loadData(sky).then((it) => gpu.loadEnvironment(it)),
  ]);
  return { gpu, tracer: await gpu.createPathTracer({ scene, environment, camera, maxBounces: 5 }) };
}

async function stills(scale, samples, report) {
  const { gpu, tracer } = await start({ limits: 'default', memoryBudget: 256 * MIB });
  for (const [width, denoise] of [
    [3840, false],
    [3840, true],
    [7680, false],
  ]) {
    gpuMemory.peak = gpuMemory.bytes;
    let picture;
    const size = { width: width * scale, height: (width * scale * 9) / 16 };
    const ms = await timeOnce(async () => (picture = await tracer.render({ ...size, samples, denoise })));
    await report('Stills within 256 MiB', {
      ...size,
      denoise,
      ms,
      'peak GPU MiB': gpuMemory.peak / MIB,
      'mean luminance': meanLuminance(picture.data),
    });
  }
  gpu.destroy();
}

async function live(scale, seconds, report) {
  const { gpu, tracer } = await start();
  const canvas = document.body.appendChild(document.createElement('canvas'));
  canvas.style.cssText = `width: ${1920 * scale}px; height: ${1080 * scale}px`;
  const view = gpu.createWindow(canvas, { pixelRatio: 1 });
  for (const [moves, frameBudget] of [
    [true, 12],
    [true, 4],
    [false, 12],
    [false, 30],
  ]) {
    tracer.set({ frameBudget, samples: 1 << 20 });
    const stop = view.onFrame((frame) => {
      if (moves) tracer.set({ camera: { ...camera, target: [10, 3, 4 * Math.sin(frame.time)] } });
      frame.draw(tracer);
    });
    await new Promise((resolve) => setTimeout(resolve, 700));
    gpu.startTimers();
    const before = tracer.progress.done;
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    stop();
    const launches = tracer.progress.done - before;
    const timings = await gpu.readTimers();
    gpu.stopTimers();
    const passes = (label) => timings.find((it) => it.label === label)?.passes ?? 0;
    const busy = timings.reduce((sum, it) => sum + it.milliseconds, 0);
    await report('Live view', {
      camera: moves ? 'moving' : 'still',
      frameBudget,
      'frames a second': passes('show') / seconds,
      'new pictures a second': passes('develop') / seconds,
      'GPU busy %': busy / seconds / 10,
      'Msamples/s': moves ? undefined : launches / seconds / 1e6,
    });
  }
  gpu.destroy();
}

export default async function ({ params, report }) {
  const [scale, samples, seconds] = [params.scale ?? 1, params.samples ?? 4, params.seconds ?? 1].map(Number);
  if (samples > 0) await stills(scale, samples, report);
  await live(scale, seconds, report);
}
