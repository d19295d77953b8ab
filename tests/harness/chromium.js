// Starts Chromium on its software WebGPU adapter, so that every machine draws the same pictures.
import { readFileSync } from 'node:fs';
import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** The browser that CHROMIUM names, or else the first on the PATH. */
export function findChromium() {
  const names = process.env.CHROMIUM ? [process.env.CHROMIUM] : NAMES;
  return names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
}

/** `flags` replace those of the software adapter. */
export async function launchChromium(flags) {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium is not on the PATH. Install it, or set CHROMIUM.');
  // wasm-pack's tests take the same flags from this file.
  const capabilities = JSON.parse(readFileSync(new URL('../../webdriver.json', import.meta.url), 'utf8'));
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath, args: flags ?? capabilities['goog:chromeOptions'].args });
}
