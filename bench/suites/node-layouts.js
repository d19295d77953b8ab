// The method behind the choice of node layout and loop: one tree and the same rays, in raw WebGPU.
import { plus, seeded, vector } from '../../tests/browser/accel-helper.js';
import { HEIGHT, loadTriangles, MODELS, SMALL, WIDTH } from '../acceleration/measure.js';
import { time } from '../lib/measure.js';
import { traversal } from '../node-layouts/kernels.js';
import { buildTree, encode, LAYOUTS } from '../node-layouts/trees.js';

const COUNT = WIDTH * HEIGHT;
const CHOSEN = {
  layout: 'centres and extents, 48 B',
  steps: 3,
  stack: 64,
  group: 64,
  nodesIn: 'buffer',
  trianglesIn: 'texture',
};
const VARIANTS = [
  {},
  ...Object.keys(LAYOUTS).flatMap((layout) => [1, 2, 3, 1000].map((steps) => ({ layout, steps }))),
  ...[{ stack: 32 }, { group: 32 }, { group: 256 }, { nodesIn: 'texture' }, { trianglesIn: 'buffer' }],
];

function upload(device, data, place) {
  if (place === 'texture') {
    const size = [4096, Math.ceil(data.byteLength / 65536)];
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size, format: 'rgba32uint', usage });
    const rows = new Uint8Array(65536 * size[1]);
    rows.set(new Uint8Array(data.buffer));
    device.queue.writeTexture({ texture }, rows, { bytesPerRow: 65536 }, size);
    return texture;
  }
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  const buffer = device.createBuffer({ size: data.byteLength, usage });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

async function trace(device, variant, data, rays) {
  const module = device.createShaderModule({ code: traversal(variant) });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const places = [variant.nodesIn, variant.trianglesIn];
  const resources = [...data, rays, new Float32Array(COUNT)].map((it, at) => upload(device, it, places[at]));
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const submit = (record) => {
    const encoder = device.createCommandEncoder();
    record(encoder);
    device.queue.submit([encoder.finish()]);
  };
  const dispatch = (encoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(COUNT / variant.group);
    pass.end();
  };
  const pace = SMALL ? { rounds: 1, warmUpMs: 0 } : { calls: 16, rounds: 3, warmUpMs: 80 };
  const ms = await time(() => submit(dispatch), {
    ...pace,
    settle: () => device.queue.onSubmittedWorkDone(),
  });

  const staging = device.createBuffer({
    size: 4 * COUNT,
    usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  });
  submit((encoder) => encoder.copyBufferToBuffer(resources[3], 0, staging, 0, 4 * COUNT));
  await staging.mapAsync(GPUMapMode.READ);
  const distances = new Float32Array(staging.getMappedRange()).slice();
  [...resources, staging].forEach((resource) => resource.destroy());
  return { ms, distances };
}

/** Camera rays in 8×8 tiles, or with their `distances`, rays in random directions from where they ended. */
function makeRays({ eye, at }, distances) {
  const random = seeded(1);
  const unit = (v) => plus([0, 0, 0], v, 1 / Math.hypot(...v));
  const forward = unit(plus(at, eye, -1));
  const right = unit([-forward[2], 0, forward[0]]);
  const rays = new Float32Array(8 * COUNT);
  for (let i = 0; i < COUNT; i++) {
    const x = ((i >> 6) % (WIDTH / 8)) * 8 + (i & 7) - WIDTH / 2;
    const y = Math.floor((i >> 6) / (WIDTH / 8)) * 8 + ((i >> 3) & 7) - HEIGHT / 2;
    const direction = plus(plus(forward, right, x / HEIGHT), [0, 1, 0], y / HEIGHT);
    const bounces = distances?.[i] < 1e30;
    rays.set(bounces ? plus(eye, direction, 0.999 * distances[i]) : eye, 8 * i);
    rays.set(bounces ? plus(unit(vector(random)), unit(direction), -1) : direction, 8 * i + 4);
  }
  return rays;
}

export default async function ({ params, report }) {
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' });
  const device = await adapter.requestDevice();
  const model = MODELS[params.model ?? 'sponza'];
  const tree = await buildTree(await loadTriangles(model));
  const data = Object.fromEntries(
    Object.entries(LAYOUTS).map(([name, it]) => [name, [encode(tree, it), tree.records]]),
  );
  const first = await trace(device, CHOSEN, data[CHOSEN.layout], makeRays(model));
  const rays = makeRays(model, first.distances);
  let expected;
  for (const changes of VARIANTS) {
    const variant = { ...CHOSEN, ...changes };
    const { ms, distances } = await trace(device, variant, data[variant.layout], rays);
    expected ??= distances;
    const differing = distances.reduce((sum, t, i) => sum + (Math.abs(t / expected[i] - 1) > 1e-3), 0);
    await report('Node layouts, scattered rays', { ...variant, 'Mrays/s': COUNT / ms / 1000, differing });
  }
  device.destroy();
}
