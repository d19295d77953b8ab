// Inputs that break traversals. Each takes a gpu, `build` and a number of rays, and returns
// { rays, found, wrong }. The benchmark page runs them too, since only a real GPU fuses arithmetic.
import {
  cube,
  many,
  minus,
  placed,
  plus,
  ray,
  seeded,
  skewed,
  soup,
  vector,
  verify,
  withScene,
  worldTriangles,
} from './accel-helper.js';

const againstBruteForce = (makeScene, distance) => (gpu, build, count) => {
  const random = seeded(7);
  const scene = makeScene(random);
  return withScene(gpu, scene, (tlas) => verify(tlas, scene, random, count, distance), build);
};

/** From inside, through every vertex, along every edge, and along the axes. */
const watertight =
  (geometry, transform, centre = transform.slice(12, 15)) =>
  (gpu, build, count) => {
    const random = seeded(11);
    const triangles = worldTriangles(geometry, transform);
    const size = Math.hypot(...transform.slice(0, 3));
    const rays = new Float32Array(8 * 40 * count);
    for (let i = 0; i < rays.length / 8; i++) {
      const corners = triangles[(i * 31) % triangles.length];
      const [a, b] = [corners[i % 3], corners[(i + 1) % 3]];
      const target = plus(a, minus(b, a), [0, 0.5, Math.abs(random()), 0][(i >> 2) % 4]);
      // Sixteenths put some origins exactly in the planes of the vertices.
      const offset = vector(random, 0.2).map((value) => (i % 5 ? value : Math.round(value * 16) / 16));
      const origin = plus(centre, offset, size).map(Math.fround);
      const axis = [0, 1, 2].map((k) => (k === i % 3 ? Math.sign(random()) || 1 : 0));
      rays.set(ray([...origin], i % 7 && i % 10 ? minus(target, origin) : axis), 8 * i);
    }
    const trace = async (tlas) => {
      const { instance } = await tlas.intersect(rays);
      const escaped = [...instance.keys()].filter((i) => instance[i] < 0);
      const wrong = escaped.slice(0, 5).map((i) => `ray ${i}, one of ${escaped.length}, escaped`);
      return { rays: instance.length, found: instance.length - escaped.length, wrong };
    };
    return withScene(gpu, [{ geometry, transform }], trace, build);
  };

const lumpy = (point) => {
  const radius = 1 + 0.2 * Math.sin(5 * point[0]) * Math.cos(4 * point[1] + 3 * point[2]);
  return point.map((value) => (value * radius) / Math.hypot(...point));
};

export const cases = {
  'one mesh of random triangles': againstBruteForce((random) => [{ geometry: soup(random, 1500) }]),

  'sheared and mirrored instances of several meshes': againstBruteForce((random) => {
    const shapes = [1, 2, 3, 5, 40].map((count) => soup(random, count, 0.7));
    return many(150, (i) => ({ geometry: shapes[i % 5], transform: skewed(random, vector(random, 4), 0.6) }));
  }),

  'one small instance far from a tight cluster': againstBruteForce((random) => {
    const geometry = cube();
    const cluster = many(100, () => ({ geometry, transform: skewed(random, vector(random, 1e-4), 2e-5) }));
    return [...cluster, ...many(3, () => ({ geometry, transform: placed([64, 0, 0], 0.125) }))];
  }),

  'many instances with one centre': againstBruteForce((random) => {
    const geometry = soup(random, 4, 0.5);
    const same = skewed(random, [1, 2, 3], 1);
    return many(300, (i) => ({ geometry, transform: i % 2 ? same : skewed(random, [1, 2, 3], 1) }));
  }),

  'triangles whose sizes grow geometrically': againstBruteForce((random) => {
    const triangle = (size) => many(3, () => plus(vector(random, size), [size, size, size], 3));
    return [
      { geometry: { positions: new Float32Array(many(400, (i) => triangle(1.12 ** (i - 200))).flat(2)) } },
    ];
  }, 3),

  'a deep TLAS over a deep mesh, with every box in the way': againstBruteForce((random) => {
    const ring = (size) =>
      [-size, -size, size, size, -size, -size, 0, size, 0].map((it) => it * (1 + random() / 9));
    const geometry = { positions: new Float32Array(many(45, (i) => ring(0.6 ** i)).flat()) };
    return many(40, (i) => ({ geometry, transform: skewed(random, [0, 0, 0], 0.6 ** i * 1e6) }));
  }, 3),

  'hundreds of overlapping parts': againstBruteForce((random) => {
    const shapes = [70, 20, 3, 1].map((count) => soup(random, count, 0.1));
    return many(200, (i) => ({ geometry: shapes[i % 4], transform: skewed(random, vector(random, 0.2), 1) }));
  }),

  'instances in nested shells and a widening row': againstBruteForce((random) => {
    const geometry = soup(random, 1, 1);
    const row = (i) => placed([(i * i) / 1024 + 9, 0, 0], 1 / 64);
    return many(1200, (i) => ({ geometry, transform: i % 2 ? row(i) : placed([0, 0, 0], 1 + i / 200) }));
  }),

  'no ray escapes a cube': watertight(cube(16), placed([0, 0, 0])),
  'no ray escapes a cube of large faces': watertight(cube(), placed([3, -7, 11], 1000)),
  'no ray escapes a lumpy ball': watertight(cube(12, lumpy), placed([0, 0, 0])),
  'no ray escapes a small sheared ball': watertight(cube(12, lumpy), [
    ...skewed(seeded(3), [5, 1, -2], 0.01),
  ]),
  'no ray escapes a ball far from its own origin': (gpu, build, count) => {
    const geometry = cube(12, (point) => plus(lumpy(point), [1000, -500, 250]));
    return watertight(geometry, placed([-1000, 500, -250]), [0, 0, 0])(gpu, build, count);
  },
};
