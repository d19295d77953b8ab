import { createGpu } from 'rayfront';

const gpu = await createGpu();
const files = [
  new URL('../../node_modules/@fontsource/fira-sans/files/fira-sans-latin-400-normal.woff2', import.meta.url),
  new URL('../../node_modules/@fontsource/fira-sans/files/fira-sans-greek-400-normal.woff2', import.meta.url),
  new URL(
    '../../node_modules/@fontsource/fira-sans/files/fira-sans-cyrillic-400-normal.woff2',
    import.meta.url,
  ),
  new URL(
    '../../node_modules/@fontsource/noto-sans-arabic/files/noto-sans-arabic-arabic-400-normal.woff2',
    import.meta.url,
  ),
  new URL(
    '../../node_modules/@fontsource/noto-serif-hebrew/files/noto-serif-hebrew-hebrew-400-normal.woff2',
    import.meta.url,
  ),
  new URL(
    '../../node_modules/@fontsource/noto-sans-devanagari/files/noto-sans-devanagari-devanagari-400-normal.woff2',
    import.meta.url,
  ),
  new URL('../../node_modules/twemoji-colr-font/twemoji.woff2', import.meta.url),
  new URL(
    '../../node_modules/@fontsource-variable/mona-sans/files/mona-sans-latin-standard-normal.woff2',
    import.meta.url,
  ),
];
let font = await Promise.all(files.map((file) => gpu.loadFont(file)));
const variable = font.pop();

const LINES = [
  'AVATAR office, Ελληνικά, Кириллица',
  'مرحبا بالعالم 2024 (نص عربي)',
  'שָׁלוֹם עולם 123 (abc) סוף',
  // No loaded font has Chinese, so the browser draws it.
  'क्षत्रिय हिन्दी 中文排版 👨‍👩‍👧 🇯🇵 👍🏽',
];
const PROSE = 'Lines wrap where Unicode allows, and each word is shaped with its kerning and ligatures.';

const ui = await gpu.createUi();
const view = gpu.createWindow(document.querySelector('canvas'), {
  redraw: 'on-demand',
  clearColor: '#fbf9f4',
});
view.onFrame((frame) => {
  const [width, color] = [Math.min(frame.width / frame.pixelRatio - 32, 720), '#1d2433'];
  ui.clear();
  LINES.forEach((line, row) =>
    ui.text(line, { x: 16, y: 12 + 36 * row, size: Math.min(24, width / 18), font, color, maxWidth: width }),
  );

  let x = 16;
  for (const [weight, wdth] of [
    [200, 75],
    [400, 100],
    [700, 100],
    [900, 125],
  ]) {
    const style = { font: variable, size: 34, weight, variations: { wdth } };
    ui.text('Vary', { ...style, x, y: 156, color: '#c2372e' });
    x += ui.measureText('Vary ', style).width;
  }

  const columns = ui.area({ x: 16, y: 212, width, height: 100 });
  for (const [mode, align] of [
    ['greyscale', 'left'],
    ['lcd', 'center'],
    ['sdf', 'right'],
  ]) {
    const { x, y, width: maxWidth } = columns.cutLeft((width - 24) / 3, 12);
    ui.text(`${mode}\n${PROSE}`, { x, y, maxWidth, size: 12, font, color, mode, align });
  }
  ui.text('Rag', { x: 16, y: 310, size: 200, font, color });
  frame.draw(ui);
});

view.input.on('drop', async ({ detail }) => {
  font = [...(await Promise.all(detail.files.map((file) => gpu.loadFont(file)))), ...font];
  view.requestFrame();
});
