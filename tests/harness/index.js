// What browser tests import. A test file gets one browser and one server, started at first use.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { after } from 'node:test';
import { PNG } from 'pngjs';
import { launchChromium } from './chromium.js';
import { writePng } from './pictures.js';
import { dataFolder, serveCheckout } from './server.js';

export { dataFolder };

/** True under `npm run test:full`, which runs whole sweeps where `npm test` samples them. */
export const FULL = Boolean(process.env.FULL);

/** Options for a test that reads ../shared/data. Without that folder it skips, except in CI, where it fails. */
export const needsData = { skip: !existsSync(dataFolder) && !process.env.CI && '../shared/data is absent' };

/** Chromium reports WebGPU validation errors as warnings. */
const GPU_WARNING = /- While |\[Invalid |WGSL|WebGPU: too many warnings/;

let session;
let sharedTab;

after(async () => {
  const [browser, server] = (await session) ?? [];
  await browser?.close();
  server?.close();
});

/** A browser tab whose every step fails if the page has thrown or logged an error. */
class Tab {
  #problems = [];

  /** `page` is Playwright's. Problems that match `allow` are expected. */
  constructor(page, allow) {
    this.page = page;
    this.allow = allow;
    page.on('pageerror', (error) => this.#problems.push(error.stack || error.message));
    page.on('console', (message) => {
      const [type, text] = [message.type(), message.text()];
      if (type === 'error' || (type === 'warning' && GPU_WARNING.test(text))) this.#problems.push(text);
      else console.log(text);
    });
  }

  #unexpected(allow = this.allow) {
    return this.#problems.filter((text) => !allow?.test(text));
  }

  check(allow) {
    const problems = this.#unexpected(allow);
    this.#problems = [];
    assert.ok(problems.length === 0, `the page reported:\n${problems.slice(0, 5).join('\n')}`);
  }

  /** Calls `action(argument)` in the page. It sees none of the test file's variables. */
  async run(action, argument, { allow } = {}) {
    let watch;
    // After an error, whatever the page is waiting for may never come.
    const failed = new Promise((resolve) => {
      watch = setInterval(() => this.#unexpected(allow).length > 0 && resolve(), 500);
    });
    try {
      return await Promise.race([this.page.evaluate(action, argument), failed]);
    } finally {
      clearInterval(watch);
      // A panic or validation error in the console says more than the exception that follows it.
      this.check(allow);
    }
  }

  /** What an element shows, also saved as test-output/NAME.png. `pixel(x, y)` is `[r, g, b, a]`. */
  async screenshot(name, selector) {
    const bytes = await (selector ? this.page.locator(selector) : this.page).screenshot();
    writePng(name, bytes);
    this.check();
    const { width, height, data } = PNG.sync.read(bytes);
    const pixel = (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
    return { width, height, data, pixel };
  }

  /** Drags files from the disk onto a point of the page. */
  async drop(x, y, ...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await session.send('Input.dispatchDragEvent', { type, x, y, data });
  }

  async close() {
    await this.page.context().close();
    this.check();
  }
}

/**
 * Opens a fresh tab. `path` is a page of the checkout or a URL, `prepare(page)` runs before it loads,
 * and the other options go to Playwright's `newContext`.
 */
export async function openTab({ path = '/tests/harness/', allow, prepare, ...options } = {}) {
  const [browser, server] = await (session ??= Promise.all([launchChromium(), serveCheckout()]));
  const viewport = { width: 320, height: 240 };
  const context = await browser.newContext({ baseURL: server.origin, viewport, ...options });
  context.setDefaultTimeout(180_000);
  const tab = new Tab(await context.newPage(), allow);
  await tab.page.exposeFunction('writePng', (name, base64) => writePng(name, Buffer.from(base64, 'base64')));
  await prepare?.(tab.page);
  await tab.page.goto(path);
  tab.check();
  return tab;
}

/** {@link Tab.run} in one tab that all the tests of a file share. */
export async function inPage(action, argument, options) {
  const tab = await (sharedTab ??= openTab());
  return tab.run(action, argument, options);
}
