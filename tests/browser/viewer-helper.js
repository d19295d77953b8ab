/* global viewer, events */
import assert from 'node:assert/strict';
import { openTab } from '../harness/index.js';

/** Opens a tab with `rayfront/viewer`. Its pages have the globals `viewer` (the first), `events` and `next(type)`. */
export async function openViewers(options) {
  const tab = await openTab({ hasTouch: true, deviceScaleFactor: 0.5, ...options });
  await tab.run(async () => {
    const { RayfrontViewer } = await import('rayfront/viewer');
    RayfrontViewer.gpuOptions = { limits: 'default' };
    globalThis.next = (type) =>
      new Promise((resolve, reject) => {
        viewer.addEventListener(type, () => resolve(), { once: true });
        viewer.addEventListener('error', ({ detail }) => reject(detail.sourceError), { once: true });
        setTimeout(() => reject(new Error(`no ${type} event`)), 90_000);
      });
    for (const type of ['load', 'progress', 'error', 'camera-change']) {
      document.addEventListener(
        type,
        ({ detail, target }) => detail && events.push({ type, id: target.id, ...detail }),
        true,
      );
    }
  });

  /** Replaces the page. Its viewers are 96 by 64 on white, from the top left. Resolves at the event `until`, if any. */
  tab.show = (html, until = 'converged') =>
    tab.run(
      async ([html, until]) => {
        scrollTo(0, 0);
        globalThis.events = [];
        document.body.innerHTML = `<style>body { margin: 0; background: #fff } rayfront-viewer { width: 96px; height: 64px }</style>${html}`;
        globalThis.viewer = document.querySelector('rayfront-viewer');
        if (until) await globalThis.next(until);
      },
      [html, until],
    );

  /** Sets properties, and waits for the picture. */
  tab.set = (properties) =>
    tab.run(async (properties) => {
      Object.assign(viewer, properties);
      await globalThis.next('converged');
    }, properties);

  /** The camera, once it has come to rest. A busy GPU skips frames, so each wait is for a whole new picture. */
  tab.orbit = () =>
    tab.run(async () => {
      const read = () => `${viewer.getCameraOrbit()} ${viewer.getCameraTarget()} ${viewer.getFieldOfView()}`;
      for (let before; before !== read(); await globalThis.next('converged')) {
        before = read();
        viewer.tracer.set({ seed: (globalThis.seed = (globalThis.seed ?? 0) + 1) });
      }
      return { ...viewer.getCameraOrbit(), ...viewer.getCameraTarget(), fov: viewer.getFieldOfView() };
    });

  const cdp = await tab.page.context().newCDPSession(tab.page);
  tab.swipe = async (from, to) => {
    for (const [type, fingers] of [
      ['touchStart', from],
      ['touchMove', to],
      ['touchEnd', []],
    ]) {
      await cdp.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
      });
    }
  };

  /** Waits until the first viewer's pixel at these shares of its size passes `isRight`. */
  tab.expectPixel = async (name, [x, y], isRight) => {
    let pixel;
    for (const end = Date.now() + 120_000; !pixel || (!isRight(pixel) && Date.now() < end);) {
      const shot = await tab.screenshot(`viewer/${name}`, 'rayfront-viewer >> nth=0');
      pixel = shot.pixel(Math.floor(x * shot.width), Math.floor(y * shot.height));
    }
    assert.ok(isRight(pixel), `test-output/viewer/${name}.png has ${pixel}`);
  };
  return tab;
}
