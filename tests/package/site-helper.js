import { join } from 'node:path';
import { after } from 'node:test';
import sirv from 'sirv';
import { build } from 'vite';
import { root } from '../../scripts/process.js';
import { openTab } from '../harness/index.js';
import { listen } from '../harness/server.js';

const SUB_PATH = '/some/where';

/** Builds the site, and serves it below a path with no special headers. Anything else is a 404, which fails a tab. */
export async function serveBuiltSite() {
  const outDir = join(root, 'test-output/site');
  await build({ root, logLevel: 'warn', build: { outDir } });
  const files = sirv(outDir, { dev: true });
  const { origin, close } = await listen((request, response) => {
    if (!request.url.startsWith(`${SUB_PATH}/`)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length);
    files(request, response);
  });
  after(close);
  const base = `${origin}${SUB_PATH}/`;

  /** A tab on a route, closed with the test. */
  async function visit(t, route, options) {
    const tab = await openTab({
      path: `${base}#${route}`,
      viewport: { width: 400, height: 600 },
      ...options,
    });
    t.after(() => tab.close());
    return tab;
  }
  return { base, visit };
}

export const withoutWebGpu = (page) => page.addInitScript(() => delete Navigator.prototype.gpu);

/** Gives the page `devices`: how many were `made`, and how many `destroyed`. */
export const countingDevices = (page) =>
  page.addInitScript(() => {
    const { requestDevice } = GPUAdapter.prototype;
    const counts = (globalThis.devices = { made: 0, destroyed: 0 });
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      const device = await requestDevice.call(this, descriptor);
      counts.made++;
      device.lost.then(() => counts.destroyed++);
      return device;
    };
  });

/** Gives the page `said`: each text that an element shows from now on, however briefly. */
export const recordTexts = (page, selector) =>
  page.$eval(selector, (element) => {
    const said = (globalThis.said = [element.textContent]);
    const record = ({ addedNodes }) => said.push(...Array.from(addedNodes, (node) => node.textContent));
    new MutationObserver((changes) => changes.forEach(record)).observe(element, { childList: true });
  });

/** Presses the mouse on a widget of the compute UI, which lies under its unseen twin, at a share of its width. */
export async function clickWidget(page, role, name, share = 0.5) {
  const { x, y, width, height } = await page.getByRole(role, { name, exact: true }).boundingBox();
  await page.mouse.click(x + share * width, y + height / 2);
}

export async function drag(page, [x, y], by) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + by, y, { steps: 2 });
  await page.mouse.up();
}

/** Waits until the pixel at a share of an element's size passes `check(r, g, b)`. */
export async function pixelBecomes(tab, selector, [u, v], check) {
  const deadline = Date.now() + 120_000;
  for (;;) {
    const { width, height, pixel } = await tab.screenshot('site-last', selector);
    const color = pixel(Math.floor(u * width), Math.floor(v * height));
    if (check(...color)) return;
    if (Date.now() > deadline) throw new Error(`the pixel stayed ${color}, which fails ${check}`);
  }
}
