import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage } from '../harness/index.js';

test('default limits grant nothing optional, and wishes add to them', async () => {
  const { plain, raised, best } = await inPage(async () => {
    const infoOf = async (options) => {
      const gpu = await rayfront.createGpu(options);
      const { info } = gpu;
      gpu.destroy();
      return info;
    };
    const wishes = {
      optionalFeatures: ['timestamp-query', 'unheard-of'],
      optionalLimits: { maxStorageBuffersPerShaderStage: 9999 },
    };
    return {
      plain: await infoOf({ limits: 'default' }),
      raised: await infoOf({ limits: 'default', ...wishes }),
      best: await infoOf(),
    };
  });
  assert.deepEqual(
    plain.features.filter((name) => name !== 'core-features-and-limits'),
    [],
  );
  assert.equal(plain.limits.maxStorageBuffersPerShaderStage, 8);
  assert.equal(plain.limits.maxStorageBufferBindingSize, 128 * 2 ** 20);
  assert.ok(raised.features.includes('timestamp-query'));
  assert.equal(raised.limits.maxStorageBuffersPerShaderStage, best.limits.maxStorageBuffersPerShaderStage);
  assert.ok(best.limits.maxStorageBufferBindingSize > plain.limits.maxStorageBufferBindingSize);
  assert.ok(best.adapter.vendor);
});

test('what cannot be had is named (W2)', async () => {
  const failures = await inPage(async () => {
    const fail = (options) => harness.failure(rayfront.createGpu(options));
    const failures = [
      await fail({ requiredLimits: { maxBufferSize: 2 ** 50 } }),
      await fail({ requiredFeatures: ['warp-drive'] }),
    ];
    navigator.gpu.requestAdapter = async () => null;
    failures.push(await fail());
    delete navigator.gpu.requestAdapter;
    Object.defineProperty(navigator, 'gpu', { value: undefined, configurable: true });
    failures.push(await fail());
    delete navigator.gpu;
    return failures;
  });
  assert.deepEqual(
    failures.map(({ code }) => code),
    ['unsupported', 'unsupported', 'no-webgpu', 'no-webgpu'],
  );
  assert.match(failures[0].message, /maxBufferSize/);
  assert.match(failures[1].message, /warp-drive/);
});

test('a buffer grows, keeps what a shader wrote, and is written in call order', async () => {
  const { values, tail, failures } = await inPage(async () => {
    const gpu = await harness.gpu();
    const pass = await gpu.createComputePass({
      code: `var<storage, read_write> data: array<u32>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] *= arrayLength(&data); }`,
    });
    const data = gpu.createBuffer(new Uint32Array([1, 2, 3]));
    pass.dispatch({ workgroups: 3, bindings: { data } });
    data.write(new Uint32Array([7]), { byteOffset: 4 * 99 });
    data.write(new Uint32Array([5]));
    pass.dispatch({ workgroups: 2, bindings: { data } });
    const [values, tail] = [await data.read({ byteLength: 16 }), await data.read({ byteOffset: 4 * 98 })];
    const failures = [
      await harness.failure(data.read({ byteLength: 404 })),
      await harness.failure(() => data.resize(2 ** 40)),
    ];
    data.destroy();
    data.destroy();
    failures.push(await harness.failure(() => pass.dispatch({ workgroups: 1, bindings: { data } })));
    return { values: [...values], tail: [...tail], failures };
  });
  assert.deepEqual(values, [500, 600, 9, 0]);
  assert.deepEqual(tail, [0, 7]);
  assert.deepEqual(
    failures.map(({ code }) => code),
    ['out-of-range', 'limit-exceeded', 'destroyed'],
  );
});

test('mips average in linear light, by area, for each layer and after a region write', async () => {
  const { odd, srgb, region } = await inPage(async () => {
    const gpu = await harness.gpu();
    const row = gpu.createTexture({
      width: 5,
      height: 1,
      format: 'r32float',
      mips: true,
      data: new Float32Array([5, 0, 10, 0, 20]),
    });
    const layers = gpu.createTexture({ width: 2, height: 2, layers: 2, mips: true });
    await layers.read({ level: 1 });
    layers.write(new Uint8Array(8).fill(255), { layer: 1, y: 1 });
    const srgb = [...(await layers.read({ level: 1 })), ...(await layers.read({ level: 1, layer: 1 }))];
    return {
      odd: [...(await row.read({ level: 1 }))],
      srgb,
      region: [...(await layers.read({ layer: 1, x: 1 }))],
    };
  });
  assert.deepEqual(odd, [4, 10]);
  [0, 0, 0, 0, 187.5, 187.5, 187.5, 127.5].forEach((byte, at) =>
    assert.ok(Math.abs(srgb[at] - byte) <= 0.5, `${srgb}`),
  );
  assert.deepEqual(region, [0, 0, 0, 0, 255, 255, 255, 255]);
});

test('a loaded image keeps its bytes, and a file that is none says so', async () => {
  const { texels, failures } = await inPage(
    async () => {
      const gpu = await harness.gpu();
      const image = new ImageData(new Uint8ClampedArray([200, 100, 50, 255, 10, 20, 30, 3]), 1, 2);
      const texels = [...(await (await gpu.loadTexture(image, { flipY: true })).read())];
      const failures = [
        await harness.failure(gpu.loadTexture('/package.json')),
        await harness.failure(gpu.loadTexture('/none.png')),
      ];
      return { texels, failures };
    },
    undefined,
    { allow: /404/ },
  );
  assert.deepEqual(texels, [10, 20, 30, 3, 200, 100, 50, 255]);
  assert.deepEqual(
    failures.map(({ code }) => code),
    ['invalid-file', 'fetch-failed'],
  );
  assert.match(failures[1].message, /none\.png.*404/);
});

test('timers total each label', async () => {
  const { timings, refused } = await inPage(async () => {
    const gpu = await rayfront.createGpu();
    const code =
      'var<storage, read_write> n: u32; @compute @workgroup_size(1) fn main() { for (var i = 0u; i < 300000; i++) { n = n * 3 + i; } }';
    const bindings = { n: gpu.createBuffer(new Uint32Array(1)) };
    const [a, b] = await Promise.all(
      ['a', 'b'].map((label) => gpu.createComputePass({ code, label, bindings })),
    );
    gpu.startTimers();
    for (const pass of [a, b, a]) pass.dispatch({ workgroups: 1 });
    const timings = await gpu.readTimers();
    gpu.destroy();
    const plain = await harness.gpu();
    return { timings, refused: await harness.failure(() => plain.startTimers()) };
  });
  assert.deepEqual(
    timings.map(({ label, passes }) => [label, passes]),
    [
      ['a', 2],
      ['b', 1],
    ],
  );
  assert.ok(timings.every(({ milliseconds }) => milliseconds > 0));
  assert.equal(refused.code, 'unsupported');
});

test('resources are the same after the device is lost twice (W3)', async () => {
  const { runs, events } = await inPage(async () => {
    const { evaluate, loseDevice } = await import('/tests/browser/device-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const events = [];
    for (const type of ['lost', 'restored']) gpu.on(type, () => events.push(type));
    const data = gpu.createBuffer(new Float32Array([3]));
    const image = await gpu.loadTexture(new ImageData(new Uint8ClampedArray(16).fill(255), 2));
    image.write(new Uint8Array(4), { x: 1, y: 1 });
    const slots = [gpu.heap.addBuffer(new Float32Array([7])), gpu.heap.addImage(image)];
    const body = `return vec4f(data, textureLoad(image, vec2(1), 0).a, rtHeapF32(${slots[0]}, 0), rtHeapSample(${slots[1]}, vec2(0.5)).a);`;
    const run = () =>
      evaluate(gpu, '#import gpu/heap\nvar<storage> data: f32; var image: texture_2d<f32>;', body, 1, {
        data,
        image,
      });
    const runs = [await run()];
    await loseDevice(gpu);
    runs.push(await run());
    // This time the work starts before the loss is known.
    gpu.device.destroy();
    runs.push(await run());
    gpu.destroy();
    return { runs, events };
  });
  assert.deepEqual(
    runs[0][0].map((value) => +value.toFixed(2)),
    [3, 0, 7, 0.75],
  );
  assert.deepEqual(runs, [runs[0], runs[0], runs[0]]);
  assert.deepEqual(events, ['lost', 'restored', 'lost', 'restored']);
});

test('memory stays flat over 100 rounds of resources (W4)', async () => {
  const { early, late, during } = await inPage(async () => {
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const code = `#import gpu/heap
      var<storage, read_write> data: array<vec4f>;
      @compute @workgroup_size(1) fn main() { data[0] = rtHeapSample(0, vec2f()) + rtHeapVec4f(0, 0); }`;
    const memory = {};
    for (let round = 0; round < 100; round++) {
      const pass = await gpu.createComputePass({ code });
      const data = gpu.createBuffer(new Float32Array(1 << 16));
      const image = gpu.createTexture({ width: 128, height: 128, data: new Uint8Array(1 << 16) });
      const slots = [gpu.heap.addBuffer(new Float32Array(1 << 18)), gpu.heap.addImage(image)];
      pass.dispatch({ workgroups: 1, bindings: { data } });
      memory.during = gpu.memory;
      [pass, data, image].forEach((resource) => resource.destroy());
      gpu.heap.freeBuffer(slots[0]);
      gpu.heap.freeImage(slots[1]);
      memory[round === 10 ? 'early' : 'late'] = gpu.memory;
    }
    gpu.destroy();
    return memory;
  });
  assert.deepEqual(late, early);
  assert.ok(during.gpuBytes > late.gpuBytes + 2 ** 20);
});
