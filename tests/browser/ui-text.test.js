import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, needsData, openTab } from '../harness/index.js';
import { withNewUi, withUi } from './ui-page.js';

function assertNear(actual, expected, tolerance, what) {
  assert.ok(
    Math.abs(actual - expected) <= tolerance,
    `${what}: ${actual} is not within ${tolerance} of ${expected}`,
  );
}

test('text works with no font loaded, and then the text engine is not fetched', async () => {
  const files = [];
  const tab = await openTab({
    prepare: (page) => page.on('request', (request) => files.push(request.url())),
  });
  await tab.run(async () => void (await harness.gpu()));
  assert.deepEqual(
    files.filter((url) => /\/ui[/_.]/.test(url)),
    [],
  );
  const { ours, theirs } = await tab.run(async () => {
    const { textBeside } = await import('/tests/browser/ui-helper.js');
    return textBeside(
      'no font',
      'AVATAR office (12)',
      { size: 14, font: 'sans-serif' },
      'sans-serif',
      [144, 24],
    );
  });
  assertNear(ours.width, theirs.width, 0.2, 'width');
  for (const side of ['left', 'right', 'top', 'bottom']) assertNear(ours[side], theirs[side], 1, side);
  assert.ok(ours.steepness > 0.95 * theirs.steepness);
  assert.deepEqual(
    files.filter((url) => /wasm\/text/.test(url)),
    [],
  );
  await tab.close();
});

test('U1: text of 11 to 14 px, and text scaled 10×, is as sharp as a 2D canvas', needsData, async (t) => {
  const small = [11, 12, 13, 14].map((size) => ['Hamburgefonstiv', { size }, [112, 20]]);
  const scaled = ['greyscale', 'sdf'].map((mode) => ['Ra', { size: 12, scale: 10, mode }, [144, 128]]);
  for (const [text, style, size] of [...small, ...scaled]) {
    const { ours, theirs } = await withUi(
      async ({ textBeside, fontOf }, text, style, size) => {
        const { font, family } = await fontOf('FiraSans-Regular.ttf');
        return textBeside(`U1 ${Object.values(style)}`, text, { ...style, font }, family, size);
      },
      text,
      style,
      size,
    );
    const ratio = ours.steepness / theirs.steepness;
    t.diagnostic(`${JSON.stringify(style)}: edges are ${ratio.toFixed(2)} times as steep`);
    assert.ok(ratio > 0.9, `${JSON.stringify(style)}: ${ratio}`);
    assertNear(ours.sum / theirs.sum, 1, 0.12, 'ink');
  }
});

// The browser shapes the same file with HarfBuzz, so it is an independent reference.
const SAMPLES = [
  ['kerning and ligatures, from TrueType', 'FiraSans-Regular.ttf', 'AVATAR office'],
  ['WOFF2', 'SourceSansPro-Regular.ttf.woff2', 'Type fjord'],
  ['U2: Arabic with digits', 'NotoSansArabic-Regular.ttf', 'عام 2024 سعيد'],
  ['U2: Hebrew with digits and marks', 'NotoSerifHebrew-Regular.ttf', 'שָׁלוֹם 123 (אב)'],
  ['Devanagari conjuncts, from CFF', 'NotoSansDevanagari-Regular.otf', 'क्षत्रिय हिन्दी'],
  ['Chinese', 'NotoSerifCJKsc-Regular.otf', '中文排版'],
  ['U3: joined emoji and flags, from COLRv0', 'TwemojiMozilla-colr.woff2', '👨‍👩‍👧🇯🇵👍🏽'],
  ['COLRv1 gradients', 'NotoColorEmoji-Subset.ttf', '👀🎉🤠'],
];
for (const [name, file, text] of SAMPLES) {
  test(`${name}: as the browser draws it, loaded or as a fallback`, needsData, async () => {
    const results = await withUi(
      async ({ textBeside, fontOf }, file, text) => {
        const [{ font, family }, latin] = [await fontOf(file), await fontOf('MonaSans-VariableFont.ttf')];
        const beside = (label, font, css) =>
          textBeside(`${file} ${label}`, text, { size: 22, font }, css, [160, 48]);
        // With only a Latin font loaded, the browser must supply the glyphs, from a face that it knows.
        const fallback = /[a-z]/.test(text)
          ? [[family], family]
          : [[latin.font, family], `${latin.family},${family}`];
        return [await beside('loaded', font, `${family},sans-serif`), await beside('fallback', ...fallback)];
      },
      file,
      text,
    );
    for (const { ours, theirs, unlike } of results) {
      assertNear(ours.width, theirs.width, 1, 'width');
      assert.ok(theirs.sum > 50 && unlike < 0.2, `${unlike} of the ink differs`);
    }
  });
}

test(
  'glyphs move by quarters of a pixel, and LCD text blends each channel over what is opaque',
  needsData,
  async () => {
    const { centers, fringes, clear } = await withUi(async ({ shot, ink, fontOf }) => {
      const { font } = await fontOf('FiraSans-Regular.ttf');
      const stem = (style, background, letter = 'l') =>
        shot(16, 16, (ui) => ui.text(letter, { font, size: 13, x: 4, ...style }), { background });
      const centers = [];
      for (const x of [4, 4.25, 4.5, 4.75]) centers.push(ink(await stem({ x }, '#000', 'o')).x);
      const [onBlack, onColor] = [
        await stem({ mode: 'lcd' }, '#000'),
        await stem({ mode: 'lcd', color: '#f00' }, '#08f'),
      ];
      const columns = [3, 4, 5, 6, 7];
      const fringes = columns.map((x) => [onBlack.at(x, 8), onColor.at(x, 8)]);
      const alone = await stem({ mode: 'lcd' });
      return { centers, fringes, clear: columns.map((x) => alone.at(x, 8)).filter((pixel) => pixel[3] > 0) };
    });
    centers.forEach((center, step) => assertNear(center - centers[0], step / 4, 0.05, 'the centre'));
    const lit = fringes.filter(([mask]) => mask[0] + mask[2] > 40).map(([mask]) => mask);
    assert.ok(
      lit[0][2] > lit[0][0] + 40 && lit.at(-1)[0] > lit.at(-1)[2] + 40,
      'blue on the left, red on the right',
    );
    for (const [mask, blended] of fringes) {
      const expected = [mask[0], 0x88 * (1 - mask[1] / 255), 255 - mask[2]];
      expected.forEach((value, channel) => assertNear(blended[channel], value, 1.5, 'a channel'));
    }
    assert.ok(
      clear.length > 0 && clear.every(([r, g, b]) => r === g && g === b),
      'no fringes over transparency',
    );
  },
);

test('wrapping, alignment, measuring, carets, axes and features', needsData, async () => {
  const found = await withUi(async ({ emptyUi, shot, ink, fontOf }) => {
    const ui = await emptyUi();
    const [{ font }, { font: variable }] = [
      await fontOf('FiraSans-Regular.ttf'),
      await fontOf('MonaSans-VariableFont.ttf'),
    ];
    const measure = (text, style) => ui.measureText(text, { font, ...style });
    const caret = (text, index, style) => ui.caretAt(text, index, { font, ...style });
    const { width } = measure('one two');
    const inkOf = async (style) =>
      ink(await shot(32, 24, () => ui.text('M', { font: variable, ...style }), { background: '#000' })).sum;
    const mixed = 'ab אבג 12 דה cd';
    return {
      lines: [width, width - 1, 12].map((maxWidth) => measure('one two', { maxWidth }).lines),
      breaks: [
        measure('a\r\n\nb\n').lines,
        measure('').lines,
        measure('a\nb', { size: 10, lineHeight: 2 }).height,
      ],
      starts: ['left', 'center', 'right'].map(
        (align) => caret('one two', 0, { maxWidth: width + 100, align }).x,
      ),
      rtlStart: caret('אב', 0, { maxWidth: 100 }).x,
      wrapped: caret('one two', 4, { maxWidth: width - 1, lineHeight: 1 }),
      order: [0, 3, 5, 7, 8, 10, 13].sort((a, b) => caret(mixed, a).x - caret(mixed, b).x),
      roundTrip: [0, 1, 2, 3, 4, 6, 7].map((index) =>
        ui.indexAt('offi😀e', caret('offi😀e', index), { font }),
      ),
      spaced: measure('one two', { letterSpacing: 2 }).width - width,
      kerning: measure('AV', { features: { kern: false } }).width - measure('AV').width,
      axes: variable.axes.wdth,
      widths: [75, 125].map((wdth) => measure('Mona', { font: variable, variations: { wdth } }).width),
      boldness: (await inkOf({ weight: 900 })) / (await inkOf({ weight: 200 })),
    };
  });
  assert.deepEqual(found.lines, [1, 2, 6]);
  assert.deepEqual(found.breaks, [4, 1, 40]);
  assert.deepEqual([...found.starts, found.rtlStart, found.spaced].map(Math.round), [0, 50, 100, 100, 14]);
  assert.deepEqual(found.wrapped, { x: 0, y: 16, height: 16 });
  assert.deepEqual(found.order, [0, 10, 7, 8, 5, 3, 13]);
  assert.deepEqual(found.roundTrip, [0, 1, 2, 3, 4, 6, 7]);
  assert.deepEqual(found.axes, { min: 75, default: 100, max: 125 });
  assert.ok(
    found.kerning > 0.2 && found.widths[1] > 1.3 * found.widths[0] && found.boldness > 2,
    JSON.stringify(found),
  );
});

test('tabs reach their stops, and a point past a wrapped line finds a caret on that line', async () => {
  const { columns, carets } = await withUi(async ({ emptyUi }) => {
    const [ui, font] = [await emptyUi(), 'monospace'];
    const space = ui.measureText(' ', { font }).width;
    const columns = ['\t', 'abc\t', 'abcdefgh\t', 'a\t\t'].map(
      (text) => ui.measureText(text, { font }).width / space,
    );
    const style = { font, maxWidth: 4.5 * space };
    return {
      columns,
      carets: ['one two', 'onetwo', 'one\ntwo'].map((text) => ui.indexAt(text, { x: 999 }, style)),
    };
  });
  assert.deepEqual(columns.map(Math.round), [8, 8, 16, 16]);
  assert.deepEqual(carets, [3, 3, 3]);
});

test('the cache of styles is misled neither by null nor by a list of fonts that changes', async () => {
  const { sizes, widths } = await withUi(async ({ emptyUi }) => {
    const [ui, font] = [await emptyUi(), ['serif']];
    const sizes = [null, undefined, 16].map((size) => ui.measureText('iii', { size, weight: 401 }).width);
    const widths = [
      ui.measureText('iii', { font }).width,
      ui.measureText('iii', { font: font.fill('monospace') }).width,
    ];
    return { sizes, widths };
  });
  assert.deepEqual(sizes, Array(3).fill(sizes[2]));
  assert.ok(widths[1] > 1.5 * widths[0], String(widths));
});

test(
  'U4: the atlas grows and evicts through many glyphs and sizes, and the picture stays right',
  needsData,
  async (t) => {
    const found = await withUi(
      async ({ pixelsOf, difference, fontOf }, rounds) => {
        const [ui, { font }] = [await (await harness.gpu()).createUi(), await fontOf('FiraSans-Regular.ttf')];
        const letters = String.fromCharCode(...Array.from({ length: 50 }, (_, at) => 0x41 + at));
        const [always, seldom] = [ui.createGroup(), ui.createGroup()];
        always.text('ab', { font, size: 12 });
        seldom.text('cd', { font, size: 12, x: 16 });
        const draw = async (sizes, groups) => {
          ui.clear();
          for (const size of sizes) ui.text(letters, { font, size, x: 99 });
          groups.forEach((group) => ui.group(group));
          ui.text('ef', { font, size: 12, x: 32 });
          return pixelsOf(await ui.render({ width: 48, height: 16 }));
        };
        const [full, partial] = [await draw([], [always, seldom]), await draw([], [always])];
        let [worst, pages, glyphs] = [0, 0, 0];
        for (let round = 0; round < rounds; round++) {
          const sizes = Array.from({ length: 10 }, (_, at) => 40 + 4 * at + round / 32);
          worst = Math.max(worst, difference(partial, await draw(sizes, [always])).worst);
          [pages, glyphs] = [
            Math.max(pages, ui.statistics.atlasPages),
            Math.max(glyphs, ui.statistics.atlasGlyphs),
          ];
        }
        worst = Math.max(worst, difference(full, await draw([], [always, seldom])).worst);
        ui.destroy();
        return { worst, pages, glyphs };
      },
      FULL ? 100 : 10,
    );
    t.diagnostic(JSON.stringify(found));
    assert.ok(
      found.worst === 0 && found.pages > 1 && found.pages <= 6 && found.glyphs < 3000,
      JSON.stringify(found),
    );
  },
);

test('a corrupt font is a named error, or draws; a destroyed one is an error', needsData, async () => {
  const { refusals, outcomes, destroyed } = await withUi(
    async ({ emptyUi, random }, rounds) => {
      const [gpu, ui, next] = [await harness.gpu(), await emptyUi(), random(5)];
      const bytesOf = async (file) =>
        new Uint8Array(await (await fetch(`/data/fonts/${file}`)).arrayBuffer());
      const files = [
        'NotoSerifHebrew-Regular.ttf',
        'NotoColorEmoji-Subset.ttf',
        'SourceSansPro-Regular.ttf.woff2',
      ];
      const [ttf, emoji, woff] = await Promise.all(files.map(bytesOf));
      const bomb = woff.slice().fill(255, 16, 20);
      const bad = [new Uint8Array(), new Blob(['not a font']), ttf.slice(0, 9000), woff.slice(0, 9000), bomb];
      const refusals = await Promise.all(
        bad.map(async (file) => (await harness.failure(gpu.loadFont(file))).code),
      );
      const outcomes = new Set();
      for (let round = 0; round < rounds; round++) {
        const bytes = (round % 2 ? ttf : emoji).slice();
        for (let flip = 0; flip < 20; flip++) bytes[Math.floor(next() * bytes.length)] = 256 * next();
        try {
          const font = await gpu.loadFont(bytes);
          ui.clear();
          ui.text('שָׁלוֹם 👀🎉', { font, x: 99 });
          await ui.render({ width: 1, height: 1 });
          font.destroy();
          outcomes.add('drawn');
        } catch (error) {
          outcomes.add(/unreachable/.test(error.message) ? 'panic' : error.code);
        }
      }
      const font = await gpu.loadFont(ttf);
      font.destroy();
      return {
        refusals,
        outcomes: [...outcomes].sort(),
        destroyed: (await harness.failure(() => ui.text('a', { font }))).code,
      };
    },
    FULL ? 2000 : 30,
  );
  assert.deepEqual(refusals, [...Array(4).fill('invalid-file'), 'limit-exceeded']);
  assert.deepEqual(
    outcomes.filter((outcome) => outcome !== 'invalid-file'),
    ['drawn'],
  );
  assert.equal(destroyed, 'destroyed');
});

test('W4: 100 fonts, and changing texts without end, leave wasm memory flat', needsData, async () => {
  const [early, late] = await withNewUi(async ({ emptyUi }) => {
    const [gpu, ui, readings] = [await harness.gpu(), await emptyUi(), []];
    const file = await (await fetch('/data/fonts/FiraSans-Regular.ttf')).blob();
    // The first hundred fill the cache of texts, and empty it a few times.
    for (let round = 1; round <= 200; round++) {
      const font = await gpu.loadFont(file);
      // An atlas keeps glyphs until it is full, so each font is drawn by a UI of its own.
      const brief = await gpu.createUi();
      brief.text('a', { font, x: 99 });
      ui.clear();
      ui.measureText('a', { font });
      ui.text(`${round + 100}${' '.repeat(2000)}`, { x: 99 });
      for (const list of [brief, ui]) await list.render({ width: 1, height: 1 });
      brief.destroy();
      font.destroy();
      const { memory } = await (await import('/dist/wasm/text.js')).default();
      if (round % 100 === 0) readings.push([memory.buffer.byteLength, ui.statistics.wasmBytes]);
    }
    return readings;
  });
  assert.deepEqual(late, early);
});

test('a text is shaped once, however often and wherever it is drawn', async () => {
  const shaped = await withUi(async ({ shot }) => {
    const [{ prototype }, shaped] = [(await import('/dist/wasm/ui.js')).RawTexts, []];
    const { add } = prototype;
    prototype.add = function (text, style) {
      shaped.push(text);
      return add.call(this, text, style);
    };
    for (const x of [1, 2, 3])
      await shot(1, 1, (ui) => ['same', `at ${x}`].forEach((text) => ui.text(text, { x, size: 9 })));
    prototype.add = add;
    return shaped;
  });
  assert.deepEqual(shaped, ['same', 'at 1', 'at 2', 'at 3']);
});
