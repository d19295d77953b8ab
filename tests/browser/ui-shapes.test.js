import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage } from '../harness/index.js';
import { scenes } from './ui-scenes.js';

const HELPER = '/tests/browser/ui-helper.js';

for (const name of Object.keys(scenes)) {
  test(`${name} match a 2D canvas`, async (t) => {
    for (const pixelRatio of [1, 1.5]) {
      const { mean, worst, far } = await inPage(
        async ([helper, name, pixelRatio]) => {
          const [{ versusCanvas }, { scenes }] = [await import(helper), await import('/tests/browser/ui-scenes.js')];
          return versusCanvas(`${name} ${pixelRatio}`, 240 * pixelRatio, 120 * pixelRatio, scenes[name], { pixelRatio });
        },
        [HELPER, name, pixelRatio],
      );
      const found = `at ${pixelRatio}×: mean ${mean.toFixed(3)}, worst ${worst}, ${(100 * far).toFixed(3)}% over 32`;
      t.diagnostic(found);
      assert.ok(mean < 0.6 && far < 0.005, found);
    }
  });
}
