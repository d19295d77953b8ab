import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, inPage } from '../harness/index.js';

test('heap images of mixed sizes sample as textures of their own do', async () => {
  const worst = await inPage(async () => {
    const { evaluate } = await import('/tests/browser/device-helper.js');
    const gpu = await harness.gpu();
    const cases = [
      [3, 5, 'rgba8unorm', { wrap: 'repeat' }],
      [1, 1, 'rgba8unorm-srgb', {}],
      [16, 4, 'rgba8unorm-srgb', { wrapU: 'mirror', wrapV: 'clamp' }],
      [7, 7, 'rgba8unorm', { filter: 'nearest', wrapV: 'mirror' }],
      [2100, 3, 'rgba8unorm', { wrapU: 'clamp' }],
    ];
    const worst = [];
    for (const [width, height, format, sampling] of cases) {
      const data = Uint8Array.from({ length: 4 * width * height }, (_, at) => 128 + 127 * Math.sin(at * at));
      const own = gpu.createTexture({ width, height, format, data, mips: true });
      const slot = gpu.heap.addImage(own, sampling);
      const level = sampling.filter ? '0' : 'f32(i % 3) * 0.75';
      const body = `let uv = fract(f32(i) * vec2f(0.7548777, 0.5698403) + 0.01) * 5 - 2;
        return abs(rtHeapSampleLevel(${slot}, uv, ${level}) - textureSampleLevel(own, sampling, uv, ${level}))
          + abs(vec2f(rtHeapSize(${slot})) - vec2f(textureDimensions(own))).xyxy;`;
      const errors = await evaluate(
        gpu,
        '#import gpu/heap\nvar own: texture_2d<f32>; var sampling: sampler;',
        body,
        300,
        { own, sampling },
      );
      worst.push(Math.max(...errors.flat()));
    }
    cases.forEach((_, slot) => gpu.heap.freeImage(slot));
    return worst;
  });
  // The software sampler keeps 16 bits of a coordinate, which is a thirtieth of a texel in the widest image.
  worst.forEach((error, at) => assert.ok(error < (at === 4 ? 0.05 : 0.01), `${worst}`));
});

test('slots are indexed at run time, follow writes, and are freed and reused', async () => {
  const { before, after, slots, failure } = await inPage(async () => {
    const { evaluate } = await import('/tests/browser/device-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const { heap } = gpu;
    const body =
      'return vec4f(f32(rtHeapLength(i)), rtHeapF32(i, 40000), rtHeapF32(i, 0), rtHeapSample(i, vec2f(0.5)).r);';
    const run = () => evaluate(gpu, '#import gpu/heap', body, 3);
    const hdr = gpu.createTexture({
      width: 2,
      height: 1,
      data: new Float32Array([1000, 0, 0, 0, 3000, 0, 0, 0]),
    });
    const white = gpu.createTexture({ width: 1, height: 1, data: new Uint8Array(4).fill(255) });
    const slots = [
      heap.addBuffer(new Float32Array([1, 2, 3])),
      heap.addBuffer(new Float32Array(40001).fill(4)),
    ];
    slots.push(heap.addImage(hdr), heap.addImage(white));
    white.destroy();
    const before = await run();
    heap.freeBuffer(0);
    const failure = await harness.failure(() => heap.freeBuffer(0));
    slots.push(heap.addBuffer(new Float32Array([9])));
    heap.setBuffer(1, new Float32Array([5, 6]));
    hdr.write(new Float32Array(4), { x: 1 });
    heap.freeImage(1);
    const after = await run();
    gpu.destroy();
    return { before, after, slots, failure };
  });
  assert.deepEqual(slots, [0, 1, 0, 1, 0]);
  assert.deepEqual(before, [
    [3, 0, 1, 2000],
    [40001, 4, 4, 1],
    [0, 0, 0, 0],
  ]);
  assert.deepEqual(after, [
    [1, 0, 9, 500],
    [2, 0, 5, 0],
    [0, 0, 0, 0],
  ]);
  assert.equal(failure.code, 'out-of-range');
});

test('after random adds, changes and frees, every slot holds its own data and no other', async () => {
  const { checked, wrong } = await inPage(
    async (rounds) => {
      const { seeded } = await import('/tests/browser/accel-helper.js');
      const gpu = await rayfront.createGpu({ limits: 'default' });
      const [random, { heap }, SLOTS] = [seeded(5), gpu, 16];
      const upTo = (most) => Math.floor(most * Math.abs(random()) ** 2);
      // For each slot: how many values it has, and how many of them are not its mark.
      const pass = await gpu.createComputePass({
        code: `#import gpu/heap
          var<storage> marks: array<vec2u>; var<storage, read_write> found: array<vec4u>;
          @compute @workgroup_size(${SLOTS}) fn main(@builtin(local_invocation_index) slot: u32) {
            let size = vec2u(rtHeapSize(slot));
            var result = vec4u(rtHeapLength(slot), 0, size.x * size.y, 0);
            for (var i = 0u; i < result.x; i++) { result.y += u32(rtHeapU32(slot, i) != marks[slot].x); }
            for (var i = 0u; i < result.z; i++) {
              result.w += u32(pack4x8unorm(rtHeapLoad(slot, vec2i(vec2(i % size.x, i / size.x)))) != marks[slot].y);
            }
            found[slot] = result;
          }`,
      });
      const found = gpu.createBuffer(new Uint32Array(4 * SLOTS));
      const [marks, expected] = [new Uint32Array(2 * SLOTS), new Uint32Array(4 * SLOTS)];
      const wrong = [];
      let checked = 0;
      for (let step = 1; step <= 10 * rounds; step++) {
        const kind = step % 2;
        const name = ['Buffer', 'Image'][kind];
        const [width, height] = [1 + upTo(step % 7 ? 60 : 1200), 1 + upTo(12)];
        const data = new Uint32Array(width * height).fill(step);
        const value = kind ? gpu.createTexture({ width, height, format: 'rgba8unorm', data }) : data;
        let slot = Math.floor(Math.abs(random()) * SLOTS);
        const isTaken = expected[4 * slot + 2 * kind] > 0;
        const isFreed = isTaken && random() < 0;
        if (isFreed) heap[`free${name}`](slot);
        else if (isTaken) heap[`set${name}`](slot, value);
        else slot = heap[`add${name}`](value);
        [marks[2 * slot + kind], expected[4 * slot + 2 * kind]] = [step, isFreed ? 0 : data.length];
        value.destroy?.();
        if (step % 10 > 0) continue;
        pass.dispatch({ workgroups: 1, bindings: { marks, found } });
        (await found.read()).forEach((it, at) => it === expected[at] || wrong.push({ step, at, it }));
        checked += expected.filter(Boolean).length;
      }
      gpu.destroy();
      return { checked, wrong };
    },
    FULL ? 500 : 30,
  );
  assert.deepEqual(wrong.slice(0, 5), []);
  assert.ok(checked > 300);
});

test('buffers of several megabytes at odd places are whole, also on a new device', async () => {
  const wrong = await inPage(async () => {
    const { evaluate, loseDevice } = await import('/tests/browser/device-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const add = (length) => gpu.heap.addBuffer(Uint32Array.from({ length }, (_, at) => at + length));
    const body = `var wrong = 0u;
      for (var at = 0u; at < rtHeapLength(i); at++) { wrong += u32(rtHeapU32(i, at) != at + rtHeapLength(i)); }
      return vec4f(f32(rtHeapLength(i)), f32(wrong), 0, 0);`;
    const check = async () =>
      (await evaluate(gpu, '#import gpu/heap', body, 3)).map((row) => row.slice(0, 2));
    [5, 700_001, 262_144].forEach(add);
    const first = await check();
    gpu.heap.freeBuffer(1);
    add(300_003);
    const second = await check();
    await loseDevice(gpu);
    const third = await check();
    gpu.destroy();
    return [first, second, third];
  });
  const whole = (middle) => [5, middle, 262_144].map((length) => [length, 0]);
  assert.deepEqual(wrong, [whole(700_001), whole(300_003), whole(300_003)]);
});
