import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage } from '../harness/index.js';

const near = (actual, expected, tolerance = 1e-5) =>
  assert.ok(
    actual.length === expected.length && expected.every((it, i) => Math.abs(actual[i] - it) <= tolerance),
    `[${actual}] is not [${expected}]`,
  );

test('a hit has its distance, instance, geometry, primitive, weights and normal', async () => {
  const hits = await inPage(async () => {
    const { QUAD, down, placed } = await import('/tests/browser/accel-helper.js');
    const gpu = await harness.gpu();
    const ramp = { positions: [2, 0, 0, 3, 0, 1, 2, 1, 0] };
    const mesh = await gpu.createMesh({ geometries: [QUAD, { positions: [] }, ramp] });
    const mirrored = [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 20, 0, 0, 1];
    const tlas = await gpu.createTlas([
      { mesh, transform: placed([0, 0, 1]) },
      { mesh, transform: mirrored },
    ]);
    return tlas.intersect([down(-0.5, 0.5), down(15, 0.25), down(9, 9)].flat(), { normals: true });
  });
  near(hits.t, [4, 4.5, -1]);
  near(hits.instance, [0, 1, -1]);
  near(hits.geometry, [0, 2, 0]);
  near(hits.primitive, [1, 0, 0]);
  near(hits.u, [0.25, 0.5, 0]);
  near(hits.v, [0.5, 0.25, 0]);
  near(hits.normal, [0, 0, 1, 1 / Math.sqrt(5), 0, 2 / Math.sqrt(5), 0, 0, 0]);
});

test('masks, culling and instance flags choose what is hit', async () => {
  const seen = await inPage(async () => {
    const { QUAD, down, placed, ray } = await import('/tests/browser/accel-helper.js');
    const gpu = await harness.gpu();
    const mesh = await gpu.createMesh(QUAD);
    const settings = [{ mask: 1 }, { mask: 2, flipFacing: true }, { mask: 4, doubleSided: true }];
    const tlas = await gpu.createTlas(
      settings.map((it, i) => ({ mesh, transform: placed([3 * i, 0, 0]), ...it })),
    );
    const rays = [0, 3, 6].flatMap((x) => [...down(x, 0.5), ...ray([x, 0.5, -5], [0, 0, 1])]);
    const options = [{}, { mask: 6 }, { mask: 0 }, { cull: 'back' }, { cull: 'front' }];
    return Promise.all(options.map(async (it) => (await tlas.occluded(rays, it)).join('')));
  });
  assert.deepEqual(seen, ['111111', '001111', '000000', '100111', '011011']);
});

test('rays come from arrays or buffers, and go to reused arrays or a buffer', async () => {
  const result = await inPage(async () => {
    const { QUAD, down, placed } = await import('/tests/browser/accel-helper.js');
    const gpu = await harness.gpu();
    const tlas = await gpu.createTlas({ mesh: await gpu.createMesh(QUAD), customIndex: 0xfffffff0 });
    const array = new Float32Array([...down(5, 5), ...down(0.5, 0)]);
    const [rays, results] = [gpu.createBuffer(array), gpu.createBuffer({ type: Uint32Array })];
    const into = { t: new Float32Array([7, 7, 7]) };
    const reused = await tlas.intersect(rays, { into });
    tlas.query({ rays, results, occlusion: true });
    const flags = await results.read();
    tlas.query({ rays, results });
    const words = (await results.read()).subarray(12);
    // What changes after the call does not reach it.
    const pending = tlas.intersect(array);
    array.fill(0);
    tlas.set(0, { transform: placed([9, 9, 9]) });
    const none = await tlas.intersect([]);
    const floats = new Float32Array(words.buffer, 48);
    return {
      isSame: reused === into,
      t: into.t,
      flags,
      words,
      floats,
      early: (await pending).t,
      none: none.t.length,
    };
  });
  assert.ok(result.isSame);
  near(result.t, [-1, 5, 7]);
  near(result.flags, [0, 1]);
  near(
    [1, 2, 3, 6, 7].map((i) => result.words[i]),
    [0, 0, 0, 0xfffffff0, 1],
  );
  near(
    [0, 4, 5, 8, 9, 10].map((i) => result.floats[i]),
    [5, 0.25, 0.5, 0, 0, 1],
  );
  near(result.early, [-1, 5]);
  assert.equal(result.none, 0);
});

test('a batch larger than one dispatch keeps its order', async () => {
  const wrong = await inPage(async () => {
    const { QUAD, down } = await import('/tests/browser/accel-helper.js');
    const gpu = await harness.gpu();
    const tlas = await gpu.createTlas({ mesh: await gpu.createMesh(QUAD) });
    const rays = new Float32Array(8 * (2 ** 20 + 1000));
    for (let i = 0; i < rays.length / 8; i += 997) rays.set(down(0.5, 0), 8 * i);
    const [flags, { t }] = [await tlas.occluded(rays), await tlas.intersect(rays)];
    return flags.findIndex((flag, i) => flag !== Number(i % 997 === 0) || t[i] !== (flag ? 5 : -1));
  });
  assert.equal(wrong, -1);
});

test('vertex fetch reads every format, with strides, offsets and any indices', async () => {
  const values = await inPage(async () => {
    const { QUAD } = await import('/tests/browser/accel-helper.js');
    const { evaluate } = await import('/tests/browser/device-helper.js');
    const gpu = await harness.gpu();
    const same = (type, format, ...value) => ({
      data: new type([value, value, value, value].flat()),
      format,
    });
    const interleaved = new Float32Array(
      [0, 1, 2, 3].flatMap((i) => [9, ...QUAD.positions.slice(3 * i, 3 * i + 3), i]),
    );
    const mesh = await gpu.createMesh({
      positions: { data: interleaved, offset: 4, stride: 20 },
      indices: new Uint16Array(QUAD.indices),
      normals: same(Int8Array, 'snorm8x3', -128, 0, 127),
      uvs: [0, 0, 1, 0, 1, 1, 0, 1],
      uvs1: same(Uint16Array, 'unorm16x2', 65535, 13107),
      colors: same(Uint8Array, 'unorm8x4-bgra', 255, 0, 51, 102),
      custom0: { data: interleaved, offset: 16, stride: 20, format: 'float32' },
      custom1: same(Uint16Array, 'float16x2', 0x3e00, 0xc000),
      custom2: same(Int16Array, 'sint16x3', -300, 2, 1),
      custom3: same(Uint32Array, 'unorm10-10-10-2', 1023 + (341 << 20) + 2 ** 31),
      custom4: same(Uint32Array, 'uint32', 16777215),
      custom5: { data: gpu.createBuffer(interleaved), offset: 4, stride: 20, format: 'float32x2' },
      custom8: [1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3],
    });
    const tlas = await gpu.createTlas({ mesh });
    const body = `
      if i == 15 { return rtCorners(rtTriangle(0, 0, 1), RT_POSITION)[2]; }
      return rtAttribute(rtRayQuery(RtRay(vec3f(-0.5, 0.5, 5), 0, vec3f(0, 0, -1), 9), 0, 255), i);`;
    return evaluate(gpu, '#import bvh/query\n', body, 16, {}, tlas);
  });
  const absent = [0, 0, 0, 1];
  const expected = [
    [-0.5, 0.5, 0, 1],
    [-1, 0, 1, 1],
    absent,
    [0.25, 0.75, 0, 1],
    [1, 0.2, 0, 1],
    [0.2, 0, 1, 0.4],
    [2, 0, 0, 1],
    [1.5, -2, 0, 1],
    [-300, 2, 1, 1],
    [1, 0, 1 / 3, 2 / 3],
    [16777215, 0, 0, 1],
    [-0.5, 0.5, 0, 1],
    absent,
    absent,
    [1, 2, 3, 1],
    [-1, 1, 0, 1],
  ];
  expected.forEach((value, i) => near(values[i], value));
});

test('an inline query sees each candidate once, as opacity allows', async () => {
  const counts = await inPage(async () => {
    const { QUAD, many, placed } = await import('/tests/browser/accel-helper.js');
    const { evaluate } = await import('/tests/browser/device-helper.js');
    const gpu = await harness.gpu();
    const layers = { positions: many(30, (i) => [-1, -1, -i / 9, 1, -1, -i / 9, 0, 1, -i / 9]).flat() };
    const mesh = await gpu.createMesh({
      geometries: [
        layers,
        { ...QUAD, positions: QUAD.positions.map((it, i) => (i % 3 === 2 ? -9 : it)), opaque: true },
      ],
    });
    const tlas = await gpu.createTlas(
      [null, true, false].map((opaque, i) => ({ mesh, opaque, transform: placed([3 * i, 0, 0]) })),
    );
    const code = `#import bvh/query
      override RT_ANY_HIT = true;
      var<private> calls = 0.0;
      fn rtOnCandidate(ray: RtRay, raw: RtRawHit) -> u32 { calls += 1; return RT_IGNORE; }`;
    const body = `
      let hit = rtRayQuery(RtRay(vec3f(f32(i % 3) * 3 + 0.1, 0, 5), 0, vec3f(0, 0, -1), 99), i / 3, 255);
      return vec4f(calls, select(hit.t, -1, hit.instance == RT_MISS), 0, 0);`;
    const run = async () =>
      (await evaluate(gpu, code, body, 9, {}, tlas)).map(([calls, t]) => `${calls}:${t}`).join(' ');
    const before = await run();
    mesh.update({ opaque: false }, 1);
    return [before, (await run()).split(' ')[0]];
  });
  assert.deepEqual(counts, ['30:14 0:5 31:-1 0:5 0:5 0:5 31:-1 31:-1 31:-1', '31:-1']);
});

test('boxes and triangles mix in one TLAS', async () => {
  const { spheres, boxes } = await inPage(async () => {
    const { QUAD, down, many, placed } = await import('/tests/browser/accel-helper.js');
    const { evaluate } = await import('/tests/browser/device-helper.js');
    const gpu = await harness.gpu();
    const row = many(5, (i) => [2 * i - 0.5, -0.5, -0.5, 2 * i + 0.5, 0.5, 0.5]);
    row[3].reverse();
    const tlas = await gpu.createTlas([
      { mesh: await gpu.createMesh({ boxes: row.flat() }), transform: placed([0, 0, 0], 2) },
      { mesh: await gpu.createMesh(QUAD), transform: placed([0, 0, -3], 50) },
    ]);
    const code = `#import bvh/query
      override RT_PROCEDURAL = true;
      fn rtOnProcedural(ray: RtRay, raw: RtRawHit) -> RtRawHit {
        let box = rtHitBox(rtExpandHit(ray, raw));
        let offset = ray.origin - (box.min + box.max) / 2;
        let a = dot(ray.direction, ray.direction);
        let b = dot(offset, ray.direction);
        let square = b * b - a * (dot(offset, offset) - 0.25);
        var hit = raw;
        hit.t = select(-1, (-b - sqrt(abs(square))) / a, square > 0);
        hit.attributes = vec4f(7);
        return hit;
      }`;
    const body = `
      let hit = rtRayQuery(RtRay(vec3f(array(8.6, 8.9, 12)[i], f32(i) * 0.9 % 1.8, 5), 0, vec3f(0, 0, -1), 99), 0, 255);
      return vec4f(hit.t, f32(hit.instance), f32(hit.primitive) * f32(1 - hit.instance), hit.attributes.w);`;
    const spheres = await evaluate(gpu, code, body, 3, {}, tlas);
    return { spheres, boxes: (await tlas.intersect([...down(8.9, 0.9), ...down(12, 0)])).t };
  });
  near(spheres.flat(), [4.2, 0, 2, 7, 8, 1, 0, 0, 8, 1, 0, 0], 1e-4);
  near(boxes, [4, 8], 1e-4);
});

test('a ray from an offset origin never meets its own surface, and still meets a close one', async () => {
  const results = await inPage(async () => {
    const { seeded, skewed, soup, vector } = await import('/tests/browser/accel-helper.js');
    const gpu = await harness.gpu();
    const pass = await gpu.createComputePass({
      code: `#import bvh/query
        #import common/hash
        var<storage, read_write> counts: array<atomic<u32>, 3>;
        fn noise(seed: u32) -> vec3f {
          return vec3f(rtUnitFloat(rtHash(3 * seed)), rtUnitFloat(rtHash(3 * seed + 1)), rtUnitFloat(rtHash(3 * seed + 2))) * 2 - 1;
        }
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
          let corners = rtCorners(rtTriangle(0, 0, 0), RT_POSITION);
          let aim = rtInstanceToWorld(0) * (corners * normalize(abs(noise(id.x)) + 0.01) / dot(normalize(abs(noise(id.x)) + 0.01), vec3f(1)));
          let size = length(rtInstanceToWorld(0) * (corners[1] - corners[0]));
          let toward = noise(id.x + 99999) * size * 30;
          let hit = rtRayQuery(RtRay(aim - toward, 0, toward, 9), 0, 255);
          if hit.instance == RT_MISS { return; }
          let away = noise(id.x + 777777);
          atomicAdd(&counts[0], 1);
          atomicAdd(&counts[1], u32(rtOccluded(RtRay(rtOffsetOrigin(hit, away), 0, away, 1e30), 255)));
          atomicMax(&counts[2], bitcast<u32>(hit.margin / max(size, length(hit.position))));
        }`,
    });
    const random = seeded(5);
    const results = [];
    for (const [scale, distance] of [
      [1, 0],
      [1e-3, 1],
      [1e3, 1e5],
      [1, 1e3],
      [1e-8, 0],
      [1e8, 0],
    ]) {
      const mesh = await gpu.createMesh(soup(random, 1, 1));
      const tlas = await gpu.createTlas({ mesh, transform: skewed(random, vector(random, distance), scale) });
      const counts = gpu.createBuffer(new Uint32Array(3));
      pass.dispatch({ workgroups: 100, tlas, bindings: { counts } });
      const words = await counts.read();
      results.push([words[0], words[1], new Float32Array(words.buffer)[2]]);
    }
    return results;
  });
  for (const [hits, selfHits, margin] of results) {
    assert.ok(hits > 5000 && margin < 1e-5, `${hits} hits with a margin of ${margin}`);
    assert.equal(selfHits, 0);
  }
});

test('picking finds what each kind of camera sees at a pixel', async () => {
  const { picks, failure } = await inPage(async () => {
    const { QUAD, placed } = await import('/tests/browser/accel-helper.js');
    const gpu = await harness.gpu();
    const tlas = await gpu.createTlas({ mesh: await gpu.createMesh(QUAD), transform: placed([0, 0, 0], 4) });
    const pick = (x, y, lens) =>
      tlas.pick(x, y, { width: 200, height: 100, camera: { position: [0, 0, 2], ...lens } });
    const picks = [
      await pick(150, 25, { fovY: 90 }),
      await pick(50, 75, { height: 2 }),
      await pick(125, 25, { projection: 'panoramic' }),
      await pick(0, 0, { fovY: 150 }),
    ];
    return { picks, failure: await harness.failure(() => tlas.pick(1, 1, { width: 2, height: 2 })) };
  });
  near([...picks[0].position, picks[0].t, ...picks[0].normal], [2, 1, 0, 3, 0, 0, 1]);
  near(picks[1].position, [-1, -0.5, 0]);
  near(picks[2].position, [2, Math.sqrt(8), 0]);
  assert.equal(picks[3], null);
  assert.match(failure.message, /`camera` must be given/);
});
