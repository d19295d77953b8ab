import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage, openTab } from '../harness/index.js';

/** A page with no WebGPU, opened at `hash`, whose routes write to `log`. */
async function openRouted(hash, options) {
  const prepare = (page) => page.addInitScript(() => delete Navigator.prototype.gpu);
  const tab = await openTab({ path: `/tests/harness/${hash}`, prepare, ...options });
  await tab.run(async () => {
    const log = (globalThis.log = []);
    const record = ({ pattern, params, query }) => {
      log.push(`${pattern} ${JSON.stringify({ ...params, ...Object.fromEntries(query) })}`);
      return () => log.push('left');
    };
    document.body.innerHTML = '<a href="#/files/a/b.txt">file</a>';
    globalThis.router = await rayfront.createRouter({
      '*': record,
      '/:word': record,
      '/café': record,
      '/user/:id': record,
      '/files/*path': record,
      '/old/:id': ({ params, router }) => router.replace(`/user/${params.id}`),
      '/loop/:n': ({ params, router }) => router.replace(`/loop/${Number(params.n) + 1}`),
      '/bad/handler': () => {
        throw new Error('handler failed');
      },
    });
  });
  tab.logged = async (...expected) => {
    await tab.page.waitForFunction((count) => globalThis.log.length >= count, expected.length);
    assert.deepEqual(await tab.run(() => globalThis.log.splice(0)), expected);
  };
  tab.push = (path) => tab.run((path) => globalThis.router.push(path), path);
  return tab;
}

test('deep links, links, push, redirects, back and forward', async () => {
  const tab = await openRouted('#/user/7?tab=posts');
  await tab.logged('/user/:id {"id":"7","tab":"posts"}');
  await tab.page.click('a');
  await tab.logged('left', '/files/*path {"path":"a/b.txt"}');
  await tab.push('/old/9');
  await tab.logged('left', '/user/:id {"id":"9"}');
  await tab.push('/user/9');
  await tab.run(() => globalThis.router.back());
  await tab.logged('left', '/files/*path {"path":"a/b.txt"}');
  await tab.page.goForward();
  await tab.logged('left', '/user/:id {"id":"9"}');
  await tab.push('/no/such/page');
  await tab.logged('left', '* {"*":"no/such/page"}');

  await tab.run(() => globalThis.router.destroy());
  await tab.page.click('a');
  await tab.run(() => harness.frames(2));
  await tab.logged('left');
  assert.equal((await tab.run(() => harness.failure(() => globalThis.router.push('/')))).code, 'destroyed');
  await tab.close();
});

test('W12: escapes are decoded once, and broken ones stay as typed', async () => {
  const tab = await openRouted('#/100%');
  await tab.logged('/:word {"word":"100%"}');
  await tab.page.goto('/tests/harness/#/a?d=%25');
  await tab.logged('left', '/:word {"word":"a","d":"%"}');
  await tab.push('/%2541?d=%2541');
  await tab.logged('left', '/:word {"word":"%41","d":"%41"}');
  await tab.push('/café/');
  await tab.logged('left', '/café {}');
  await tab.close();
});

test('a failing handler and a redirect loop are reported, and routing goes on', async () => {
  const tab = await openRouted('#/a');
  await assert.rejects(tab.push('/bad/handler'), /handler failed/);
  await assert.rejects(tab.push('/loop/0'), /redirect in a circle/);
  await tab.push('/b');
  await tab.logged('/:word {"word":"a"}', 'left', '/:word {"word":"b"}');
  await tab.close();
});

test('W8: handlers and clean-ups can navigate and destroy; a late clean-up still runs', async () => {
  const log = await inPage(async () => {
    const log = [];
    const router = await rayfront.createRouter({
      '/': async ({ signal }) => {
        await harness.frames(1);
        return () => log.push(`late, aborted: ${signal.aborted}`);
      },
      '/a': () => () => router.push('/c'),
      '/b': () => log.push('b'),
      '/c': () => {
        router.destroy();
        return () => log.push('left c');
      },
    });
    router.push('/a');
    router.push('/b');
    await harness.frames(2);
    return log;
  });
  assert.deepEqual(log, ['left c', 'late, aborted: true']);
});

test('W5: routers that were destroyed leave wasm memory flat', async () => {
  const [early, late] = await inPage(async () => {
    const routes = Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`/page${at}/:id`, () => {}]));
    const readings = [];
    for (let round = 1; round <= 40; round++) {
      (await rayfront.createRouter(routes)).destroy();
      const { memory } = await (await import('/dist/wasm/page.js')).default();
      if (round % 20 === 0) readings.push(memory.buffer.byteLength);
    }
    return readings;
  });
  assert.equal(late, early);
});
