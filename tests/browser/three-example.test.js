import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openTab } from '../harness/index.js';

const SMALL = { viewport: { width: 320, height: 240 }, deviceScaleFactor: 0.2 };

/** Takes screenshots until one passes `isRight`. */
async function expectPicture(tab, name, isRight) {
  const deadline = Date.now() + 120_000;
  while (!isRight(await tab.screenshot(`examples/${name}`))) {
    assert.ok(Date.now() < deadline, `test-output/examples/${name}.png is not right`);
  }
}

test("the three.js example turns photoreal, and follows three's controls", async (t) => {
  const tab = await openTab({ path: '/examples/three/', ...SMALL });
  t.after(() => tab.close());
  const { mouse } = tab.page;
  const redness = ({ pixel }, x) => pixel(x, 27)[0] - pixel(x, 27)[1];
  await tab.page.getByRole('button', { name: 'Render photoreal' }).click();
  await tab.page.getByText(/[1-9]\d* samples/).waitFor();
  // With three's canvas out of sight, all that shows is traced.
  await tab.page.addStyleTag({ content: '#three { opacity: 0 }' });
  await expectPicture(tab, 'three-photoreal', (shot) => redness(shot, 17) > 50);
  await mouse.move(100, 50);
  await mouse.down();
  await mouse.move(220, 50);
  await mouse.up();
  await expectPicture(tab, 'three-turned', (shot) => redness(shot, 17) < 30 && shot.pixel(32, 32)[0] > 100);
  await tab.page.getByRole('button', { name: 'Back to three.js' }).click();
  assert.ok(await tab.page.locator('#photo').isHidden());
});
