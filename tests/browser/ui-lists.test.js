import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, openTab } from '../harness/index.js';
import { withNewUi, withUi } from './ui-page.js';

// One-pixel-aligned opaque quads have an exact answer: each pixel shows the last that covers it.
const SWEEPS = [
  [
    'U6: many items on one tile are drawn in order',
    { count: FULL ? 100_000 : 9000, size: [16, 16], reach: 1 },
  ],
  ['binning agrees with brute force for random boxes', { count: 300, size: [150, 70], reach: 1.5 }],
  ['binning holds across rounds and passes', { count: 300_000, size: [40, 24], reach: 30 }],
];
for (const [name, sweep] of SWEEPS) {
  test(name, async () => {
    const { wrong, items, passes } = await withUi(async ({ emptyUi, random }, { count, size, reach }) => {
      const [ui, next, [width, height]] = [await emptyUi(), random(count), size];
      const [rects, expected] = [new Float32Array(4 * count), new Uint32Array(width * height)];
      const colors = Uint32Array.from({ length: count }, (_, index) => 0xff000000 + index);
      for (let index = 0; index < count; index++) {
        const [x, y] = size.map((side) => Math.floor(side * (0.5 + (next() - 0.5) * reach)));
        // Later ones are smaller, so that many stay in view.
        const [w, h] = size.map((side) => Math.ceil(side * 0.4 * (next() * (1.001 - index / count)) ** 2));
        rects.set([x, y, w, h], 4 * index);
        for (let row = Math.max(y, 0); row < Math.min(y + h, height) && x + w > 0 && x < width; row++)
          expected.fill(colors[index], row * width + Math.max(x, 0), row * width + Math.min(x + w, width));
      }
      ui.quads({ rects, colors: new Uint8Array(colors.buffer) });
      const found = new Uint32Array((await ui.render({ width, height })).toImageData().data.buffer);
      return { wrong: found.filter((pixel, at) => pixel !== expected[at]).length, ...ui.statistics };
    }, sweep);
    assert.deepEqual([wrong, items, passes], [0, sweep.count, Math.ceil(sweep.count / 2 ** 18)]);
  });
}

test('a stroke at the end of a pass is still blended once', async () => {
  const [alpha, passes] = await withUi(async ({ emptyUi, pixelsOf }) => {
    const ui = await emptyUi();
    ui.quads({ rects: new Float32Array(4 * (2 ** 18 - 1)).fill(99) });
    ui.polyline([0, 8, 16, 8, 8, 0, 8, 16], { width: 4, color: '#ffffff80' });
    return [pixelsOf(await ui.render({ width: 16, height: 16 })).at(8, 8)[3], ui.statistics.passes];
  });
  assert.deepEqual([alpha, passes], [128, 2]);
});

test('the bulk path draws what single calls do, and only changes are uploaded', async () => {
  const { worst, uploads } = await withUi(async ({ emptyUi, pixelsOf, difference }) => {
    const [ui, uploads] = [await emptyUi(), []];
    const draw = async (fill) => {
      if (fill) ui.clear();
      fill?.();
      const picture = await ui.render({ width: 32, height: 16 });
      uploads.push(ui.statistics.uploadedBytes);
      return pixelsOf(picture);
    };
    const singly = (x) => () => {
      ui.quad({ x: 1.5, y: 2, width: 20, height: 9, radius: 4, color: '#ff8800cc' });
      ui.quad({ x, y: 4, width: 15, height: 11, radius: 2, color: '#0088ff80' });
      ui.text('A', { size: 11 });
    };
    const single = await draw(singly(9));
    await draw();
    const bulk = await draw(() => {
      const rects = Float32Array.of(1.5, 2, 20, 9, 9, 4, 15, 11);
      ui.quads({ rects, colors: Uint32Array.of(0xff8800cc, 0x0088ff80), radius: Float32Array.of(4, 2) });
      ui.text('A', { size: 11 });
    });
    await draw(singly(10));
    return { worst: difference(single, bulk).worst, uploads: uploads.slice(1) };
  });
  assert.deepEqual({ worst, uploads }, { worst: 0, uploads: [0, 0, 32] });
});

test('a group pans and zooms with no upload, under outer clips, in order, and any number of times', async () => {
  const results = await withUi(async ({ emptyUi, pixelsOf, difference }) => {
    const ui = await emptyUi();
    const [outer, inner] = [ui.createGroup(), ui.createGroup()];
    const leaf = (list) => {
      list.clip({ x: 2, y: 2, width: 20, height: 12, radius: 5 });
      list.quad({ width: 30, height: 30, color: '#08f' });
      list.text('Ag', { x: 3, size: 11, mode: 'sdf' });
    };
    const placed = (list, matrix, draw) => {
      list.save();
      list.transform(matrix);
      draw(list);
      list.restore();
    };
    const branch = (list, drawLeaf) => {
      placed(list, [1, 0, 0, 1, 0, 0], drawLeaf);
      list.polyline([0, 4, 40, 22], { width: 3, color: '#fc08' });
      placed(list, [1, 0.2, -0.2, 1, 16, 8], drawLeaf);
    };
    leaf(inner);
    branch(outer, (list) => list.group(inner));
    const draw = async (matrix, drawBranch) => {
      ui.clear();
      ui.quad({ width: 9, height: 32, color: 'green' });
      ui.save();
      ui.clip({ x: 4, y: 3, width: 40, height: 26, radius: 9 });
      placed(ui, matrix, drawBranch);
      ui.restore();
      ui.quad({ x: 20, width: 3, height: 32, color: 'red' });
      return pixelsOf(await ui.render({ width: 48, height: 32, background: '#000' }));
    };
    const matrices = [
      [1, 0, 0, 1, 0, 0],
      [1, 0, 0, 1, 3.3, -2],
      [2.5, 0, 0, 2.5, -9, -4],
    ];
    const [grouped, uploads, worst] = [[], [], []];
    for (const matrix of matrices) {
      grouped.push(await draw(matrix, () => ui.group(outer)));
      uploads.push(ui.statistics.uploadedBytes);
    }
    for (const matrix of matrices)
      worst.push(difference(grouped.shift(), await draw(matrix, () => branch(ui, leaf))).worst);
    [outer, inner].forEach((group) => group.destroy());
    return { uploads: uploads.slice(1), worst: Math.max(...worst) };
  });
  assert.deepEqual(results.uploads, [0, 0]);
  assert.ok(results.worst <= 1, `off by ${results.worst}`);
});

test('bad input and passed limits are named errors, after which the UI works', async () => {
  const { failures, pixel } = await withUi(async ({ emptyUi, shot }) => {
    const [gpu, ui] = [await harness.gpu(), await emptyUi()];
    const [box, chain] = [{ width: 4, height: 4 }, []];
    const cases = {
      size: () => ui.quad({ x: 1, y: 1, w: 4, h: 4 }),
      color: () => ui.quad({ ...box, color: '#ff00zz' }),
      gradient: () => ui.quad({ ...box, gradient: { stops: ['red'] } }),
      points: () => ui.bezier([0, 0, 1, 1]),
      cap: () => ui.polyline([0, 0, 1, 1], { cap: 'flat' }),
      colours: () => ui.quads({ rects: new Float32Array(12), colors: new Uint32Array(2) }),
      texture: () => ui.image('cat.png'),
      font: () => ui.text('a', { font: {} }),
      family: () => ui.text('a', { font: '12px; }' }),
      picture: () => ui.render({ width: 0, height: 4 }),
      large: () => ui.render({ width: 60_000, height: 4 }),
      aborted: () => ui.render({ ...box, signal: AbortSignal.abort() }),
      image: () => gpu.loadTexture(Uint8Array.of(137, 80, 78, 71, 1, 2, 3)),
      items: () => ui.quads({ rects: new Float32Array(4 * 3_000_001) }),
      dashes: () => ui.polyline([0, 0, 1e9, 0], { dash: [1, 1] }),
      clips: () => Array.from({ length: 65 }, () => ui.clip(box)),
      depth(group) {
        for (let level = 0; level < 20_000; level++) {
          const outer = ui.createGroup();
          outer.group(group);
          chain.push((group = outer));
        }
        ui.group(group);
      },
      cycle: (group) => [group.group(group), ui.group(group)],
      group: (group) => [ui.group(group), group.destroy()],
    };
    const failures = {};
    for (const [name, action] of Object.entries(cases)) {
      const group = ui.createGroup();
      ui.clear();
      failures[name] = (await harness.failure(async () => [await action(group), await ui.render(box)])).code;
      [group, ...chain.splice(0)].forEach((made) => made.destroy());
    }
    return { failures, pixel: (await shot(4, 4, () => ui.quad(box))).at(1, 1) };
  });
  const named = (code, names) => names.split(' ').map((name) => [name, code]);
  const expected = [
    ...named('invalid-argument', 'size color gradient points cap colours texture font family picture cycle'),
    ...named('limit-exceeded', 'large items dashes clips depth'),
  ];
  assert.deepEqual(failures, {
    ...Object.fromEntries(expected),
    aborted: 'aborted',
    image: 'invalid-file',
    group: 'destroyed',
  });
  assert.deepEqual(pixel, [255, 255, 255, 255]);
});

test('a custom kind sees its values, its bindings and what is behind it; its errors have a line', async () => {
  const { pixels, message } = await withUi(async ({ pixelsOf }) => {
    const gpu = await harness.gpu();
    const code = `var<uniform> blue: f32;
      fn shadeItem(item: RtUiFragment) -> vec4f {
        if item.kind == 1 { return vec4f(1 - item.behind.rgb, 1); }
        return vec4f(item.position.x / item.size.x, item.values[1].y, blue, 1);
      }`;
    const ui = await gpu.createUi({ code, bindings: { blue: 0 } });
    ui.quad({ width: 16, height: 16, color: '#ff8000' });
    ui.custom({ kind: 1, width: 12, height: 12, radius: 6 });
    ui.custom({ x: 4, y: 14, width: 10, height: 2, values: [0, 0, 0, 0, 0, 0.2] });
    const { at } = pixelsOf(await ui.render({ width: 16, height: 16, bindings: { blue: 1 } }));
    ui.destroy();
    const { message } = await harness.failure(
      gpu.createUi({ code: code.replace('item.size', 'item.extent') }),
    );
    return { pixels: [at(6, 6), at(0, 0), at(5, 15)], message };
  });
  assert.deepEqual(pixels, [
    [0, 127, 255, 255],
    [255, 128, 0, 255],
    [38, 51, 255, 255],
  ]);
  assert.match(message, /^shader\.wgsl:4:/);
});

test("a user's pass reads and writes the frame between two lists, and a blur sees it", async () => {
  const tab = await openTab({ deviceScaleFactor: 2 });
  await tab.run(async () => {
    const gpu = await harness.gpu();
    const [below, above] = [await gpu.createUi(), await gpu.createUi()];
    const pass = await gpu.createComputePass({
      code: `#import ui/frame
        var<uniform> edge: i32;
        @compute @workgroup_size(8, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
          let pixel = vec2i(id.xy);
          if pixel.x >= edge { rtFrameStore(pixel, rtFrameLoad(pixel - vec2i(edge, 0)).bgra); }
        }`,
    });
    below.quad({ width: 10, height: 15, color: 'red' });
    above.quad({ x: 26, width: 4, height: 4, color: 'lime' });
    above.blur({ x: 10, y: 8, width: 10, height: 7, blur: 3 });
    const view = gpu.createWindow(document.body.appendChild(document.createElement('canvas')), {
      redraw: 'on-demand',
    });
    view.resize(30, 15);
    view.onFrame((frame) => {
      frame.draw(below);
      frame.draw(pass, { bindings: { edge: 40 } });
      frame.draw(above);
    });
    await harness.frames(3);
    await gpu.finish();
  });
  const { pixel } = await tab.screenshot('ui/tiers', 'canvas');
  const opaque = [
    [19, 2],
    [20, 2],
    [59, 29],
    [56, 2],
  ].map(([x, y]) => pixel(x, y).slice(0, 3));
  assert.deepEqual(opaque, [
    [255, 0, 0],
    [0, 0, 0],
    [0, 0, 255],
    [0, 255, 0],
  ]);
  assert.ok(pixel(22, 24)[0] > 60 && pixel(37, 24)[2] > 60, 'both neighbours bleed into the blur');
  await tab.close();
});

test('W3: after two lost devices the picture is the same, also for a render that was under way', async () => {
  const worst = await withUi(async ({ pixelsOf, difference }) => {
    const { loseDevice } = await import('/tests/browser/device-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const ui = await gpu.createUi();
    const group = ui.createGroup();
    group.text('Kept', { size: 12 });
    ui.image(gpu.createTexture({ width: 1, height: 1, data: Uint8Array.of(9, 99, 199, 255) }), { width: 24 });
    ui.group(group);
    ui.text('g', { x: 24, size: 12 });
    const draw = async () => pixelsOf(await ui.render({ width: 32, height: 16 }));
    const before = await draw();
    await loseDevice(gpu);
    const after = await draw();
    const [during] = await Promise.all([draw(), loseDevice(gpu)]);
    gpu.destroy();
    return [
      difference(before, after).worst,
      difference(before, during).worst,
      before.at(1, 15)[2],
      ui.destroyed,
    ];
  });
  assert.deepEqual(worst, [0, 0, 199, true]);
});

test('W4: 100 UIs, groups and images leave GPU and wasm memory flat', async () => {
  const [early, late] = await withNewUi(async ({ emptyUi }) => {
    const [gpu, kept, readings] = [await harness.gpu(), await emptyUi(), []];
    for (let round = 1; round <= 100; round++) {
      const [ui, texture] = [await gpu.createUi(), gpu.createTexture({ width: 32, height: 32 })];
      const group = ui.createGroup();
      group.quads({ rects: new Float32Array(4000).fill(99) });
      ui.group(group);
      ui.image(texture, { x: 99 });
      ui.text(`${round} `.repeat(99), { x: 99, size: 9 + round / 10 });
      await ui.render({ width: 1, height: 1 });
      (round % 2 ? [ui, texture] : [texture, ui]).forEach((resource) => resource.destroy());
      if (round % 50 === 0) readings.push({ ...gpu.memory, lists: kept.statistics.wasmBytes });
    }
    return readings;
  });
  assert.deepEqual(late, early);
});
