// How loading grows with a model's size: one mesh of unique triangles, from its file to a path-traced picture.
//   millions=1,10  limits=best   Ten million need raised limits.
import { createGpu } from 'rayfront';
import { cube } from '../../tests/browser/accel-helper.js';
import { Draft } from '../../tests/browser/gltf-helper.js';
import { longestTask, timeOnce } from '../lib/measure.js';
import { gpuMemory } from '../lib/memory.js';

const MIB = 2 ** 20;

/** A ball with a rippled skin, so that its tree is not that of six planes. */
function ball(triangles) {
  const draft = new Draft();
  const skin = ([x, y, z]) => {
    const scale = (1 + 0.02 * Math.sin(40 * x) * Math.sin(40 * y) * Math.sin(40 * z)) / Math.hypot(x, y, z);
    return [x * scale, y * scale, z * scale];
  };
  draft.json.nodes[0].mesh = draft.addMesh(cube(Math.round(Math.sqrt(triangles / 12)), skin));
  return draft.files();
}

async function measure(gpu, files) {
  const [held, { wasmBytes }] = [(gpuMemory.peak = gpuMemory.bytes), gpu.memory];
  let scene, loaded;
  const blocked = await longestTask(async () => {
    loaded = await timeOnce(async () => {
      // Both sizes then wait for the worker's tree, where only the smaller could have a stand-in.
      scene = await gpu.loadScene(files, { precompile: false });
      await gpu.finish();
    });
  });
  const row = {
    triangles: scene.triangleCount,
    'load ms': loaded,
    'longest task ms': blocked,
    'peak GPU MiB': (gpuMemory.peak - held) / MIB,
    'wasm growth MiB': (gpu.memory.wasmBytes - wasmBytes) / MIB,
  };
  const tracer = await gpu.createPathTracer({ scene, environment: [1, 1, 1], background: 'transparent' });
  const camera = { position: [0, 0, 3], target: [0, 0, 0], fovY: 60 };
  const { data } = await tracer.render({ width: 256, height: 256, samples: 4, camera });
  // A unit ball from three units away has a radius of 1 / √8 on the image plane.
  const covered = data.reduce((sum, value, at) => sum + (at % 4 === 3 ? value : 0), 0) / 256 ** 2;
  const expected = Math.PI / 8 / (2 * Math.tan(Math.PI / 6)) ** 2;
  if (!(Math.abs(covered / expected - 1) < 0.05))
    throw new Error(`the ball covers ${covered} of the picture`);
  tracer.destroy();
  scene.destroy();
  return row;
}

export default async function ({ params, report }) {
  const gpu = await createGpu({ limits: params.limits });
  // Shaders compile once, which would flatter the ratios.
  await measure(gpu, ball(1000));
  const rows = [];
  for (const millions of (params.millions ?? '1,10').split(',')) {
    rows.push(await measure(gpu, ball(millions * 1e6)));
    await report('Large scenes', rows.at(-1));
  }
  const ratios = Object.entries(rows.at(-1)).map(([key, value]) => [key, value / rows[0][key]]);
  await report('The last over the first', Object.fromEntries(ratios));
  gpu.destroy();
}
