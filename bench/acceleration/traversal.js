// Rays a second in the TRACE kernel of a ray pipeline: camera rays, then diffuse bounces.
import { gpuTimes, HEIGHT, WIDTH } from './measure.js';

const CODE = /* wgsl */ `
  #import common/hash
  #import common/sampling
  #import rt/pinhole
  struct Payload { unused: u32 }
  var<uniform> camera: RtPinhole;

  fn raygen(id: vec3u) {
    rtAccumulate(vec3f(1, 0, 0));
    rtEmitPrimaryRay(rtPinholeRay(camera, vec2f(id.xy) + 0.5), Payload());
  }

  fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
    let seed = rtHash(rtHash(rtLaunchId().x + 4096 * rtLaunchId().y) + rtDepth());
    let height = 2 * rtUnitFloat(seed) - 1;
    let angle = 2 * RT_PI * rtUnitFloat(rtHash(seed));
    let sphere = vec3f(sqrt(1 - height * height) * vec2f(cos(angle), sin(angle)), height);
    let direction = normalize(1.001 * faceForward(hit.normal, ray.direction, hit.normal) + sphere);
    rtAccumulate(vec3f(0, f32(rtDepth() == 0), f32(rtDepth() == 1)));
    rtEmitRay(RtRay(rtOffsetOrigin(hit, direction), 0, direction, 1e30), payload);
  }`;

export const createPipeline = (gpu, queueBytes) =>
  gpu.createRayPipeline({ code: CODE, maxEmits: 1, scheduling: 'direct', queueBytes });

/** Millions of rays a second, for camera rays and for each of two bounces. */
export async function raysPerSecond(gpu, pipeline, tlas, { eye, at }) {
  const launch = {
    tlas,
    bindings: { camera: { position: eye, lookAt: at, fovY: 60 } },
    size: [WIDTH, HEIGHT],
    width: WIDTH,
    height: HEIGHT,
  };
  // The picture's three channels count the rays of each generation.
  const { data } = await pipeline.render({ ...launch, maxDepth: 3 });
  const rays = [0, 0, 0, 0];
  for (let at = 0; at < data.length; at++) rays[at % 4] += data[at];
  const times = [0];
  for (const maxDepth of [1, 2, 3]) {
    times.push((await gpuTimes(gpu, () => pipeline.dispatch({ ...launch, maxDepth }))).trace);
  }
  const rate = (depth) => rays[depth] / (times[depth + 1] - times[depth]) / 1000;
  return { 'camera rays': rate(0), 'first bounce': rate(1), 'second bounce': rate(2) };
}

/** Deals runs of `run` triangles to `count` meshes in turn. Short runs make every part span the model. */
export function deal(positions, count, run) {
  const parts = Array.from({ length: count }, () => []);
  for (let at = 0; at < positions.length; at++)
    parts[Math.floor(Math.floor(at / 9) / run) % count].push(positions[at]);
  return parts;
}
