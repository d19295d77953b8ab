/* global view, rig, controls */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openWindow } from './window-helper.js';

const START = { position: [0, 0, 10], target: [0, 0, 0], fovY: 90, aperture: 3 };

/** Controls on a 200 × 100 canvas that draws on demand. `tab.camera()` waits until it is idle. */
async function openControls(t, kind, options) {
  const html = '<canvas width="200" height="100"></canvas><div style="height: 2000px"></div>';
  const tab = await openWindow(t, { html, options: { redraw: 'on-demand' }, hasTouch: true });
  await tab.run(
    ([kind, options]) => {
      globalThis.rig = { set: (changes) => Object.assign(rig, changes) };
      globalThis.controls = view[`create${kind}Controls`](rig, options);
    },
    [kind, { camera: START, ...options }],
  );
  tab.camera = () =>
    tab.run(async () => {
      for (let before; before !== view.frames; await harness.frames(3)) before = view.frames;
      return rig.camera;
    });
  tab.reset = (changes) => tab.run((camera) => void rig.set({ camera }), { ...START, ...changes });
  tab.drag = async (dx, dy, button = 'left') => {
    await tab.page.mouse.move(50, 40);
    await tab.page.mouse.down({ button });
    await tab.page.mouse.move(50 + dx, 40 + dy, { steps: 2 });
    await tab.page.mouse.up({ button });
    return tab.camera();
  };
  return tab;
}

function assertNear(actual, expected, tolerance = 1e-6) {
  assert.ok(
    expected.every((value, i) => Math.abs(actual[i] - value) < tolerance),
    `${actual} is not ${expected}`,
  );
}

test('orbit: a drag turns, a right drag pans and the wheel zooms, and then frames stop', async (t) => {
  const tab = await openControls(t, 'Orbit', { minDistance: 2 });
  const turned = await tab.drag(25, 0);
  assertNear(turned.position, [-10, 0, 0]);
  assert.equal(turned.aperture, 3);

  await tab.reset();
  const { position } = await tab.drag(0, 150);
  assert.ok(position[1] > 9.99 && position[2] > 0, 'it stops short of the pole');

  // At 90°, the view is 20 units high at the target.
  await tab.reset();
  assertNear((await tab.drag(10, 20, 'right')).target, [-2, 4, 0]);

  await tab.reset();
  await tab.wheel(500);
  assertNear((await tab.camera()).position, [0, 0, 10 * Math.exp(0.5)]);
  await tab.wheel(-5000);
  assertNear((await tab.camera()).position, [0, 0, 2]);
  assert.equal(await tab.run(() => scrollY), 0);

  await tab.run(() => controls.set({ enabled: false }));
  await tab.wheel(30);
  await tab.page.waitForFunction(() => scrollY === 30);
  assertNear((await tab.camera()).position, [0, 0, 2]);
});

test('orbit: fingers, keys, another up axis and an orthographic camera', async (t) => {
  const tab = await openControls(t, 'Orbit', { damping: 0, pan: false });
  await tab.touch('touchStart', [80, 50], [120, 50]);
  await tab.touch('touchMove', [60, 50], [140, 50]);
  await tab.touch('touchEnd');
  assertNear((await tab.camera()).position, [0, 0, 5]);

  await tab.reset({ position: [1e7, -10, 0], target: [1e7, 0, 0], up: [0, 0, 1], height: 4 });
  await tab.run(() => controls.set({ maxDistance: 8 }));
  assertNear((await tab.drag(25, 0)).position, [1e7 - 10, 0, 0]);
  await tab.wheel(-1000);
  const zoomed = await tab.camera();
  assertNear([zoomed.height, ...zoomed.position], [4 / Math.E, 1e7 - 10, 0, 0]);

  await tab.reset();
  await tab.run(() => controls.set({ maxDistance: Infinity }));
  await tab.page.keyboard.down('ArrowRight');
  await tab.page.waitForFunction(() => rig.camera.position[0] > 1);
  await tab.page.keyboard.up('ArrowRight');
  assertNear([Math.hypot(...(await tab.camera()).position)], [10]);
});

test('fly: a drag looks around, and keys move at the given speed', async (t) => {
  const tab = await openControls(t, 'Fly', { damping: 0, speed: 2 });
  const turned = await tab.drag(100, 0);
  assertNear([...turned.position, ...turned.target], [0, 0, 10, 10, 0, 10]);
  await tab.run(() => {
    rig.seconds = 0;
    view.onFrame(({ input, delta }) => (rig.seconds += input.down('KeyW') ? delta : 0));
  });
  await tab.page.keyboard.down('w');
  await tab.page.waitForFunction(() => rig.seconds > 0.05);
  await tab.page.keyboard.up('w');
  const [{ position }, seconds] = [await tab.camera(), await tab.run(() => rig.seconds)];
  assertNear(position, [2 * seconds, 0, 10]);
});

test('controls whose first camera is refused leave the wheel and touches to the page', async (t) => {
  const tab = await openWindow(t);
  const touchAction = await tab.run(async (camera) => {
    const refusing = { set: () => view.resize(-1, 1) };
    await harness.failure(() => view.createOrbitControls(refusing, { camera }));
    return view.canvas.style.touchAction;
  }, START);
  assert.equal(touchAction, '');
});
