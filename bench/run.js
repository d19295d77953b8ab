// Runs benchmark suites in Chromium on this machine's GPU, and writes bench-output/results.{json,md}.
//   node bench/run.js [suite[:key=value]...]...   default: every file of bench/suites
//   --pack FOLDER   only writes a static site, for a browser on another machine
//   --software      uses the software adapter, which proves that a suite runs and says nothing about speed
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { fail, root } from '../scripts/process.js';
import { ensureBrowser, ensurePackages } from '../scripts/setup.js';

const output = join(root, 'bench-output');
const HARDWARE_FLAGS = ['--enable-unsafe-webgpu', '--enable-webgpu-developer-features', '--enable-gpu'];
if (process.platform === 'linux')
  HARDWARE_FLAGS.push('--use-angle=vulkan', '--enable-features=Vulkan', '--disable-vulkan-surface');

const { values: options, positionals } = parseArgs({
  options: { pack: { type: 'string' }, software: { type: 'boolean' } },
  allowPositionals: true,
});
const known = readdirSync(join(root, 'bench/suites')).map((file) => basename(file, '.js'));
const runs = positionals.length > 0 ? positionals : known;
const suites = [...new Set(runs.map((run) => run.split(':')[0]))];
if (!suites.every((suite) => known.includes(suite))) fail(`the suites are: ${known.join(', ')}`);

ensurePackages();
const { build } = await import('esbuild');
const { dataFolder, listen } = await import('../tests/harness/server.js');

/** Copies each file or folder of the test data whose path stands in quotes in the bundles. */
function copyData(site, bundles) {
  const text = bundles.map((file) => readFileSync(file, 'utf8')).join('\n');
  for (const [, path] of text.matchAll(
    /["'`](?:\/?data\/)?((?:scenes|env|gltf|fonts|reference|goldens)(?:\/[^"'`$\n]*)?)["'`]/g,
  )) {
    const source = join(dataFolder, path);
    const isPlain = existsSync(source) && (statSync(source).isFile() || path.endsWith('/'));
    if (isPlain) cpSync(source, join(site, 'data', path), { recursive: true });
  }
}

async function pack(site) {
  rmSync(site, { recursive: true, force: true });
  const entryPoints = ['driver.js', 'suite.js', ...suites.map((suite) => `suites/${suite}.js`)];
  const { metafile } = await build({
    entryPoints: entryPoints.map((file) => join(root, 'bench', file)),
    outdir: site,
    external: ['rayfront', 'rayfront/*'],
    bundle: true,
    splitting: true,
    format: 'esm',
    metafile: true,
  });
  for (const page of ['index.html', 'suite.html']) cpSync(join(root, 'bench', page), join(site, page));
  cpSync(join(root, 'dist'), join(site, 'rayfront'), { recursive: true });
  copyData(site, Object.keys(metafile.outputs));
  writeFileSync(join(site, 'files.json'), JSON.stringify(readdirSync(site, { recursive: true })));
}

const page = `index.html?${new URLSearchParams(runs.map((run) => ['run', run]))}`;
if (options.pack) {
  await pack(resolve(options.pack));
  console.log(`Serve ${options.pack} and open ${page}`);
  process.exit();
}

const site = join(root, 'target/bench-site');
await pack(site);
mkdirSync(output, { recursive: true });
await ensureBrowser();
const { launchChromium } = await import('../tests/harness/chromium.js');
const files = (await import('sirv')).default(site, { dev: true });
let finish;
const finished = new Promise((resolve) => (finish = resolve));
const server = await listen(async (request, response) => {
  if (request.method !== 'POST') return files(request, response);
  const body = await buffer(request);
  response.end();
  if (request.url === '/log') console.log(String(body));
  else if (request.url === '/done') finish(String(body));
  else writeFileSync(join(output, basename(request.url)), body);
});
const browser = await launchChromium(options.software ? undefined : HARDWARE_FLAGS);
await (await browser.newPage()).goto(`${server.origin}/${page}`);
const failure = await finished;
await browser.close();
server.close();
if (failure) fail(failure);
console.log(`Wrote results.json and results.md in ${output}`);
