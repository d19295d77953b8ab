// Every other kind of public call, on a small input and a large one.
//   only=REGEX  small=1
import { createGpu } from 'rayfront';
import { reflect, translate } from 'rayfront/shader';
import { surface } from '../../examples/shared/shapes.js';
import { time } from '../lib/measure.js';
import { loadData } from '../lib/scenes.js';

const COPY =
  '@group(0) @binding(0) var<uniform> gain: f32; @group(0) @binding(1) var<storage, read_write> data: array<f32>;\n@compute @workgroup_size(1) fn main() { data[0] *= gain; }';
const hills = (side) => surface(side, side, (u, v) => [u, 0.1 * Math.sin(20 * u) * Math.cos(17 * v), v]);
const functions = (count) =>
  Array.from(
    { length: count },
    (_, at) => `fn step${at}(x: f32) -> f32 { return x * ${at}.5 + sin(x); }`,
  ).join('\n');
const made = async (resource) => (await resource).destroy();

/** By name: two inputs with their descriptions, and a function from an input to the work that is timed. */
function callsOn(gpu) {
  const bytes = { '1 KiB': 2 ** 10, '64 MiB': 2 ** 26 };
  const sides = { '64²': 64, '4096²': 4096 };
  const models = { 'Box.glb': 'gltf/Box.glb', Sponza: 'scenes/sponza.glb' };
  const pictures = { '64²': [64, 64], '4K': [3840, 2160] };
  const lines = { '1 function': 1, '2,000 functions': 2000 };
  const picture = async ([width, height]) => {
    const tracer = await gpu.createPathTracer({ scene: await gpu.loadScene(await loadData('gltf/Box.glb')) });
    return () => tracer.render({ width, height, samples: 1 });
  };
  const exported = (use) => async (size) => use.bind(null, await (await picture(size))());
  const edited = (edit) => async (path) => {
    const scene = await gpu.loadScene(await loadData(path));
    return (count) => (edit(scene, count), scene.tlas.update());
  };
  const buffer = (use) => (size) =>
    use.bind(null, gpu.createBuffer(new Uint8Array(size)), new Uint8Array(size));
  const texture = (use) => (side) =>
    use.bind(null, gpu.createTexture({ width: side, height: side }), new Uint8Array(4 * side * side));
  const file = (use) => async (path) => use.bind(null, new Blob([await loadData(path)]));
  return {
    'buffer.write': [bytes, buffer((buffer, data) => buffer.write(data))],
    'buffer.read': [bytes, buffer((buffer) => buffer.read())],
    'texture.write': [sides, texture((texture, data) => (texture.gpuTexture, texture.write(data)))],
    'texture.read': [sides, texture((texture) => texture.read())],
    'heap.addBuffer and free': [bytes, buffer((_, data) => gpu.heap.freeBuffer(gpu.heap.addBuffer(data)))],
    createComputePass: [
      lines,
      (count) => (round) => made(gpu.createComputePass({ code: `${COPY}\n${functions(count)}// ${round}` })),
    ],
    'pass.dispatch': [
      { '1 call': 1, '1,000 calls': 1000 },
      async (count) => {
        const pass = await gpu.createComputePass({
          code: COPY,
          bindings: { data: gpu.createBuffer(new Float32Array(1)) },
        });
        return () =>
          Array.from({ length: count }, (_, gain) => pass.dispatch({ workgroups: 1, bindings: { gain } }));
      },
    ],
    createMesh: [
      { '32 triangles': hills(4), '500,000': hills(500) },
      (shape) => () => made(gpu.createMesh(shape)),
    ],
    loadScene: [models, file((blob) => made(gpu.loadScene(blob)))],
    loadEnvironment: [
      { '1K': 'env/noon_grass_1k.hdr', '2K': 'env/lightroom_14b.hdr' },
      file((blob) => made(gpu.loadEnvironment(blob))),
    ],
    'material.set': [
      models,
      edited((scene, count) => scene.materials[0].set({ roughness: (count % 9) / 9 })),
    ],
    'node.set': [models, edited((scene, count) => scene.nodes[0].set({ translation: [count % 9, 0, 0] }))],
    'move an emitter, and render one pixel': [
      { '32 triangles': hills(4), '100,000': hills(224) },
      async (shape) => {
        const scene = gpu.createScene();
        const node = await scene.addMesh({ ...shape, material: { emissive: [1, 1, 1] } });
        const tracer = await gpu.createPathTracer({ scene, width: 1, height: 1, samples: 1 });
        return (count) => (node.set({ translation: [count + 1, 0, 0] }), tracer.render());
      },
    ],
    'scene.raycast': [
      models,
      async (path) =>
        (
          (scene) => () =>
            scene.raycast([0, 0.1, 3], [0, 0, -1])
        )(await gpu.loadScene(await loadData(path))),
    ],
    'render, 1 sample': [pictures, picture],
    toImageData: [pictures, exported((picture) => picture.toImageData())],
    'toBlob, PNG': [pictures, exported((picture) => picture.toBlob())],
    'toBlob, EXR': [pictures, exported((picture) => picture.toBlob('image/x-exr'))],
    'translate to MSL': [
      lines,
      (count) => translate.bind(null, `${COPY}\n${functions(count)}`, { from: 'wgsl', to: 'msl' }),
    ],
    reflect: [lines, (count) => reflect.bind(null, `${COPY}\n${functions(count)}`, { from: 'wgsl' })],
  };
}

export default async function ({ params, report }) {
  const gpu = await createGpu();
  for (const [call, [inputs, prepare]] of Object.entries(callsOn(gpu))) {
    if (params.only && !call.match(params.only)) continue;
    const row = { call };
    for (const [at, [name, input]] of Object.entries(inputs)
      .slice(0, params.small ? 1 : 2)
      .entries()) {
      const size = at === 0 ? 'small' : 'large';
      row[size] = name;
      row[`${size} ms`] = await time(await prepare(input), {
        settle: () => gpu.finish(),
        rounds: 3,
        warmUpMs: 1,
      });
    }
    await report('Milliseconds until the GPU is done', row);
  }
  gpu.destroy();
}
