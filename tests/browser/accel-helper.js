// Seeded scenes and a brute-force reference in double precision. It runs in a page.

/** Uniform in [-1, 1). */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 747796405) + 2891336453) >>> 0;
    const word = Math.imul((state >>> ((state >>> 28) + 4)) ^ state, 277803737);
    return (((word >>> 22) ^ word) >>> 0) / 2 ** 31 - 1;
  };
}

export const vector = (random, scale = 1) => [random() * scale, random() * scale, random() * scale];
export const plus = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
export const minus = (a, b) => plus(a, b, -1);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const ray = (origin, direction, tMin = 0, tMax = 1e30) => [...origin, tMin, ...direction, tMax];

export const placed = ([x, y, z], scale = 1) => [scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, x, y, z, 1];

/** Turns, shears and perhaps mirrors. */
export function skewed(random, position, scale) {
  const x = vector(random);
  const y = cross(x, vector(random));
  const z = plus(cross(x, y), x, 0.1 * random());
  const column = (axis) => [...plus([0, 0, 0], axis, (scale * (1 + random() / 2)) / Math.hypot(...axis)), 0];
  const mirror = Math.sign(random());
  return new Float32Array([
    ...column(x).map((value) => value * mirror),
    ...column(y),
    ...column(z),
    ...position,
    1,
  ]);
}

/** Facing +z, and covering the square from -1 to 1. */
export const QUAD = { positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], indices: [0, 1, 2, 0, 2, 3] };
/** Straight down onto the plane z = 0, from z = 5. */
export const down = (x, y) => ray([x, y, 5], [0, 0, -1]);

export function soup(random, count, size = 0.2) {
  const triangle = (centre) => many(3, () => plus(centre, vector(random, size)));
  return { positions: new Float32Array(many(count, () => triangle(vector(random))).flat(2)) };
}

/** The cube from -1 to 1 with `cuts` squares along an edge, each vertex moved by `warp`. It is closed. */
export function cube(cuts = 1, warp = (point) => point) {
  const [positions, indices] = [[], []];
  for (let face = 0; face < 6; face++) {
    const [axis, side, first] = [face >> 1, face & 1 ? 1 : -1, positions.length / 3];
    for (let at = 0; at < (cuts + 1) ** 2; at++) {
      const [u, v] = [at % (cuts + 1), Math.floor(at / (cuts + 1))];
      const point = [];
      point[axis] = side;
      point[(axis + (side > 0 ? 1 : 2)) % 3] = (2 * u) / cuts - 1;
      point[(axis + (side > 0 ? 2 : 1)) % 3] = (2 * v) / cuts - 1;
      positions.push(...warp(point));
      const corners = [0, 1, cuts + 2, 0, cuts + 2, cuts + 1];
      if (u < cuts && v < cuts) indices.push(...corners.map((corner) => first + at + corner));
    }
  }
  return { positions: new Float32Array(positions), indices: new Uint32Array(indices) };
}

export function worldTriangles({ positions, indices }, m = placed([0, 0, 0])) {
  const corner = (at) => {
    const [x, y, z] = [0, 1, 2].map((axis) => positions[3 * (indices?.[at] ?? at) + axis]);
    return [0, 1, 2].map((row) => m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row]);
  };
  return many((indices?.length ?? positions.length / 3) / 3, (i) => many(3, (k) => corner(3 * i + k)));
}

/** Möller–Trumbore. `margin` is the least barycentric weight. */
function intersect(origin, direction, [a, b, c]) {
  const [first, second, offset] = [minus(b, a), minus(c, a), minus(origin, a)];
  const [p, q] = [cross(direction, second), cross(offset, first)];
  const [u, v, t] = [dot(offset, p), dot(direction, q), dot(second, q)].map((it) => it / dot(first, p));
  return { t, u, v, margin: Math.min(u, v, 1 - u - v) };
}

/** How far single precision may move `t`: some ulps of the coordinates, and more at a grazing angle. */
function slack(origin, direction, [a, b, c]) {
  const normal = cross(minus(b, a), minus(c, a));
  const largest = Math.max(...[...origin, ...a, ...b, ...c].map(Math.abs));
  return (2e-6 * largest * Math.hypot(...normal)) / Math.abs(dot(direction, normal));
}

/** At a grazing angle the slack in `t` slides the hit along the triangle, and so moves its weights. */
function isWithinSlack(origin, direction, [a, b, c], [u, v]) {
  const moved = plus(plus([0, 0, 0], minus(b, a), u), minus(c, a), v);
  return Math.hypot(...moved) < slack(origin, direction, [a, b, c]) * Math.hypot(...direction);
}

/** Within this of an edge, in barycentric terms, single precision may rightly go either way. */
const EDGE = 2e-3;

/**
 * Compares hits with brute force over `instances`, each a list of world-space triangles. Returns how many
 * rays hit, and a line for each of the first few that are wrong.
 */
export function compare(instances, rays, hits) {
  const wrong = [];
  let found = 0;
  for (let i = 0; i < rays.length / 8; i++) {
    const [origin, direction] = [rays.subarray(8 * i, 8 * i + 3), rays.subarray(8 * i + 4, 8 * i + 7)];
    const [tMin, tMax] = [rays[8 * i + 3], rays[8 * i + 7]];
    let surest = Infinity;
    for (const triangles of instances) {
      for (const triangle of triangles ?? []) {
        const { t, margin } = intersect(origin, direction, triangle);
        const error = margin > EDGE ? slack(origin, direction, triangle) : Infinity;
        if (t - error > tMin && t + error < tMax) surest = Math.min(surest, t + error);
      }
    }
    let isRight = surest === Infinity;
    if (hits.instance[i] >= 0) {
      found++;
      const triangle = instances[hits.instance[i]]?.[hits.primitive[i]];
      const { t, u, v, margin } = triangle ? intersect(origin, direction, triangle) : {};
      const miss = [u - hits.u[i], v - hits.v[i]];
      const isOnIt =
        margin > -EDGE &&
        (Math.hypot(...miss) < 2 * EDGE || isWithinSlack(origin, direction, triangle, miss));
      const isInRange = hits.t[i] > tMin && hits.t[i] < tMax;
      isRight =
        isOnIt &&
        isInRange &&
        Math.abs(t - hits.t[i]) < slack(origin, direction, triangle) &&
        hits.t[i] <= surest;
    }
    if (!isRight) wrong.push(`ray ${i}: instance ${hits.instance[i]} at ${hits.t[i]}, not ${surest}`);
  }
  return { rays: rays.length / 8, found, wrong: wrong.slice(0, 5) };
}

/** Rays towards random triangles, from about `distance` times their own size away. */
export function aimedRays(random, instances, count, distance) {
  const pick = (list) => list[Math.floor(((random() + 1) / 2) * list.length)];
  const aimed = () => {
    const [a, b, c] = pick(pick(instances));
    const size = Math.hypot(...minus(b, a), ...minus(c, a));
    const target = plus(plus(a, minus(b, a), 0.3 + random() / 2), minus(c, a), 0.3 + random() / 2);
    const direction = vector(random, size * distance);
    return ray(minus(target, direction), direction, Math.max(0, random()), random() > 0.8 ? 1.1 : 1e30);
  };
  return new Float32Array(many(count, aimed).flat());
}

/** Makes the meshes and the TLAS of `[{ geometry, transform }]`, lends them, and destroys them. */
export async function withScene(gpu, scene, use, build) {
  const meshes = new Map();
  for (const geometry of new Set(scene.map((it) => it.geometry))) {
    meshes.set(geometry, await gpu.createMesh({ ...geometry, build }));
  }
  const tlas = await gpu.createTlas(scene.map((it) => ({ ...it, mesh: meshes.get(it.geometry) })));
  try {
    return await use(tlas, [...meshes.values()]);
  } finally {
    [tlas, ...meshes.values()].forEach((resource) => resource.destroy());
  }
}

/** Traces aimed rays through a TLAS that should hold `scene`, where a removed instance is `undefined`. */
export async function verify(tlas, scene, random, count = 200, distance = 8) {
  const instances = scene.map((it) => it && worldTriangles(it.geometry, it.transform));
  const rays = aimedRays(random, instances.filter(Boolean), count, distance);
  return compare(instances, rays, await tlas.intersect(rays));
}
