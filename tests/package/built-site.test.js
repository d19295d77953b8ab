// The site as a visitor gets it: built, served below a path, and driven by the mouse and the keyboard.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { root } from '../../scripts/process.js';
import { examples } from '../harness/examples.js';
import { launchFirefox, openFirefoxTab } from '../harness/firefox.js';
import { dataFolder, FULL, needsData } from '../harness/index.js';
import { comesToLookLike } from '../harness/pictures.js';
import {
  clickWidget,
  countingDevices,
  drag,
  pixelBecomes,
  recordTexts,
  serveBuiltSite,
  withoutWebGpu,
} from './site-helper.js';

const { base, visit } = await serveBuiltSite();
const read = (path) => readFileSync(join(root, path), 'utf8');
const link = (page, name) => page.getByRole('link', { name, exact: true });
const button = (page, name) => page.getByRole('button', { name, exact: true });
const HOME_VIEW = { viewport: { width: 240, height: 480 } };
/** Its text changes, and its font is the machine's, so it is kept out of the picture. */
const hideStatus = (page) => page.addStyleTag({ content: '.hero .status { opacity: 0 }' });
const says = (page, text) => page.getByRole('status').filter({ hasText: text }).waitFor();

test('the home page path-traces its scene, orbits, and frees the device on leaving', async (t) => {
  const tab = await visit(t, '/', { prepare: countingDevices, ...HOME_VIEW });
  const { page } = tab;
  await says(page, 'Traced live');
  await hideStatus(page);
  await comesToLookLike(tab, 'site', 'tests/package/site.png', 'canvas');
  await says(page, /· ([6-9]|[\d,]{2,}) samples/);
  await recordTexts(page, '[role=status]');
  await drag(page, [100, 150], 60);
  await page.waitForFunction(() => {
    const counts = globalThis.said.map((text) => Number(text.replace(/\D/g, '')));
    return counts.some((count, at) => count < counts[at - 1]);
  });

  await link(page, 'Docs').click();
  await page.waitForFunction(() => globalThis.devices.destroyed === 1);
  assert.equal(await tab.run(() => globalThis.devices.made), 1);
});

test('the gallery has every example, running beside its source', async (t) => {
  const tab = await visit(t, '/examples');
  const { page } = tab;
  await page.locator('.card').first().waitFor();
  const cards = await page
    .locator('.card')
    .evaluateAll((all) => all.map((card) => [card.hash, card.firstChild.src]));
  assert.deepEqual(cards.map(([hash]) => hash).sort(), examples.map((name) => `#/examples/${name}`).sort());
  for (const url of [
    ...cards.map(([, picture]) => picture),
    ...examples.map((name) => `${base}examples/${name}/index.html`),
  ])
    assert.ok(
      url.startsWith(base) && (await fetch(url)).ok,
      `an example lacks a picture or a page: "${url}"`,
    );

  await page.getByRole('link', { name: 'A triangle' }).click();
  assert.equal(await page.textContent('.source'), read('examples/triangle/main.js'));
  await pixelBecomes(tab, 'iframe', [0.5, 0.25], (r, g, b) => b > 200 && r < 150);
  await button(page, 'index.html').click();
  assert.equal(await page.textContent('.source'), read('examples/triangle/index.html'));
  await page.goBack();
  await page.getByRole('heading', { name: 'Examples' }).waitFor();
});

test('the viewer opens dropped files, follows its controls, and exports', needsData, async (t) => {
  const tab = await visit(t, '/viewer', { viewport: { width: 400, height: 640 }, deviceScaleFactor: 0.25 });
  const { page } = tab;
  const save = async (name) => {
    const downloading = page.waitForEvent('download');
    await button(page, name).click();
    const download = await downloading;
    return [download.suggestedFilename(), readFileSync(await download.path())];
  };
  await says(page, 'Drop a glTF model');
  await tab.drop(60, 300, join(dataFolder, 'gltf/Box.glb'), join(dataFolder, 'env/noon_grass_1k.hdr'));
  await says(page, 'Box.glb: 12 triangles · noon_grass_1k.hdr: 1024 × 512');
  await pixelBecomes(tab, 'canvas', [0.5, 0.5], (r, g, b) => r > 2 * g && r > 2 * b);
  await pixelBecomes(tab, 'canvas', [0.05, 0.95], (r, g, b) => g > r && g > b + 20);

  await tab.drop(60, 300, join(root, 'LICENSE-MIT'));
  assert.match(await page.textContent('.status.error'), /LICENSE-MIT/);

  await clickWidget(page, 'button', 'Settings');
  await clickWidget(page, 'slider', 'Samples', 0.01);
  await page.waitForFunction(() => document.querySelector('[aria-label=Samples]').value === '0');
  await page.keyboard.press('ArrowRight');
  await clickWidget(page, 'checkbox', 'Transparent background', 0.04);
  await page.getByRole('checkbox', { name: 'Transparent background', checked: true }).waitFor();
  // The view keeps the samples that it has until something, like this background, starts it again.
  await page.getByText('2 samples', { exact: true }).waitFor();

  const [name, bytes] = await save('Save PNG');
  const { width, height, data } = PNG.sync.read(bytes);
  const middle = 4 * ((height >> 1) * width + (width >> 1));
  assert.deepEqual([name, width, data[3], data[middle + 3]], ['Box.png', 100, 0, 255]);
  assert.ok(data[middle] > 2 * data[middle + 1], 'the box is red');
  const [exrName, exr] = await save('Save EXR');
  assert.deepEqual([exrName, exr.readUInt32LE()], ['Box.exr', 20000630]);

  if (!FULL) return;
  await tab.drop(60, 300, join(dataFolder, 'gltf/Box With Spaces'));
  await says(page, 'Box With Spaces: 12 triangles');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Open…').click()]);
  await chooser.setFiles(join(dataFolder, 'gltf/BoxAnimated.glb'));
  await clickWidget(page, 'button', 'Play');
  await button(page, 'Pause').waitFor();
});

test("on a phone that lies on its side, all of the viewer's controls are in reach", async (t) => {
  const { page } = await visit(t, '/viewer', {
    viewport: { width: 640, height: 360 },
    deviceScaleFactor: 0.1,
  });
  await says(page, 'Drop a glTF model');
  await clickWidget(page, 'button', 'Settings');
  const [stage, last] = [
    await page.locator('canvas').boundingBox(),
    await button(page, 'Reset the camera').elementHandle(),
  ];
  await page.waitForFunction(
    ([{ x, y, width, height }, last]) => {
      const { right, bottom } = last.getBoundingClientRect();
      return right < x + width && bottom < y + height;
    },
    [stage, last],
  );
});

test('the editor draws what is typed, and marks an error at its line', async (t) => {
  const tab = await visit(t, '/editor', { deviceScaleFactor: 0.5 });
  const { page } = tab;
  await says(page, 'Compiled');
  for (const starter of FULL ? ['Bounces', 'Normals'] : ['Normals']) {
    await recordTexts(page, '.side > [role=status]');
    await page.getByLabel('Starting point').selectOption(starter);
    await page.waitForFunction(() => globalThis.said.slice(-2).join() === 'Compiling…,Compiled');
  }
  const floor = [0.1, 0.8];

  const lines = read('www/site/editor/normals.wgsl').split('\n');
  const line = lines.findIndex((text) => text.includes('hit.normal')) + 1;
  // The click passes through to the text area, past the end of the line.
  await page
    .locator('.pce-line')
    .nth(line - 1)
    .click({ force: true, position: { x: 390, y: 8 } });
  await page.keyboard.insertText(' rtAccumulate(oops);');
  await says(page, new RegExp(`^stages.wgsl:${line}:\\d+: .*oops`));
  assert.match(await page.textContent('[data-error]'), /hit\.normal.*oops/);
  await pixelBecomes(tab, 'canvas', floor, (r, g, b) => g > 250 && r + b < 10);

  await button(page, 'Go to the line').click();
  for (let at = 0; at < 'oops'.length; at++) await page.keyboard.press('Shift+ArrowRight');
  await page.keyboard.insertText('vec3f(1, 0, 0)');
  await pixelBecomes(tab, 'canvas', floor, (r, g, b) => r > 250 && g > 250 && b < 10);
  assert.equal(await page.locator('[data-error]').count(), 0);
});

test('the benchmark stops, and runs to a figure for each workload', async (t) => {
  const { page } = await visit(t, '/benchmark', { prepare: countingDevices });
  // In the page, so that the second click comes during the first workload however quick the machine is.
  await button(page, 'Run').evaluate(async (button) => {
    button.click();
    while (globalThis.devices.made < 2) await new Promise(requestAnimationFrame);
    button.click();
  });
  await button(page, 'Run').waitFor();
  assert.equal(await page.locator('output').last().textContent(), '–');

  await button(page, 'Run').click();
  await button(page, 'Run').waitFor();
  const results = await page.locator('output').allTextContents();
  assert.equal(results.length, 5);
  assert.ok(
    results.every((text) => Number(text.replaceAll(',', '')) > 0),
    results.join('; '),
  );
  await page.waitForFunction(() => globalThis.devices.destroyed === globalThis.devices.made);
});

test('the docs have every page, and every link leads somewhere', async (t) => {
  const { page } = await visit(t, '/docs', { prepare: withoutWebGpu });
  const hashes = (selector) => page.locator(selector).evaluateAll((links) => links.map((link) => link.hash));
  await page.locator('article').waitFor();
  const pages = await hashes('.pages [href^="#"]');
  for (const file of readdirSync(join(root, 'docs')).filter((file) => file.endsWith('.md')))
    assert.ok(pages.includes(`#/docs/${file.slice(0, -3)}`), file);

  const [targets, links] = [new Set(pages), []];
  for (const hash of pages) {
    await page.click(`.pages [href="${hash}"]`);
    await page.locator(`.pages [href="${hash}"][aria-current]`).waitFor();
    const ids = await page.locator('article [id]').evaluateAll((all) => all.map(({ id }) => id));
    for (const id of ids) targets.add(`${hash}?section=${id}`);
    for (const target of await hashes('article [href^="#/docs/"]')) links.push([hash, target]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 400, `${hash} is too wide`);
  }
  assert.ok(links.length > pages.length);
  assert.deepEqual(
    links.filter(([, target]) => !targets.has(target)),
    [],
  );

  await page.click('.pages [href="#/docs/path-tracing"]');
  await page.locator('article').getByRole('link', { name: 'Denoiser' }).click();
  await page.waitForFunction(
    () => Math.abs(document.getElementById('denoiser')?.getBoundingClientRect().top - 68) < 5,
  );

  await link(page, 'API reference').click();
  await page.locator('.col-content').getByRole('link', { name: 'rayfront', exact: true }).click();
  await page.locator('.col-content').getByRole('link', { name: 'PathTracer', exact: true }).first().click();
  await page.getByText('A still of the scene as it is now').waitFor();
  await link(page, 'Manual').click();
  await link(page, 'API reference').waitFor();
});

test('without WebGPU, each page that needs it says so', async (t) => {
  const { page } = await visit(t, '/nowhere', { prepare: withoutWebGpu, allow: /WebGPU is not available/ });
  assert.match(await page.getByRole('alert').textContent(), /no such page/);
  for (const route of ['/', '/viewer', '/editor', '/benchmark']) {
    await page.goto(`${base}#/docs`);
    await page.locator('article').waitFor();
    await page.goto(`${base}#${route}`);
    assert.match(await page.getByRole('alert').textContent(), /^WebGPU is missing/, route);
  }
  await page.goto(`${base}#/examples/triangle`);
  assert.match(await page.frameLocator('iframe').getByRole('alert').textContent(), /^WebGPU is missing/);
});

test('in Firefox, every page works', { skip: !FULL && 'in test:full' }, async (t) => {
  const browser = await launchFirefox();
  t.after(() => browser.close());
  const tab = await openFirefoxTab(browser, base, HOME_VIEW);
  const { page } = tab;
  const shows = (selector, text) =>
    page.waitForFunction(
      (at, text) => document.querySelector(at)?.textContent.includes(text),
      {},
      selector,
      text,
    );
  const go = (route) => tab.run((route) => void (location.hash = route), route);

  await hideStatus(page);
  await comesToLookLike(tab, 'firefox-site', 'tests/package/site.png', 'canvas');
  await go('/editor');
  await shows('.side > .status', 'Compiled');
  await shows('.stage > .status', 'samples');
  await go('/viewer');
  await shows('.viewer .status', 'Drop a glTF model');
  await page.waitForFunction(() => /[1-9]\d* samples?/.test(document.body.textContent));
  await go('/benchmark');
  await page.locator('.benchmark button').click();
  await page.waitForSelector('li:last-child output:is(.done, .error)');
  assert.deepEqual(await page.$$eval('output.error', (all) => all.map(({ value }) => value)), []);
  await go('/examples/react');
  const example = await (await page.waitForSelector('iframe')).contentFrame();
  await example.waitForFunction(() => document.querySelector('canvas')?.style.contain);
  await go('/docs/limits');
  await shows('article', 'Limits and errors');
  await tab.screenshot('pages/firefox-docs');
});
