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
    const tab = await openFirefoxTab(browser, server.origin + path, EXAMPLE_VIEW);
    t.after(() => tab.close());
    return tab;
  }

  for (const name of examples) {
    test(`example: ${name}`, async (t) => {
      const tab = await open(t, `/examples/${name}/`);
      await exampleStarted(tab);
      await comesToLookLike(tab, `firefox-${name}`, `examples/${name}/expected.png`);
    });
  }

  // Firefox stops painting a tab for good if a device is destroyed before its last frame is done.
  test('the page goes on after a gpu is destroyed in mid-frame', { timeout: 180_000 }, async (t) => {
    const tab = await open(t, '/tests/harness/');
    const reason = await tab.run(async () => {
      const gpu = await rayfront.createGpu();
      const { lost } = gpu.device;
      const slow = await gpu.createComputePass({
        code: `#import ui/frame
          @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
            var value = f32(id.x);
            for (var turn = 0; turn < 1000; turn++) { value = sin(value) + 1; }
            rtFrameStore(vec2i(id.xy), vec4f(value / 2, 0, 0, 1));
          }`,
      });
      await new Promise((resolve) =>
        gpu.createWindow().onFrame((frame) => {
          frame.draw(slow);
          if (frame.index === 10) setTimeout(resolve);
        }),
      );
      gpu.destroy();
      for (let frame = 0; frame < 8; frame++) {
        document.body.textContent = frame;
        await harness.frames();
      }
      return (await lost).reason;
    });
    assert.equal(reason, 'destroyed');
  });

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
