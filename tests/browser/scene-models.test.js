import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { dataFolder, FULL, inPage, needsData } from '../harness/index.js';

/** One of each kind of storage, which `npm test` always loads. */
const SAMPLE = /Truck|ToyCar|Lamp|Spaces|Unicode|Quantized|Fox|Instancing|Modes|Sparse|Embedded/;

const folder = join(dataFolder, 'gltf');
const models = (existsSync(folder) ? readdirSync(folder, { recursive: true }) : []).filter(
  (path) => /\.gl(b|tf)$/.test(path) && (FULL || SAMPLE.test(path)),
);

test('there are models to load', needsData, () => assert.ok(models.length >= 11));

for (const path of models) {
  test(`${path} loads, fills its bounds and shades with no NaN`, async () => {
    const { bounds, traced, surfaces } = await inPage(
      async (url) => {
        const { probe, tracedBounds } = await import('/tests/browser/scene-helper.js');
        const gpu = await harness.gpu();
        const scene = await gpu.loadScene(url);
        const { bounds } = scene;
        const reach = Math.hypot(...bounds.size);
        const rays = Array.from({ length: 200 }, (_, ray) => {
          const way = [Math.sin(ray), Math.cos(ray * 1.7), Math.sin(ray * 2.9 + 1)];
          const through = bounds.min.map(
            (least, axis) => least + bounds.size[axis] * ((ray * [0.819, 0.671, 0.55][axis]) % 1),
          );
          return [...through.map((at, axis) => at - 2 * reach * way[axis]), ...way];
        });
        const result = {
          bounds,
          traced: await tracedBounds(scene, 24),
          surfaces: await probe(gpu, scene, ...rays),
        };
        scene.destroy();
        return result;
      },
      `/data/gltf/${encodeURI(path)}`,
    );

    const margin = 1e-4 * Math.hypot(...bounds.size);
    assert.ok(traced.hits > 10, `${traced.hits} rays hit it`);
    assert.ok(
      traced.min.every(
        (least, axis) => least >= bounds.min[axis] - margin && traced.max[axis] <= bounds.max[axis] + margin,
      ),
    );
    const hit = surfaces.filter(Boolean);
    assert.ok(hit.length > 0);
    for (const surface of hit) {
      assert.ok(Object.values(surface).flat().every(Number.isFinite), JSON.stringify(surface));
      assert.ok(Math.abs(Math.hypot(...surface.normal) - 1) < 1e-3);
    }
  });
}
