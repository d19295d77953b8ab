// Every folder of examples/ must come to look like its expected.png, which is also its thumbnail on the site.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/process.js';
import { openTab } from '../harness/index.js';
import { comesToLookLike } from '../harness/pictures.js';

async function openExample(name) {
  const viewport = { width: 480, height: 320 };
  const tab = await openTab({ path: `/examples/${name}/`, viewport, deviceScaleFactor: 0.5 });
  // Resolves once the script has run to its end.
  await tab.run(async (name) => void (await import(`/examples/${name}/main.js`)), name);
  return tab;
}

const folders = readdirSync(join(root, 'examples'));
for (const name of folders.filter((name) => existsSync(join(root, 'examples', name, 'main.js')))) {
  test(`example: ${name}`, async (t) => {
    const tab = await openExample(name);
    t.after(() => tab.close());
    await comesToLookLike(tab, name, `examples/${name}/expected.png`);
  });
}

test('the shader playground shows an error as it is typed', async () => {
  const tab = await openExample('shader-playground');
  await tab.page.fill('#source', 'void main() {\n  oops();\n}');
  assert.match(await tab.page.textContent('#result.error'), /^shader:2:\d+: .*oops/);
  await tab.close();
});
