import assert from 'node:assert/strict';

/** Compares the mean colours of square blocks of two RGBA8 pictures, which averages noise away. */
export function blockDifference(actual, expected, side = 16) {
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
