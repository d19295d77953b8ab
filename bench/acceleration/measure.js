import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { median, passTimes, time } from '../lib/measure.js';
import { loadData } from '../lib/scenes.js';

/** `small=1` shrinks everything, to try a suite on the software adapter. */
export const SMALL = /:small=/.test(new URLSearchParams(location.search).get('run'));
export const [WIDTH, HEIGHT] = SMALL ? [64, 40] : [1920, 1080];
const [rounds, warmUpMs, calls] = SMALL ? [1, 0, 1] : [7, 120, 4];

export const MODELS = {
  sponza: { file: 'scenes/sponza-geometry.glb', eye: [-10, 2, -0.3], at: [10, 3, -0.3] },
  dragon: { file: 'scenes/dragon.glb', eye: [0.03, 0.15, 0.15], at: [-0.005, 0.125, 0] },
};

/** Milliseconds a call, when `calls` of them are made and then the GPU is waited for. */
export const wallTime = (gpu, work, calls = 1) =>
  time(work, { settle: () => gpu.finish(), calls, rounds, warmUpMs });

/** GPU milliseconds for one call of `work`, by the label of the pass. */
export async function gpuTimes(gpu, work) {
  await time(work, { settle: () => gpu.finish(), rounds: 1, warmUpMs });
  const repeat = () => Promise.all(Array.from({ length: calls }, work));
  const all = [];
  while (all.length < rounds) all.push(await passTimes(gpu, calls, repeat));
  return Object.fromEntries(Object.keys(all[0]).map((label) => [label, median(all.map((it) => it[label]))]));
}

/** The triangles of a model whose nodes have no transforms, 9 floats each. */
export async function loadTriangles({ file }) {
  const parts = [];
  (await new GLTFLoader().parseAsync(await loadData(file), '')).scene.traverse((node) => {
    if (node.isMesh) parts.push(node.geometry.toNonIndexed().attributes.position.array);
  });
  const all = new Float32Array(await new Blob(parts).arrayBuffer());
  return SMALL ? all.slice(0, 9 * 30_000) : all;
}
