// The denoiser's error beside that of raw samples, and its GPU time.
//   scenes=sponza,staircase  size=1920x1080  reference=1024
import { createGpu } from 'rayfront';
import { contactSheet, relativeMse } from '../lib/images.js';
import { passTimes } from '../lib/measure.js';
import { framing, loadData, SCENES } from '../lib/scenes.js';

const ROUNDS = 8;

export default async function ({ params, report, save }) {
  const [width, height] = (params.size ?? '1920x1080').split('x').map(Number);
  const gpu = await createGpu();
  const rows = [];
  for (const name of (params.scenes ?? 'sponza,staircase').split(',')) {
    const { bytes, environment: sky, camera } = SCENES[name];
    const scene = await gpu.loadScene(await bytes());
    const environment = sky ? await gpu.loadEnvironment(await loadData(sky)) : null;
    const tracer = await gpu.createPathTracer({ scene, environment, width, height, maxBounces: 5 });
    tracer.set({ camera: camera ?? framing(scene.bounds) });
    const image = async (samples, options) => (await tracer.render({ samples, ...options })).data;
    const reference = await image(Number(params.reference ?? 1024), { seed: 1 });
    const row = { scene: name };
    const denoised = {};
    for (const samples of [1, 4, 32]) {
      denoised[samples] = await image(samples, { denoise: true });
      row[`${samples} raw`] = relativeMse(await image(samples), reference);
      row[`${samples} denoised`] = relativeMse(denoised[samples], reference);
    }
    const { denoise } = await passTimes(gpu, ROUNDS, async () => {
      for (let round = 0; round < ROUNDS; round++) await image(4, { denoise: true });
    });
    await report('Relative MSE by samples', { ...row, 'denoiser ms': denoise });
    rows.push([reference, denoised[4]]);
    tracer.destroy();
    scene.destroy();
  }
  await save('denoiser.jpg', await contactSheet(rows, [width, height], 960));
  gpu.destroy();
}
