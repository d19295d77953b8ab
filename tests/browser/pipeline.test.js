// The five kernels: every ray is traced, and every addition arrives.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, inPage } from '../harness/index.js';

for (const options of [
  { scheduling: 'direct', maxEmits: 1 },
  { scheduling: 'indirect', queueBytes: 20_000 },
]) {
  test(`every pixel is traced once, at odd sizes, with ${JSON.stringify(options)}`, async () => {
    const wrong = await inPage(async (options) => {
      const { wrongPixels } = await import('/tests/browser/pipeline-helper.js');
      const gpu = await harness.gpu();
      return [await wrongPixels(gpu, 37, 19, options), await wrongPixels(gpu, 3, 1, options)];
    }, options);
    assert.deepEqual(wrong, [0, 0]);
  });
}

test('a picture larger than the memory budget goes in tiles', async () => {
  const { wrong, peak } = await inPage(async () => {
    const { wrongPixels } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default', memoryBudget: 3 << 20 });
    let peak = 0;
    const watch = setInterval(() => (peak = Math.max(peak, gpu.memory.gpuBytes)));
    const wrong = await wrongPixels(gpu, 401, 303, { maxEmits: 1 });
    clearInterval(watch);
    gpu.destroy();
    return { wrong, peak };
  });
  assert.equal(wrong, 0);
  assert.ok(peak > 0 && peak < 4 << 20, `${peak}`);
});

test('every pixel of a 3840×2160 frame is traced (R1)', { skip: !FULL && 'in test:full' }, async () => {
  const wrong = await inPage(async () => {
    const { wrongPixels } = await import('/tests/browser/pipeline-helper.js');
    return wrongPixels(await harness.gpu(), 3840, 2160, { maxEmits: 1 });
  });
  assert.equal(wrong, 0);
});

test('bounces stop at maxDepth, and shadow rays do not count', async () => {
  const pixels = await inPage(async () => {
    const { CAMERA, quads } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await harness.gpu();
    const code = `${CAMERA}
      struct Payload { bounces: f32 }
      fn raygen(id: vec3u) { rtEmitPrimaryRay(down(id), Payload(0)); }
      fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
        rtAccumulate(vec3f(1, payload.bounces * f32(rtDepth()), 0));
        let origin = rtOffsetOrigin(hit, -ray.direction);
        rtEmitShadowRay(RtRay(origin, 0, -ray.direction, 1), vec3f(0, 0, 1));
        rtEmitShadowRay(RtRay(origin, 0, -ray.direction, 99), vec3f(0, 0, 100));
        rtEmitRay(RtRay(origin, 0, -ray.direction, 1e30), Payload(payload.bounces + 1));
      }`;
    const tlas = await quads(gpu, {}, { at: [0, 0, 10] });
    const pipeline = await gpu.createRayPipeline({ code, maxDepth: 4 });
    const render = async (maxDepth) => [
      ...(await pipeline.render({ tlas, width: 1, height: 1, maxDepth })).data,
    ];
    return [await render(), await render(1)];
  });
  assert.deepEqual(pixels, [
    [4, 0 + 1 + 4 + 9, 4, 1],
    [1, 0, 1, 1],
  ]);
});

for (const [name, options, counts] of [
  ['directly', {}, false],
  ['indirectly', { scheduling: 'indirect' }, false],
  ['with side effects', {}, true],
]) {
  test(`new paths take the places of ended ones, and none is lost, ${name}`, async () => {
    const { wrong, counted, expected } = await inPage(
      async ({ options, counts }) => {
        const { unevenPaths } = await import('/tests/browser/pipeline-helper.js');
        const shape = { width: 31, height: 13, samples: 96, counts };
        return unevenPaths(await harness.gpu(), shape, { queueBytes: 100_000, ...options });
      },
      { options, counts },
    );
    assert.equal(wrong, 0);
    assert.equal(counted, counts ? expected : 0);
  });
}

test('any number of rays add to one pixel, from 1e-6 to 1e9, when the queues overflow', async () => {
  const { first, last } = await inPage(async () => {
    const { quads, renderOnce } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await harness.gpu();
    // Only the last pixel branches, so the overflow comes after other waves were kept.
    const code = `
      fn raygen(id: vec3u) { for (var i = 0; i < select(1, 40, id.x == 19); i++) { rtEmitPrimaryRay(down(id), 0u); } }
      fn miss(ray: RtRay, payload: u32) {
        if rtDepth() == 1 { rtEmitShadowRay(ray, vec3f(1e-6, 1e9, f32(rtSampleIndex()))); }
        for (var i = 0; i < select(1, 25, rtLaunchId().x == 19); i++) { rtEmitRay(ray, 0u); }
      }`;
    const tlas = await quads(gpu, { at: [99, 0, 0] });
    const { data } = await renderOnce(
      gpu,
      { code, maxDepth: 2, queueBytes: 400_000 },
      { tlas, width: 20, height: 1, samples: 3, firstSample: 1 },
    );
    return { first: [...data.slice(0, 3)], last: [...data.slice(76, 79)] };
  });
  for (const [pixel, rays] of [
    [first, 1],
    [last, 1000],
  ]) {
    [1e-6, 1e9, 2].forEach((each, at) =>
      assert.ok(Math.abs(pixel[at] / (rays * each) - 1) < 2e-5, `${pixel}`),
    );
  }
});

test('a counter in a stage stays exact under queue pressure, and emitting too many is named', async () => {
  const { counts, failures } = await inPage(async () => {
    const { quads } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await harness.gpu();
    const code = `
      var<storage, read_write> counts: array<atomic<u32>, 2>;
      fn raygen(id: vec3u) { atomicAdd(&counts[0], 1); rtEmitPrimaryRay(RtRay(vec3f(5), 0, vec3f(1), 9), 0u); }
      fn miss(ray: RtRay, payload: u32) { atomicAdd(&counts[1], 1); for (var i = 0; i < 3; i++) { rtEmitRay(ray, 0u); } }`;
    const call = {
      tlas: await quads(gpu, {}),
      size: [10, 7, 3],
      bindings: { counts: gpu.createBuffer(new Uint32Array(2)) },
    };
    const declared = await gpu.createRayPipeline({
      code,
      maxDepth: 3,
      maxEmits: { rays: 3 },
      queueBytes: 20_000,
    });
    void declared.dispatch(call);
    const counts = [...(await call.bindings.counts.read())];
    const undeclared = await gpu.createRayPipeline({ code, maxDepth: 3 });
    const failures = [
      await harness.failure(undeclared.dispatch(call)),
      await harness.failure(declared.dispatch({ ...call, maxDepth: 60 })),
    ];
    return { counts, failures };
  });
  assert.deepEqual(counts, [210, 210 * (1 + 3 + 9)]);
  for (const { code, message } of failures) assert.match(`${code} ${message}`, /^too-many-rays .*`maxEmits`/);
});

test('a dispatch adds floats at any index, through shadow queries from raygen', async () => {
  const { sums, failure } = await inPage(async () => {
    const { CAMERA, quads } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await harness.gpu();
    const code = `${CAMERA}
      struct ShadowPayload { weights: vec3f, bin: u32 }
      fn raygen(id: vec3u) { rtEmitShadowQuery(down(id), ShadowPayload(vec3f(0, 0, 0.25), id.z)); }
      fn unoccluded(ray: RtRay, payload: ShadowPayload) { rtAddSum(payload.bin, payload.weights.z * f32(rtLaunchId().z + 1)); }`;
    const [pipeline, tlas] = [await gpu.createRayPipeline({ code }), await quads(gpu, {})];
    const buffer = gpu.createBuffer(new Float32Array([0.5, 0]));
    await pipeline.dispatch({ tlas, size: [40, 20, 2], sums: buffer, samples: 2 });
    await pipeline.dispatch({ tlas, size: [0], sums: buffer });
    const sums = [...(await buffer.read())];
    return {
      sums,
      failure: await harness.failure(pipeline.dispatch({ tlas, size: [4, 4, 3], sums: buffer })),
    };
  });
  // The square hides a quarter of the 800 rays of a layer.
  assert.deepEqual(sums, [300.5, 600]);
  assert.equal(failure.code, 'out-of-range');
});

test('outputs, transparency and the resolve stage', async () => {
  const { data, depth, bytes } = await inPage(async () => {
    const { quads, renderOnce } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await harness.gpu();
    const code = `
      var<uniform> gain: f32;
      fn raygen(id: vec3u) { rtEmitPrimaryRay(down(id), 0u); }
      fn closestHit(ray: RtRay, hit: RtHit, payload: u32) { rtAccumulate(vec3f(0.125)); rtAccumulateTo(1, vec4f(hit.t)); }
      fn miss(ray: RtRay, payload: u32) { rtAccumulateTransparency(1); }
      fn resolve(pixel: vec2u, mean: vec4f) -> vec4f { return vec4f(mean.r * gain, rtOutput(1).x, f32(pixel.x + rtLaunchId().x), mean.a); }`;
    const call = { tlas: await quads(gpu, { at: [1, 0, 1] }), width: 2, height: 1, bindings: { gain: 4 } };
    const picture = await renderOnce(gpu, { code, outputs: ['depth'] }, call);
    return {
      data: [...picture.data],
      depth: [...picture.outputs.depth],
      bytes: [...picture.toImageData().data],
    };
  });
  assert.deepEqual(data, [0, 0, 0, 0, 0.5, 4, 2, 1]);
  assert.deepEqual(depth, [0, 0, 0, 0, 4, 4, 4, 4]);
  assert.deepEqual(bytes, [0, 0, 0, 0, 188, 255, 255, 255]);
});

test('the sampler is stratified, and a render reports progress, aborts, and outlives the device (W3)', async () => {
  const { means, progress, failures, again } = await inPage(async () => {
    const { quads } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const code = `#import rt/random
      fn raygen(id: vec3u) { rtEmitPrimaryRay(RtRay(vec3f(rtRandom2() * 2, 5), 0, vec3f(0, 0, -1), 9), 0u); }
      fn closestHit(ray: RtRay, hit: RtHit, payload: u32) { rtAccumulate(vec3f(1, rtRandom(), 0)); }`;
    const pipeline = await gpu.createRayPipeline({ code });
    const call = { tlas: await quads(gpu, {}), width: 16, height: 16, samples: 64 };
    const progress = [];
    const { data } = await pipeline.render({ ...call, onProgress: (step) => progress.push(step) });
    const controller = new AbortController();
    const failures = [
      await harness.failure(
        pipeline.render({ ...call, signal: controller.signal, onProgress: () => controller.abort() }),
      ),
      await harness.failure(
        pipeline.render({ ...call, samples: 4096, onProgress: () => call.tlas.set(0, { mask: 3 }) }),
      ),
    ];
    let losses = 2;
    const after = await pipeline.render({ ...call, onProgress: () => losses-- > 0 && gpu.device.destroy() });
    gpu.destroy();
    const again = Math.max(...after.data.map((value, at) => Math.abs(value - data[at])));
    return { means: [...data.filter((_, at) => at % 4 === 0)], progress, failures, again };
  });
  assert.ok(
    means.every((mean) => Math.abs(mean - 0.25) < 1e-6),
    `${means}`,
  );
  assert.deepEqual(progress.at(-1), { done: 16384, total: 16384 });
  assert.deepEqual(
    failures.map(({ code }) => code),
    ['aborted', 'scene-changed'],
  );
  assert.ok(again < 1e-6, `${again}`);
});

test('three storage buffers are left to every stage at default limits, with the heap', async () => {
  const { pixel, failure } = await inPage(async () => {
    const { quads, renderOnce } = await import('/tests/browser/pipeline-helper.js');
    const gpu = await harness.gpu();
    const code = (sum) => `
      #import gpu/heap
      #import bvh/vertex
      var<storage> a: f32; var<storage> b: f32; var<storage> c: f32; var<storage> d: f32;
      fn all3(hit: RtHit) -> f32 { return ${sum} + rtHeapF32(99, 0) + rtHeapSample(99, vec2f()).x + rtAttribute(hit, RT_POSITION).z; }
      fn raygen(id: vec3u) { rtEmitPrimaryRay(down(id), 0u); rtEmitShadowRay(down(id), vec3f(9)); }
      fn anyHit(ray: RtRay, hit: RtHit) -> bool { return all3(hit) > 0; }
      fn closestHit(ray: RtRay, hit: RtHit, payload: u32) { rtAccumulate(vec3f(all3(hit))); }`;
    const call = { tlas: await quads(gpu, {}), width: 1, height: 1, bindings: { a: 1, b: 2, c: 4, d: 8 } };
    const { data } = await renderOnce(gpu, { code: code('a + b + c') }, call);
    return {
      pixel: data[0],
      failure: await harness.failure(renderOnce(gpu, { code: code('a + b + c + d') }, call)),
    };
  });
  assert.equal(pixel, 7);
  assert.match(`${failure.code} ${failure.message}`, /^limit-exceeded .*4 storage buffers.*leaves you 3/);
});

test('ten thousand rays add to one pixel at once', async () => {
  const sum = await inPage(async () => {
    const { contendedSum } = await import('/tests/browser/pipeline-helper.js');
    return contendedSum(await harness.gpu(), 100);
  });
  assert.equal(sum, 10_000);
});

test('running out of GPU memory is named, and the gpu goes on', async () => {
  const { failures, wrong } = await inPage(
    async () => {
      const { quads, wrongPixels } = await import('/tests/browser/pipeline-helper.js');
      // Browsers may send `uncapturederror` after a readback has ended, so this gpu never hears it.
      GPUDevice.prototype.addEventListener = () => {};
      const gpu = await rayfront.createGpu({ limits: 'default' });
      delete GPUDevice.prototype.addEventListener;
      gpu.on('error', (event) => event.preventDefault());
      const huge = { width: 8192, height: 8192, layers: 256, format: 'rgba32float' };
      const failures = [await harness.failure(gpu.createTexture(huge).read({ width: 1, height: 1 }))];

      // The ray queues, which every pipeline shares, fail to allocate.
      const code = 'fn raygen(id: vec3u) { rtEmitShadowRay(RtRay(), vec3f(1)); }';
      const [pipeline, tlas, { device }] = [await gpu.createRayPipeline({ code }), await quads(gpu, {}), gpu];
      device.createBuffer = (descriptor) => {
        const isQueue = descriptor.label === 'a ray queue';
        if (isQueue) device.createTexture({ size: [8192, 8192, 256], format: 'rgba32float', usage: 4 });
        return GPUDevice.prototype.createBuffer.call(device, { ...descriptor, ...(isQueue && { usage: 0 }) });
      };
      failures.push(await harness.failure(pipeline.render({ tlas, width: 64, height: 64 })));
      delete device.createBuffer;
      const wrong = await wrongPixels(gpu, 8, 8, {});
      gpu.destroy();
      return { failures, wrong };
    },
    undefined,
    { allow: /Invalid|memory|allocat/i },
  );
  assert.deepEqual(
    failures.map(({ code }) => code),
    ['out-of-memory', 'out-of-memory'],
  );
  assert.equal(wrong, 0);
});
