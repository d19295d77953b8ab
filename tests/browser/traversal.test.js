import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, inPage } from '../harness/index.js';
import { cases } from './accel-cases.js';

for (const name of Object.keys(cases)) {
  for (const build of ['cpu', 'gpu']) {
    test(`${name}, built on the ${build}`, async () => {
      const { rays, found, wrong } = await inPage(
        async ({ name, build, count }) => {
          const { cases } = await import('/tests/browser/accel-cases.js');
          return cases[name](await harness.gpu(), build, count);
        },
        { name, build, count: FULL ? 3000 : 200 },
      );
      assert.deepEqual(wrong, []);
      assert.ok(found > rays / 4, `only ${found} of ${rays} rays hit`);
    });
  }
}
