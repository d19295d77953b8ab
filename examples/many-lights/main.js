import { createGpu } from 'rayfront';
import { orbit } from '../shared/orbit.js';
import { CUBE, place } from '../shared/shapes.js';

// No maxEmits is declared: the queues find their own size, and all of a pixel's shadow rays add to it at once.
const code = /* wgsl */ `
  #import rt/pinhole
  #import rt/random
  struct Light { position: vec3f, color: vec3f }
  var<uniform> camera: RtPinhole;
  var<storage> lights: array<Light>;
  struct Payload { unused: u32 }

  fn raygen(id: vec3u) {
    rtEmitPrimaryRay(rtPinholeRay(camera, vec2f(id.xy) + rtRandom2()), Payload());
  }

  fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
    let origin = rtOffsetOrigin(hit, hit.normal);
    for (var index = 0u; index < arrayLength(&lights); index++) {
      let toLight = lights[index].position - origin;
      let received = dot(hit.normal, toLight) / pow(length(toLight), 3);
      if received > 0 {
        rtEmitShadowRay(RtRay(origin, 0, toLight, 1), lights[index].color * received);
      }
    }
  }

  fn resolve(pixel: vec2u, mean: vec4f) -> vec4f {
    return vec4f(1 - exp(-mean.rgb), 1);
  }`;

const cell = (at, side) => [(at % side) - (side - 1) / 2, Math.floor(at / side) - (side - 1) / 2];
const lights = Array.from({ length: 64 }, (_, at) => {
  const [x, z] = cell(at, 8);
  return {
    position: [2 * x, 0.7, 2 * z],
    color: [0, 2, 4].map((phase) => 0.3 * (1 + Math.cos(0.8 * x + 0.5 * z + phase)) ** 2),
  };
});

const gpu = await createGpu();
const mesh = await gpu.createMesh(CUBE);
const pillars = Array.from({ length: 49 }, (_, at) => {
  const [x, z] = cell(at, 7);
  const height = 1.2 + 0.7 * Math.sin(at * at);
  return { mesh, transform: place([2 * x, height / 2, 2 * z], [0.6, height, 0.6]) };
});
const tlas = await gpu.createTlas([{ mesh, transform: place([0, -0.5, 0], [40, 1, 40]) }, ...pillars]);
const pipeline = await gpu.createRayPipeline({ code, bindings: { lights } });

const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand' });
const camera = orbit(view, { position: [7, 8, 11], target: [0, -1, 0.5], fovY: 45 });
view.onFrame((frame) =>
  frame.draw(pipeline, { tlas, bindings: { camera: camera() }, accumulate: true, maxSamples: 4 }),
);
