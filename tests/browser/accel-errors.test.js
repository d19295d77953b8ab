import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage } from '../harness/index.js';

for (const build of ['cpu', 'gpu']) {
  test(`numbers that are not finite spoil no other hit, built on the ${build}`, async () => {
    const { outcome, strays, revived } = await inPage(async (build) => {
      const { down, many, placed, seeded, soup, verify } = await import('/tests/browser/accel-helper.js');
      const gpu = await harness.gpu();
      const random = seeded(4);
      const geometry = soup(random, 60);
      const poisons = [NaN, Infinity, -Infinity, 1e30];
      const spoil = (values, at, poison) => values.with(at, poison);
      const spoilt = (values) =>
        poisons.flatMap((poison) => values.map((_, at) => spoil(values, at, poison)));
      const wide = [-9, -9, 2, 9, -9, 2, 0, 9, 2];
      const flat = [
        [0, 0, 2, 0, 0, 2, 0, 0, 2],
        [-9, 0, 2, 0, 0, 2, 9, 0, 2],
      ];
      const bad = [...spoilt(wide), ...flat];
      const mesh = await gpu.createMesh({ positions: [...geometry.positions, ...bad.flat()], build });
      const cover = await gpu.createMesh({ positions: wide, build });
      const singular = [
        many(16, () => 0),
        spoil(placed([0, 0, 0]), 10, 0),
        [1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
      ];
      const broken = spoilt(placed([0, 0, 0])).filter((_, at) => at % 4 < 3);
      const tlas = await gpu.createTlas([
        { mesh },
        { mesh: await gpu.createMesh({ positions: [], build }) },
        { mesh: await gpu.createMesh({ geometries: [], build }) },
        { mesh: await gpu.createMesh({ positions: spoilt(wide).flat(), build }) },
        ...[...singular, ...broken].map((transform) => ({ mesh: cover, transform })),
      ]);
      const outcome = await verify(tlas, [{ geometry }], random);

      const target = await gpu.createTlas({ mesh: cover });
      const rays = spoilt(down(0, 0)).filter(
        (it) =>
          it.some(Number.isNaN) ||
          (it[3] === 0 && it[7] === 1e30 && !it.every((value, at) => value === down(0, 0)[at])),
      );
      const strays = [
        ...(await target.occluded([
          ...rays.flat(),
          0,
          0,
          2,
          0,
          0,
          0,
          0,
          9,
          ...spoil(down(0, 0), 7, Infinity),
        ])),
        ...(await (await gpu.createTlas([])).occluded(down(0, 0))),
      ];
      mesh.update({ positions: [...geometry.positions, ...wide, ...bad.slice(1).flat()] });
      return { outcome, strays, revived: (await tlas.intersect(down(0, 0))).primitive[0] };
    }, build);
    assert.deepEqual(outcome.wrong, []);
    assert.ok(outcome.found > 50);
    // Only the ray with an infinite tMax is a good one.
    assert.match(strays.join(''), /^0{20,}10$/);
    assert.equal(revived, 60);
  });
}

test('bad arguments are named, and the TLAS keeps working', async () => {
  const { failures, t } = await inPage(async () => {
    const { QUAD, down } = await import('/tests/browser/accel-helper.js');
    const gpu = await harness.gpu();
    const other = await rayfront.createGpu();
    const [mesh, doomed, foreign] = await Promise.all([gpu, gpu, other].map((it) => it.createMesh(QUAD)));
    const [tlas, dead] = [await gpu.createTlas({ mesh }), await gpu.createTlas()];
    const buffer = gpu.createBuffer(new Float32Array(8));
    const pass = await gpu.createComputePass({
      code: '#import bvh/query\n@compute @workgroup_size(1) fn main() { _ = rtOccluded(RtRay(), 1); }',
    });
    dead.destroy();
    const attempts = {
      'invalid-argument: a geometry needs positions': () => gpu.createMesh(),
      'invalid-argument: whole number of values': () => gpu.createMesh({ positions: [1, 2, 3, 4] }),
      'invalid-argument: 4 corners do not make whole triangles': () =>
        gpu.createMesh({ positions: QUAD.positions }),
      'out-of-range: indices[2] is 4, but there are 4': () => gpu.createMesh({ ...QUAD, indices: [0, 1, 4] }),
      'invalid-argument: `indices` must be': () => gpu.createMesh({ ...QUAD, indices: [0, 1, 0.5] }),
      'invalid-argument: uvs has 1 values for 4': () => gpu.createMesh({ ...QUAD, uvs: [0, 0] }),
      'invalid-argument: { data, format }': () => gpu.createMesh({ ...QUAD, colors: new Uint8Array(16) }),
      'invalid-argument: vertex format': () => gpu.createMesh({ positions: { data: buffer, format: 'x' } }),
      'invalid-argument: stride of positions': () =>
        gpu.createMesh({ positions: { data: buffer, stride: 4 } }),
      'invalid-argument: not both': () => gpu.createMesh({ ...QUAD, boxes: [] }),
      'aborted: ': () => gpu.createMesh({ ...QUAD, signal: AbortSignal.abort() }),
      'invalid-argument: needs 4 values': () => mesh.update({ positions: [0, 0, 0] }),
      'out-of-range: ends at byte 48': () =>
        mesh.update({ positions: gpu.createBuffer(new Float32Array(9)) }),
      'not-found: without normals': () => mesh.update({ normals: QUAD.positions }),
      'out-of-range: no geometry 1': () => mesh.update({ opaque: true }, 1),
      'invalid-argument: must be a mesh': () => gpu.createTlas([null]),
      'invalid-argument: another gpu': () => tlas.add({ mesh: foreign }),
      'invalid-argument: `transform` must be 16': () => tlas.add({ mesh, transform: [1] }),
      'invalid-argument: `mask` must be': () => tlas.set(0, { mask: 256 }),
      'limit-exceeded: holds 1048576 instances': () => tlas.add({ mesh, count: 2 ** 31 }),
      'out-of-range: no instance 1': () => tlas.remove([0, 1]),
      'out-of-range: 2 transforms': () => tlas.setTransforms(new Float32Array(32)),
      'invalid-argument: 8 floats a ray': () => tlas.intersect([1, 2, 3]),
      'invalid-argument: `into.t` must be': () =>
        tlas.intersect(down(0, 0), { into: { t: new Float32Array(0) } }),
      'invalid-argument: separate buffers': () => tlas.query({ rays: buffer, results: buffer }),
      'missing-binding: tlas': () => pass.dispatch({ workgroups: 1 }),
      'destroyed: the TLAS was destroyed': () => dead.intersect(down(0, 0)),
      'destroyed: a mesh in the TLAS was destroyed': () => {
        tlas.add({ mesh: doomed });
        doomed.destroy();
        return tlas.intersect(down(0, 0));
      },
    };
    const failures = [];
    for (const [expected, attempt] of Object.entries(attempts))
      failures.push([expected, await harness.failure(attempt)]);
    other.destroy();
    tlas.remove(1);
    return { failures, t: (await tlas.intersect(down(0, 0))).t[0] };
  });
  for (const [expected, failure] of failures) {
    const [, code, words] = expected.match(/(.*?): (.*)/);
    assert.ok(
      failure?.code === code && failure.message.includes(words),
      `${expected} ≠ ${JSON.stringify(failure)}`,
    );
  }
  assert.equal(t, 5);
});
