import { createGpu } from 'rayfront';
import { orbit } from '../shared/orbit.js';
import { CUBE, place } from '../shared/shapes.js';

const code = /* wgsl */ `
  #import rt/pinhole
  #import rt/random
  var<uniform> camera: RtPinhole;
  struct Payload { tint: vec3f }
  const SUN = normalize(vec3f(-0.5, 0.75, 0.45));

  fn raygen(id: vec3u) {
    rtEmitPrimaryRay(rtPinholeRay(camera, vec2f(id.xy) + rtRandom2()), Payload(vec3f(1)));
  }

  // The sphere that fills the box. Both of its sides are reported, with their normals.
  fn sphere(ray: RtRay, hit: RtHit) {
    let box = rtHitBox(hit);
    let radius = (box.max.x - box.min.x) / 2;
    let origin = ray.origin - (box.min + box.max) / 2;
    let middle = -dot(origin, ray.direction);
    let nearest = origin + middle * ray.direction;
    let square = radius * radius - dot(nearest, nearest);
    for (var side = -1.0; side < 2 && square > 0; side += 2) {
      let t = middle + side * sqrt(square);
      rtReportHit(t, vec4f((origin + t * ray.direction) / radius, 0));
    }
  }

  // Shadow rays pass through the slits too.
  fn slits(ray: RtRay, hit: RtHit) -> bool {
    return hit.primitive % 2 == 0 || sin(14 * hit.attributes.y + 5 * hit.attributes.x) > -0.1;
  }

  fn shade(ray: RtRay, hit: RtHit, outward: vec3f, color: vec3f, gloss: vec3f) {
    let normal = faceForward(outward, ray.direction, outward);
    let origin = rtOffsetOrigin(hit, normal);
    rtAccumulate(color * vec3f(0.1, 0.13, 0.2));
    rtEmitShadowRay(RtRay(origin, 0, SUN, 1e30), color * max(0, dot(normal, SUN)));
    rtEmitRay(RtRay(origin, 0, reflect(ray.direction, normal), 1e30), Payload(gloss));
  }

  fn ball(ray: RtRay, hit: RtHit, payload: Payload) {
    let color = 0.45 + 0.4 * cos(0.9 * f32(hit.primitive) + vec3f(0, 2, 4));
    shade(ray, hit, normalize(hit.attributes.xyz), payload.tint * color, payload.tint * 0.15);
  }

  fn ground(ray: RtRay, hit: RtHit, payload: Payload) {
    shade(ray, hit, hit.normal, payload.tint * 0.55, payload.tint * 0.1);
  }

  fn miss(ray: RtRay, payload: Payload) {
    rtAccumulate(payload.tint * mix(vec3f(0.7, 0.75, 0.8), vec3f(0.15, 0.35, 0.8), saturate(2 * ray.direction.y)));
  }`;

const boxes = Array.from({ length: 24 }, (_, at) => {
  const [radius, distance, angle] = [
    1 / Math.sqrt(1 + 0.4 * at),
    1.35 * Math.sqrt(at) + Math.min(at, 0.5),
    2.4 * at,
  ];
  const [x, z] = [distance * Math.cos(angle), distance * Math.sin(angle)];
  return [x - radius, 0, z - radius, x + radius, 2 * radius, z + radius];
});

const gpu = await createGpu();
const tlas = await gpu.createTlas([
  { mesh: await gpu.createMesh(CUBE), transform: place([0, -0.5, 0], [60, 1, 60]) },
  { mesh: await gpu.createMesh({ boxes: boxes.flat() }), hitGroup: 1 },
]);
const pipeline = await gpu.createRayPipeline({
  code,
  hitGroups: [{ closestHit: 'ground' }, { closestHit: 'ball', anyHit: 'slits', intersection: 'sphere' }],
  maxDepth: 3,
  maxEmits: 1,
});

const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand' });
const camera = orbit(view, { position: [1, 4, 8], target: [0, 0.3, 0], fovY: 40 });
view.onFrame((frame) =>
  frame.draw(pipeline, { tlas, bindings: { camera: camera() }, accumulate: true, maxSamples: 32 }),
);
