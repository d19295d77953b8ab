// Procedural geometry for the examples.

/** From -0.5 to 0.5. A corner's number has a bit for each axis. */
export const CUBE = {
  positions: Array.from({ length: 24 }, (_, at) => ((Math.floor(at / 3) >> (at % 3)) & 1) - 0.5),
  indices: [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
  ].flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
};

/** Scales, by one number or one for each axis, and then moves. */
export function place([x, y, z], scale = 1) {
  const [width, height, depth] = Array.isArray(scale) ? scale : [scale, scale, scale];
  return [width, 0, 0, 0, 0, height, 0, 0, 0, 0, depth, 0, x, y, z, 1];
}

/** A grid of quads through `point(u, v)`, for u and v from 0 to 1, with normals and texture coordinates. */
export function surface(columns, rows, point) {
  const mesh = { positions: [], normals: [], uvs: [], indices: [] };
  const slope = (a, b) => a.map((value, axis) => value - b[axis]);
  for (let at = 0; at < (columns + 1) * (rows + 1); at++) {
    const [u, v] = [(at % (columns + 1)) / columns, Math.floor(at / (columns + 1)) / rows];
    const [a, b] = [
      slope(point(u + 1e-4, v), point(u - 1e-4, v)),
      slope(point(u, v + 1e-4), point(u, v - 1e-4)),
    ];
    const normal = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
    mesh.positions.push(...point(u, v));
    mesh.normals.push(...normal.map((value) => value / (Math.hypot(...normal) || 1)));
    mesh.uvs.push(u, v);
    if (u < 1 && v < 1)
      mesh.indices.push(at, at + 1, at + columns + 2, at, at + columns + 2, at + columns + 1);
  }
  return mesh;
}

/** A tube around a trefoil knot, about 3 across and lying flat. */
export function knot(columns = 192, rows = 24) {
  return surface(columns, rows, (u, v) => {
    const [along, around] = [2 * Math.PI * u, 2 * Math.PI * v];
    const radius = 1 + 0.45 * Math.cos(3 * along) + 0.27 * Math.cos(around);
    return [
      radius * Math.cos(2 * along),
      0.45 * Math.sin(3 * along) + 0.27 * Math.sin(around),
      -radius * Math.sin(2 * along),
    ];
  });
}

/** A box with rounded sides, of half these sizes: an ellipsoid at `roundness` 1, and sharper below. */
export function cushion([x, y, z], roundness = 1, columns = 48) {
  const bend = (value) => Math.sign(value) * Math.abs(value) ** roundness;
  return surface(columns, columns / 2, (u, v) => {
    // The poles stay a hair open, so that they have normals.
    const [around, down] = [2 * Math.PI * u, Math.PI * (1e-9 + (1 - 2e-9) * v)];
    const ring = bend(Math.sin(down));
    return [x * ring * bend(Math.cos(around)), y * bend(Math.cos(down)), z * ring * bend(Math.sin(around))];
  });
}
