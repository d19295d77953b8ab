// Firefox has its own WebGPU and compiles WGSL with naga, so it finds what only Chromium accepts.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { EXAMPLE_VIEW, examples, exampleStarted } from '../harness/examples.js';
import { launchFirefox, openFirefoxTab } from '../harness/firefox.js';
import { dataFolder, FULL, needsData } from '../harness/index.js';
import { comesToLookLike } from '../harness/pictures.js';
import { serveCheckout } from '../harness/server.js';

describe('in Firefox', { skip: !FULL && 'in test:full' }, () => {
  let browser, server;
  before(async () => ([browser, server] = await Promise.all([launchFirefox(), serveCheckout()])));
  after(() => Promise.all([browser?.close(), server?.close()]));

  async function open(t, path) {
    const { viewport, deviceScaleFactor } = EXAMPLE_VIEW;
    const tab = await openFirefoxTab(browser, server.origin + path, { ...viewport, deviceScaleFactor });
    t.after(() => tab.close());
    return tab;
  }

  for (const name of examples) {
    test(`example: ${name}`, async (t) => {
      const tab = await open(t, `/examples/${name}/`);
      await exampleStarted(tab, name);
      await comesToLookLike(tab, `firefox-${name}`, `examples/${name}/expected.png`);
    });
  }

  test('both builders and the traversal agree with brute force', async (t) => {
    const tab = await open(t, '/tests/harness/');
    const failed = await tab.run(async () => {
      const { cases } = await import('/tests/browser/accel-cases.js');
      const failed = [];
      for (const [name, run] of Object.entries(cases)) {
        for (const build of ['cpu', 'gpu']) {
          const { rays, found, wrong } = await run(await harness.gpu(), build, 200);
          if (wrong.length > 0 || found <= rays / 4) failed.push({ name, build, found, wrong: wrong[0] });
        }
      }
      return failed;
    });
    assert.deepEqual(failed, []);
  });

  test('the reference cases are within their tolerance', needsData, async (t) => {
    const tab = await open(t, '/tests/harness/');
    const cases = JSON.parse(readFileSync(join(dataFolder, 'reference/cases.json'), 'utf8'));
    for (const [name, description] of Object.entries(cases)) {
      const error = await tab.run(async (description) => {
        const { renderCase } = await import('/tests/browser/reference-helper.js');
        return (await renderCase(await harness.gpu(), '/data/reference/', description)).error;
      }, description);
      assert.ok(error <= 1, `${name} is off by ${error} times the tolerance`);
    }
  });
});
