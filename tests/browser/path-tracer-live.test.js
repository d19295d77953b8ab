import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL } from '../harness/index.js';
import { near, withHelper } from './path-tracer-checks.js';

test('the live view converges to the still, rests, and starts again only when it must', async () => {
  const seen = await withHelper(async ({ stage, show, largestGap }) => {
    const tracer = await stage({ environment: 'studio', samples: 8, denoise: false, width: 32, height: 24 });
    const { view, settled, pixels } = await show(tracer, [32, 24]);
    const gaps = [];
    const compare = async () =>
      gaps.push(largestGap(await pixels(), (await tracer.render()).toImageData().data));
    await settled();
    await compare();
    await harness.frames(3);
    const frames = view.frames;
    await harness.frames(5);
    const rested = view.frames === frames;

    let restarts = 0;
    tracer.on('progress', () => restarts++);
    tracer.set({ exposure: 2, toneMapping: 'agx' });
    await compare();
    const kept = restarts === 0;
    for (const change of [
      () => tracer.scene.material('red').set({ baseColor: '#08f' }),
      () => tracer.set({ camera: null }),
    ]) {
      change();
      await settled();
      await compare();
    }
    view.destroy();
    return { gaps, rested, kept, progress: tracer.progress };
  });
  near(seen.gaps, [0, 0, 0, 0], 1);
  assert.deepEqual([seen.rested, seen.kept], [true, true]);
  assert.deepEqual(seen.progress, { samples: 8, done: 8 * 32 * 24, total: 8 * 32 * 24, converged: true });
});

test('P10: where a sample takes many frames, a smaller picture shows at once', async () => {
  const seen = await withHelper(async ({ stage, show, pixel }) => {
    const tracer = await stage({ frameBudget: 1 });
    const { view, pixels } = await show(tracer, [256, 256]);
    const picture = { width: 256, data: await pixels() };
    const { samples } = tracer.progress;
    view.destroy();
    return { samples, tile: pixel(picture, 192, 128), floor: pixel(picture, 30, 240) };
  });
  assert.equal(seen.samples, 0);
  assert.ok(seen.tile[0] > 200 && seen.tile[1] < 40, `${seen.tile}`);
  near(seen.floor, [181, 181, 181, 255], 6);
});

test('the live view meters its lights, and comes back after a lost device', { skip: !FULL }, async () => {
  const seen = await withHelper(async ({ stage, show, pixel, largestGap }) => {
    const { loseDevice } = await import('/tests/browser/device-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const tracer = await stage({}, gpu);
    tracer.scene.addLight({ type: 'point', intensity: 10870, translation: [0, 6, 0] });
    const { settled, pixels } = await show(tracer, [16, 16], gpu);
    await settled();
    const before = await pixels();
    await Promise.all([loseDevice(gpu), settled()]);
    const gap = largestGap(before, await pixels());
    gpu.destroy();
    return { gap, floor: pixel({ width: 16, data: before }, 2, 2)[0] };
  });
  assert.ok(seen.floor > 100 && seen.floor < 200, `${seen.floor}`);
  assert.ok(seen.gap <= 1, `${seen.gap}`);
});
