// What the UI suite and its peers all draw, and how each is timed.
import { median } from './measure.js';

const size = decodeURIComponent(location.search).match(/size=(\d+)x(\d+)/);
export const [WIDTH, HEIGHT] = size?.slice(1).map(Number) ?? [1920, 1080];
export const LABEL_SIZE = 13;
/** Draws between two waits for the GPU. */
export const BATCH = 10;

/** Boxes of 8 to 40 px at 80% opacity, each with a label of ten glyphs. */
export function scatter(count) {
  let seed = 1;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  return Array.from({ length: count }, (_, index) => {
    const [x, y, width, height] = [random() * WIDTH, random() * HEIGHT, 8 + random() * 32, 8 + random() * 32];
    const rgb = Math.floor(random() * 0xffffff);
    // Parsed, so that the strings are flat as literals are.
    const [css, label] = JSON.parse(`["#${rgb.toString(16).padStart(6, '0')}cc", "item_${10000 + index}"]`);
    return { x, y, width, height, rgb, css, label };
  });
}

/** How far everything has moved in a frame. */
export const drift = (frame) => 0.7 * (frame % 7);

export const singleQuads = (items) => (ui, frame) => {
  for (const { x, y, width, height, css } of items)
    ui.quad({ x: x + drift(frame), y, width, height, color: css, radius: 4 });
};

/**
 * Milliseconds a draw: `total` until the GPU is done, and `cpu` until the calls return. `batch(run)` calls
 * `run(draw)` when it can draw, and `settle` waits for the GPU.
 */
export async function timeBatches(batch, settle, seconds) {
  const rounds = [];
  let frame = 0;
  for (
    let spent = 0;
    spent < 1000 * seconds || rounds.length < 3;
    spent += Math.max(rounds.at(-1).total, 16)
  ) {
    let start, cpu;
    await batch((draw) => {
      start = performance.now();
      for (let count = 0; count < BATCH; count++) draw(frame++);
      cpu = performance.now() - start;
    });
    await settle();
    rounds.push({ cpu, total: performance.now() - start });
    // The first round compiles shaders and fills caches.
    if (rounds.length === 1) spent -= rounds[0].total;
  }
  const warm = rounds.slice(Math.ceil(rounds.length / 3));
  const mean = (name) => warm.reduce((sum, round) => sum + round[name], 0) / warm.length;
  // A batch of small draws is shorter than the clock's step, which only a mean sees through.
  return { total: median(warm.map((round) => round.total)) / BATCH, cpu: mean('cpu') / BATCH };
}
