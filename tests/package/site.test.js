// What `npm start` serves.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { createServer } from 'vite';
import { root } from '../../scripts/process.js';
import { dataFolder, needsData, openTab } from '../harness/index.js';
import { comesToLookLike } from '../harness/pictures.js';

const server = await createServer({
  root,
  logLevel: 'error',
  server: { host: '127.0.0.1', port: 0, watch: null },
});
const [origin] = (await server.listen()).resolvedUrls.local;
after(() => server.close());

test('the home page path-traces its scene, lists every example and opens a dropped model', async (t) => {
  const tab = await openTab({ path: origin, viewport: { width: 816, height: 320 } });
  t.after(() => tab.close());
  await comesToLookLike(tab, 'site', 'tests/package/site.png', 'canvas');
  assert.match(await tab.page.textContent('#status'), /^Samples a pixel/);

  const links = await tab.run(() =>
    [...document.querySelectorAll('#examples a')].map((link) => link.pathname),
  );
  const pages = readdirSync(join(root, 'examples'), { recursive: true }).filter((file) =>
    file.endsWith('index.html'),
  );
  assert.deepEqual(links.sort(), pages.map((page) => `/examples/${page.replace('index.html', '')}`).sort());

  await t.test('a dropped model', needsData, async () => {
    await tab.drop(100, 100, join(dataFolder, 'gltf/Box.glb'));
    await comesToLookLike(tab, 'site-drop', 'tests/package/site-drop.png', 'canvas');
  });
});

test('W2: without WebGPU, the home page says so', async (t) => {
  const tab = await openTab({
    path: origin,
    prepare: (page) => page.addInitScript(() => delete Navigator.prototype.gpu),
  });
  t.after(() => tab.close());
  assert.match(await tab.page.textContent('#status.error'), /WebGPU is not available/);
});

test("W5: under React's strict mode, one of two starts is left", async (t) => {
  function countDevices() {
    const { requestDevice } = GPUAdapter.prototype;
    const counts = (globalThis.devices = { made: 0, destroyed: 0 });
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      const device = await requestDevice.call(this, descriptor);
      counts.made++;
      device.lost.then(() => counts.destroyed++);
      return device;
    };
  }
  const prepare = (page) => page.addInitScript(countDevices);
  const viewport = { width: 480, height: 320 };
  const tab = await openTab({ path: `${origin}examples/react/`, prepare, viewport, deviceScaleFactor: 0.5 });
  t.after(() => tab.close());
  await comesToLookLike(tab, 'react', 'examples/react/expected.png');
  assert.deepEqual(await tab.run(() => globalThis.devices), { made: 2, destroyed: 1 });
});
