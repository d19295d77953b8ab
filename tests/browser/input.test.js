/* global view, log */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openWindow } from './window-helper.js';

const LONG_PAGE = '<canvas width="200" height="100"></canvas><input /><div style="height: 2000px"></div>';
const scrolled = () => harness.frames(12).then(() => scrollY);

test('keys and actions are events and per-frame state, and are released with the focus', async (t) => {
  const tab = await openWindow(t, { html: LONG_PAGE, record: 'keydown keyup text action' });
  const { keyboard } = tab.page;
  await tab.run(() => {
    view.input.bind({ jump: ['Space', 'MouseLeft'] });
    globalThis.counts = { pressed: 0, released: 0, text: '' };
    view.onFrame(({ input }) => {
      for (const edge of ['pressed', 'released']) globalThis.counts[edge] += input[edge]('jump');
      globalThis.counts.text += input.text;
    });
  });
  await keyboard.press('Shift+KeyQ');
  const typed = ['keydown ShiftLeft', 'keydown KeyQ', 'text Q', 'keyup KeyQ', 'keyup ShiftLeft'];
  assert.deepEqual(await tab.logged('code', 'text'), typed);

  await keyboard.press('Space');
  assert.equal(await tab.run(scrolled), 0);
  await keyboard.down('Space');
  await keyboard.down('Space');
  assert.deepEqual(await tab.run(() => [view.input.down('jump'), view.input.value('Space')]), [true, 1]);
  await tab.logged();
  await tab.page.focus('input');
  await keyboard.type('mine');
  assert.deepEqual(await tab.logged('name', 'down'), ['action jump false']);
  assert.deepEqual(await tab.run(() => globalThis.counts), { pressed: 2, released: 2, text: 'Q   ' });
});

test('mouse, pen and touch are in canvas coordinates, and drags go on outside it', async (t) => {
  const html =
    '<canvas width="100" height="100" style="margin: 10px; border: 4px solid; padding: 6px"></canvas>';
  const tab = await openWindow(t, { html, record: 'pointerdown pointerup', hasTouch: true });
  const { mouse } = tab.page;
  await mouse.move(30, 40);
  await mouse.down();
  await mouse.down({ button: 'middle' });
  await mouse.move(300, 200);
  const held = () =>
    ['MouseLeft', 'MouseMiddle', 'MouseRight', 'Touch', 'Pen'].filter((name) => view.input.down(name));
  assert.deepEqual(await tab.run(held), ['MouseLeft', 'MouseMiddle']);
  await mouse.up({ button: 'middle' });
  await mouse.up();
  assert.deepEqual(await tab.logged('type', 'x', 'y'), [
    'pointerdown mouse 10 20',
    'pointerup mouse 280 180',
  ]);

  const pen = { x: 50, y: 60, button: 'left', pointerType: 'pen', clickCount: 1 };
  await tab.cdp.send('Input.dispatchMouseEvent', { ...pen, type: 'mousePressed', force: 0.75, tiltX: 30 });
  assert.deepEqual(await tab.logged('type', 'pressure', 'tiltX'), ['pointerdown pen 0.75 30']);
  assert.deepEqual(await tab.run(held), ['Pen']);
  await tab.cdp.send('Input.dispatchMouseEvent', { ...pen, type: 'mouseReleased' });

  await tab.touch('touchStart', [30, 30], [90, 70]);
  const fingers = () =>
    view.input.pointers.filter(({ type }) => type === 'touch').flatMap(({ x, y }) => [x, y]);
  assert.deepEqual([await tab.run(fingers), await tab.run(held)], [[10, 10, 70, 50], ['Touch']]);
  await tab.touch('touchCancel');
  assert.deepEqual([await tab.run(fingers), await tab.run(held)], [[], []]);
});

test('W9: the wheel scrolls the page unless it is captured, and is in pixels in every mode', async (t) => {
  const tab = await openWindow(t, { html: LONG_PAGE, record: 'wheel' });
  await tab.page.mouse.move(50, 50);
  await tab.run(() => view.input.set({ capture: true }));
  await tab.wheel(30);
  assert.equal(await tab.run(scrolled), 0);
  await tab.run(() => view.input.set({ capture: false }));
  await tab.wheel(20);
  await tab.page.waitForFunction(() => scrollY === 20);
  // Chromium itself sends only pixels.
  await tab.run(() =>
    [1, 2].forEach((deltaMode) =>
      view.canvas.dispatchEvent(new WheelEvent('wheel', { deltaY: -3, deltaMode })),
    ),
  );
  assert.deepEqual(await tab.logged('dy'), ['wheel 30', 'wheel 20', 'wheel -120', 'wheel -300']);
});

test('W10: Ctrl+C copies on a Cyrillic layout, and an IME composes', async (t) => {
  const permissions = ['clipboard-read', 'clipboard-write'];
  const tab = await openWindow(t, { record: 'keydown text composition paste', permissions });
  await tab.page.click('canvas');
  await tab.run(() => void view.input.on('copy', ({ detail }) => (detail.text = 'привет')));
  const withControl = (code, key, windowsVirtualKeyCode) =>
    tab.cdp.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      modifiers: 2,
      code,
      key,
      windowsVirtualKeyCode,
    });
  await withControl('KeyC', 'с', 67);
  assert.equal(await tab.run(() => view.clipboard.readText()), 'привет');

  await tab.run(() => view.input.startText({ x: 20, y: 30 }));
  await withControl('KeyV', 'м', 86);
  assert.deepEqual(await tab.logged('code', 'text'), ['keydown KeyC', 'keydown KeyV', 'paste привет']);

  await tab.page.click('canvas');
  for (const text of ['に', 'にほん']) {
    await tab.cdp.send('Input.imeSetComposition', {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    });
  }
  await tab.cdp.send('Input.insertText', { text: '日本' });
  await tab.page.keyboard.press('a');
  const composed = ['に', 'にほん', '日本', ''].map((text) => `composition ${text}`);
  assert.deepEqual(await tab.logged('text'), [...composed, 'text 日本', 'keydown', 'text a']);
});

test('an IME reaches a canvas in a modal dialog in a shadow tree', async (t) => {
  const tab = await openWindow(t, { record: 'text' });
  await tab.run(() => {
    const host = document.body.appendChild(document.createElement('div'));
    const dialog = host.attachShadow({ mode: 'open' }).appendChild(document.createElement('dialog'));
    dialog.append(view.canvas);
    dialog.showModal();
    view.input.startText();
  });
  await tab.cdp.send('Input.insertText', { text: '日本' });
  await tab.page.keyboard.press('a');
  assert.deepEqual(await tab.logged('text'), ['text 日本', 'text a']);
});

test('the clipboard carries text and images, or says that it may not', async (t) => {
  const tab = await openWindow(t);
  assert.equal((await tab.run(() => harness.failure(view.clipboard.readText()))).code, 'not-allowed');
  await tab.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const result = await tab.run(async () => {
    const { clipboard } = view;
    await clipboard.writeText('words');
    const asText = [await clipboard.readText(), await clipboard.readImage()];
    await clipboard.writeImage(new OffscreenCanvas(7, 3).getContext('2d').canvas.convertToBlob());
    return [...asText, (await createImageBitmap(await clipboard.readImage())).width];
  });
  assert.deepEqual(result, ['words', null, 7]);
});

test('dropped files arrive with their position', async (t) => {
  const tab = await openWindow(t, { record: 'drop' });
  await tab.drop(12, 34, import.meta.filename);
  await tab.page.waitForFunction(() => log.length > 0);
  assert.deepEqual(await tab.run(() => [log[0].x, log[0].y, log[0].files[0].name]), [
    12,
    34,
    'input.test.js',
  ]);
});

// No test driver can plug in a gamepad, so this one stands in for the browser's.
test('gamepads plug in, have a round dead zone, wake an idle window, and rumble', async (t) => {
  const tab = await openWindow(t, { options: { redraw: 'on-demand' } });
  const seen = await tab.run(async () => {
    const { input } = view;
    const vibrationActuator = {
      playEffect: async (type, effect) => log.push(`${type} ${Object.values(effect)}`),
    };
    const gamepad = {
      index: 1,
      id: 'pad',
      buttons: [{ value: 0 }],
      axes: [0.1, -0.1, 0, 0],
      vibrationActuator,
    };
    async function plug(type, pads) {
      navigator.getGamepads = () => pads;
      dispatchEvent(Object.assign(new Event(type), { gamepad }));
      await harness.frames(3);
    }
    input.set({ deadZone: 0.2 });
    input.bind({ jump: ['GamepadA'], ahead: ['GamepadLeftStickUp'] });
    input.on('gamepadconnected', ({ detail }) => log.push(`connected ${detail.id}`));
    input.on('action', ({ detail }) => log.push(`${detail.name} ${detail.down}`));
    await plug('gamepadconnected', [null, gamepad]);

    const idle = view.frames;
    await harness.frames(5);
    log.push(`idle ${view.frames - idle} ${input.gamepads[0].axes}`);
    Object.assign(gamepad, { buttons: [{ value: 1 }], axes: [0, -0.4, 0, 0] });
    await harness.frames(5);
    log.push(`moved ${view.frames - idle} ${input.value('ahead').toFixed(3)}`);
    await input.rumble({ seconds: 0.5, weak: 0.25 });
    await plug('gamepaddisconnected', []);
    return [...log, input.gamepads.length];
  });
  const expected = [
    'connected pad',
    'idle 0 0,0,0,0',
    'jump true',
    'moved 1 0.250',
    'dual-rumble 500,1,0.25',
    'jump false',
    0,
  ];
  assert.deepEqual(seen, expected);
});

test('W11: where gamepads are forbidden, there are none', async (t) => {
  const html = `<canvas></canvas><iframe src="/tests/harness/" allow="gamepad 'none'"></iframe>`;
  const tab = await openWindow(t, { html, allow: /[Pp]ermissions policy violation/ });
  const frame = tab.page.frames()[1];
  await frame.waitForFunction(() => globalThis.harness);
  await assert.rejects(
    frame.evaluate(() => navigator.getGamepads()),
    /SecurityError|policy/,
  );
  const gamepads = await frame.evaluate(async () => {
    const view = (await harness.gpu()).createWindow();
    await view.input.rumble();
    return new Promise((resolve) => view.onFrame(({ input }) => resolve(input.gamepads)));
  });
  assert.deepEqual(gamepads, []);
});
