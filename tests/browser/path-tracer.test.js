import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, inPage } from '../harness/index.js';
import { near, withHelper } from './path-tracer-checks.js';

test('a seed repeats, and regions and sample ranges merge into the whole', async () => {
  const gaps = await withHelper(async ({ stage, largestGap, pixel }) => {
    const tracer = await stage({ environment: 'studio', samples: 8, width: 20, height: 12 });
    const whole = await tracer.render();
    const halves = [await tracer.render({ samples: 4 }), await tracer.render({ samples: 4, firstSample: 4 })];
    const part = await tracer.render({ region: { x: 11, y: 3, width: 5, height: 9 } });
    return {
      again: largestGap(whole.data, (await tracer.render()).data),
      merged: largestGap(
        whole.data,
        halves[0].data.map((value, at) => (value + halves[1].data[at]) / 2),
      ),
      region: largestGap(
        [...pixel(part, 0, 0), ...pixel(part, 4, 8)],
        [...pixel(whole, 11, 3), ...pixel(whole, 15, 11)],
      ),
      reseeded: largestGap(whole.data, (await tracer.render({ seed: 1 })).data),
    };
  });
  assert.ok(Math.max(gaps.again, gaps.merged, gaps.region) < 1e-5, JSON.stringify(gaps));
  assert.ok(gaps.reseeded > 1e-3);
});

test('tiles within a memory budget give the same picture, denoised too', { skip: !FULL }, async () => {
  const { gap, growth } = await withHelper(async ({ stage, largestGap }) => {
    const settings = {
      environment: 'studio',
      width: 700,
      height: 48,
      samples: 2,
      maxBounces: 1,
      denoise: true,
    };
    const whole = await (await stage(settings)).render();
    const gpu = await rayfront.createGpu({ limits: 'default', memoryBudget: 16 << 20 });
    const tracer = await stage(settings, gpu);
    let growth = 0;
    const tiled = await tracer.render({ onProgress: () => (growth = Math.max(growth, gpu.memory.gpuBytes)) });
    gpu.destroy();
    return { gap: largestGap(whole.data, tiled.data), growth };
  });
  assert.ok(gap < 1e-5, `${gap}`);
  assert.ok(growth < 16 << 20, `${growth} bytes`);
});

test('backgrounds: transparent is premultiplied, and a colour skips the tone map', async () => {
  const seen = await withHelper(async ({ tracerOf, square, pixel }) => {
    const tracer = await tracerOf(
      [square({ baseColor: [0.5, 0.5, 0.5] }, { translation: [1 + 1 / 16, 0, 0] })],
      { samples: 16 },
    );
    const clear = await tracer.render({ background: 'transparent' });
    const white = await tracer.render({ background: '#fff', toneMapping: 'aces' });
    const shown = async (options) => pixel((await tracer.render(options)).toImageData(), 0, 0)[0];
    return {
      clear: [0, 8, 15].flatMap((x) => pixel(clear, x, 4)),
      white: [...pixel(white.toImageData(), 0, 0), ...pixel(white, 0, 0)],
      mapped: await Promise.all(
        ['none', 'neutral', 'aces', 'agx'].map((toneMapping) => shown({ toneMapping, exposure: 0.18 })),
      ),
    };
  });
  near(seen.clear, [0, 0, 0, 0, 0.25, 0.25, 0.25, 0.5, 0.5, 0.5, 0.5, 1], 0.01);
  near(seen.white, [255, 255, 255, 255, 1, 1, 1, 1], 1e-5);
  // Middle grey through each curve, worked out from its formula.
  near(seen.mapped, [118, 105, 127, 128], 1);
});

test('outputs and picking name the first hit', async () => {
  const seen = await withHelper(async ({ stage, pixel }) => {
    const tracer = await stage();
    tracer.scene.node('floor').set({ visible: false });
    const picture = await tracer.render({ outputs: ['albedo', 'normal', 'depth', 'instance'] });
    const at = (x, y) => Object.values(picture.outputs).flatMap((values) => pixel(picture, x, y, values));
    const { node, material, position, distance, instance } = await tracer.pick(12.2, 8.7);
    const names = [node.name, material.name];
    return {
      tile: at(12, 8),
      sky: at(1, 1),
      names,
      numbers: [...position, distance],
      instance,
      none: [await tracer.pick(1, 1), await tracer.pick(-3, 99)],
    };
  });
  near(seen.tile.slice(0, 14), [0.8, 0, 0, 1, 0, 1, 0, 1, 4.75, 4.75, 4.75, 1, seen.instance, 0], 1e-3);
  near(seen.sky, [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -1, 0], 0);
  near(seen.numbers, [0.5625, 0.25, 0.0625, 4.75], 1e-4);
  assert.deepEqual(
    [seen.names, seen.none],
    [
      ['tile', 'red'],
      [null, null],
    ],
  );
});

test('cameras: framing, matrices, panoramas and depth of field', async () => {
  const seen = await withHelper(async ({ stage, largestGap, pixel }) => {
    const tracer = await stage({ background: 'transparent', maxBounces: 0, environment: null });
    const look = async (camera, output, options) =>
      (await tracer.render({ camera, outputs: [output], ...options })).outputs[output];
    const above = { position: [0, 2, 0], target: [0, 0, 0], up: [0, 0, -1], fovY: 90 };
    const matrix = [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 2, 0, 1];
    const projection = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.1, 0];
    const framed = await look(null, 'depth', { width: 12, height: 24 });
    const covered = (x) =>
      Array.from({ length: 24 }, (_, y) => pixel({ width: 12 }, x, y, framed)[3]).includes(1);
    const panorama = await look(
      { position: [0, 0.25 + 1e-3, 0], target: [0, 0.25 + 1e-3, -1], projection: 'panoramic' },
      'depth',
    );
    const reds = async (lens) =>
      (await look({ ...above, ...lens }, 'albedo', { samples: 16 })).filter(
        (it, at) => at % 4 === 1 && it < 0.49,
      ).length;
    return {
      matrixGap: largestGap(await look(above, 'depth'), await look({ matrix, projection }, 'depth')),
      framing: [0, 2, 9, 11].map(covered),
      panorama: [pixel({ width: 16 }, 3, 2, panorama)[3], pixel({ width: 16 }, 3, 15, panorama)[0]],
      reds: [
        await reds({}),
        await reds({ aperture: 1, focusDistance: 1.75 }),
        await reds({ aperture: 1, focusDistance: 0.8 }),
      ],
    };
  });
  assert.ok(seen.matrixGap < 1e-5);
  assert.deepEqual(seen.framing.slice(1, 3), [true, true]);
  near(seen.panorama, [0, 0.251 / Math.cos(Math.PI / 32)], 1e-4);
  assert.equal(seen.reds[1], seen.reds[0]);
  assert.ok(seen.reds[2] > 2 * seen.reds[0], `${seen.reds}`);
});

test('the denoiser cuts the error of 4 samples eightfold, and still helps at 64', async () => {
  const errors = await withHelper(async ({ stage, meanSquaredGap }) => {
    const tracer = await stage({ environment: 'studio', width: 32, height: 32, maxBounces: 1 });
    const reference = await tracer.render({ samples: 256, seed: 1 });
    const error = async (options) => meanSquaredGap((await tracer.render(options)).data, reference.data);
    return [
      await error({ samples: 4 }),
      await error({ samples: 4, denoise: true }),
      await error({ samples: 64 }),
      await error({ samples: 64, denoise: true }),
    ];
  });
  assert.ok(errors[1] < errors[0] / 8, `${errors}`);
  assert.ok(errors[3] < errors[2], `${errors}`);
});

test('a render reports progress, and ends on an abort, an edit or a destroy', async () => {
  const { steps, codes } = await withHelper(async ({ stage }) => {
    const tracer = await stage({ samples: 64 });
    const steps = [];
    await tracer.render({ onProgress: ({ done, total }) => steps.push(done / total) });
    const controller = new AbortController();
    const interrupt = (onProgress) =>
      harness.failure(tracer.render({ samples: 1 << 16, signal: controller.signal, onProgress }));
    const edited = await interrupt(() => tracer.scene.material('red').set({ roughness: Math.random() }));
    const other = await stage();
    const destroyed = await harness.failure(
      other.render({ samples: 1 << 16, onProgress: () => other.destroy() }),
    );
    return { steps, codes: [edited.code, destroyed.code, (await interrupt(() => controller.abort())).code] };
  });
  assert.deepEqual(
    steps,
    [...steps].sort((a, b) => a - b),
  );
  assert.equal(steps.at(-1), 1);
  assert.deepEqual(codes, ['scene-changed', 'destroyed', 'aborted']);
});

test('bad settings are named, and change nothing', async () => {
  const { failures, camera } = await withHelper(async ({ stage }) => {
    const [tracer, gpu] = [await stage(), await harness.gpu()];
    const cases = [
      { width: 0 },
      { samples: 1.5 },
      { maxBounces: 1e6 },
      { environment: [1, -1, 0] },
      { background: 'bleu' },
      { exposure: NaN },
      { toneMapping: 'filmic' },
      { camera: { position: [0, 0, 0] } },
      { camera: { fovY: 180 } },
      { camera: { position: [5, 0, 3], lookAt: [5, 0, 0] } },
      { region: { x: 10, width: 10 } },
      { outputs: ['motion'] },
      { width: 60000, height: 60000 },
    ];
    const failures = await Promise.all(cases.map((options) => harness.failure(tracer.render(options))));
    failures.push(await harness.failure(gpu.createPathTracer({})));
    failures.push(await harness.failure(() => tracer.set({ camera: { position: [1, 2, 3] }, seed: -1 })));
    return { failures: failures.map(({ code, message }) => `${code}: ${message}`), camera: tracer.camera };
  });
  const expected = [
    /`width`/,
    /`samples`/,
    /`maxBounces`/,
    /`environment`/,
    /`background`/,
    /`exposure`/,
    /`toneMapping`/,
    /same point/,
    /`camera.fovY`/,
    /`target`, not `lookAt`/,
    /^out-of-range: `region`/,
    /`outputs`/,
    /^limit-exceeded/,
    /`scene`/,
    /`seed`/,
  ];
  expected.forEach((pattern, at) => assert.match(failures[at], pattern));
  assert.deepEqual(camera, { position: [0, 5, 0], target: [0, 0, 0], up: [0, 0, -1], height: 2 });
});

test('W3, W4: the same picture after two lost devices, and flat memory', async () => {
  const { gaps, memory } = await inPage(async () => {
    const { stage, largestGap } = await import('/tests/browser/path-tracer-helper.js');
    const { loseDevice } = await import('/tests/browser/device-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const header = '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n';
    const file = new Blob([
      header,
      Uint8Array.from({ length: 32 }, (_, at) => (at % 4 === 3 ? 129 : 40 + 6 * at)),
    ]);
    const tracer = await stage({ environment: await gpu.loadEnvironment(file) }, gpu);
    const before = await tracer.render();
    await loseDevice(gpu);
    const gaps = [largestGap(before.data, (await tracer.render()).data)];
    const during = tracer.render();
    gpu.device.destroy();
    gaps.push(largestGap(before.data, (await during).data));

    const memory = [];
    for (let round = 0; round < 100; round++) {
      const environment = await gpu.loadEnvironment(file);
      const other = await gpu.createPathTracer({ scene: tracer.scene, environment });
      await other.render({ width: 4, height: 4, samples: 1, maxBounces: 1 });
      other.destroy();
      environment.destroy();
      if (round === 9 || round === 99) memory.push(gpu.memory);
    }
    gpu.destroy();
    return { gaps, memory };
  });
  assert.deepEqual(gaps, [0, 0]);
  assert.deepEqual(memory[1], memory[0]);
});

test('only the camera sees through the back of a single-sided surface', async () => {
  const seen = await withHelper(async ({ stage, pixel }) => {
    const tracer = await stage({ samples: 32, maxBounces: 1 });
    tracer.scene.node('tile').set({ rotation: [180, 0, 0] });
    const green = async (options) => pixel(await tracer.render(options), 12, 8)[1];
    const twoSided = await green();
    tracer.scene.material('red').set({ doubleSided: false });
    return [twoSided, await green(), await green({ backfaceCulling: false })];
  });
  // The floor under the tile sees 46% of the sky.
  near(seen, [0, 0.23, 0], 0.05);
});

test('the denoiser smooths a caught shadow', async () => {
  const errors = await withHelper(async ({ stage, meanSquaredGap }) => {
    const tracer = await stage({ background: 'transparent', width: 32, height: 32, maxBounces: 1 });
    tracer.scene.material('floor').set({ shadowCatcher: true });
    const reference = await tracer.render({ samples: 64, seed: 1 });
    const error = async (denoise) =>
      meanSquaredGap((await tracer.render({ samples: 2, denoise })).data, reference.data);
    return [await error(false), await error(true)];
  });
  assert.ok(errors[1] < errors[0] / 3, `${errors}`);
});
