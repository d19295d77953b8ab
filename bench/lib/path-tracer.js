// Our path tracer, behind the interface of peers/three-gpu-pathtracer.js.
import { createGpu } from 'rayfront';
import { passTimes, timeOnce, unitsASecond } from './measure.js';
import { framing } from './scenes.js';

/** Resolves once the first frame is drawn. */
export async function startRayfront({
  model,
  sky,
  camera,
  size: [width, height],
  bounces,
  limits,
  memoryBudget,
}) {
  const gpu = await createGpu({ limits, memoryBudget });
  const [scene, environment] = await Promise.all([
    gpu.loadScene(model),
    sky ? gpu.loadEnvironment(sky) : null,
  ]);
  const tracer = await gpu.createPathTracer({ scene, environment });
  camera ??= framing(scene.bounds);
  const render = (samples, options) =>
    tracer.render({ width, height, samples, camera, maxBounces: bounces, ...options });
  await render(1, { width: 1, height: 1 });
  const sceneBytes = gpu.memory.gpuBytes;
  await render(1);

  return {
    camera,
    sceneBytes,

    /** Samples a second of a whole `render()`, its readback included. */
    rate: async (seconds) => width * height * (await unitsASecond(render, seconds)),

    /** Samples a second in a window, with the denoiser and the default frame budget. */
    async liveRate(seconds) {
      const view = gpu.createWindow({ pixelRatio: 1 });
      view.resize(width, height);
      tracer.set({ camera, maxBounces: bounces, samples: 2 ** 20 });
      view.onFrame((frame) => frame.draw(tracer));
      const wait = () => new Promise((resolve) => setTimeout(resolve, 500 * seconds));
      for (let waits = 0; waits < 8 && tracer.progress.samples < 2; waits++) await wait();
      const before = tracer.progress.done;
      const milliseconds = await timeOnce(wait);
      const live = {
        rate: ((tracer.progress.done - before) * 1000) / milliseconds,
        bytes: gpu.memory.gpuBytes,
      };
      view.destroy();
      return live;
    },

    /** Milliseconds in each kernel for one sample of every pixel. */
    kernels: (samples) => passTimes(gpu, samples, () => render(samples)),
    image: async (samples) => (await render(samples)).data,
    reference: async (samples) => (await render(samples, { seed: 1 })).data,
    destroy: () => gpu.destroy(),
  };
}
