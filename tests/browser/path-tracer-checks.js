// The Node side of the path tracer's tests.
import assert from 'node:assert/strict';
import { inPage } from '../harness/index.js';

/** Runs `body` in the page, with the exports of path-tracer-helper.js. */
export const withHelper = (body) =>
  inPage(
    async (source) => (0, eval)(source)(await import('/tests/browser/path-tracer-helper.js')),
    String(body),
  );

export function near(actual, expected, tolerance) {
  const fits =
    actual.length === expected.length &&
    expected.every((value, at) => Math.abs(actual[at] - value) <= tolerance);
  assert.ok(fits, `[${actual}] is not within ${tolerance} of [${expected}]`);
}
