// The CPU time of the text calls, from a short label to a long document.
import { median, time } from './measure.js';
import { loadData } from './scenes.js';

const FONTS = [
  'fonts/NotoSerifHebrew-Regular.ttf',
  'fonts/SourceSansPro-Regular.ttf.woff2',
  'fonts/NotoSerifCJKsc-Regular.otf',
];
const PROSE = `${'The quick brown fox jumps over the lazy dog, and waffles off. '.repeat(8)}\n`;
const LENGTHS = { label: 12, '10,000 letters': 10_000, '100,000 letters': 100_000 };
/** A round is repeated until it has this many letters, since one label is quicker than the clock's step. */
const ROUND_LETTERS = 20_000;
const ROUNDS = 5;
/** Of the picture. The texts lie beside it, which saves only the GPU's time. */
const SIDE = 16;

let made = 0;

/** A text that no cache holds. */
const fresh = (prose, length) =>
  `${made++} ${prose.repeat(Math.ceil(length / prose.length))}`.slice(0, length);

/** Milliseconds until `work` returns. What it leaves to the GPU is waited for, and not counted. */
async function cpuTime(work) {
  const start = performance.now();
  const rest = work();
  const spent = performance.now() - start;
  await rest;
  return spent;
}

/** Each takes a new UI, a style and some new texts, and gives the milliseconds for one text. */
const CALLS = {
  'measureText, new': (ui, style, texts) => each(texts, (text) => ui.measureText(text, style)),
  async 'measureText, cached'(ui, style, texts) {
    texts.forEach((text) => ui.measureText(text, style));
    return each(texts, (text) => ui.measureText(text, style));
  },
  async 'first draw, empty atlas'(ui, style, texts) {
    await draw(ui, style, []);
    return draw(ui, style, texts.slice(0, 1));
  },
  async 'cached draw'(ui, style, texts) {
    await draw(ui, style, texts);
    return draw(ui, { ...style, y: 1 }, texts);
  },
};

const each = async (texts, use) => (await cpuTime(() => texts.forEach(use))) / texts.length;

async function draw(ui, style, texts) {
  const spent = await cpuTime(() => {
    ui.clear();
    for (const text of texts) ui.text(text, style);
    return ui.render({ width: SIDE, height: SIDE });
  });
  return spent / texts.length;
}

export async function timeText(gpu, report) {
  for (const path of FONTS) {
    const bytes = await loadData(path);
    const ms = await time(async () => (await gpu.loadFont(bytes)).destroy());
    await report('loadFont', { file: path.split('/')[1], KiB: bytes.byteLength / 1024, ms });
  }
  const loaded = await gpu.loadFont(await loadData('fonts/FiraSans-Regular.ttf'));
  for (const [fonts, font, prose] of [
    ["the browser's", 'sans-serif', PROSE],
    ['loaded', loaded, PROSE],
    ['loaded, and an emoji', [loaded, 'serif'], `🎉${PROSE}`],
  ]) {
    for (const [call, measure] of Object.entries(CALLS)) {
      const row = { call, fonts };
      for (const [column, length] of Object.entries(LENGTHS)) {
        const times = [];
        while (times.length < ROUNDS) {
          const ui = await gpu.createUi();
          const texts = Array.from({ length: Math.ceil(ROUND_LETTERS / length) }, () => fresh(prose, length));
          times.push(await measure(ui, { font, size: 14, maxWidth: 600, x: 2 * SIDE }, texts));
          ui.destroy();
        }
        row[column] = median(times);
      }
      await report('Text, in milliseconds of CPU', row);
    }
  }
}
