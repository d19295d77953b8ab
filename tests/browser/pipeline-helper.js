import { placed, QUAD } from './accel-helper.js';

/** Rays straight down from z = 5, one through the middle of each pixel of the square from -2 to 2. */
export const CAMERA = `
  fn down(id: vec3u) -> RtRay {
    let at = (vec2f(id.xy) + 0.5) / vec2f(rtLaunchSize().xy) * 4 - 2;
    return RtRay(vec3f(at.x, -at.y, 5), 0, vec3f(0, 0, -1), 1e30);
  }`;

/** Squares from -1 to 1, each moved by `at`. */
export async function quads(gpu, ...instances) {
  const mesh = await gpu.createMesh(QUAD);
  return gpu.createTlas(
    instances.map(({ at = [0, 0, 0], scale, ...rest }) => ({ mesh, transform: placed(at, scale), ...rest })),
  );
}

/** Renders with a pipeline that is made for the one picture. */
export async function renderOnce(gpu, pipelineOptions, renderOptions) {
  const pipeline = await gpu.createRayPipeline({ ...pipelineOptions, code: CAMERA + pipelineOptions.code });
  try {
    return await pipeline.render(renderOptions);
  } finally {
    pipeline.destroy();
  }
}

export const channel = (data, index) => [...data.filter((_, at) => at % 4 === index)];

/** Case R1: how many pixels of a frame lack their own number, which a hit and a shadow ray each add half of. */
export async function wrongPixels(gpu, width, height, options) {
  const code = `
    struct Payload { id: vec2u }
    fn raygen(id: vec3u) { rtEmitPrimaryRay(down(id), Payload(id.xy)); }
    fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
      rtAccumulate(vec3f(vec2f(payload.id), 1));
      rtEmitShadowRay(RtRay(rtOffsetOrigin(hit, vec3f(0, 0, 1)), 0, vec3f(0, 0, 1), 9), vec3f(vec2f(rtLaunchId().xy), 1));
    }`;
  const tlas = await quads(gpu, { scale: 3 });
  const { data } = await renderOnce(gpu, { code, ...options }, { tlas, width, height });
  tlas.destroy();
  let wrong = 0;
  for (let at = 0; at < width * height; at++) {
    const expected = [2 * (at % width), 2 * Math.floor(at / width), 2, 1];
    if (expected.some((value, lane) => data[4 * at + lane] !== value)) wrong++;
  }
  return wrong;
}

/**
 * Paths of up to 5 rays, which are mostly short until the last quarter of the samples, and then all long. Each ray
 * adds 1, its depth and, through a shadow ray, its pixel's x. With `counts` it also counts itself in a buffer.
 * The longest paths end only at `maxDepth`, and a raygen whose depth is not 0 makes its path too long.
 */
export async function unevenPaths(gpu, { width, height, samples, counts }, options) {
  const change = 0.75 * samples;
  const lengthOf = (x, y, sample) => (sample >= change ? 5 : Math.max(((x + 3 * y + sample) % 11) - 5, 0));
  const code = `
    var<storage, read_write> counter: atomic<u32>;
    fn raygen(id: vec3u) {
      let rays = select(max((id.x + 3 * id.y + rtSampleIndex()) % 11, 5) - 5, 5, rtSampleIndex() >= ${change});
      if rays > 0 { rtEmitPrimaryRay(down(id), rays + rtDepth()); }
    }
    fn miss(ray: RtRay, rays: u32) {
      ${counts ? 'atomicAdd(&counter, 1);' : ''}
      rtAccumulate(vec3f(1, f32(rtDepth()), 0));
      rtEmitShadowRay(ray, vec3f(0, 0, f32(rtLaunchId().x)));
      if rays > 1 { rtEmitRay(ray, select(rays - 1, 99, rays == 5)); }
    }`;
  const [tlas, counter] = [await quads(gpu, { at: [99, 0, 0] }), gpu.createBuffer(new Uint32Array(1))];
  const { data } = await renderOnce(
    gpu,
    { code, maxDepth: 5, maxEmits: 1, ...options },
    { tlas, width, height, samples, bindings: { counter } },
  );
  let [wrong, expected] = [0, 0];
  for (let at = 0; at < width * height; at++) {
    const [x, y] = [at % width, Math.floor(at / width)];
    const lengths = Array.from({ length: samples }, (_, sample) => lengthOf(x, y, sample));
    const sum = (each) => lengths.reduce((total, rays) => total + each(rays), 0);
    const sums = [sum((rays) => rays), sum((rays) => (rays * (rays - 1)) / 2), sum((rays) => rays * x)];
    if (sums.some((value, lane) => !(Math.abs(data[4 * at + lane] * samples - value) < 0.25))) wrong++;
    expected += sums[0];
  }
  return { wrong, expected, counted: (await counter.read())[0] };
}

/** What `side`² shadow rays add to one pixel in one bounce, when each adds 1. */
export async function contendedSum(gpu, side) {
  const code = `
    fn raygen(id: vec3u) { for (var i = 0; i < ${side}; i++) { rtEmitPrimaryRay(down(id), 0u); } }
    fn miss(ray: RtRay, payload: u32) { for (var i = 0; i < ${side}; i++) { rtEmitShadowRay(ray, vec3f(1)); } }`;
  const tlas = await quads(gpu, { at: [9, 0, 0] });
  return (await renderOnce(gpu, { code }, { tlas, width: 1, height: 1 })).data[0];
}
