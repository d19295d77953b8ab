import { createGpu } from 'rayfront';
import { orbit } from '../shared/orbit.js';
import { knot, surface } from '../shared/shapes.js';

const bake = /* wgsl */ `
  #import bvh/query
  #import common/sampling
  #import common/sobol
  var<storage> positions: array<vec3f>;
  var<storage> normals: array<vec3f>;
  var<storage, read_write> openness: array<f32>;
  const RAYS = 64u;

  @compute @workgroup_size(64)
  fn bake(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&openness) { return; }
    var open = 0.0;
    for (var ray = 0u; ray < RAYS; ray++) {
      let direction = rtBasis(normals[id.x]) * rtSampleCosine(rtSobol(ray, 1));
      open += f32(!rtOccluded(RtRay(positions[id.x] + 0.005 * normals[id.x], 0, direction, 3), 0xff));
    }
    openness[id.x] = open / f32(RAYS);
  }`;

// The picture only looks the baked values up.
const show = /* wgsl */ `
  #import bvh/vertex
  #import rt/pinhole
  #import rt/random
  var<uniform> camera: RtPinhole;
  struct Payload { unused: u32 }

  fn raygen(id: vec3u) {
    rtEmitPrimaryRay(rtPinholeRay(camera, vec2f(id.xy) + rtRandom2()), Payload());
  }

  fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
    rtAccumulate(pow(rtAttribute(hit, RT_CUSTOM).x, 2) * select(vec3f(0.8), vec3f(0.9, 0.45, 0.2), hit.instance == 0));
  }

  fn miss(ray: RtRay, payload: Payload) {
    rtAccumulate(vec3f(0.8));
  }`;

const gpu = await createGpu();
const shapes = [knot(), surface(64, 64, (u, v) => [9 * u - 4.5, -0.72, 4.5 - 9 * v])];
const zeros = ({ positions }) => new Float32Array(positions.length / 3);
const meshes = await Promise.all(
  shapes.map((shape) => gpu.createMesh({ ...shape, custom0: { data: zeros(shape), format: 'float32' } })),
);
const tlas = await gpu.createTlas(meshes.map((mesh) => ({ mesh })));

const pass = await gpu.createComputePass({ code: bake });
for (const [at, shape] of shapes.entries()) {
  const openness = gpu.createBuffer(zeros(shape));
  const { positions, normals } = shape;
  pass.dispatch({
    tlas,
    workgroups: Math.ceil(openness.length / 64),
    bindings: { positions, normals, openness },
  });
  meshes[at].update({ custom0: { data: await openness.read(), format: 'float32' } });
  openness.destroy();
}

const pipeline = await gpu.createRayPipeline({ code: show, maxEmits: 1 });
const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand' });
const camera = orbit(view, { position: [0.5, 2.8, 4], target: [0, -0.3, 0], fovY: 40 });
view.onFrame((frame) =>
  frame.draw(pipeline, { tlas, bindings: { camera: camera() }, accumulate: true, maxSamples: 16 }),
);
