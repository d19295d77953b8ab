import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { dataFolder, FULL, inPage, needsData } from '../harness/index.js';

/** An environment far from the origin, emitters, blending, and nothing at all (P4, P7, P8, P9). */
const SAMPLED = ['sun-far', 'many-lights', 'alpha-blend', 'empty', 'dark'];

const list = join(dataFolder, 'reference/cases.json');
const cases = existsSync(list) ? JSON.parse(readFileSync(list, 'utf8')) : {};

for (const name of new Set([...SAMPLED, ...(FULL ? Object.keys(cases) : [])])) {
  test(`reference case ${name}`, needsData, async (t) => {
    const error = await inPage(
      async ([name, description]) => {
        const { renderCase } = await import('/tests/browser/reference-helper.js');
        const { picture, error } = await renderCase(await harness.gpu(), '/data/reference/', description);
        await harness.savePng(`reference-${name}`, picture);
        return error;
      },
      [name, cases[name]],
    );
    t.diagnostic(`${error} of the tolerance`);
    assert.ok(error <= 1, `the worst block is off by ${error} times the tolerance`);
  });
}
