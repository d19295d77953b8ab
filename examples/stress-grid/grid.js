import { CUBE } from '../shared/shapes.js';

const stages = /* wgsl */ `
  #import rt/pinhole
  var<uniform> camera: RtPinhole;
  struct Payload { unused: u32 }
  const SUN = normalize(vec3f(0.5, 0.8, 0.35));

  fn raygen(id: vec3u) {
    rtEmitPrimaryRay(rtPinholeRay(camera, vec2f(id.xy) + 0.5), Payload());
  }

  fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
    let color = 0.5 + 0.45 * cos(3 * rtObjectToWorld(hit)[3] + vec3f(0, 2, 4));
    rtAccumulate(color * (0.1 + 0.06 * hit.normal.y));
    let light = dot(hit.normal, SUN);
    if light > 0 {
      rtEmitShadowRay(RtRay(rtOffsetOrigin(hit, SUN), 0, SUN, 1e30), color * light);
    }
  }

  fn miss(ray: RtRay, payload: Payload) {
    rtAccumulate(vec3f(0.01, 0.012, 0.02));
  }`;

// The transforms never leave the GPU.
const motion = /* wgsl */ `
  struct Grid { side: u32, time: f32 }
  var<uniform> grid: Grid;
  var<storage, read_write> transforms: array<mat4x4f>;

  @compute @workgroup_size(64)
  fn animate(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&transforms) { return; }
    let cell = vec3u(id.x, id.x / grid.side, id.x / (grid.side * grid.side)) % grid.side;
    let place = (vec3f(cell) + 0.5) / f32(grid.side) * 2 - 1;
    let turn = grid.time + 2 * length(place);
    let size = 0.9 / f32(grid.side);
    transforms[id.x] = mat4x4f(
      vec4f(cos(turn), 0, sin(turn), 0) * size, vec4f(0, size, 0, 0), vec4f(-sin(turn), 0, cos(turn), 0) * size,
      vec4f(place + vec3f(0, 0.4 * size * sin(2 * turn), 0), 1));
  }`;

export const START = { position: [2.3, 1.7, 2.9], target: [0, -0.15, 0], fovY: 45 };

/** `side`³ cubes. `move(time)` places them, and the next ray waits for the new TLAS. */
export async function createGrid(gpu, side, options) {
  const [pipeline, animate, mesh] = await Promise.all([
    gpu.createRayPipeline({ code: stages, maxEmits: 1, ...options }),
    gpu.createComputePass({ code: motion }),
    gpu.createMesh(CUBE),
  ]);
  const transforms = gpu.createBuffer({ type: Float32Array, length: 16 * side ** 3 });
  const tlas = await gpu.createTlas({ mesh, transforms });
  return {
    pipeline,
    tlas,
    move(time) {
      animate.dispatch({
        workgroups: Math.ceil(side ** 3 / 64),
        bindings: { grid: { side, time }, transforms },
      });
      tlas.setTransforms(transforms);
    },
    destroy: () => [pipeline, animate, tlas, mesh, transforms].forEach((resource) => resource.destroy()),
  };
}
