// Every folder of examples/ must come to look like its expected.png, which is also its thumbnail on the site.
// UPDATE=name (or UPDATE=all) writes that picture anew.
import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { PNG } from 'pngjs';
import { root } from '../../scripts/process.js';
import { openTab } from '../harness/index.js';
import { blockDifference } from '../harness/pictures.js';

const PATIENCE_MS = 180_000;
const SETTLE_SECONDS = Number(process.env.SETTLE ?? 2);

/** Of 255. Noise and other machines' fonts stay below these; a missing object does not. */
const isClose = ({ mean, worst }) => mean < 4 && worst < 48;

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
    const capture = () => tab.screenshot(`examples/${name}`);
    const path = join(root, 'examples', name, 'expected.png');
    if ([name, 'all'].includes(process.env.UPDATE)) {
      await setTimeout(SETTLE_SECONDS * 1000);
      await capture();
      copyFileSync(join(root, 'test-output/examples', `${name}.png`), path);
    }

    const expected = PNG.sync.read(readFileSync(path));
    const deadline = Date.now() + PATIENCE_MS;
    let difference;
    do difference = blockDifference(await capture(), expected);
    while (!isClose(difference) && Date.now() < deadline);
    assert.ok(
      isClose(difference),
      `test-output/examples/${name}.png is off by ${JSON.stringify(difference)}`,
    );
  });
}

test('the shader playground shows an error as it is typed', async () => {
  const tab = await openExample('shader-playground');
  await tab.page.fill('#source', 'void main() {\n  oops();\n}');
  assert.match(await tab.page.textContent('#result.error'), /^shader:2:\d+: .*oops/);
  await tab.close();
});
