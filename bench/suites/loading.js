// From a model's bytes to a scene that rays can hit, and the longest that the page was blocked until it has a tracer.
//   rounds=3
import { createGpu } from 'rayfront';
import { longestTask, median, timeOnce } from '../lib/measure.js';
import { loadData } from '../lib/scenes.js';

const MODELS = [
  'scenes/sponza.glb',
  'scenes/dragon.glb',
  'scenes/staircase.glb',
  'gltf/ToyCar-meshopt-webp.glb',
  'gltf/GlamVelvetSofa.glb',
];

export default async function ({ params, report }) {
  const gpu = await createGpu();
  for (const model of MODELS) {
    const file = new Blob([await loadData(model)]);
    const rounds = [];
    while (rounds.length < Number(params.rounds ?? 3)) {
      const round = {};
      let scene;
      round.blocked = await longestTask(async () => {
        round.loaded = await timeOnce(async () => (scene = await gpu.loadScene(file)));
        round.ready = round.loaded + (await timeOnce(() => gpu.finish()));
        (await gpu.createPathTracer({ scene })).destroy();
      });
      round.triangles = scene.triangleCount;
      scene.destroy();
      rounds.push(round);
    }
    const middle = (key) => median(rounds.map((round) => round[key]));
    await report('Loading', {
      model,
      triangles: middle('triangles'),
      'first loadScene ms': rounds[0].loaded,
      'loadScene ms': middle('loaded'),
      'until the GPU is done ms': middle('ready'),
      'longest task ms': Math.max(...rounds.map((round) => round.blocked)),
    });
  }
  gpu.destroy();
}
