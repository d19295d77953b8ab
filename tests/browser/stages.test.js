// Any-hit and intersection stages, the shader binding table, and what is said about bad stages.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage } from '../harness/index.js';

test('an any-hit stage cuts out, dims shadows, changes the payload and ends the search', async () => {
  const data = await inPage(async () => {
    const { quads, renderOnce } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await harness.gpu();
    const code = `
      struct Payload { seen: u32 }
      fn raygen(id: vec3u) { rtEmitPrimaryRay(down(id), Payload(0)); rtEmitShadowRay(down(id), vec3f(0, 0, 8)); }
      fn anyHit(ray: RtRay, hit: RtHit) -> bool {
        rtSetPayload(Payload(rtPayload().seen + 1));
        rtAttenuate(vec3f(0.5));
        if rtLaunchId().x == 2 { rtEndSearch(); }
        return rtLaunchId().x == 1 && hit.instance == 0 && !rtIsShadowRay();
      }
      fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) { rtAccumulate(vec3f(select(hit.t, 1, rtLaunchId().x == 2), select(0, f32(payload.seen), rtLaunchId().x == 2), 0)); }
      fn miss(ray: RtRay, payload: Payload) { rtAccumulate(vec3f(-1, f32(payload.seen), 0)); }`;
    const tlas = await quads(gpu, ...[0, 1, 2].map((z) => ({ at: [0.1, 0, z], scale: 4 })));
    return [...(await renderOnce(gpu, { code }, { tlas, width: 3, height: 1 })).data];
  });
  assert.deepEqual(data, [-1, 3, 1, 1, 5, 0, 1, 1, 1, 1, 0, 1]);
});

test('procedural spheres mix with triangles, and a cut-out shows the far side', async () => {
  const pixels = await inPage(async () => {
    const { placed, QUAD } = await import('/tests/browser/accel-helper.js');
    const { renderOnce } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await harness.gpu();
    const code = `
      fn raygen(id: vec3u) { rtEmitPrimaryRay(down(id), 0u); }
      fn sphere(ray: RtRay, hit: RtHit) {
        let a = dot(ray.direction, ray.direction);
        let b = dot(ray.origin, ray.direction);
        let square = b * b - a * (dot(ray.origin, ray.origin) - 1);
        for (var side = -1.0; side < 2 && square >= 0; side += 2) {
          let t = (side * sqrt(square) - b) / a;
          rtReportHit(t, vec4f(ray.origin + t * ray.direction, 7));
        }
      }
      fn cut(ray: RtRay, hit: RtHit) -> bool { return hit.customIndex == 0 || hit.attributes.z < 0; }
      fn ball(ray: RtRay, hit: RtHit, payload: u32) { rtAccumulate(vec3f(hit.t, hit.attributes.zw)); }
      fn floor_(ray: RtRay, hit: RtHit, payload: u32) { rtAccumulate(vec3f(hit.t, 0, 0)); }`;
    const [boxes, quad] = await Promise.all([
      gpu.createMesh({ boxes: [-1, -1, -1, 1, 1, 1] }),
      gpu.createMesh(QUAD),
    ]);
    const tlas = await gpu.createTlas([
      { mesh: quad, transform: placed([0, 0, -3], 9) },
      { mesh: boxes, transform: placed([-1.5, 0, 0], 0.5), hitGroup: 1 },
      { mesh: boxes, transform: placed([-0.5, 0, 0], 0.5), hitGroup: 1, customIndex: 1 },
      { mesh: boxes, transform: placed([0.9, 0.4, 0], 0.5), hitGroup: 1 },
    ]);
    const hitGroups = [
      { closestHit: 'floor_' },
      { closestHit: 'ball', anyHit: 'cut', intersection: 'sphere' },
    ];
    const { data } = await renderOnce(gpu, { code, hitGroups }, { tlas, width: 4, height: 1 });
    return [0, 1, 2].map((x) => [...data.slice(4 * x, 4 * x + 3)].map((value) => +value.toFixed(3)));
  });
  assert.deepEqual(pixels, [
    [4.5, 1, 7],
    [5.5, -1, 7],
    [8, 0, 0],
  ]);
});

test('offsets, masks and flags choose the stage, and an index past the table is named', async () => {
  const results = await inPage(async () => {
    const { QUAD } = await import('/tests/browser/accel-helper.js');
    const { CAMERA } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await harness.gpu();
    const hits = [0, 1, 2, 3, 4].map(
      (n) => `fn hit${n}(ray: RtRay, hit: RtHit, payload: u32) { rtAccumulate(vec3f(${n + 10}, 0, 0)); }`,
    );
    const misses = [0, 1].map(
      (n) => `fn miss${n}(ray: RtRay, payload: u32) { rtAccumulate(vec3f(${n + 20}, 0, 0)); }`,
    );
    const code = `${CAMERA} ${hits.join('')} ${misses.join('')}
      var<uniform> options: RtRayOptions;
      fn never(ray: RtRay, hit: RtHit) -> bool { return false; }
      fn start(id: vec3u) { rtEmitRayWith(down(id), 0u, options); rtEmitShadowRayWith(down(id), vec3f(0, 1, 0), options); }`;
    const hitGroups = [0, 1, 2, 3, 4].map((n) => ({
      closestHit: `hit${n}`,
      anyHit: n === 4 ? 'never' : undefined,
    }));
    const pipeline = await gpu.createRayPipeline({
      code,
      raygen: 'start',
      miss: ['miss0', 'miss1'],
      hitGroups,
    });
    const mesh = await gpu.createMesh({ geometries: [{ positions: [5, 5, 0, 6, 5, 0, 5, 6, 0] }, QUAD] });
    const tlas = await gpu.createTlas([{ mesh, hitGroup: 1, mask: 2 }]);
    const [OPAQUE, SKIP_CLOSEST_HIT, CULL_BACK, CULL_FRONT] = [1, 8, 16, 32];
    const cases = [
      {},
      { hitGroupOffset: 1 },
      { hitGroupStride: 2 },
      { mask: 1, missIndex: 1 },
      { flags: CULL_BACK },
      { flags: CULL_FRONT },
      { flags: SKIP_CLOSEST_HIT },
      { hitGroupOffset: 3 },
      { hitGroupOffset: 3, flags: OPAQUE },
      { hitGroupOffset: 4 },
      { mask: 0, missIndex: 2 },
      { missIndex: 128 },
    ];
    const results = [];
    for (const given of cases) {
      const options = { flags: 0, mask: 255, hitGroupOffset: 0, hitGroupStride: 0, missIndex: 0, ...given };
      const picture = pipeline.render({ tlas, width: 1, height: 1, bindings: { options } });
      results.push(
        await picture.then(
          ({ data }) => `${data[0]} ${data[1]}`,
          (error) => error.code,
        ),
      );
    }
    return results;
  });
  const faults = Array(3).fill('out-of-range');
  assert.deepEqual(results, [
    '11 0',
    '12 0',
    '13 0',
    '21 1',
    '11 0',
    '20 1',
    '0 0',
    '20 1',
    '14 0',
    ...faults,
  ]);
});

test('bad stages and calls are named, with their place in the file', async () => {
  const failures = await inPage(async () => {
    const { quads } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await harness.gpu();
    const raygen = 'fn raygen(id: vec3<u32>) {}\n';
    const create = (code, options) => harness.failure(gpu.createRayPipeline({ code, ...options }));
    const code =
      'var<uniform> far: f32; fn raygen(id: vec3u) { rtEmitShadowRay(RtRay(vec3f(), 0, vec3f(1), far), vec3f(1)); }';
    const [pipeline, tlas] = [await gpu.createRayPipeline({ code }), await quads(gpu, {})];
    const render = (options) =>
      harness.failure(pipeline.render({ tlas, width: 1, height: 1, bindings: { far: 1 }, ...options }));
    const failures = [
      await create('fn miss(ray: RtRay, payload: u32) {}'),
      await create(`${raygen}fn miss(ray: RtRay, payload: u32) {\n  rtAccumulate(1u);\n}`, {
        file: 'sky.wgsl',
      }),
      await create(`${raygen}fn closestHit(hit: RtHit) {}`),
      await create(`${raygen}fn anyHit(ray: RtRay, hit: RtHit) -> bool { rtEmitRay(ray, 0u); return true; }`),
      await create(`${raygen}struct Payload { on: bool }`),
      await create(raygen, { miss: ['x(); evil'] }),
      await create(`@compute @workgroup_size(1) ${raygen}`),
      await create(`${raygen}fn closest_hit(ray: RtRay, hit: RtHit, payload: u32) {}`),
      await create(raygen, { maxDepth: 0 }),
      await render({ tlas: undefined }),
      await render({ bindings: {} }),
      await render({ width: 100_000, height: 100_000 }),
      await render({ height: 0.5 }),
    ];
    tlas.destroy();
    failures.push(await render());
    return failures.map(({ code, message }) => `${code} ${message}`);
  });
  const expected = [
    /^invalid-shader .*no function `raygen`/,
    /^invalid-shader sky\.wgsl:3:\d+: /,
    /^invalid-shader shader\.wgsl:2:4: .*fn\(RtRay, RtHit, Payload\)/,
    /^invalid-shader shader\.wgsl:2:4: .*cannot call `rtEmitRay`/,
    /^invalid-shader .*bool/,
    /^invalid-shader .*no function `x\(\); evil`/,
    /^invalid-shader shader\.wgsl:1:.*without @compute/,
    /^invalid-shader shader\.wgsl:2:4: .*name it `closestHit`/,
    /^invalid-argument .*maxDepth/,
    /^missing-binding .*`tlas`/,
    /^missing-binding .*`far`/,
    /^limit-exceeded /,
    /^invalid-argument `height`/,
    /^destroyed /,
  ];
  expected.forEach((pattern, at) => assert.match(failures[at], pattern));
});
