// Starts Firefox with WebGPU on Mesa's software Vulkan driver. Playwright drives only its own build of Firefox.
import { PNG } from 'pngjs';
import which from 'which';
import { writePng } from './pictures.js';

const NAMES = ['firefox-esr', 'firefox'];

/** The browser that FIREFOX names, or else the first on the PATH. */
export function findFirefox() {
  const names = process.env.FIREFOX ? [process.env.FIREFOX] : NAMES;
  return names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
}

export async function launchFirefox() {
  const { launch } = await import('puppeteer-core');
  return launch({
    browser: 'firefox',
    executablePath: findFirefox(),
    // WebGL with no display, for three.js.
    env: { ...process.env, MOZ_WEBGL_FORCE_EGL: '1', EGL_PLATFORM: 'surfaceless' },
    extraPrefsFirefox: {
      'dom.webgpu.enabled': true,
      'gfx.webgpu.ignore-blocklist': true,
      'webgl.force-enabled': true,
      // The expected pictures have Chromium's default font, and no scroll bars.
      'font.name.sans-serif.x-western': 'Liberation Sans',
      'font.name.sans-serif.x-unicode': 'Liberation Sans',
      'ui.useOverlayScrollbars': 1,
      'ui.prefersReducedMotion': 1,
    },
    protocolTimeout: 600_000,
  });
}

/** A tab whose `run` and `screenshot` fail if the page has thrown or logged an error, as a Chromium tab's do. */
export async function openFirefoxTab(browser, url, { viewport, deviceScaleFactor = 1 }) {
  const page = await browser.newPage();
  page.setDefaultTimeout(180_000);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  const checked = (step) =>
    step.finally(() => {
      if (problems.length > 0) throw new Error(`the page reported:\n${problems.slice(0, 5).join('\n')}`);
    });
  // The protocol would give only the type of a logged Error.
  await page.evaluateOnNewDocument(() => {
    const { error } = console;
    console.error = (...values) => error(values.join(' '));
  });
  await page.setViewport({ ...viewport, deviceScaleFactor });
  await page.goto(url);
  return {
    page,
    run: (action, argument) => checked(page.evaluate(action, argument)),
    close: () => page.close(),
    async screenshot(name, selector) {
      const subject = selector ? await page.waitForSelector(selector) : page;
      const bytes = Buffer.from(await checked(subject.screenshot()));
      writePng(name, bytes);
      return PNG.sync.read(bytes);
    },
  };
}
