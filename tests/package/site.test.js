// What `npm start` serves.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { createServer } from 'vite';
import { root } from '../../scripts/process.js';
import { EXAMPLE_VIEW } from '../harness/examples.js';
import { FULL, openTab } from '../harness/index.js';
import { comesToLookLike } from '../harness/pictures.js';
import { countingDevices, withoutWebGpu } from './site-helper.js';

const server = await createServer({
  root,
  logLevel: 'error',
  server: { host: '127.0.0.1', port: 0, watch: null },
});
const [origin] = (await server.listen()).resolvedUrls.local;
after(() => server.close());

test('the development server has the site at its top', async (t) => {
  const tab = await openTab({ path: origin, prepare: withoutWebGpu });
  t.after(() => tab.close());
  await tab.page.getByRole('alert').waitFor();
  await tab.page.getByRole('link', { name: 'Read the docs' }).click();
  if (!FULL) return;
  await tab.page.getByRole('link', { name: 'API reference' }).click();
  await tab.page.getByRole('heading', { name: 'Rayfront API' }).waitFor();
});

test("W5: under React's strict mode, one of two starts is left", async (t) => {
  const tab = await openTab({
    path: `${origin}examples/react/`,
    prepare: countingDevices,
    ...EXAMPLE_VIEW,
  });
  t.after(() => tab.close());
  await comesToLookLike(tab, 'react', 'examples/react/expected.png');
  await tab.page.waitForFunction(() => globalThis.devices.destroyed > 0);
  assert.deepEqual(await tab.run(() => globalThis.devices), { made: 2, destroyed: 1 });
});
