// What it costs to move instances and to deform a mesh.
import { cube, placed, seeded, vector } from '../../tests/browser/accel-helper.js';
import { gpuTimes, wallTime } from './measure.js';

async function times(gpu, work) {
  const [ms, passes] = [await wallTime(gpu, work), Object.entries(await gpuTimes(gpu, work))];
  const total = passes.reduce((sum, [, each]) => sum + each, 0);
  return {
    'ms, each of 16': await wallTime(gpu, work, 16),
    'ms, one and a wait': ms,
    'ms, the wait alone': await wallTime(gpu, () => {}),
    'GPU ms': total,
    passes: passes.map(([label, each]) => `${label} ${each.toFixed(2)}`).join(', '),
  };
}

/** Sets every transform of a jittered grid of cubes, and builds the TLAS. */
export async function moveInstances(gpu, count, source) {
  const [random, side] = [seeded(1), Math.ceil(Math.cbrt(count))];
  const array = new Float32Array(16 * count);
  for (let i = 0; i < count; i++) {
    const cell = [i % side, Math.floor(i / side) % side, Math.floor(i / side ** 2)];
    array.set(
      placed(
        vector(random, 0.2).map((offset, axis) => offset + cell[axis]),
        0.25,
      ),
      16 * i,
    );
  }
  const [mesh, buffer] = [await gpu.createMesh(cube()), gpu.createBuffer(array)];
  const tlas = await gpu.createTlas({ mesh, count });
  const result = await times(gpu, () => {
    tlas.setTransforms(source === 'buffer' ? buffer : array);
    tlas.update();
  });
  [tlas, mesh, buffer].forEach((resource) => resource.destroy());
  return result;
}

/** New positions from a GPU buffer, then a refit or a rebuild, then the TLAS. */
export async function deform(gpu, positions, rebuilds) {
  const [mesh, buffer] = [await gpu.createMesh({ positions }), gpu.createBuffer(positions)];
  const tlas = await gpu.createTlas({ mesh });
  const result = await times(gpu, () => {
    mesh.update({ positions: buffer });
    if (rebuilds) mesh.rebuild();
    tlas.update();
  });
  [tlas, mesh, buffer].forEach((resource) => resource.destroy());
  return result;
}
