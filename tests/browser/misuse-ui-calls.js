// Good calls of the UI. Each is drawn afterwards, as that is where a bad value would show.
import { inFrame, making, method, task } from './misuse-helper.js';

export async function uiCalls(gpu, { texture }) {
  const ui = await gpu.createUi();
  const drawn = (name, ...good) => [
    async (...args) => {
      ui.clear();
      ui[name](...args);
      ui.text('a', { x: 0, y: 0 });
      await ui.render({ width: 4, height: 4 });
    },
    ...good,
  ];
  const box = { x: 0, y: 0, width: 3, height: 3, radius: [1, 1, 1, 1] };
  const gradient = { from: [0, 0], to: [1, 1], stops: ['red', [1, 'blue']] };
  const stroke = {
    width: 1,
    cap: 'round',
    join: 'miter',
    miterLimit: 4,
    dash: [1, 1],
    dashOffset: 0,
    closed: true,
  };
  const style = {
    font: ['serif'],
    size: 9,
    weight: 400,
    maxWidth: 20,
    align: 'end',
    lineHeight: 1,
    letterSpacing: 0,
  };
  const many = {
    rects: new Float32Array([0, 0, 1, 1]),
    colors: new Uint32Array(1),
    radius: new Float32Array(1),
  };
  return {
    createUi: making(gpu, 'createUi', null, {}),
    quad: drawn('quad', { ...box, color: '#fff', gradient, border: { width: 1, color: [1, 1, 1] } }),
    circle: drawn('circle', { x: 1, y: 1, radius: 1 }),
    polyline: drawn('polyline', [0, 0, 3, 3, 0, 3], stroke),
    bezier: drawn('bezier', [0, 0, 3, 3, 0, 3], {}),
    image: drawn('image', texture, {
      ...box,
      radius: 0,
      source: { x: 0, y: 0, width: 1, height: 1 },
      tint: 'red',
    }),
    shadow: drawn('shadow', { ...box, radius: 0, blur: 1, spread: 1, offsetX: 1 }),
    blur: drawn('blur', { ...box, radius: 0, blur: 1 }),
    text: drawn('text', 'a b', { x: 0, y: 0, ...style, mode: 'sdf', features: { liga: false } }),
    quads: drawn('quads', many),
    scale: drawn('scale', 1, 1),
    transform: drawn('transform', [1, 0, 0, 1, 0, 0]),
    clip: drawn('clip', { ...box, radius: 0 }),
    group: drawn('group', ui.createGroup()),
    slider: drawn('slider', { ...box, radius: 0, value: 0.5, min: 0, max: 1, colors: { accent: 'red' } }),
    textField: drawn('textField', {
      ...box,
      radius: 0,
      value: 'ab',
      focused: true,
      selection: [0, 1],
      scroll: 0,
    }),
    caretAt: method(ui, 'caretAt', 'ab', 1, {}),
    indexAt: method(ui, 'indexAt', 'ab', { x: 1, y: 1 }, {}),
    render: method(ui, 'render', { width: 2, height: 2, pixelRatio: 1, background: '#123', ...task }),
  };
}

export async function widgetCalls(gpu) {
  const ui = await gpu.createUi();
  const view = gpu.createWindow(document.body.appendChild(document.createElement('canvas')), {
    redraw: 'on-demand',
  });
  const widgets = ui.createInteraction(view);
  const drawn = (name, ...good) => [
    async (...args) => {
      ui.clear();
      widgets[name](...args);
      await inFrame(view, (frame) => frame.draw(ui));
    },
    ...good,
  ];
  const box = { width: 3, height: 3 };
  const area = (name, ...good) => [(...args) => ui.area(ui.area(box)[name](...args)), ...good];
  return {
    createInteraction: making(ui, 'createInteraction', null, view),
    region: drawn('region', 'a', { ...box, x: 0, label: 'a', disabled: false }),
    label: drawn('label', 'b', 'a', { ...box, align: 'center', color: 'red', size: 9 }),
    button: drawn('button', 'c', { ...box, label: 'a', font: 'serif', colors: { text: 'red' } }),
    checkbox: drawn('checkbox', 'd', { ...box, checked: true }),
    slider: drawn('slider', 'e', { ...box, value: 0.5, min: 0, max: 1, step: 0.1 }),
    progressBar: drawn('progressBar', 'f', { ...box, value: 0.5, max: 1 }),
    textField: drawn('textField', 'g', { ...box, value: 'ab', placeholder: 'a', size: 9 }),
    area: method(ui, 'area', { ...box, x: 0 }),
    cutLeft: area('cutLeft', 1, 1),
    inset: area('inset', 1, 1),
  };
}

export async function fontCalls(gpu) {
  const ui = await gpu.createUi();
  const file = await (await fetch('/data/fonts/MonaSans-VariableFont.ttf')).blob();
  const draw = async (style) => {
    ui.clear();
    ui.text('fi', { x: 0, y: 0, ...style });
    await ui.render({ width: 4, height: 4 });
  };
  const font = await gpu.loadFont(file);
  return {
    loadFont: making(gpu, 'loadFont', (font) => draw({ font }), file, task),
    text: [
      draw,
      { font: [font], size: 9, weight: 400, variations: { wdth: 100 }, features: { liga: false } },
    ],
  };
}
