import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { openTab } from '../harness/index.js';

const wasm = () => readFileSync(new URL('../../dist/wasm/main_bg.wasm', import.meta.url));
const loadFails = async () => harness.failure((await import('/dist/main-module.js')).loadMain);
const loads = async () => typeof (await (await import('/dist/main-module.js')).loadMain()).default;

test('W6: an HTML page in place of the wasm is named, and a later attempt works', async () => {
  const tab = await openTab();
  await tab.page.route('**/*.wasm', (route) => route.fulfill({ body: '\n<!doctype html>' }), { times: 1 });
  const { code, message } = await tab.run(loadFails);
  assert.equal(code, 'fetch-failed');
  assert.match(message, /main_bg\.wasm: the server answered with an HTML page/);
  assert.equal(await tab.run(loads), 'function');
  await tab.close();
});

test('wasmUrl says where the modules are, whatever their MIME type', async () => {
  const tab = await openTab({ allow: /404/ });
  await tab.run(() => rayfront.configure({ wasmUrl: (file) => `/nowhere/${file}` }));
  assert.match((await tab.run(loadFails)).message, /\/nowhere\/main_bg\.wasm: the server answered 404/);
  await tab.page.route('/cdn/main_bg.wasm', (route) =>
    route.fulfill({ body: wasm(), contentType: 'text/plain' }),
  );
  await tab.run(() => rayfront.configure({ wasmUrl: '/cdn' }));
  assert.equal(await tab.run(loads), 'function');
  await tab.close();
});

test('W7: importing in plain Node has no side effect', async () => {
  const before = Object.getOwnPropertyNames(globalThis);
  const { RayfrontError } = await import('rayfront');
  assert.ok(new RayfrontError('aborted', 'stopped') instanceof RayfrontError);
  assert.ok(!(new Error('stopped') instanceof RayfrontError));
  assert.deepEqual(Object.getOwnPropertyNames(globalThis), before);
});

test('a part of the main module is fetched at its first use, and again after a failure', async () => {
  const tab = await openTab({ allow: /503/ });
  await tab.page.route('**/toolkit_bg.wasm', (route) => route.fulfill({ status: 503 }), { times: 1 });
  await tab.run(async () => void (await harness.gpu()));
  const { code } = await tab.run(async () => harness.failure((await harness.gpu()).createTlas()));
  assert.equal(code, 'fetch-failed');
  assert.equal(await tab.run(async () => (await (await harness.gpu()).createTlas()).instanceCount), 0);
  await tab.close();
});
