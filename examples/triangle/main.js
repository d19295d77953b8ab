import { createGpu } from 'rayfront';

const code = /* wgsl */ `
  struct Payload { sky: vec3f }

  fn raygen(id: vec3u) {
    let size = vec2f(rtLaunchSize().xy);
    let point = (2 * (vec2f(id.xy) + 0.5) - size) / size.y;
    rtEmitPrimaryRay(RtRay(vec3f(point.x, -point.y, 1), 0, vec3f(0, 0, -1), 10), Payload(vec3f(0.01, 0.012, 0.02)));
  }

  fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
    rtAccumulate(vec3f(1 - hit.barycentrics.x - hit.barycentrics.y, hit.barycentrics));
  }

  fn miss(ray: RtRay, payload: Payload) {
    rtAccumulate(payload.sky);
  }`;

const gpu = await createGpu();
const mesh = await gpu.createMesh({
  positions: new Float32Array([-0.9, -0.75, 0, 0.9, -0.75, 0, 0, 0.8, 0]),
});
const tlas = await gpu.createTlas([{ mesh }]);
const pipeline = await gpu.createRayPipeline({ code });

const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand' });
view.onFrame((frame) => frame.draw(pipeline, { tlas }));
