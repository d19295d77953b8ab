import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openTab } from '../harness/index.js';
import { withUi } from './ui-page.js';

test('widgets show the state and colours that they are given, in a carved layout', async () => {
  const found = await withUi(async ({ shot, emptyUi }) => {
    const area = (await emptyUi()).area({ x: 2, y: 2, width: 92, height: 76 }).inset(2);
    const [top, bottom] = [area.cutTop(18, 4), area.cutBottom(6, 2)];
    const [left, right] = [top.cutLeft(20, 4), top.cutRight(60)];
    const colors = { background: '#0000ff', accent: '#ff0000', border: '#00ff00', text: '#ffffff' };
    const image = await shot(96, 80, (ui) => {
      ui.checkbox({ ...left, checked: true, colors });
      ui.button({ ...right, label: 'A label that is far too long', colors });
      ui.slider({ ...area.cutTop(20), value: 15, min: 10, max: 20, colors });
      ui.textField({ ...area, value: '     ', selection: [0, 3], colors });
      ui.progressBar({ ...bottom, value: 0.25, colors });
    });
    await harness.savePng('ui/widgets', image);
    const points = [
      [7, 7],
      [40, 6],
      [94, 13],
      [20, 36],
      [48, 36],
      [70, 36],
      [14, 57],
      [60, 57],
      [20, 73],
      [30, 73],
    ];
    const hex = (point) =>
      image
        .at(...point)
        .map((byte) => byte.toString(16).padStart(2, 0))
        .join('');
    return {
      refusal: (await harness.failure(() => area.cutTop())).message,
      boxes: [left, right, bottom, area].map((box) => Object.values(box)),
      colors: points.map(hex).join(' '),
    };
  });
  assert.equal(found.refusal, '`height` must be a number');
  assert.deepEqual(found.boxes, [
    [4, 4, 20, 18],
    [32, 4, 60, 18],
    [4, 70, 88, 6],
    [4, 46, 88, 22],
  ]);
  const [red, green, blue] = ['ff0000ff', '00ff00ff', '0000ffff'];
  assert.equal(
    found.colors,
    `${red} ${blue} 00000000 ${red} ffffffff ${green} 80007fff ${blue} ${red} ${blue}`,
  );
});

test('an interaction', async (t) => {
  const tab = await openTab({ permissions: ['clipboard-read', 'clipboard-write'] });
  t.after(() => tab.close());
  const { mouse, keyboard } = tab.page;
  await tab.run(async () => {
    const gpu = await harness.gpu();
    const ui = await gpu.createUi();
    const view = gpu.createWindow({ redraw: 'on-demand', pixelRatio: 0.1 });
    const widgets = ui.createInteraction(view);
    const state = { clicks: 0, checked: false, volume: 2, name: '', dragged: 0, shown: true };
    Object.assign(globalThis, { state, view, ui, widgets });
    const row = (index) => ({ x: 10, y: 10 + 30 * index, width: 116, height: 24 });
    view.onFrame((frame) => {
      if (state.isStalled) return;
      ui.clear();
      state.clicks += widgets.button('save', { ...row(0), label: '<b>Save</b>' });
      state.clicks += widgets.button('off', { ...row(5), label: 'Off', disabled: true });
      widgets.region('cover', { ...row(0), width: 20 });
      if (state.shown)
        state.checked = widgets.checkbox('mute', { ...row(1), label: 'Mute', checked: state.checked });
      state.volume = widgets.slider('volume', {
        ...row(2),
        label: 'Volume',
        value: state.volume,
        max: 10,
        step: state.step ?? 1,
      });
      state.name = widgets.textField('name', { ...row(3), label: 'Name', value: state.name });
      widgets.progressBar('load', { ...row(4), label: 'Load', value: 0.5 });
      widgets.label('note', 'A note', row(6));
      for (const item of state.items ?? '') widgets.region(item, { ...row(7), label: `Item ${item}` });
      ui.translate(200, 0);
      ui.scale(2);
      ui.clip({ width: 50, height: 20 });
      state.dragged += widgets.region('node', { width: 40, height: 40 }).dx;
      frame.draw(ui);
    });
  });
  const read = (name) =>
    tab.run(async (name) => {
      // The window's own frames, since it skips the browser's while the GPU is busy.
      const { view } = globalThis;
      for (const end = view.frames + 2; view.frames < end; await harness.frames(1)) view.requestFrame();
      return globalThis.state[name];
    }, name);
  const drag = async (from, to) => {
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...to, { steps: 2 });
    await mouse.up();
  };
  await read('clicks');

  await t.test('mirrors widgets for screen readers, with labels as text', async () => {
    const roles = (await tab.page.locator('body').ariaSnapshot()).split('\n');
    assert.deepEqual(roles, [
      '- button "<b>Save</b>"',
      '- button "Off" [disabled]',
      '- checkbox "Mute"',
      '- slider "Volume": "2"',
      '- textbox "Name"',
      '- progressbar "Load"',
      '- text: A note',
    ]);
    assert.deepEqual(await tab.page.getByRole('slider').boundingBox(), {
      x: 10,
      y: 70,
      width: 116,
      height: 24,
    });
  });

  await t.test('follows the keyboard', async () => {
    for (const key of ['Tab', 'Tab', 'Enter', 'Tab', 'Space', 'Tab', 'ArrowRight', 'ArrowRight'])
      await keyboard.press(key);
    assert.deepEqual([await read('clicks'), await read('checked'), await read('volume')], [1, true, 4]);
  });

  await t.test('follows the pointer, through transforms and clips', async () => {
    await mouse.click(60, 20);
    assert.equal(await read('clicks'), 2);
    assert.equal(await tab.run(() => globalThis.widgets.hasPointer), true);
    // Covered, disabled, and let go elsewhere.
    await mouse.click(15, 20);
    await mouse.click(60, 170);
    await drag([60, 20], [60, 230]);
    await mouse.click(60, 50);
    await drag([30, 80], [88, 200]);
    assert.deepEqual([await read('clicks'), await read('checked'), await read('volume')], [2, false, 7]);
    await drag([210, 10], [270, 100]);
    assert.equal(await read('dragged'), 30);
    await drag([210, 60], [270, 100]);
    assert.equal(await read('dragged'), 30);
    assert.equal(await tab.run(() => globalThis.widgets.hasPointer), false);
  });

  await t.test('takes typing, input methods, selections and the clipboard in a text field', async () => {
    await mouse.click(60, 110);
    await read('name');
    await keyboard.type('ab');
    const session = await tab.page.context().newCDPSession(tab.page);
    await session.send('Input.imeSetComposition', { text: 'にほ', selectionStart: 2, selectionEnd: 2 });
    assert.equal(await read('name'), 'abにほ');
    await session.send('Input.insertText', { text: '日本' });
    assert.equal(await read('name'), 'ab日本');
    const x = await tab.run(() => globalThis.ui.caretAt('ab日本', 2, { size: 14 }).x);
    await drag([18 + x, 110], [11, 110]);
    await read('name');
    for (const key of ['Control+x', 'End', 'Control+v']) await keyboard.press(key);
    assert.equal(await read('name'), '日本ab');
    await mouse.dblclick(30, 110);
    await read('name');
    await keyboard.type('z');
    assert.equal(await read('name'), 'z');
  });

  await t.test('ends a drag where it was let go, however late the next frame is', async () => {
    await tab.run(() => void Object.assign(globalThis.state, { dragged: 0, isStalled: true }));
    await drag([30, 80], [48, 80]);
    await drag([210, 10], [230, 10]);
    await mouse.move(300, 200);
    await tab.run(() => void (globalThis.state.isStalled = false));
    assert.deepEqual([await read('volume'), await read('dragged')], [3, 10]);
  });

  await t.test('takes a step of 0 as none', async () => {
    await tab.run(() => void (globalThis.state.step = 0));
    await mouse.click(53, 80);
    const volume = await read('volume');
    assert.ok(volume > 3 && volume < 4, `it is ${volume}`);
  });

  await t.test('keeps the order of drawing for the Tab key, and the focus', async () => {
    const order = () =>
      tab.run(() => [
        [...document.querySelectorAll('[aria-label^=Item]')].map((it) => it.ariaLabel.at(-1)).join(''),
        document.activeElement.ariaLabel,
      ]);
    for (const items of ['abc', 'cba', 'adcb']) {
      await tab.run((items) => void (globalThis.state.items = items), items);
      await read('items');
      if (items === 'abc') await tab.page.getByLabel('Item b').focus();
      assert.deepEqual(await order(), [items, 'Item b']);
    }
  });

  await t.test('hides its twins with the canvas, and moves them with it', async () => {
    await tab.run(() => void (globalThis.view.canvas.style.display = 'none'));
    await tab.page.getByRole('slider').waitFor({ state: 'detached' });
    await tab.run(() => {
      const { canvas } = globalThis.view;
      document.body.appendChild(document.createElement('main')).append(canvas);
      canvas.style.display = 'block';
    });
    await read('volume');
    assert.equal(await tab.page.locator('main').getByRole('slider').count(), 1);
  });

  await t.test('follows its caller, rests, and cleans up', async () => {
    await tab.run(() => [
      Object.assign(globalThis.state, { name: 'set', shown: false }),
      globalThis.view.requestFrame(),
    ]);
    await read('name');
    assert.equal(await tab.page.getByRole('textbox').inputValue(), 'set');
    assert.equal(await tab.page.getByRole('checkbox').count(), 0);
    const rests = await tab.run(async () => {
      for (let tries = 0; tries < 100; tries++) {
        const before = globalThis.view.frames;
        await (await harness.gpu()).finish();
        await harness.frames(5);
        if (globalThis.view.frames === before) return true;
      }
    });
    assert.ok(rests);
    await tab.run(() => globalThis.view.destroy());
    assert.equal(await tab.page.locator('input').count(), 0);
  });
});
