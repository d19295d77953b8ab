import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL } from '../harness/index.js';
import { withUi } from './ui-page.js';
import { scenes } from './ui-scenes.js';

for (const [index, name] of Object.keys(scenes).entries()) {
  test(`${name} match a 2D canvas`, async (t) => {
    for (const pixelRatio of FULL ? [1, 1.25, 2] : [index % 3 === 1 ? 1.25 : 1]) {
      const { mean, worst, far } = await withUi(
        async ({ versusCanvas }, name, pixelRatio) => {
          const { scenes } = await import('/tests/browser/ui-scenes.js');
          return versusCanvas(`${name} ${pixelRatio}`, 240 * pixelRatio, 120 * pixelRatio, scenes[name], {
            pixelRatio,
          });
        },
        name,
        pixelRatio,
      );
      const found = `at ${pixelRatio}×: mean ${mean.toFixed(3)}, worst ${worst}, ${(100 * far).toFixed(3)}% over 32`;
      t.diagnostic(found);
      assert.ok(mean < 1 && far < 0.005, found);
    }
  });
}

test('colours blend as in CSS, and a picture is transparent by default', async () => {
  const { over, alone, data } = await withUi(async ({ emptyUi, pixelsOf }) => {
    const ui = await emptyUi();
    ui.quad({ width: 1, height: 1, color: 'blue' });
    ui.quad({ width: 2, height: 1, color: '#ff000080' });
    ui.quad({ x: 2, width: 1, height: 1, color: [0.5, 0, 1] });
    const picture = await ui.render({ width: 4, height: 1 });
    const { at } = pixelsOf(picture);
    return { over: at(0, 0), alone: [at(1, 0), at(2, 0), at(3, 0)], data: [...picture.data.subarray(4, 8)] };
  });
  assert.deepEqual(over, [128, 0, 127, 255]);
  assert.deepEqual(alone, [
    [255, 0, 0, 128],
    [188, 0, 255, 255],
    [0, 0, 0, 0],
  ]);
  assert.deepEqual(
    data.map((value) => Math.round(255 * value)),
    [128, 0, 0, 128],
  );
});

test('a translucent stroke is blended once, at joints and where it crosses itself', async () => {
  const alphas = await withUi(async ({ shot }) => {
    const style = { width: 9, color: '#ffffff80', join: 'round' };
    const image = await shot(96, 48, (ui) => {
      ui.polyline(
        [
          [6, 6],
          [40, 42],
          [40, 6],
          [6, 42],
        ],
        style,
      );
      ui.bezier([52, 42, 120, -10, 20, -10, 90, 42], style);
    });
    const all = image.data.filter((_, at) => at % 4 === 3);
    return [Math.max(...all), image.at(23, 24)[3], image.at(40, 7)[3]];
  });
  assert.deepEqual(alphas, [128, 128, 128]);
});

test('dashes keep their length beside a long gap, and dots are drawn far from the origin', async () => {
  const { mean, far } = await withUi(({ versusCanvas }) =>
    versusCanvas('dashes and dots', 240, 60, (list) => {
      list.polyline([5, 8, 230, 8], { width: 6, dash: [20, 1e6] });
      list.polyline([40, 8, 230, 8], { width: 6, dash: [0, 1e6], cap: 'round' });
      list.polyline([60, 8, 230, 8], { width: 6, dash: [0, 10] });
      list.polyline([8, 20, 228, 28], { width: 6, dash: [0, 12], cap: 'square' });
      list.translate(-40_000, 0);
      list.polyline([40_005, 44, 40_230, 44], { width: 6, dash: [0, 10], cap: 'round' });
    }),
  );
  assert.ok(mean < 1 && far < 0.005, `mean ${mean}, ${far} over 32`);
});

test('U5: touching rectangles leave no seam, and their outer edge is still smooth', async () => {
  const results = await withUi(async ({ shot }) => {
    const grid = (step, color, degrees) => (ui) => {
      ui.rotate(degrees);
      for (let cell = 0; cell < 100; cell++)
        ui.quad({
          x: step * (cell % 10) - 12,
          y: step * Math.floor(cell / 10) - 12,
          width: step,
          height: step,
          color,
        });
    };
    const ranges = [];
    for (const draw of [grid(7, '#fff', 0), grid(20 / 3, '#ffffff80', 0), grid(7, '#fff', 10)]) {
      const { data } = await shot(32, 32, draw, { pixelRatio: 1.25, background: '#000' });
      const reds = data.filter((_, at) => at % 4 === 0);
      ranges.push([Math.min(...reds), Math.max(...reds)]);
    }
    const twice = (ui) => [0, 1].forEach(() => ui.quad({ x: 0.5, width: 3, height: 3 }));
    return [...ranges, (await shot(4, 4, twice, { background: '#000' })).at(0, 0)[0]];
  });
  assert.deepEqual(results, [[255, 255], [128, 128], [255, 255], 191]);
});

test('NaN, negative and huge shapes draw nothing wrong', async () => {
  const { nothing, huge, gap } = await withUi(async ({ shot }) => {
    const count = ({ data }) => data.filter((byte) => byte > 0).length;
    const nothing = await shot(16, 16, (ui) => {
      for (const bad of [
        { x: NaN },
        { width: NaN },
        { width: -9, x: 12 },
        { height: 0 },
        { x: Infinity },
        { y: 1e30 },
      ]) {
        const box = { width: 9, height: 9, ...bad };
        ui.quad(box);
        ui.quad({ ...box, border: { width: 1, color: 'red' } });
        ui.shadow(box);
        ui.blur(box);
        ui.save();
        ui.clip(box);
        ui.quad({ width: 16, height: 16 });
        ui.restore();
      }
      ui.quads({ rects: Float32Array.of(NaN, 0, 9, 9, 9, 9, -5, -5) });
      ui.circle({ x: 8, y: 8, radius: -4 });
      ui.text('A', { x: NaN });
      ui.text('A', { size: 0 });
      ui.polyline([0, 0, 9, 9], { width: NaN });
      ui.polyline([4, 4, 4, 4]);
      ui.bezier([0, 0, NaN, 4, 9, 9]);
      for (const scale of [0, NaN, Infinity]) {
        ui.save();
        ui.scale(scale);
        ui.quad({ width: 9, height: 9 });
        ui.text('A');
        ui.bezier([0, 0, 9, 0, 9, 9]);
        ui.restore();
      }
    });
    const huge = [];
    for (const box of [
      { width: Infinity, height: 1e38 },
      { x: -1e30, y: -1e30, width: 3e30, height: 3e30, radius: 1e9 },
      { width: 16, height: 16, radius: NaN },
      { width: 16, height: 16, radius: [-1, NaN, 0, 0], border: { width: NaN, color: 'red' }, color: '#fff' },
    ])
      huge.push((await shot(16, 16, (ui) => ui.quad(box))).data.every((byte) => byte === 255));
    const gap = await shot(16, 2, (ui) =>
      ui.polyline([-1e6, 1, 4, 1, NaN, NaN, 12, 1, 1e6, 1], { width: 2 }),
    );
    return { nothing: count(nothing), huge, gap: [2, 8, 14].map((x) => gap.at(x, 0)[3]) };
  });
  assert.deepEqual(
    { nothing, huge, gap },
    { nothing: 0, huge: [true, true, true, true], gap: [255, 0, 255] },
  );
});

test('images are tinted, cut, filtered with mips and no fringes, and follow their texture', async () => {
  const result = await withUi(async ({ emptyUi, pixelsOf }) => {
    const [gpu, ui] = [await harness.gpu(), await emptyUi()];
    // Red beside a clear texel that hides green.
    const pair = gpu.createTexture({
      width: 2,
      height: 1,
      data: Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 0),
    });
    const cells = Uint32Array.from({ length: 64 * 64 }, (_, at) =>
      (at + (at >> 6)) % 2 ? 0xffffffff : 0xff000000,
    );
    const checks = gpu.createTexture({ width: 64, height: 64, data: cells });
    ui.image(pair, { width: 16 });
    ui.image(pair, { y: 8, width: 16, height: 4, filter: 'nearest', tint: '#808080' });
    ui.image(pair, { y: 12, width: 16, height: 4, source: { width: 1, height: 1 } });
    ui.image(checks, { x: 16, width: 13, radius: 6 });
    const draw = async () => pixelsOf(await ui.render({ width: 32, height: 16 })).at;
    const at = await draw();
    pair.write(Uint8Array.of(0, 0, 200, 255), { width: 1, height: 1 });
    const rewritten = (await draw())(1, 1);
    pair.destroy();
    const { code } = await harness.failure(draw);
    checks.destroy();
    const grey = [at(21, 5)[0], at(22, 6)[0], at(23, 6)[0]].every((value) => Math.abs(value - 128) < 3);
    const [fading, nearest] = [at(8, 4).slice(0, 3), [at(7, 9), at(8, 9)]];
    return { fading, nearest, part: at(15, 13), grey, corner: at(16, 0)[3], rewritten, code };
  });
  assert.deepEqual(result, {
    fading: [255, 0, 0],
    nearest: [
      [128, 0, 0, 255],
      [0, 0, 0, 0],
    ],
    part: [255, 0, 0, 255],
    grey: true,
    corner: 0,
    rewritten: [0, 0, 200, 255],
    code: 'destroyed',
  });
});

test('a backdrop blur is a Gaussian, also where it works on a smaller copy', async () => {
  for (const blur of [2, 12]) {
    const reds = await withUi(async ({ shot }, blur) => {
      const draw = (ui) => [
        ui.quad({ x: 40, width: 40, height: 8 }),
        ui.blur({ width: 80, height: 8, blur }),
      ];
      const { at } = await shot(80, 8, draw, { background: '#000' });
      return Array.from({ length: 80 }, (_, x) => at(x, 4)[0]);
    }, blur);
    const weight = (offset) => Math.exp(-0.5 * (offset / blur) ** 2) / (blur * Math.sqrt(2 * Math.PI));
    const exact = (x) =>
      Array.from({ length: 200 }, (_, at) => 255 * weight(40 + at - x)).reduce((a, b) => a + b);
    reds.forEach((red, x) =>
      assert.ok(Math.abs(red - exact(x)) < 2, `blur ${blur} at ${x}: ${red}, not ${exact(x)}`),
    );
  }
});
