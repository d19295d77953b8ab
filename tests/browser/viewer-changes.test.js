// Changes at awkward times: before the element is defined, during a load, and during a still.
/* global viewer, events, next */
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { needsData } from '../harness/index.js';
import { assertLike } from '../harness/like.js';
import { openViewers } from './viewer-helper.js';

const model = (name, more = '') =>
  `<rayfront-viewer src="/data/gltf/${name}.glb" samples="1" loading="eager" ${more}></rayfront-viewer>`;
const SKY = Buffer.concat([Buffer.from('#?RADIANCE\n\n-Y 1 +X 2\n'), Buffer.alloc(8, 128)]);

let tab;
before(async () => (tab = await openViewers()));

/** Resolves to the first request for a file, which is never answered. */
async function stall(name) {
  await tab.page.route(`**/${name}`, () => {});
  return { request: tab.page.waitForRequest(`**/${name}`) };
}

test('properties that were set before the element was upgraded apply', needsData, async () => {
  await tab.show('', null);
  const found = await tab.run(async () => {
    globalThis.viewer = document.implementation.createHTMLDocument().createElement('rayfront-viewer');
    Object.assign(viewer, { src: '/data/gltf/Box.glb', samples: 1, cameraOrbit: '1rad auto 3m' });
    document.body.append(viewer);
    await next('load');
    return [viewer.getAttribute('samples'), viewer.getCameraOrbit()];
  });
  assertLike(found, ['1', { theta: 1, radius: 3 }]);
});

test('only the last of many sources loads, with the attributes given on the way', needsData, async () => {
  const { request } = await stall('slow.glb');
  await tab.show(model('slow'), null);
  await request;
  const found = await tab.run(async () => {
    for (const name of ['BoxInterleaved', 'BoxAnimated', 'Fox', 'Box']) {
      viewer.src = `/data/gltf/${name}.glb`;
      await null;
    }
    Object.assign(viewer, { cameraOrbit: '1rad auto 3m', exposure: -1 });
    await next('converged');
    const ends = events.filter(({ type }) => type.startsWith('load')).map(({ url }) => url);
    return [ends, viewer.getCameraOrbit(), viewer.exposure];
  });
  assertLike(found, [['/data/gltf/Box.glb'], { theta: 1, radius: 3 }, null]);
});

test('an environment that is replaced is neither waited for nor downloaded further', needsData, async () => {
  const { request } = await stall('slow.hdr');
  await tab.show(model('Box', 'environment-image="/slow.hdr"'), null);
  await request;
  const dropped = tab.page.waitForEvent('requestfailed', (it) => it.url().endsWith('slow.hdr'));
  await tab.set({ environmentImage: null });
  await dropped;
});

test('a new src keeps the environment, and a new view keeps the lens', needsData, async () => {
  let downloads = 0;
  await tab.page.route('**/sky.hdr', (route) => (downloads++, route.fulfill({ body: SKY })));
  await tab.show(model('BoxInterleaved', 'skybox-image="/sky.hdr"'));
  await tab.set({ src: '/data/gltf/Box.glb' });
  const aperture = await tab.run(() => {
    viewer.tracer.set({ camera: { ...viewer.tracer.camera, aperture: 0.5 } });
    Object.assign(viewer, { cameraOrbit: '1rad' }).jumpCameraToGoal();
    return viewer.tracer.camera.aperture;
  });
  assert.deepEqual({ downloads, aperture }, { downloads: 1, aperture: 0.5 });
});

test('an environment that failed is tried again with the next src', needsData, async () => {
  const bodies = [Buffer.from('damaged'), SKY];
  await tab.page.route('**/mended.hdr', (route) => route.fulfill({ body: bodies.shift() }));
  await tab.show(model('BoxInterleaved', 'skybox-image="/mended.hdr"'), 'error');
  await tab.set({ src: '/data/gltf/Box.glb' });
  assert.equal(bodies.length, 0);
});

test('a still that waits for its model ends with its signal, or with its src', async () => {
  const { request } = await stall('slow.glb');
  await tab.show(model('slow'), null);
  await request;
  const failures = await tab.run(async () => {
    const stop = new AbortController();
    const [first, second] = [{ signal: stop.signal }, {}].map((it) => harness.failure(viewer.toBlob(it)));
    stop.abort();
    await first;
    viewer.src = null;
    return Promise.all([first, second]);
  });
  assertLike(failures, [{ code: 'aborted' }, { code: 'aborted' }]);
});

test('stills may overlap, and an animation obeys pause() and play() meanwhile', needsData, async () => {
  await tab.show(model('BoxAnimated', 'autoplay'), 'load');
  const states = await tab.run(async () => {
    const states = [];
    await Promise.all([2, 6, 4].map((width) => viewer.toBlob({ width, samples: 2 * width })));
    states.push(viewer.scene.playing);
    for (const action of ['pause', 'play']) {
      const { tracer } = viewer;
      const { render } = tracer;
      tracer.render = (options) => {
        const picture = render.call(tracer, options);
        viewer[action]();
        states.push(!viewer.paused);
        return picture;
      };
      await viewer.toBlob({ width: 2 });
      delete tracer.render;
      states.push(viewer.scene.playing);
    }
    return states;
  });
  assert.deepEqual(states, [true, false, false, true, true]);
});

test('without animation-name, it goes back to the first animation', needsData, async () => {
  await tab.show(model('Fox', 'animation-name="Run" hidden'), 'load');
  const [first, run, again] = await tab.run(() => {
    const poseOf = (animationName) => {
      Object.assign(viewer, { animationName, currentTime: 0.3 });
      return viewer.scene.bounds.size;
    };
    return [viewer.availableAnimations[0], 'Run', null].map(poseOf);
  });
  assert.notDeepEqual(run, first);
  assert.deepEqual(again, first);
});

test(
  'with no size it loads and makes stills, and draws once it has one or a new device',
  needsData,
  async () => {
    await tab.show(model('Box', 'style="height: 0"'), 'load');
    const sizes = await tab.run(async () => {
      const sizeOf = async (options) => {
        const { width, height } = await createImageBitmap(await viewer.toBlob(options));
        return [width, height];
      };
      const flat = await sizeOf({ height: 2, width: 3 });
      viewer.style.height = '16px';
      await next('converged');
      const { loseDevice } = await import('/tests/browser/device-helper.js');
      await loseDevice(await (await import('/dist/viewer/shared.js')).sharedGpu());
      return [flat, await sizeOf({ width: 1 })];
    });
    assert.deepEqual(sizes, [
      [3, 2],
      [1, 1],
    ]);
    await tab.expectPixel('restored', [0.5, 0.55], ([r, g]) => r > 100 && r > 2 * g);
  },
);

test('a change that the model cannot take is an error event', needsData, async () => {
  await tab.show(model('Box'));
  const code = await tab.run(async () => {
    viewer.tracer.destroy();
    viewer.exposure = 2;
    await next('error');
    return events.at(-1).sourceError.code;
  });
  assert.equal(code, 'destroyed');
});
