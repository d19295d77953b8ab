import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { PNG } from 'pngjs';
import { root } from '../../scripts/process.js';

const PATIENCE_MS = 180_000;

/** Of 255. Noise and other machines' fonts stay below these; a missing object does not. */
const isClose = ({ mean, worst }) => mean < 4 && worst < 48;

export function writePng(name, bytes) {
  const path = join(root, 'test-output', `${name}.png`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
}

/** Compares the mean colours of square blocks of two RGBA8 pictures, which averages noise away. */
function blockDifference(actual, expected) {
  const side = 16;
  assert.deepEqual([actual.width, actual.height], [expected.width, expected.height]);
  const columns = Math.ceil(actual.width / side);
  const sums = new Float64Array(3 * columns * Math.ceil(actual.height / side));
  for (let pixel = 0; pixel < actual.width * actual.height; pixel++) {
    const block =
      Math.floor(pixel / actual.width / side) * columns + Math.floor((pixel % actual.width) / side);
    for (let c = 0; c < 3; c++)
      sums[3 * block + c] += actual.data[4 * pixel + c] - expected.data[4 * pixel + c];
  }
  const differences = sums.map((sum) => Math.abs(sum) / side ** 2);
  return { mean: differences.reduce((a, b) => a + b) / sums.length, worst: Math.max(...differences) };
}

/**
 * Waits until a tab, or an element of it, is close to a picture of the checkout. UPDATE=name (or UPDATE=all)
 * first writes that picture anew, after SETTLE seconds.
 */
export async function comesToLookLike(tab, name, file, selector) {
  const capture = () => tab.screenshot(`pages/${name}`, selector);
  if ([name, 'all'].includes(process.env.UPDATE)) {
    await setTimeout(1000 * (process.env.SETTLE ?? 2));
    await capture();
    copyFileSync(join(root, `test-output/pages/${name}.png`), join(root, file));
  }

  const expected = PNG.sync.read(readFileSync(join(root, file)));
  const deadline = Date.now() + PATIENCE_MS;
  let difference;
  do difference = blockDifference(await capture(), expected);
  while (!isClose(difference) && Date.now() < deadline);
  assert.ok(isClose(difference), `test-output/pages/${name}.png is off by ${JSON.stringify(difference)}`);
}
