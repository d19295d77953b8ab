// Every folder of examples/ must come to look like its expected.png, which is also its thumbnail on the site.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EXAMPLE_VIEW, examples, exampleStarted } from '../harness/examples.js';
import { FULL, openTab } from '../harness/index.js';
import { comesToLookLike } from '../harness/pictures.js';

/** Whatever the page asks for, it gets the device that `limits: 'default'` gives. */
function grantOnlyDefaults() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = function () {
    return requestDevice.call(this);
  };
}

async function openExample(name, limits) {
  const prepare = (page) => limits === 'default' && page.addInitScript(grantOnlyDefaults);
  const tab = await openTab({ path: `/examples/${name}/`, prepare, ...EXAMPLE_VIEW });
  await exampleStarted(tab);
  return tab;
}

for (const limits of FULL ? ['default', 'best'] : ['default']) {
  for (const name of examples) {
    test(`example: ${name}, at ${limits} limits`, async (t) => {
      const tab = await openExample(name, limits);
      t.after(() => tab.close());
      await comesToLookLike(tab, name, `examples/${name}/expected.png`);
    });
  }
}

test('the shader playground shows an error as it is typed', async () => {
  const tab = await openExample('shader-playground');
  await tab.page.fill('#source', 'void main() {\n  oops();\n}');
  assert.match(await tab.page.textContent('#result.error'), /^shader:2:\d+: .*oops/);
  await tab.close();
});
