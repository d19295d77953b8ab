import assert from 'node:assert/strict';

/** Asserts that `actual` has all that `expected` has, with numbers within a tolerance and patterns matched. */
export function assertLike(actual, expected, tolerance = 1e-4, path = 'it') {
  if (typeof expected === 'number') {
    assert.ok(Math.abs(actual - expected) <= tolerance, `${path} is ${actual}, not ${expected}`);
  } else if (expected instanceof RegExp) {
    assert.match(actual, expected, `${path} is "${actual}", not like ${expected}`);
  } else if (typeof expected === 'object' && expected !== null) {
    assert.ok(actual, `${path} is ${actual}`);
    if (Array.isArray(expected))
      assert.equal(actual.length, expected.length, `${path} has ${actual.length} items`);
    for (const [key, value] of Object.entries(expected))
      assertLike(actual[key], value, tolerance, `${path}.${key}`);
  } else {
    assert.equal(actual, expected, `${path} is ${actual}, not ${expected}`);
  }
}
