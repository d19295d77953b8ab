import { createGpu } from 'rayfront';

const gpu = await createGpu();
// A software adapter would take minutes for a million, so it gets a few that stand still.
const { isSoftware } = gpu.info.adapter;
const redraw = isSoftware ? 'on-demand' : 'continuous';
const view = gpu.createWindow(document.querySelector('canvas'), { redraw, clearColor: '#0b0e14' });
const ui = await gpu.createUi();
const widgets = ui.createInteraction(view);

const [MOST, RINGS] = [1_000_000, 256];
const [rects, colors] = [new Float32Array(4 * MOST), new Uint8Array(4 * MOST)];
// Each quad's place on its ring at time zero. The golden angle spreads them evenly.
const starts = new Float32Array(2 * MOST);
for (let index = 0; index < MOST; index++) {
  const radius = Math.sqrt(((index % RINGS) + ((index * 0.754877) % 1)) / RINGS);
  starts.set([radius * Math.cos(2.399963 * index), radius * Math.sin(2.399963 * index)], 2 * index);
  colors.set([255 - 200 * radius, 90 + 100 * Math.sin(9 * radius) ** 2, 60 + 195 * radius, 200], 4 * index);
}

let count = isSoftware ? 4000 : MOST;
let milliseconds = 1000 / 60;

view.onFrame((frame) => {
  const [width, height] = [frame.width / frame.pixelRatio, frame.height / frame.pixelRatio];
  const reach = 0.48 * Math.min(width, height);
  const size = (1.5 * reach) / Math.sqrt(count);
  const time = isSoftware ? 0 : frame.time;
  const turns = Float32Array.from({ length: 2 * RINGS }, (_, at) => {
    return reach * Math.cos((4 * time) / (8 + (at >> 1) / 4) - ((at % 2) * Math.PI) / 2);
  });
  for (let index = 0; index < count; index++) {
    const x = starts[2 * index];
    const y = starts[2 * index + 1];
    const ring = 2 * (index % RINGS);
    rects[4 * index] = width / 2 + x * turns[ring] - y * turns[ring + 1];
    rects[4 * index + 1] = height / 2 + x * turns[ring + 1] + y * turns[ring];
    rects[4 * index + 2] = rects[4 * index + 3] = size;
  }
  ui.clear();
  ui.quads({ rects: rects.subarray(0, 4 * count), colors, radius: size / 4 });

  milliseconds += (1000 * frame.delta - milliseconds) / 20;
  const row = { x: 12, width: 220, height: 20 };
  ui.label(`${count.toLocaleString('en')} quads, ${milliseconds.toFixed()} ms`, { ...row, y: 8 });
  count = widgets.slider('count', {
    ...row,
    y: 30,
    label: 'Quads',
    value: count,
    min: 1000,
    max: MOST,
    step: 1000,
  });
  frame.draw(ui);
});
