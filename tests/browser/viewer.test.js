/* global viewer, events, next */
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { needsData } from '../harness/index.js';
import { assertLike } from '../harness/like.js';
import { openViewers } from './viewer-helper.js';

const DEGREE = Math.PI / 180;
/** A red cube with sides of 1. */
const BOX = 'src="/data/gltf/Box.glb" samples="2"';
const POSTER = `poster="data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 3 2"><path d="M0 0H3V2H0" fill="blue"/></svg>')}"`;
/** From which the cube's sphere fills 30°. */
const FRAMED = Math.sqrt(3) / 2 / Math.sin(15 * DEGREE);
const [MIDDLE, CORNER] = [
  [0.5, 0.55],
  [0.05, 0.1],
];

const isRed = ([r, g, b]) => r > 100 && r > 2 * g && r > 2 * b;
const isBlue = ([r, , b]) => b > 200 && r < 50;
const isWhite = (pixel) => pixel.every((value) => value === 255);

function countDevices() {
  const { requestDevice } = GPUAdapter.prototype;
  globalThis.devices = 0;
  GPUAdapter.prototype.requestDevice = function (options) {
    globalThis.devices++;
    return requestDevice.call(this, options);
  };
}

let tab;
before(
  async () =>
    (tab = await openViewers({ allow: /404/, prepare: (page) => page.addInitScript(countDevices) })),
);

test('it loads, reports progress, frames the model and drops its poster', needsData, async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await tab.page.route('**/Box.glb', (route) => held.then(() => route.continue()), { times: 1 });
  await tab.show(`<rayfront-viewer ${BOX} ${POSTER} alt="A <b>cube</b>"></rayfront-viewer>`, 'progress');
  await tab.expectPixel('poster', MIDDLE, isBlue);
  assert.equal(await tab.page.getByRole('progressbar').getAttribute('aria-valuenow'), '0');
  await tab.run(() => void (globalThis.converged = next('converged')));
  release();
  await tab.run(() => globalThis.converged);

  await tab.expectPixel('loaded', MIDDLE, isRed);
  await tab.expectPixel('loaded', CORNER, isWhite);
  assert.equal(await tab.page.getByRole('progressbar').count(), 0);
  assert.equal(await tab.page.getByRole('img', { name: 'A <b>cube</b>' }).count(), 1);
  assertLike(await tab.orbit(), {
    theta: 0,
    phi: 75 * DEGREE,
    radius: 1.05 * FRAMED,
    x: 0,
    y: 0,
    z: 0,
    fov: 30,
  });
  const log = await tab.run(() => events.filter(({ type }) => type !== 'camera-change'));
  const shares = log.slice(0, -1).map(({ totalProgress }) => totalProgress);
  assert.ok(
    shares.length > 2 && shares.every((share, at) => at === 0 || share > shares[at - 1]),
    `${shares}`,
  );
  assertLike(log.slice(-2), [{ totalProgress: 1 }, { type: 'load', url: '/data/gltf/Box.glb' }]);
});

test("camera attributes take model-viewer's units", needsData, async () => {
  await tab.show(
    `<rayfront-viewer ${BOX} camera-orbit="-45deg 1rad 250cm" camera-target="10mm auto -0.2m"></rayfront-viewer>`,
  );
  assertLike(await tab.orbit(), { theta: -45 * DEGREE, phi: 1, radius: 2.5, x: 0.01, y: 0, z: -0.2 });
  await tab.set({ cameraOrbit: 'auto nonsense 200%' });
  assertLike(await tab.orbit(), { theta: 0, phi: 75 * DEGREE, radius: 2 * FRAMED, x: 0.01 });
  await tab.set({ fieldOfView: '45deg', cameraTarget: null });
  assertLike(await tab.orbit(), { radius: 2 * FRAMED, x: 0, fov: 45 });
  await tab.set({ fieldOfView: null, cameraOrbit: null, style: 'width: 32px' });
  assert.ok((await tab.orbit()).fov > 50);
  await tab.expectPixel('narrow', [0, 0.5], isWhite);
});

test(
  'with camera-controls it follows the mouse, touch and keys; without, the page scrolls',
  needsData,
  async () => {
    const { mouse, keyboard } = tab.page;
    await tab.show(
      `<rayfront-viewer ${BOX} camera-controls></rayfront-viewer><div style="height: 2000px"></div>`,
    );
    const after = async (input) => {
      const before = await tab.orbit();
      await input();
      const now = await tab.orbit();
      return { turn: now.theta - before.theta, zoom: now.radius / before.radius };
    };
    await keyboard.press('Tab');
    await tab.run(() => {
      const firstTurn = next('camera-change').then(() => viewer.getCameraOrbit().theta);
      Object.assign(globalThis, { firstTurn });
    });
    await keyboard.down('ArrowLeft');
    const firstTurn = await tab.run(() => globalThis.firstTurn);
    await keyboard.up('ArrowLeft');
    await tab.orbit();
    assert.ok(firstTurn < 0, `it turned by ${firstTurn}`);
    await tab.set({ cameraOrbit: '0deg 75deg 105%' });
    const drag = async () => {
      await mouse.move(40, 30);
      await mouse.down();
      await mouse.move(48, 30);
      await mouse.up();
    };
    assertLike(await after(drag), { turn: -Math.PI / 4, zoom: 1 });
    assertLike(await after(() => tab.swipe([[60, 30]], [[44, 30]])), { turn: Math.PI / 2, zoom: 1 });
    assertLike(
      await after(() =>
        tab.swipe(
          [
            [30, 30],
            [60, 30],
          ],
          [
            [15, 30],
            [75, 30],
          ],
        ),
      ),
      { turn: 0, zoom: 0.5 },
    );
    assert.ok((await after(() => mouse.wheel(0, 100))).zoom > 1);
    assertLike(await tab.run(() => [scrollY, events.at(-1).source]), [0, 'user-interaction']);

    await tab.run(() => void (viewer.cameraControls = false));
    assertLike(await after(() => drag().then(() => mouse.wheel(0, 30))), { turn: 0, zoom: 1 });
    await tab.page.waitForFunction(() => scrollY > 0);
  },
);

test('a wrong src fires error and shows why, and a right one recovers', needsData, async () => {
  await tab.show(
    `<rayfront-viewer src="/<b>gone</b>.glb" samples="2" ${POSTER} style="width: 300px; height: 200px"></rayfront-viewer>`,
    'error',
  );
  const failure = await tab.run(() =>
    events.filter((it) => it.sourceError).map((it) => [it.type, it.sourceError.code]),
  );
  assert.deepEqual(failure, [['loadfailure', 'fetch-failed']]);
  assert.equal(
    await tab.page.getByRole('alert').innerText(),
    'Cannot load /<b>gone</b>.glb: the server answered 404',
  );
  await tab.expectPixel('error', MIDDLE, isBlue);
  assert.equal((await tab.run(() => harness.failure(viewer.toBlob()))).code, 'fetch-failed');

  await tab.set({ src: '/data/gltf/Box.glb', style: '' });
  assert.equal(await tab.page.getByRole('alert').innerText(), '');
  await tab.expectPixel('recovered', MIDDLE, isRed);
  await tab.run(() => ((viewer.environmentImage = '/gone.hdr'), next('error')));
  assert.match(await tab.page.getByRole('alert').innerText(), /gone\.hdr.*404/);
  await tab.run(() => ((viewer.src = '/gone.glb'), next('progress')));
  await tab.expectPixel('replaced', [0.5, 0.15], (pixel) => !isRed(pixel));
});

test('without WebGPU it keeps its poster and says so', async () => {
  const bare = await openViewers({
    prepare: (page) => page.addInitScript(() => delete Navigator.prototype.gpu),
  });
  await bare.show(
    `<rayfront-viewer ${BOX} ${POSTER} style="width: 300px; height: 200px"></rayfront-viewer>`,
    'error',
  );
  assert.match(await bare.page.getByRole('alert').innerText(), /^WebGPU is not available/);
  await bare.expectPixel('no-webgpu', MIDDLE, isBlue);
  await bare.close();
});

test(
  'skyboxes, environments, exposure and tone mapping reach the picture and toBlob',
  needsData,
  async () => {
    await tab.show(`<rayfront-viewer ${BOX}></rayfront-viewer>`);
    const shots = await tab.run(async () => {
      async function even(color) {
        const canvas = new OffscreenCanvas(4, 2);
        Object.assign(canvas.getContext('2d'), { fillStyle: color }).fillRect(0, 0, 4, 2);
        return URL.createObjectURL(await canvas.convertToBlob());
      }
      async function shoot(properties, options) {
        const blob = await Object.assign(viewer, properties).toBlob(options);
        const bitmap = await createImageBitmap(blob);
        const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', {
          willReadFrequently: true,
        });
        context.drawImage(bitmap, 0, 0);
        const at = (x, y) => [...context.getImageData(x, y, 1, 1).data];
        return {
          type: blob.type,
          size: [bitmap.width, bitmap.height],
          corner: at(0, 0),
          middle: at(bitmap.width / 2, bitmap.height / 2),
        };
      }
      const small = { width: 12 };
      return [
        await shoot({}),
        await shoot({ skyboxImage: await even('#0000ff'), toneMapping: 'none' }, small),
        await shoot({ environmentImage: await even('#ffffff'), exposure: 0.5 }, { ...small, samples: 32 }),
        await shoot({ toneMapping: 'agx' }, small),
        await shoot({ skyboxImage: '/data/env/lightroom_14b.hdr' }, { ...small, mimeType: 'image/jpeg' }),
      ];
    });
    assertLike(
      shots,
      [
        { type: 'image/png', size: [48, 32], corner: { 3: 0 } },
        { size: [12, 8], corner: [0, 0, 255, 255], middle: { 0: 0 } },
        { corner: [0, 0, 188, 255] },
        {},
        { type: 'image/jpeg' },
      ],
      1,
    );
    assert.ok(isRed(shots[0].middle) && isRed(shots[2].middle));
    assert.ok(shots[3].corner[0] > 10, 'AgX desaturates');
  },
);

test('variant-name and autoplay', needsData, async () => {
  const vase = await tab.run(async () => (await import('/examples/shared/vase.js')).vaseUrl());
  await tab.show(`<rayfront-viewer src="${vase}" samples="2" variant-name="Cobalt"></rayfront-viewer>`);
  assert.deepEqual(await tab.run(() => viewer.availableVariants), ['Copper', 'Cobalt', 'Chalk']);
  await tab.expectPixel('cobalt', MIDDLE, ([r, , b]) => b > r + 30);
  await tab.set({ variantName: 'Copper' });
  await tab.expectPixel('copper', MIDDLE, ([r, , b]) => r > b + 20);

  await tab.show(
    '<rayfront-viewer src="/data/gltf/BoxAnimated.glb" samples="1" autoplay></rayfront-viewer>',
    'load',
  );
  await tab.page.waitForFunction(() => viewer.currentTime > 0);
  const states = await tab.run(async () => {
    const { size } = await viewer.toBlob({ width: 6 });
    const playing = !viewer.paused;
    viewer.pause();
    viewer.currentTime = 1.25;
    await harness.frames(3);
    return [size > 0, playing, viewer.paused, viewer.currentTime];
  });
  assert.deepEqual(states, [true, true, true, 1.25]);
});

test('viewers share a device, load when they are near, and free what they held', needsData, async () => {
  const far = '<div style="height: 2000px"></div>';
  const tag = (id, more = '') => `<rayfront-viewer id="${id}" ${BOX} ${more}></rayfront-viewer>`;
  await tab.show(
    tag('near') +
      tag('manual', 'reveal="manual"') +
      far +
      tag('eager', 'loading="eager"') +
      far +
      tag('lazy', 'loading="lazy"'),
  );
  const loaded = async (count) => {
    await tab.page.waitForFunction(
      (count) => events.filter(({ type }) => type === 'load').length >= count,
      count,
    );
    return tab.run(() => [...new Set(events.map(({ id }) => id))].sort());
  };
  assert.deepEqual(await loaded(2), ['eager', 'near']);
  await tab.page.mouse.move(200, 100);
  await tab.page.mouse.wheel(0, 5000);
  assert.deepEqual(await loaded(3), ['eager', 'lazy', 'near']);

  const result = await tab.run(async () => {
    const gpu = await (await import('/dist/viewer/shared.js')).sharedGpu();
    const { scene } = viewer;
    document.body.append(viewer);
    await harness.frames(2);
    const isKept = viewer.scene === scene;
    // The shared ray queues grow to the largest wave so far, which depends on timing. This one is larger than any.
    const code = `fn raygen(id: vec3u) { if id.y > 0 { rtEmitPrimaryRay(RtRay(), vec4f()); rtEmitShadowRay(RtRay(), vec3f()); } }
      fn miss(ray: RtRay, payload: vec4f) {}`;
    const pipeline = await gpu.createRayPipeline({ code, maxEmits: 1, outputs: ['a', 'b'] });
    await pipeline.dispatch({ tlas: scene.tlas, size: 200_000 });
    const bytes = [];
    for (let round = 0; round < 4; round++) {
      document.body.replaceChildren();
      await harness.frames(2);
      await gpu.finish();
      bytes.push(gpu.memory.gpuBytes);
      // Removed during start-up, and then put back.
      document.body.append(viewer);
      await next('progress');
      viewer.remove();
      await harness.frames(round);
      document.body.append(viewer);
      await next('converged');
    }
    return {
      devices: globalThis.devices,
      isKept,
      isFreed: scene.destroyed,
      bytes,
      errors: events.filter((it) => it.sourceError).length,
    };
  });
  assertLike(result, { devices: 1, isKept: true, isFreed: true, errors: 0, bytes: { 3: result.bytes[1] } });
});
