import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import sirv from 'sirv';
import { root } from '../../scripts/process.js';
import { dataFolder, inPage, needsData, openTab } from '../harness/index.js';
import { assertLike } from '../harness/like.js';
import { listen } from '../harness/server.js';
import { Draft } from './gltf-helper.js';

test('a model loads from bytes, a Blob, a data URL and picked files, however their names are spelled', async () => {
  const widths = await inPage(async () => {
    const { Draft, png } = await import('/tests/browser/gltf-helper.js');
    const gpu = await harness.gpu();
    const image = await png('red', 3);
    const { buffer } = new Draft();
    const whole = new Draft().paint(URL.createObjectURL(image)).text(URL.createObjectURL(buffer));
    const picked = (uri, name) => [
      new File([image], name),
      new File(['x'], '._Model.GLTF'),
      new File([buffer], 'DATA.BIN'),
      new File([`\ufeff${new Draft().paint(uri).text('./data.bin')}\r\n`], 'Model.GLTF', {
        type: 'text/html',
      }),
    ];
    const dropped = new DataTransfer();
    for (const file of picked('a.png', 'a.png')) dropped.items.add(file);
    const sources = [
      new Blob([whole]),
      new TextEncoder().encode(`xx${whole}`).subarray(2),
      new TextEncoder().encode(whole).buffer,
      `data:application/json,${encodeURIComponent(whole)}`,
      dropped,
      dropped.files,
      picked('my%20map.png', 'my map.png'),
      picked('textures\\100% #2.png', '100% #2.png'),
      picked('C:\\Users\\me\\Caf\u00e9.PNG', 'cafe\u0301.png'),
      new Map([
        ['b/a.png', await png('red', 9)],
        ['m/t/a.png', image],
        ['m/x/m.gltf', new Blob([new Draft().paint('../t/a.png').text('/d')])],
        ['d', buffer],
      ]),
    ];
    const widths = [];
    for (const source of sources) {
      const scene = await gpu.loadScene(source);
      widths.push([scene.bounds.size[0], scene.material('Paint').get().baseColorTexture.width]);
      scene.destroy();
    }
    return widths;
  });
  assert.deepEqual(widths, Array(10).fill([2, 3]));
});

test('URIs follow a redirect or a baseUrl, with progress; a 404 page and an abort say so', async (t) => {
  const draft = new Draft();
  const files = {
    '/files/model': draft.text('sub\\50% #1.bin?v=2'),
    '/files/sub/50%25%20%231.bin': Buffer.from(await draft.buffer.arrayBuffer()),
    '/app.glb': '\n<!DOCTYPE html><title>Home</title>',
  };
  const server = await listen((request, response) => {
    const [path] = request.url.split('?');
    response.setHeader('access-control-allow-origin', '*');
    if (path === '/slow.glb') return void response.write('glTF');
    if (path === '/huge.glb') return void response.writeHead(200, { 'content-length': 3e9 }).write('glTF');
    response.statusCode = path === '/latest' ? 302 : files[path] ? 200 : 404;
    response.setHeader('location', '/files/model').end(files[path]);
  });
  t.after(() => server.close());
  const result = await inPage(
    async (origin) => {
      const gpu = await harness.gpu();
      const reports = [];
      const scenes = [
        await gpu.loadScene(`${origin}/latest?token=1`, { onProgress: (progress) => reports.push(progress) }),
        await gpu.loadScene(await (await fetch(`${origin}/files/model`)).blob(), {
          baseUrl: `${origin}/files/`,
        }),
      ];
      const triangles = scenes.map((scene) => scene.triangleCount);
      scenes.forEach((scene) => scene.destroy());
      const stop = new AbortController();
      const failures = await Promise.all(
        [
          gpu.loadScene(`${origin}/gone.glb`),
          gpu.loadScene(`${origin}/app.glb`),
          gpu.loadScene(`${origin}/huge.glb`),
          gpu.loadScene(`${origin}/slow.glb`, { signal: stop.signal, onProgress: () => stop.abort() }),
          gpu.loadScene(`${origin}/latest`, { signal: AbortSignal.abort() }),
        ].map(harness.failure),
      );
      return { triangles, progress: reports.at(-1), failures };
    },
    server.origin,
    { allow: /404/ },
  );
  const total = files['/files/model'].length + draft.buffer.size;
  assertLike(result, {
    triangles: [2, 2],
    progress: { done: total, total },
    failures: [
      { code: 'fetch-failed', message: /gone\.glb: the server answered 404/ },
      { code: 'invalid-file', message: /app\.glb: it is an HTML page/ },
      { code: 'limit-exceeded', message: /huge\.glb/ },
      { code: 'aborted' },
      { code: 'aborted' },
    ],
  });
});

test('large meshes, whose trees other workers build, keep their order and can be aborted', async () => {
  const result = await inPage(async () => {
    const { Draft } = await import('/tests/browser/gltf-helper.js');
    const { cube } = await import('/tests/browser/accel-helper.js');
    const gpu = await harness.gpu();
    const draft = new Draft();
    draft.json.nodes = [160, 1, 53].map((cuts, at) => ({
      mesh: draft.addMesh(cube(cuts, (point) => point.map((it) => it / (at + 1)))),
      translation: [3 * at, 0, 0],
    }));
    const scene = await gpu.loadScene(draft.files(), { precompile: false });
    const distances = [];
    for (const x of [0.1, 3.1, 6.1]) distances.push((await scene.raycast([x, 0.2, 5], [0, 0, -1])).distance);
    scene.destroy();

    const [before, abort, { postMessage }] = [gpu.memory.gpuBytes, new AbortController(), Worker.prototype];
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.job === 'buildTree') setTimeout(() => abort.abort());
      postMessage.call(this, message, ...rest);
    };
    const failure = await harness.failure(
      gpu.loadScene(draft.files(), { precompile: false, signal: abort.signal }),
    );
    Worker.prototype.postMessage = postMessage;
    return { distances, failure, isFlat: gpu.memory.gpuBytes <= before };
  });
  assertLike(result, { distances: [4, 4.5, 14 / 3], failure: { code: 'aborted' }, isFlat: true });
});

test('thousands of instances, whose transforms go up in batches, are all in place', async () => {
  const distances = await inPage(async () => {
    const { Draft } = await import('/tests/browser/gltf-helper.js');
    const draft = new Draft();
    const places = Array.from({ length: 8192 }, (_, at) => [3 * at, 0, -at]);
    const attributes = { TRANSLATION: draft.add('VEC3', places.flat()) };
    draft.json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes } };
    const scene = await (await harness.gpu()).loadScene(draft.files());
    const hits = await Promise.all(
      [0, 4095, 4096, 8191].map((at) => scene.raycast([3 * at, 0.5, 1], [0, 0, -1])),
    );
    scene.destroy();
    return hits.map(({ distance }) => Math.round(distance));
  });
  assert.deepEqual(distances, [1, 4096, 4097, 8192]);
});

test('a tracer takes over the shaders that the load of its model began', async () => {
  const compiled = await inPage(async () => {
    const { Draft } = await import('/tests/browser/gltf-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const draft = new Draft();
    draft.primitive.material = 1;
    draft.json.materials = [
      { extensions: { KHR_materials_sheen: { sheenColorFactor: [1, 1, 1] } } },
      { alphaMode: 'MASK', emissiveFactor: [1, 0, 0] },
    ];
    const [labels, { createComputePipelineAsync }] = [[], GPUDevice.prototype];
    GPUDevice.prototype.createComputePipelineAsync = function (descriptor) {
      labels.push(descriptor.label);
      return createComputePipelineAsync.call(this, descriptor);
    };
    const scene = await gpu.loadScene(draft.files(), { precompile: true });
    const duringLoad = labels.splice(0);
    await gpu.createPathTracer({ scene, environment: null });
    Object.assign(GPUDevice.prototype, { createComputePipelineAsync });
    gpu.destroy();
    return { hasShade: duringLoad.includes('shade'), afterwards: labels };
  });
  assert.deepEqual(compiled, { hasShade: true, afterwards: [] });
});

test('a tree that arrives after the load replaces the stand-in, and a render goes on', async () => {
  const result = await inPage(async () => {
    const { Draft } = await import('/tests/browser/gltf-helper.js');
    const { cube } = await import('/tests/browser/accel-helper.js');
    const gpu = await harness.gpu();
    const draft = new Draft();
    draft.json.nodes[0].mesh = draft.addMesh(cube(53));
    const { postMessage } = Worker.prototype;
    let build;
    Worker.prototype.postMessage = function (message, ...rest) {
      const send = () => postMessage.call(this, message, ...rest);
      if (message.job !== 'buildTree') return send();
      build = () =>
        new Promise((resolve) => {
          this.addEventListener('message', ({ data }) => data.type === 'done' && setTimeout(resolve));
          send();
        });
    };
    const scene = await gpu.loadScene(draft.files(), { precompile: true });
    Worker.prototype.postMessage = postMessage;
    const tracer = await gpu.createPathTracer({ scene, environment: [1, 1, 1] });
    const render = async (options) =>
      (await tracer.render({ width: 8, height: 8, samples: 2, ...options })).data;
    const early = await render();
    const abort = new AbortController();
    const endless = harness.failure(render({ samples: 60_000, signal: abort.signal }));
    await build();
    const late = await render();
    abort.abort();
    const { code } = await endless;
    tracer.destroy();
    // The GPU's builder keeps its working memory, so a scene's size tells whose tree it has.
    const freed = async (it) => {
      await gpu.finish();
      const held = gpu.memory.gpuBytes;
      it.destroy();
      await gpu.finish();
      return held - gpu.memory.gpuBytes;
    };
    const extra =
      (await freed(scene)) - (await freed(await gpu.loadScene(draft.files(), { precompile: false })));
    const isSmall = extra < 48 * 12 * 53 ** 2;
    return { code, isSmall, isSame: early.every((value, at) => Math.abs(value - late[at]) < 1e-4) };
  });
  assert.deepEqual(result, { code: 'aborted', isSmall: true, isSame: true });
});

test('a bad model names its cause, holds no memory, and the gpu goes on', async () => {
  const result = await inPage(async () => {
    const { Draft } = await import('/tests/browser/gltf-helper.js');
    const gpu = await harness.gpu();
    const changed = (change) =>
      Object.assign(new Draft(), { json: { ...new Draft().json, ...change } }).files();
    (await gpu.loadScene(new Draft().files())).destroy();
    const before = gpu.memory.gpuBytes;
    const failures = [];
    for (const source of [
      new Blob([new Draft().text()]),
      new Draft().paint('skin.png').files(),
      new Draft().paint('skin.png').files({ 'skin.png': new Blob(['not an image']) }),
      new Draft()
        .paint('skin.ktx2')
        .files({ 'skin.ktx2': new Blob([new Uint8Array([0xab, 75, 84, 88, 32, 50, 48, 0xbb, 13, 10])]) }),
      new Draft().files({ 'model.bin': new Blob(['short']) }),
      changed({ extensionsRequired: ['ACME_voxels'] }),
      changed({ accessors: [{ type: 'VEC3', componentType: 5126, count: 1e9 }] }),
      [new File([''], 'a.obj'), new File([''], 'a.mtl')],
      42,
    ]) {
      failures.push(await harness.failure(gpu.loadScene(source)));
    }
    const grown = gpu.memory.gpuBytes - before;
    const scene = await gpu.loadScene(new Draft().files());
    const { distance } = await scene.raycast([0, 0, 3], [0, 0, -2]);
    scene.destroy();
    return { failures, isFlat: grown <= 0, distance };
  });
  assertLike(result, {
    isFlat: true,
    distance: 3,
    failures: [
      { code: 'not-found', message: /needs the file "model\.bin"/ },
      { code: 'not-found', message: /needs the file "skin\.png"/ },
      { code: 'invalid-file', message: /cannot decode skin\.png/ },
      { code: 'invalid-file', message: /skin\.ktx2: the KTX2 file/ },
      { code: 'invalid-file', message: /buffer 0 \(model\.bin\) is truncated/ },
      { code: 'unsupported', message: /model\.gltf: it requires the extension ACME_voxels/ },
      { code: 'limit-exceeded', message: /1000000000/ },
      { code: 'not-found', message: /none of the 2 files/ },
      { code: 'invalid-argument' },
    ],
  });
});

test('what is skipped or scaled down comes as a warning', async () => {
  const { warnings, sizes } = await inPage(async () => {
    const { Draft, png } = await import('/tests/browser/gltf-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const thrifty = await rayfront.createGpu({ limits: 'default', memoryBudget: 2 ** 20 });
    const warnings = [];
    gpu.on('warning', ({ detail }) => warnings.push(detail));
    const draft = new Draft().paint('wide.png');
    draft.json.meshes[0].primitives.push({ ...draft.primitive, mode: 0 });
    const files = draft.files({ 'wide.png': await png('red', 16384, 4) });
    const scenes = [
      await gpu.loadScene(files),
      await thrifty.loadScene(files),
      await thrifty.loadScene(files, { maxTextureSize: 100 }),
    ];
    const sizes = scenes.map((scene) => scene.materials[0].get().baseColorTexture.width);
    [...scenes, gpu, thrifty].forEach((resource) => resource.destroy());
    return { warnings: warnings.sort(), sizes };
  });
  assertLike(warnings, [/skipped 1 primitives that are points/, /wide\.png down from 16384×4 to 8192×2/]);
  assert.deepEqual(sizes, [8192, 256, 100]);
});

test('Draco and meshopt give the plain mesh, and damage to them is an error', needsData, async () => {
  const meshopt = readFileSync(join(dataFolder, 'gltf/BoxMeshopt.glb'));
  meshopt.fill(7, 28 + meshopt.readUInt32LE(12));
  const { plain, draco, packed, failures } = await inPage(
    async (damaged) => {
      const { probe } = await import('/tests/browser/scene-helper.js');
      const gpu = await harness.gpu();
      const look = async (path) => {
        const scene = await gpu.loadScene(`/data/gltf/${path}`);
        const { max } = scene.bounds;
        const hits = await probe(gpu, scene, [0.1, 0.2], [0.1, -9, 0.2, 0, 1, 0], [9, 0.1, 0.2, -1, 0, 0]);
        scene.destroy();
        return hits.map(({ normal, position }, ray) => [...normal, position[2 - ray] / max[0]]);
      };
      const files = new Map([
        ['Box.gltf', await (await fetch('/data/gltf/Box-Draco/Box.gltf')).blob()],
        ['Box.bin', new Blob(['DRACO'.padEnd(200, '\x02')])],
      ]);
      const failures = [
        await harness.failure(gpu.loadScene(files)),
        await harness.failure(gpu.loadScene(new Uint8Array(damaged))),
      ];
      return {
        plain: await look('Box.glb'),
        draco: await look('Box-Draco/Box.gltf'),
        packed: await look('BoxMeshopt.glb'),
        failures,
      };
    },
    [...meshopt],
  );
  assertLike(plain, [
    [0, 0, 1, 1],
    [0, -1, 0, -1],
    [1, 0, 0, 1],
  ]);
  assertLike([draco, packed], [plain, plain], 0.01);
  assertLike(failures, [
    { code: 'invalid-file', message: /Draco data/ },
    { code: 'invalid-file', message: /meshopt data/ },
  ]);
});

test('a dropped folder loads', needsData, async (t) => {
  const tab = await openTab();
  t.after(() => tab.close());
  await tab.run(async () => {
    const gpu = await harness.gpu();
    addEventListener('dragover', (event) => event.preventDefault());
    globalThis.dropped = new Promise((resolve) => {
      addEventListener(
        'drop',
        (event) => (event.preventDefault(), resolve(gpu.loadScene(event.dataTransfer))),
      );
    });
  });
  const session = await tab.page.context().newCDPSession(tab.page);
  const data = { items: [], files: [join(dataFolder, 'gltf/Box With Spaces')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 9, y: 9, data });
  assert.equal(await tab.run(async () => (await globalThis.dropped).triangleCount), 12);
});

test('the worker and its decoders run from another origin, and only those needed are fetched', async (t) => {
  const fetched = [];
  const serve = sirv(root, { dev: true });
  const cdn = await listen((request, response) => {
    fetched.push(request.url);
    serve(request, response.setHeader('access-control-allow-origin', '*'));
  });
  t.after(() => cdn.close());
  const triangles = await inPage(async (origin) => {
    const gpu = await (await import(`${origin}/dist/index.js`)).createGpu({ limits: 'default' });
    const { triangleCount } = await gpu.loadScene('/examples/compressed-assets/meshopt-webp.glb');
    gpu.destroy();
    return triangleCount;
  }, cdn.origin);
  assert.equal(triangles, 2 * 192 * 24);
  assert.deepEqual(
    fetched.filter((url) => /meshopt|draco|ktx2|exr/.test(url)),
    ['/dist/worker/meshopt.js'],
  );
});
