/* global gpu, view, log */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, openTab } from '../harness/index.js';
import { openWindow } from './window-helper.js';

/** CSS width and height, then the canvas's pixels, once they have had time to run away. */
async function settledSize() {
  await harness.frames(6);
  const { clientWidth, clientHeight, width, height } = view.canvas;
  return [clientWidth, clientHeight, width, height];
}

/** How many frames are drawn in ten of the browser's. */
async function framesDrawn() {
  // Observers report in a task of their own, which a busy page may put off for any number of frames.
  await new Promise((resolve) =>
    new IntersectionObserver((_, observer) => resolve(observer.disconnect())).observe(view.canvas),
  );
  await harness.frames(3);
  const before = view.frames;
  await harness.frames(10);
  return view.frames - before;
}

test('W1: a canvas with no CSS size keeps its size at any pixel ratio, and is left as it was found', async (t) => {
  const tab = await openWindow(t, { html: '<canvas></canvas>', deviceScaleFactor: 2 });
  assert.deepEqual(await tab.run(settledSize), [300, 150, 600, 300]);
  await tab.cdp.send('Emulation.setDeviceMetricsOverride', {
    width: 321,
    height: 240,
    deviceScaleFactor: 1.5,
    mobile: false,
  });
  await tab.page.waitForFunction(() => devicePixelRatio === 1.5);
  assert.deepEqual(await tab.run(settledSize), [300, 150, 450, 225]);
  await tab.run(() => view.set({ pixelRatio: 0.5 }));
  assert.deepEqual(await tab.run(settledSize), [300, 150, 150, 75]);
  await tab.run(() => void (view.canvas.style.width = '101px'));
  assert.deepEqual(await tab.run(settledSize), [101, 51, 51, 25]);
  await tab.run(() => view.destroy());
  assert.equal(
    await tab.run(() => view.canvas.outerHTML),
    '<canvas width="300" height="150" style="width: 101px;"></canvas>',
  );
});

test('destroy() gives a canvas its own styles back, but for those that the page changed since', async (t) => {
  const own = { cursor: 'help', contain: 'paint', touchAction: 'pan-y', width: '50px', height: '' };
  const html = '<canvas style="cursor: help; contain: paint; touch-action: pan-y; width: 50px"></canvas>';
  const tab = await openWindow(t, { html, options: { cursor: 'none' } });
  const [during, after, changed] = await tab.run((names) => {
    const read = () => Object.fromEntries(names.map((name) => [name, view.canvas.style[name]]));
    view.set({ cursor: 'grab' });
    view.resize(20, 10);
    view.createOrbitControls({ set() {} }, { camera: { position: [0, 0, 1], target: [0, 0, 0] } });
    const during = read();
    view.destroy();
    const after = read();
    const next = gpu.createWindow(view.canvas, { cursor: 'none' });
    view.canvas.style.cursor = 'wait';
    next.destroy();
    return [during, after, read()];
  }, Object.keys(own));
  assert.deepEqual(during, {
    cursor: 'grab',
    contain: 'size',
    touchAction: 'none',
    width: '20px',
    height: '10px',
  });
  assert.deepEqual(after, own);
  assert.deepEqual(changed, { ...own, cursor: 'wait' });
});

test('the pixels are those that a fractional box covers, and never more than a texture holds', async (t) => {
  const html =
    '<canvas style="position: absolute; left: 0.4px; width: 100.4px; height: 50px; padding: 5px"></canvas>';
  const tab = await openWindow(t, { html });
  assert.deepEqual((await tab.run(settledSize)).slice(2), [101, 50]);
  await tab.run(() => view.resize(16384, 20));
  assert.deepEqual((await tab.run(settledSize)).slice(2), [8192, 10]);
});

test('several windows show their clear colours, through two lost devices (W3)', async (t) => {
  const tab = await openWindow(t, {
    options: { clearColor: '#ff8000', redraw: 'on-demand' },
    allow: /device/i,
  });
  await tab.run(() => {
    document.body.insertAdjacentHTML('beforeend', '<div style="height: 50px; background: blue"></div>');
    gpu.createWindow({
      parent: document.querySelector('div'),
      transparent: true,
      clearColor: [1, 0, 0, 0.6],
    });
  });
  for (let losses = 0; losses < 3; losses++) {
    await tab.run(() => harness.frames(4));
    const shot = await tab.screenshot('windows');
    assert.deepEqual(
      [shot.pixel(100, 50), shot.pixel(300, 130)],
      [
        [255, 128, 0, 255],
        [153, 0, 102, 255],
      ],
    );
    const drawn = await tab.run(async () => {
      const before = view.frames;
      await (await import('/tests/browser/device-helper.js')).loseDevice(gpu);
      await harness.frames(3);
      return view.frames - before;
    });
    assert.equal(drawn, 1);
  }
});

test('frames stop on demand, off screen and at zero size', async (t) => {
  const tab = await openWindow(t, { html: '<canvas></canvas><div style="height: 2000px"></div>' });
  await tab.run(() => void view.onFrame(() => {}));
  const steps = [
    [() => {}, 10],
    [() => scrollTo(0, 1000), 0],
    [() => scrollTo(0, 0), 10],
    [() => view.resize(0, 10), 0],
    [() => view.resize(10, 10), 10],
    [() => void (view.canvas.hidden = true), 0],
    [() => void (view.canvas.hidden = false), 10],
    [() => view.set({ redraw: 'on-demand' }), 0],
  ];
  for (const [step, expected] of steps) {
    await tab.run(step);
    assert.equal(await tab.run(framesDrawn), expected, String(step));
  }
  const before = await tab.run(() => (view.requestFrame(), view.requestFrame(), view.frames));
  await tab.run(() => harness.frames(3));
  await tab.page.keyboard.down('a');
  assert.equal(await tab.run(() => harness.frames(3).then(() => view.frames)), before + 2);
});

test('W8: callbacks can resize, add callbacks and destroy; a resize waits for the end of the frame', async (t) => {
  const tab = await openWindow(t);
  const seen = await tab.run(async () => {
    let stale;
    view.on('resize', ({ detail }) => log.push(`resize ${detail.width}`));
    const stop = view.onFrame((frame) => {
      stop();
      stale = frame;
      view.resize(40, 30);
      log.push(`first ${frame.width} ${view.size.width}`);
      view.onFrame(({ width }) => {
        log.push(`second ${width}`);
        view.on('resize', () => gpu.destroy());
        view.resize(20, 20);
      });
    });
    await harness.frames(5);
    return [...log, view.destroyed, (await harness.failure(() => stale.draw({}))).code];
  });
  assert.deepEqual(seen, ['first 200 200', 'resize 40', 'second 40', 'resize 20', true, 'not-allowed']);
});

test('callbacks that always throw are reported once each, and frames go on', async (t) => {
  const tab = await openWindow(t, { allow: /frame.draw takes|width and height/ });
  await tab.run(() => {
    addEventListener('error', ({ error }) => log.push(error.code));
    view.onFrame((frame) => frame.draw('nothing'));
    view.onFrame(() => view.resize(-1, 1));
  });
  assert.equal(await tab.run(framesDrawn), 10);
  assert.deepEqual(await tab.run(() => log), ['invalid-argument', 'invalid-argument']);
});

test('W4, W5: resizes and restarts leave no memory and no listener behind', async (t) => {
  const tab = await openWindow(t);
  async function listeners() {
    let count = 0;
    for (const expression of ['window', 'document', 'view.canvas']) {
      const { objectId } = (await tab.cdp.send('Runtime.evaluate', { expression })).result;
      count += (await tab.cdp.send('DOMDebugger.getEventListeners', { objectId })).listeners.length;
    }
    return count;
  }
  const running = await listeners();
  await tab.run(() => view.destroy());
  const stopped = await listeners();
  assert.ok(stopped < running - 10);

  const [early, late] = await tab.run(
    async (drawEvery) => {
      const memory = [];
      for (const rounds of [10, 100]) {
        for (let round = 0; round < rounds; round++) {
          // As in React's strict mode, the first is destroyed before it draws, or after the second has started.
          const first = gpu.createWindow(view.canvas);
          if (round % 2) first.destroy();
          const second = gpu.createWindow(view.canvas);
          first.destroy();
          second.createOrbitControls({ set() {} }, { camera: { position: [0, 0, 1], target: [0, 0, 0] } });
          second.input.startText();
          for (let i = 0; i < 10; i++) {
            second.resize(10 + i, 10 + round);
            if ((10 * round + i) % drawEvery === 0) await new Promise((resolve) => second.onFrame(resolve));
          }
          await null;
          second.destroy();
        }
        memory.push(gpu.memory);
      }
      return memory;
    },
    FULL ? 1 : 15,
  );
  assert.deepEqual(late, early);
  assert.equal(late.gpuBytes, 0);
  assert.equal(await listeners(), stopped);
  assert.equal(await tab.run(() => document.body.childElementCount), 1);
});

test('title, cursor, full screen and pointer lock', async (t) => {
  const tab = await openWindow(t, { options: { title: '<b>Title', cursor: 'grab' } });
  assert.deepEqual(await tab.run(() => [document.title, getComputedStyle(view.canvas).cursor]), [
    '<b>Title',
    'grab',
  ]);
  await tab.run(() => {
    for (const type of ['fullscreenchange', 'pointerlockchange']) {
      view.on(type, ({ detail }) => log.push({ event: type, ...detail }));
    }
    view.input.on('keydown', ({ detail: { code } }) =>
      code === 'KeyF' ? view.setFullscreen(!view.fullscreen) : view.setPointerLock(!view.pointerLock),
    );
  });
  await tab.page.click('canvas');
  for (const [key, event] of [
    ['f', 'fullscreenchange'],
    ['l', 'pointerlockchange'],
  ]) {
    for (const active of [true, false]) {
      await tab.page.keyboard.press(key);
      await tab.page.waitForFunction(() => log.length > 0);
      assert.deepEqual(await tab.logged('active'), [`${event} ${active}`]);
      if (key === 'f')
        await tab.page.waitForFunction((width) => view.size.width === width, active ? 320 : 200);
    }
  }
});

test('a worker draws on an OffscreenCanvas', async (t) => {
  const tab = await openTab();
  t.after(() => tab.close());
  const size = await tab.run(async () => {
    const canvas = document.body.appendChild(document.createElement('canvas')).transferControlToOffscreen();
    const worker = new Worker('/tests/browser/window-worker.js', { type: 'module' });
    worker.postMessage(canvas, [canvas]);
    const { data } = await new Promise((resolve, reject) =>
      Object.assign(worker, { onmessage: resolve, onerror: reject }),
    );
    return data;
  });
  assert.deepEqual(size, { width: 80, height: 60, pixelRatio: 2 });
  // Nothing tells the page when a worker's picture has arrived.
  const seen = async () => (await tab.screenshot('worker', 'canvas')).pixel(70, 50);
  const beside = (await tab.screenshot('worker')).pixel(310, 230);
  while (String(await seen()) === String(beside));
  assert.deepEqual(await seen(), [0, 255, 0, 255]);
});

test('the canvas can be given among the options', async (t) => {
  const tab = await openWindow(t);
  const seen = await tab.run(() => {
    const { canvas, size } = gpu.createWindow({ canvas: view.canvas, pixelRatio: 2 });
    return [canvas === view.canvas, size.width, document.querySelectorAll('canvas').length];
  });
  assert.deepEqual(seen, [true, 400, 1]);
});

test('what cannot be a window is named', async (t) => {
  const tab = await openWindow(t);
  const messages = await tab.run(async () => {
    const taken = document.createElement('canvas');
    taken.getContext('2d');
    const attempts = [null, document.body, taken, { clearColor: 'bleu' }].map(
      (it) => () => gpu.createWindow(it),
    );
    const failures = await Promise.all([...attempts, () => view.resize(NaN, 1)].map(harness.failure));
    return [...failures.map(({ message }) => message), document.querySelectorAll('canvas').length].join('\n');
  });
  assert.match(
    messages,
    /not null\n.*HTMLBodyElement.*\n.*another kind\n.*clearColor.*\n.*width and height.*\n1$/,
  );
});
