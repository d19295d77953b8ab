import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import sirv from 'sirv';
import webpack from 'webpack';
import { root } from '../../scripts/process.js';
import { dataFolder, FULL, needsData, openTab } from '../harness/index.js';
import { comesToLookLike } from '../harness/pictures.js';
import { listen } from '../harness/server.js';
import { createProject, execute, installTarball, tool } from './project.js';

/** What the same page weighs on three-gpu-pathtracer. */
const DOWNLOAD_LIMIT = 405_000;

const SPONZA = {
  model: 'data/sponza.glb',
  environment: 'data/noon_grass_1k.hdr',
  camera: { position: [-10, 2, -0.3], target: [10, 3, -0.3], fovY: 60 },
  exposure: 4,
  maxBounces: 5,
  samples: 8,
};
const RED_BOX = { model: 'data/Box.glb', environment: [1, 1, 1], samples: 1 };

const project = createProject();
const tarball = installTarball(project);
const installed = join(project, 'node_modules/rayfront');
const importVite = () => import(pathToFileURL(join(project, 'node_modules/vite/dist/node/index.js')));

function copyData(folder) {
  for (const file of ['scenes/sponza.glb', 'env/noon_grass_1k.hdr', 'gltf/Box.glb']) {
    cpSync(join(dataFolder, file), join(folder, 'data', file.split('/')[1]));
  }
}

/** Serves a folder to any origin. `requested` collects the paths, whether a page or a worker asked. */
async function serve(t, folder) {
  const files = sirv(folder, { dev: true });
  const requested = new Set();
  const { origin, close } = await listen((request, response) => {
    requested.add(request.url.split('?')[0].replace(/\/$/, '/index.html'));
    response.setHeader('access-control-allow-origin', '*');
    files(request, response);
  });
  t.after(close);
  return { origin, requested };
}

/** Resolves when the page has traced all its samples. */
async function show(t, page, job) {
  const tab = await openTab({ path: `${page}?${new URLSearchParams({ job: JSON.stringify(job) })}` });
  t.after(() => tab.close());
  await tab.run(() => globalThis.shown);
  return tab;
}

async function assertIsRedBox(tab, name) {
  const { pixel } = await tab.screenshot(`package/${name}`, 'canvas');
  const [[red, green], [, sky]] = [pixel(48, 27), pixel(1, 1)];
  assert.ok(red > 2 * green && sky > 200, `test-output/package/${name}.png is not a red box on white`);
}

const assertShowsRedBox = async (t, page, name) => assertIsRedBox(await show(t, page, RED_BOX), name);

async function assertTagShowsRedBox(t, origin, name) {
  const prepare = (page) =>
    page.addInitScript(() => {
      globalThis.shown = new Promise((resolve) => addEventListener('converged', () => resolve(), true));
    });
  const tab = await openTab({ path: `${origin}/tag.html`, prepare });
  t.after(() => tab.close());
  assert.ok(await tab.run(() => Boolean(customElements.get('rayfront-viewer'))), 'the import was dropped');
  await tab.run(() => globalThis.shown);
  await assertIsRedBox(tab, name);
}

test('a Vite build path-traces Sponza, and downloads less than the peer', needsData, async (t) => {
  const built = join(project, 'dist');
  await (await importVite()).build({ root: project, logLevel: 'error' });
  copyData(built);
  const { origin, requested } = await serve(t, built);
  const tab = await show(t, `${origin}/`, SPONZA);

  await t.test('the picture', () => comesToLookLike(tab, 'sponza', 'tests/package/sponza.png', 'canvas'));

  await t.test('the download', (t) => {
    const files = [...requested].filter((path) => !path.startsWith('/data/'));
    const sizes = files.map((path) => gzipSync(readFileSync(join(built, path)), { level: 9 }).length);
    const total = sizes.reduce((sum, size) => sum + size);
    files.forEach((path, i) => t.diagnostic(`${sizes[i]} ${path}`));
    t.diagnostic(`${total} bytes in all, gzipped`);
    assert.ok(files.some((path) => path.includes('worker')) && files.some((path) => path.includes('loader')));
    assert.ok(total < DOWNLOAD_LIMIT, `the page downloads ${total} bytes`);
  });
});

test('a Vite build keeps the bare import of the viewer', needsData, async (t) => {
  const build = { outDir: join(project, 'tagged'), rolldownOptions: { input: join(project, 'tag.html') } };
  await (await importVite()).build({ root: project, logLevel: 'error', build });
  copyData(build.outDir);
  await assertTagShowsRedBox(t, (await serve(t, build.outDir)).origin, 'vite-tag');
});

test("it renders under Vite's dev server", needsData, async (t) => {
  copyData(join(project, 'public'));
  const options = { root: project, logLevel: 'error', server: { host: '127.0.0.1', port: 0, watch: null } };
  const server = await (await (await importVite()).createServer(options)).listen();
  t.after(() => server.close());
  await assertShowsRedBox(t, server.resolvedUrls.local[0], 'vite-dev');
});

test('it renders when bundled by webpack, from code and from the tag', needsData, async (t) => {
  const path = join(project, 'webpacked');
  const stats = await promisify(webpack)({
    mode: 'production',
    context: project,
    entry: { main: './main.js', tag: './tag.js' },
    output: { path },
    performance: false,
  });
  assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString());
  for (const page of ['index.html', 'tag.html'])
    writeFileSync(join(path, page), readFileSync(join(project, page), 'utf8').replace('type="module"', ''));
  copyData(path);
  const { origin } = await serve(t, path);
  await assertShowsRedBox(t, `${origin}/`, 'webpack');
  await assertTagShowsRedBox(t, origin, 'webpack-tag');
});

test('it renders from a plain module script, served from another origin', needsData, async (t) => {
  const imports = { rayfront: `${(await serve(t, installed)).origin}/dist/index.js` };
  const map = `<script type="importmap">${JSON.stringify({ imports })}</script><script`;
  writeFileSync(
    join(project, 'cdn.html'),
    readFileSync(join(project, 'index.html'), 'utf8').replace('<script', map),
  );
  copyData(project);
  await assertShowsRedBox(t, `${(await serve(t, project)).origin}/cdn.html`, 'cdn');
});

const TRANSLATE = `await import('rayfront'); console.log(await (await import('rayfront/shader')).translate('fn works() {}'))`;
const translateInNode = (folder) => execute(folder, process.execPath, '--input-type=module', '-e', TRANSLATE);

test('in Node, it can be imported and translates shaders', () => {
  assert.match(translateInNode(project), /fn works\(\)/);
});

test('its types pass publint, attw and a strict consumer, and have no `any`', () => {
  execute(project, tool('publint'), '--strict', tarball);
  execute(project, tool('attw'), '--profile', 'esm-only', tarball);
  execute(
    project,
    tool('tsc'),
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    'consumer.ts',
  );
  const declarations = readdirSync(join(installed, 'dist'), { recursive: true }).filter((file) =>
    file.endsWith('.d.ts'),
  );
  assert.ok(declarations.includes('index.d.ts'));
  for (const file of declarations) {
    const code = readFileSync(join(installed, 'dist', file), 'utf8').replace(/\/\*[^]*?\*\//g, '');
    assert.doesNotMatch(code, /\bany\b/, file);
  }
});

test('it builds when installed from a git URL', { skip: !FULL && 'a whole build; see test:full' }, () => {
  const other = createProject();
  execute(other, 'npm', 'install', `git+${pathToFileURL(root)}`);
  assert.ok(existsSync(join(other, 'node_modules/rayfront/dist/wasm/main_bg.wasm')));
  assert.match(translateInNode(other), /fn works\(\)/);
});
