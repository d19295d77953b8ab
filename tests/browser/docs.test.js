// Runs the samples of the README and the manual. One in JavaScript sees the variables of those above it on its page.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/process.js';
import { openTab } from '../harness/index.js';
import { preamble } from '../harness/server.js';

const floats = Buffer.from(new Float32Array([-1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1]).buffer);
const slide = {
  channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
  samplers: [{ input: 1, output: 2 }],
};
const MODEL = JSON.stringify({
  asset: { version: '2.0' },
  scenes: [{ nodes: [0] }],
  nodes: [{ name: 'Armrest', mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
  materials: [{ name: 'Fabric' }],
  animations: ['Walk', 'Blink'].map((name) => ({ name, ...slide })),
  buffers: [
    { byteLength: floats.length, uri: `data:application/octet-stream;base64,${floats.toString('base64')}` },
  ],
  bufferViews: [{ buffer: 0, byteLength: floats.length }],
  accessors: [
    { count: 3, type: 'VEC3', min: [-1, 0, 0], max: [1, 1, 0] },
    { count: 2, type: 'SCALAR', byteOffset: 36, min: [0], max: [1] },
    { count: 2, type: 'VEC3' },
  ].map((accessor) => ({ bufferView: 0, componentType: 5126, ...accessor })),
});

/** What stands in for the files that samples name, by extension. */
const FILES = {
  glb: MODEL,
  hdr: Buffer.concat([
    Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n'),
    Buffer.alloc(8, 128),
  ]),
  woff2: readFileSync(
    join(root, 'node_modules/@fontsource/fira-sans/files/fira-sans-latin-400-normal.woff2'),
  ),
  webp: readFileSync(join(root, 'examples/triangle/expected.png')),
};

/** Serves those, and the package from wherever a sample says that it was installed. */
async function serveFiles(page) {
  await page.route(/\.(glb|hdr|webp|woff2)$/, (route) =>
    route.fulfill({ body: FILES[route.request().url().split('.').at(-1)] }),
  );
  await page.route(/\/rayfront\/dist\//, (route) =>
    route.fulfill({ path: join(root, 'dist', route.request().url().split('/rayfront/dist/')[1]) }),
  );
}

/** The variables that samples take for granted. */
const GIVEN = {
  gpu: 'await harness.gpu()',
  scene: "await (await harness.gpu()).loadScene('model.glb')",
  canvas: "document.querySelector('canvas')",
  bar: "document.createElement('progress')",
  event: '{ offsetX: 1, offsetY: 1 }',
  interleaved: 'new ArrayBuffer(24 * 20)',
  heights: '(await harness.gpu()).createBuffer(new Float32Array(256))',
  texture: "await (await harness.gpu()).loadTexture('linen.webp')",
};

const THREE = "(await import('three'))";
const VIEWER = `await import('rayfront/viewer').then(() => document.body.insertAdjacentHTML('beforeend', '<rayfront-viewer src="model.glb"></rayfront-viewer>'))`;

/** Where a page takes others for granted. */
const GIVEN_ON = {
  'docs/three.md': {
    scene: `new ${THREE}.Scene()`,
    camera: `new ${THREE}.PerspectiveCamera()`,
    renderer: 'undefined',
  },
  'docs/viewer.md': { viewer: VIEWER },
};

/** The samples as the body of one async function. Pictures are made tiny, for the software adapter. */
function program(page, samples) {
  const text = samples.join('{\n') + '}'.repeat(samples.length - 1);
  const given = Object.entries({ ...GIVEN, ...GIVEN_ON[page] }).filter(([name]) =>
    new RegExp(`\\b${name}\\b`).test(text),
  );
  const body = text
    .replace(/^import (?:\* as )?(.*) from (.*);/gm, 'const $1 = await import($2);')
    .replace(/width: \d{4}, height: \d+/g, 'width: 8, height: 8')
    .replace(/samples: \d+/g, 'samples: 1');
  return `(async () => { ${given.map(([name, value]) => `const ${name} = ${value};`).join('')} {\n${body}} })()`;
}

/** Opens an HTML sample, and waits for its script to end. Only one that needs a bundler gets the harness's import map. */
async function openHtml(t, sample) {
  const head = /importmap|<script[^>]* src=/.test(sample)
    ? '<!doctype html><link rel="icon" href="data:," />'
    : preamble();
  const body =
    head + sample.replace(/(<script type="module">.*?)<\/script>/s, '$1;globalThis.ended = true</script>');
  async function prepare(page) {
    await serveFiles(page);
    await page.route('/sample.html', (route) => route.fulfill({ body, contentType: 'text/html' }));
  }
  const tab = await openTab({ path: '/sample.html', prepare, deviceScaleFactor: 0.1 });
  t.after(() => tab.close());
  await tab.run(async () => {
    const isInline = document.querySelector('script[type=module]:not([src])');
    while (isInline && !globalThis.ended) await new Promise(requestAnimationFrame);
  });
  return tab;
}

/** Resolves to the names of the viewer's materials, once it has a picture. */
async function viewerShown() {
  const viewer = document.querySelector('rayfront-viewer');
  if (!viewer.matches(':defined')) throw new Error('the sample does not define the element');
  await viewer.toBlob({ width: 4, height: 4, samples: 1 });
  return viewer.scene.materials.map(({ name }) => name);
}

const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((file) => `docs/${file}`)];
for (const page of pages.filter((file) => file.endsWith('.md'))) {
  const text = readFileSync(join(root, page), 'utf8');

  test(`the links of ${page} lead somewhere`, () => {
    const targets = [...text.matchAll(/\]\(([^):#]+)[)#]/g)].map(([, target]) => target);
    assert.deepEqual(
      targets.filter((target) => !existsSync(join(root, dirname(page), target))),
      [],
    );
  });

  const samplesIn = (language) =>
    Array.from(text.matchAll(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}`, 'gms')), ([, code]) => code);

  for (const [at, sample] of samplesIn('html').entries()) {
    test(`HTML sample ${at + 1} of ${page} runs`, async (t) => {
      const tab = await openHtml(t, sample);
      if (sample.includes('<rayfront-viewer')) assert.deepEqual(await tab.run(viewerShown), ['Fabric']);
    });
  }

  const samples = samplesIn('js');
  if (samples.length === 0) continue;
  test(`the samples of ${page} run`, async (t) => {
    const tab = await openTab({ prepare: serveFiles, viewport: { width: 16, height: 16 } });
    t.after(() => tab.close());
    await tab.run(() => (document.body.innerHTML = '<canvas width="8" height="8"></canvas>'));
    await tab.run(program(page, samples));
    await tab.run(() => harness.frames(2));
  });
}
