import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage } from '../harness/index.js';

test('plain objects are written at the offsets of the WGSL type', async () => {
  const results = await inPage(async () => {
    const { evaluate } = await import('/tests/browser/device-helper.js');
    const types = `struct Light { color: vec3f, power: i32 }
      struct Settings { on: u32, turn: mat3x3f, @align(32) lights: array<Light, 3> }
      @group(2) @binding(5) var<uniform> settings: Settings;
      var<storage> points: array<vec3f>;`;
    const body = `return array(vec4f(settings.turn[2], f32(settings.on)),
      vec4f(settings.lights[1].color, f32(settings.lights[1].power + settings.lights[2].power)),
      vec4f(points[1], f32(arrayLength(&points))))[i];`;
    const lights = [
      { color: [0, 0, 0], power: 1 },
      { color: [4, 5, 6], power: -7 },
    ];
    const settings = { on: true, turn: new Float32Array([1, 2, 3, 4, 5, 6, 7, 8, 9]), lights };
    return evaluate(await harness.gpu(), types, body, 3, {
      settings,
      points: [
        [1, 2, 3],
        [9, 8, 7],
      ],
    });
  });
  assert.deepEqual(results, [
    [7, 8, 9, 1],
    [4, 5, 6, -7],
    [9, 8, 7, 2],
  ]);
});

test('each dispatch has its own constants, and a shader can size the next', async () => {
  const sum = await inPage(async () => {
    const gpu = await harness.gpu();
    const code = {
      'add.wgsl': `#import scale.wgsl
        var<uniform> amount: u32; var<storage, read_write> sum: atomic<u32>;
        @compute @workgroup_size(1) fn add() { atomicAdd(&sum, amount * SCALE); }
        var<storage, read_write> size: array<u32, 4>;
        @compute @workgroup_size(1) fn plan() { size = array(0, 5, 2, 1); }`,
      'scale.wgsl': 'override SCALE = 1u;',
    };
    const bindings = {
      sum: gpu.createBuffer(new Uint32Array(1)),
      size: gpu.createBuffer(new Uint32Array(4)),
    };
    const add = await gpu.createComputePass({ code, entryPoint: 'add', constants: { SCALE: 2 }, bindings });
    (await gpu.createComputePass({ code, entryPoint: 'plan', bindings })).dispatch({ workgroups: 1 });
    add.dispatch({ workgroups: [2, 2], bindings: { amount: 1 } });
    add.dispatch({ indirect: { buffer: bindings.size, byteOffset: 4 }, bindings: { amount: 100 } });
    return (await bindings.sum.read())[0];
  });
  assert.equal(sum, 2 * (4 + 1000));
});

test('errors name the place in the shader, or the binding, and the gpu goes on', async () => {
  const failures = await inPage(async () => {
    const gpu = await harness.gpu();
    const compile = (options) => harness.failure(gpu.createComputePass(options));
    const code = `struct S { a: vec2f, b: u32 } var<uniform> s: S; var<storage, read_write> out: f32;
      @compute @workgroup_size(1) fn main() { out = s.a.y; }`;
    const pass = await gpu.createComputePass({ code });
    const out = gpu.createBuffer(new Float32Array(1));
    const dispatch = (bindings, workgroups = 1) =>
      harness.failure(() => pass.dispatch({ workgroups, bindings }));
    const s = { a: [1, 2], b: 3 };
    const failures = [
      await compile({
        code: `#import gpu/heap\n// é\n${code}\nfn unused() { /* é */ oops(); }`,
        file: 'mine.wgsl',
      }),
      await compile({ code: { 'a.wgsl': code, 'b.wgsl': '\nconst c: u32 = 1.5;' } }),
      await compile({ code: 'fn main() {}' }),
      await compile({ code, constants: { NONE: 1 } }),
      await dispatch({ out }),
      await dispatch({ out, s: { a: [1], b: 3 } }),
      await dispatch({ out, s: { a: [1, 2] } }),
      await dispatch({ out, s: new Float32Array(2) }),
      await dispatch({ s, out: new Float32Array(1) }),
      await dispatch({ s, out }, 70000),
    ];
    pass.dispatch({ workgroups: 1, bindings: { s, out } });
    return [...failures.map(({ code, message }) => `${code} ${message}`), String((await out.read())[0])];
  });
  const expected = [
    /^invalid-shader mine\.wgsl:5:23: .*oops/,
    /^invalid-shader b\.wgsl:2:\d+: /,
    /^invalid-shader .*@compute/,
    /^not-found .*NONE/,
    /^missing-binding .*`s`/,
    /^invalid-argument `s\.a` must have 2 elements/,
    /^invalid-argument `s\.b` must be a number/,
    /^out-of-range `s` needs at least 16 bytes/,
    /^invalid-argument `out` needs a buffer/,
    /^limit-exceeded .*70000/,
    /^2$/,
  ];
  expected.forEach((pattern, at) => assert.match(failures[at], pattern));
});

test('a pass samples one texture, stores to another, and shares both with raw WebGPU', async () => {
  const floats = await inPage(async () => {
    const gpu = await harness.gpu();
    const source = gpu.createTexture({ width: 2, height: 1, format: 'rgba8unorm' });
    gpu.device.queue.writeTexture(
      { texture: source.gpuTexture },
      new Uint8Array([0, 0, 0, 0, 255, 255, 255, 255]),
      {},
      [2],
    );
    const result = gpu.createTexture({ width: 1, height: 1, format: 'r32float' });
    const pass = await gpu.createComputePass({
      code: `var source: texture_2d<f32>; var linear: sampler; var result: texture_storage_2d<r32float, write>;
        @compute @workgroup_size(1) fn main() { textureStore(result, vec2(0), textureSampleLevel(source, linear, vec2(0.625), 0)); }`,
    });
    pass.dispatch({ workgroups: 1, bindings: { source, result, linear: { wrap: 'clamp' } } });
    const copy = gpu.createBuffer(new Float32Array(1));
    const encoder = gpu.device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture: result.gpuTexture }, { buffer: copy.gpuBuffer }, [1]);
    gpu.device.queue.submit([encoder.finish()]);
    return [...(await copy.read())];
  });
  assert.ok(Math.abs(floats[0] - 0.75) < 0.01, `${floats}`);
});
