import { surface } from '../../../examples/shared/shapes.js';

const { cos, sin, PI } = Math;
const mix = (from, to, share) => from + (to - from) * share;

/** Several grids as one mesh. */
function join(parts) {
  const [positions, normals] = ['positions', 'normals'].map((name) => parts.flatMap((part) => part[name]));
  const firstOf = (at) => parts.slice(0, at).reduce((sum, part) => sum + part.positions.length / 3, 0);
  const indices = parts.flatMap((part, at) => part.indices.map((index) => index + firstOf(at)));
  return { positions, normals, indices };
}

/** A flat-topped cylinder that stands on y = 0. */
export function drum(radius, height) {
  const ring = (u, distance, y) => [distance * sin(2 * PI * u), y, distance * cos(2 * PI * u)];
  return join([
    surface(128, 1, (u, v) => ring(u, radius, v * height)),
    surface(128, 1, (u, v) => ring(u, radius * mix(1, 1e-4, v), height)),
  ]);
}

/** A round wall of arches: one bay, and an instance for each place in the ring. */
export function arcade({ bays, radius, depth, height, opening, spring }) {
  const [width, half] = [(2 * PI * radius) / bays, opening / 2];
  /** Bends the flat wall: x runs along it, and z into it. */
  const patch = (columns, point) =>
    surface(columns, 1, (u, v) => {
      const [x, y, z] = point(u, v);
      return [(radius + z) * sin(x / radius), y, (radius + z) * cos(x / radius)];
    });
  const arch = (u) => [half * cos(PI * u), spring + half * sin(PI * u)];
  const faces = [0, depth].flatMap((z) => [
    patch(48, (u, v) => [arch(u)[0], mix(arch(u)[1], height, v), z]),
    patch(4, (u, v) => [mix(half, width - half, u), v * height, z]),
  ]);
  const bay = join([
    ...faces,
    ...[-half, half].map((x) => patch(1, (u, v) => [x, u * spring, v * depth])),
    patch(48, (u, v) => [...arch(u), v * depth]),
    patch(16, (u, v) => [u * width - half, height, v * depth]),
  ]);
  const instances = Array.from({ length: bays }, (_, at) => {
    const turn = (2 * PI * at) / bays;
    return [cos(turn), 0, -sin(turn), 0, 0, 1, 0, 0, sin(turn), 0, cos(turn), 0, 0, 0, 0, 1];
  });
  return { ...bay, instances: instances.flat() };
}
