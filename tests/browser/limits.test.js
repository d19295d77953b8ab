import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/process.js';
import { FULL, inPage } from '../harness/index.js';

test('docs/limits.md explains every error code, and Rust and TypeScript have the same ones', () => {
  const codes = (file, pattern) =>
    Array.from(readFileSync(join(root, file), 'utf8').matchAll(pattern), ([, code]) => code);
  const typed = codes('www/lib/error.ts', /^ {2}\| '(.+)'/gm);
  assert.deepEqual(codes('crate/error/src/lib.rs', /=> "(.+)",/g), typed);
  assert.deepEqual(codes('docs/limits.md', /(?<=^## Errors$.*)^\| `([a-z-]+)` /gms), typed);
});

test('what is past a limit is refused before memory is taken for it', async () => {
  const outcomes = await inPage(async () => {
    const { Draft } = await import('/tests/browser/gltf-helper.js');
    const { resourcesOf } = await import('/tests/browser/misuse-calls.js');
    const gpu = await harness.gpu();
    const { mesh, tlas, scene, buffer } = await resourcesOf(gpu);
    const pipeline = await gpu.createRayPipeline({ code: 'fn raygen(id: vec3u) {}' });
    const tracer = await gpu.createPathTracer({ scene });
    const model = (change) => {
      const draft = new Draft();
      Object.assign(draft.json, change);
      return gpu.loadScene(draft.files());
    };
    const vertices = { type: 'VEC3', componentType: 5126, count: 1e9 };
    const exr = new Uint8Array(
      await (
        await (await pipeline.render({ width: 3, height: 5, tlas })).toBlob('image/x-exr')
      ).arrayBuffer(),
    );
    const box = new TextDecoder('latin1').decode(exr).indexOf('dataWindow\0box2i\0') + 21;
    exr.set(new Uint8Array(Int32Array.of(0, 0, 99_999, 99_999).buffer), box);
    const attempts = {
      'a billion vertices': () => model({ accessors: [vertices, { ...vertices, type: 'VEC2' }] }),
      'a node cycle': () => model({ nodes: [{ children: [1] }, { children: [0] }] }),
      'an HDR header': () => gpu.loadEnvironment(new Blob(['#?RADIANCE\n\n-Y 100000 +X 100000\n'])),
      'an EXR header': () => gpu.loadEnvironment(exr),
      'a buffer': () => gpu.createBuffer({ type: Float32Array, length: 1e9 }),
      'a resize': () => buffer.resize(2 ** 40),
      'a texture': () => gpu.createTexture({ width: 100_000, height: 100_000 }),
      layers: () => gpu.createTexture({ width: 1, height: 1, layers: 100_000 }),
      instances: () => tlas.add({ mesh, count: 2 ** 20 }),
      launches: () => pipeline.dispatch({ tlas, size: [65_536, 65_536] }),
      'a picture': () => pipeline.render({ tlas, width: 60_000, height: 60_000 }),
      'a still': () => tracer.render({ width: 60_000, height: 60_000 }),
    };
    const outcomes = {};
    for (const [name, attempt] of Object.entries(attempts)) {
      const before = gpu.memory;
      const { code } = await harness.failure(attempt);
      const taken = gpu.memory.gpuBytes + gpu.memory.wasmBytes - before.gpuBytes - before.wasmBytes;
      outcomes[name] = taken < 2 ** 20 ? code : `${taken} bytes were taken`;
    }
    return outcomes;
  });
  for (const [name, code] of Object.entries(outcomes))
    assert.equal(code, name === 'a node cycle' ? 'invalid-file' : 'limit-exceeded', name);
});

test('damaged files and stages work or are named, whichever decoder reads them', async () => {
  const refusals = await inPage(
    async (rounds) => {
      const { seeded } = await import('/tests/browser/accel-helper.js');
      const { STAGES } = await import('/tests/browser/misuse-calls.js');
      const gpu = await harness.gpu();
      const fetched = (name) => fetch(`/examples/compressed-assets/${name}`);
      const blank = await gpu.createRayPipeline({ code: 'fn raygen(id: vec3u) {}' });
      const picture = await blank.render({ width: 9, height: 9, tlas: await gpu.createTlas() });
      const table = { miss: ['sky'], hitGroups: [{ closestHit: 'hit' }] };
      const kinds = [
        [await fetched('draco-ktx2.glb'), (bytes) => gpu.loadScene(bytes)],
        [await fetched('meshopt-webp.glb'), (bytes) => gpu.loadScene(bytes)],
        [await picture.toBlob('image/x-exr'), (bytes) => gpu.loadEnvironment(bytes)],
        [
          new Blob([STAGES]),
          (bytes) => gpu.createRayPipeline({ code: new TextDecoder().decode(bytes), ...table }),
        ],
      ];
      const refusals = kinds.map(() => 0);
      for (const [kind, [file, load]] of kinds.entries()) {
        const whole = new Uint8Array(await file.arrayBuffer());
        (await load(whole)).destroy();
        // A .glb is damaged after its JSON, which the native tests cover.
        const first = kind < 2 ? 28 + new DataView(whole.buffer).getUint32(12, true) : 0;
        for (let seed = 0; seed < rounds; seed++) {
          const [random, bytes] = [seeded(seed), whole.slice()];
          const place = () => first + Math.floor(random() ** 2 * (bytes.length - first));
          for (let n = 0; n <= seed % 4; n++) bytes[place()] = seed % 2 ? 128 * random() : bytes[place()];
          try {
            (await load(bytes)).destroy();
          } catch (error) {
            if (!(error instanceof rayfront.RayfrontError))
              throw new Error(`${kind}, seed ${seed}`, { cause: error });
            refusals[kind]++;
          }
        }
      }
      return refusals;
    },
    FULL ? 150 : 6,
  );
  assert.ok(refusals.every(Boolean), `the damage misses a decoder: ${refusals}`);
});
