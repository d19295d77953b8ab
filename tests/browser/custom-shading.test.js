import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage, needsData } from '../harness/index.js';

test("the example's own hit stage shows Sponza's textures", needsData, async () => {
  const colors = await inPage(async () => {
    const { code } = await import('/examples/custom-shading/stages.js');
    const gpu = await harness.gpu();
    const [scene, pipeline] = await Promise.all([
      gpu.loadScene('/data/scenes/sponza.glb'),
      gpu.createRayPipeline({ code, maxDepth: 2, maxEmits: 1 }),
    ]);
    const camera = { position: [-10, 2, -0.3], lookAt: [10, 3, -0.3], fovY: 60 };
    const picture = await pipeline.render({
      tlas: scene.tlas,
      width: 192,
      height: 108,
      bindings: { camera },
    });
    await harness.savePng('custom-shading-sponza', picture);
    const mean = ([left, top]) => {
      const sum = [0, 0, 0];
      for (let at = 0; at < 36; at++) {
        const pixel = 4 * ((top + Math.floor(at / 6)) * 192 + left + (at % 6));
        sum.forEach((_, lane) => (sum[lane] += picture.data[pixel + lane] / 36));
      }
      return sum;
    };
    return [
      [28, 96],
      [145, 98],
      [64, 30],
      [40, 74],
      [66, 96],
      [96, 96],
    ].map(mean);
  });
  const [red, green, blue, gold, sunlit, shaded] = colors;
  [red, green, blue].forEach((cloth, lane) => {
    assert.ok(cloth[lane] > 2 * Math.max(...cloth.toSpliced(lane, 1)), `${cloth}`);
  });
  assert.ok(gold[1] > 5 * red[1], 'the emblem on the red cloth');
  assert.ok(sunlit[0] > 3 * shaded[0], `${sunlit} and ${shaded}`);
});
