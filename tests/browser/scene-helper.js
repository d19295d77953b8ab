/** A square from -1 to 1 that faces +Z, with its texture upright. */
export const SQUARE = {
  positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
  uvs: [0, 1, 1, 1, 1, 0, 0, 0],
  indices: [0, 1, 2, 0, 2, 3],
};

/** What `probe` reads at a hit: each field's WGSL, and its width. */
const FIELDS = {
  ...fieldsOfSurface(3, 'baseColor emission specularColor normal clearcoatNormal tangent absorption'),
  ...fieldsOfSurface(3, 'sheenColor diffuseTransmissionColor'),
  ...fieldsOfSurface(1, 'alpha metallic roughness ior specular transmission dispersion clearcoat'),
  ...fieldsOfSurface(1, 'clearcoatRoughness sheenRoughness iridescence iridescenceIor iridescenceThickness'),
  ...fieldsOfSurface(1, 'anisotropy diffuseTransmission solid unlit shadowCatcher doubleSided'),
  position: ['hit.position', 3],
  onlyAlpha: ['rtSceneAlpha(hit)', 1],
  onlyEmission: ['rtSceneEmission(hit.instance, hit.geometry, hit.primitive, hit.barycentrics)', 3],
  emitter: ['i32(rtSceneEmitter(hit))', 1],
  node: ['rtSceneMaterial(hit).node', 1],
  material: ['rtSceneMaterial(hit).id', 1],
};

function fieldsOfSurface(width, names) {
  return Object.fromEntries(names.split(' ').map((name) => [name, [`surface.${name}`, width]]));
}

const COUNT = Object.keys(FIELDS).length;
const stores = Object.values(FIELDS).map(
  ([value, width], at) =>
    `results[${COUNT} * id.x + ${at}] = vec4f(vec3f(${width > 1 ? value : `f32(${value})`}), 1);`,
);
const CODE = `#import bvh/query
  #import scene/surface
  var<storage> rays: array<RtRay>;
  var<storage, read_write> results: array<vec4f>;
  @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
    let hit = rtRayQuery(rays[id.x], 0, 0xff);
    if hit.instance == RT_MISS { return; }
    let surface = rtSceneSurface(hit);
    ${stores.join('\n')}
  }`;

const passes = new WeakMap();

/** The surface under each ray, given as `[x, y]` looking along -Z or as origin and direction; null for a miss. */
export async function probe(gpu, scene, ...points) {
  if (!passes.has(gpu)) passes.set(gpu, await gpu.createComputePass({ code: CODE }));
  const rays = new Float32Array(
    points.flatMap(([x, y, z = 100, ...way]) => [x, y, z, 0, ...(way.length ? way : [0, 0, -1]), 1e30]),
  );
  const results = gpu.createBuffer({ type: Float32Array, length: 4 * COUNT * points.length });
  passes.get(gpu).dispatch({ workgroups: points.length, tlas: scene.tlas, bindings: { rays, results } });
  const numbers = await results.read();
  results.destroy();
  return points.map((_, ray) => {
    const read = (at, width) => (width > 1 ? [...numbers.subarray(4 * at, 4 * at + 3)] : numbers[4 * at]);
    const fields = Object.entries(FIELDS).map(([name, [, width]], at) => [
      name,
      read(COUNT * ray + at, width),
    ]);
    return numbers[4 * COUNT * ray + 3] ? Object.fromEntries(fields) : null;
  });
}

/** A texture of linear RGBA texels in a row. */
export const strip = (gpu, ...texels) =>
  gpu.createTexture({ width: texels.length, height: 1, data: new Float32Array(texels.flat()) });

/** The box around where a grid of rays along each axis meets a scene: its real extent on the GPU. */
export async function tracedBounds(scene, side = 48) {
  const { min, size } = scene.bounds;
  const reach = Math.hypot(...size);
  const rays = [];
  for (let face = 0; face < 6; face++) {
    for (let cell = 0; cell < side * side; cell++) {
      const [axis, sign] = [face % 3, face < 3 ? 1 : -1];
      const steps = [sign > 0 ? -1 : 2, ((cell % side) + 0.5) / side, (Math.floor(cell / side) + 0.5) / side];
      const origin = [0, 1, 2].map(
        (i) => min[i] + (i === axis ? reach * steps[0] : size[i] * (1.2 * steps[(i - axis + 3) % 3] - 0.1)),
      );
      rays.push([...origin, 0, ...[0, 1, 2].map((i) => (i === axis ? sign : 0)), 1e30]);
    }
  }
  const { t } = await scene.tlas.intersect(new Float32Array(rays.flat()));
  const points = rays
    .map((ray, at) => [0, 1, 2].map((i) => ray[i] + ray[4 + i] * t[at]))
    .filter((_, at) => t[at] >= 0);
  const extreme = (pick) => [0, 1, 2].map((i) => pick(...points.map((point) => point[i])));
  return { min: extreme(Math.min), max: extreme(Math.max), hits: points.length };
}
