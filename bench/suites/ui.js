// The UI beside PixiJS and a 2D canvas at 1080p, JavaScript's time included.
//   count=100000  size=1920x1080  seconds=1  limits=best
//   peer=0        measures only Rayfront
//   only=text     measures only the text calls
import { createGpu } from 'rayfront';
import { passTimes } from '../lib/measure.js';
import { timeText } from '../lib/text-work.js';
import {
  BATCH,
  drift,
  HEIGHT,
  LABEL_SIZE,
  scatter,
  singleQuads,
  timeBatches,
  WIDTH,
} from '../lib/ui-work.js';
import { canvasLabels, pixiLabels, pixiParticles, pixiSprites } from '../peers/2d.js';

const MIB = 2 ** 20;

function bulkQuads(items) {
  const rects = Float32Array.from(items.flatMap(({ x, y, width, height }) => [x, y, width, height]));
  const colors = Uint32Array.from(items, ({ rgb }) => rgb * 256 + 0xcc);
  const starts = Float32Array.from(items, ({ x }) => x);
  return (ui, frame) => {
    for (let index = 0; index < starts.length; index++) rects[4 * index] = starts[index] + drift(frame);
    ui.quads({ rects, colors, radius: 4 });
  };
}

const labels = (items) => (ui, frame) => {
  for (const { x, y, css, label } of items)
    ui.text(label, { x: x + drift(frame), y, size: LABEL_SIZE, color: css });
};

/** 200 calls, which with their glyphs make about 1,000 items. It moves, so all are uploaded each frame. */
function panel(ui, frame) {
  const box = { x: 40 + drift(frame), y: 20, width: 380, height: 1030, radius: 10 };
  ui.shadow({ ...box, blur: 24, offsetY: 8 });
  ui.quad({ ...box, color: '#1c2028', border: { width: 1, color: '#566072' } });
  ui.clip(box);
  ui.text('Settings', { x: box.x + 12, y: 24, size: 18 });
  for (let row = 0; row < 49; row++) {
    const [x, y] = [box.x + 10, 56 + 20 * row];
    ui.quad({ x, y, width: 360, height: 19, color: row % 2 ? '#ffffff08' : '#ffffff10', radius: 3 });
    ui.text(`Setting ${row}`, { x: x + 6, y: y + 2, size: 13 });
    ui.slider({ x: x + 110, y, width: 160, height: 19, value: row / 49 });
    ui.button({ x: x + 290, y, width: 64, height: 19, label: 'Reset', size: 12 });
  }
}

async function measure(gpu, view, fill, { seconds, save, name }) {
  const ui = await gpu.createUi();
  const batch = (run) =>
    new Promise((resolve) => {
      const stop = view.onFrame((frame) => {
        stop();
        resolve();
        run((index) => {
          ui.clear();
          fill(ui, index);
          frame.draw(ui);
        });
      });
    });
  const held = gpu.memory.gpuBytes;
  const { total, cpu } = await timeBatches(batch, () => gpu.finish(), seconds);
  const { items, wasmBytes } = ui.statistics;
  const memory = { 'GPU MiB': (gpu.memory.gpuBytes - held) / MIB, 'wasm MiB': wasmBytes / MIB };
  const drawBatch = () => batch((draw) => Array.from({ length: BATCH }, (_, index) => draw(index)));
  const passes = gpu.info.features.includes('timestamp-query') ? await passTimes(gpu, BATCH, drawBatch) : {};
  await save(
    `ui-${name}.png`,
    await (await ui.render({ width: WIDTH, height: HEIGHT, background: '#000' })).toBlob(),
  );
  ui.destroy();
  const kernels = Object.values(passes);
  return {
    items,
    ms: total,
    'CPU ms': cpu,
    'GPU ms': kernels.reduce((a, b) => a + b, 0),
    ...passes,
    ...memory,
  };
}

export default async function ({ params, report, save }) {
  const [count, seconds] = [Number(params.count ?? 100_000), Number(params.seconds ?? 1)];
  const gpu = await createGpu({ limits: params.limits });
  if (params.only === 'text') return timeText(gpu, report);
  const view = gpu.createWindow({ pixelRatio: 1 });
  view.resize(WIDTH, HEIGHT);
  const [items, texts] = [scatter(count), scatter(count / 10)];
  const ours = {};
  // Wasm memory never shrinks, so the largest comes last.
  const works = {
    panel: () => panel,
    bulk: () => bulkQuads(items),
    calls: () => singleQuads(items),
    labels: () => labels(texts),
    'bulk-x10': () => bulkQuads(scatter(10 * count)),
  };
  for (const [name, create] of Object.entries(works)) {
    ours[name] = await measure(gpu, view, create(), { seconds, save, name });
    await report('The UI', { work: name, ...ours[name] });
  }
  view.destroy();
  await timeText(gpu, report);
  gpu.destroy();
  const growth = (column) => ours['bulk-x10'][column] / ours.bulk[column];
  await report('Ten times the quads', {
    time: growth('ms'),
    'GPU memory': growth('GPU MiB'),
    'wasm memory': growth('wasm MiB'),
  });
  if (params.peer === '0') return;

  for (const [work, peer, timePeer, data] of [
    ['bulk', 'PixiJS particles', pixiParticles, items],
    ['calls', 'PixiJS sprites', pixiSprites, items],
    ['labels', 'PixiJS BitmapText', pixiLabels, texts],
    ['labels', '2D canvas', canvasLabels, texts],
  ]) {
    const ms = await timePeer(data, seconds);
    await report('Beside its peers', {
      work,
      peer,
      'peer ms': ms,
      'our ms': ours[work].ms,
      times: ms / ours[work].ms,
    });
  }
}
