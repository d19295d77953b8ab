// Runs in the page: the UI's drawing calls on a 2D canvas, and ways to compare the two.
let sharedUi;

/** One empty UI for all the tests of a tab. */
export async function emptyUi() {
  const ui = await (sharedUi ??= harness.gpu().then((gpu) => gpu.createUi()));
  ui.clear();
  return ui;
}

/** `draw(ui)` as ImageData, with `at(x, y)` for a pixel's four bytes. */
export async function shot(width, height, draw, options) {
  const ui = await emptyUi();
  await draw(ui);
  return pixelsOf(await ui.render({ width, height, ...options }));
}

export function pixelsOf(picture) {
  const image = picture instanceof ImageData ? picture : picture.toImageData();
  const at = (x, y) => [...image.data.subarray(4 * (y * image.width + x), 4 * (y * image.width + x + 1))];
  return Object.assign(image, { at });
}

export function random(seed) {
  return () => (seed = (seed * 16807) % 2147483647) / 2147483647;
}

function outline({ x = 0, y = 0, width, height, radius = 0 }, inset = 0) {
  const path = new Path2D();
  const radii = [radius].flat().map((corner) => Math.max(corner - inset, 0));
  path.roundRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, radii);
  return path;
}

function without(outer, inner) {
  outer.addPath(inner);
  return outer;
}

/** The methods of a UI list, by way of a 2D context. */
function canvasList(context, pixelRatio) {
  const stroke = (path, { color = '#fff', width = 1, cap = 'butt', join = 'miter', ...rest }) => {
    const { miterLimit = 10, dash = [], dashOffset = 0, closed } = rest;
    const style = { strokeStyle: color, lineWidth: width, lineCap: cap, lineJoin: join, miterLimit };
    Object.assign(context, style, { lineDashOffset: dashOffset }).setLineDash(dash);
    context.stroke(new Path2D(closed ? `${path}Z` : path));
  };
  const list = {
    quad(shape) {
      const { x = 0, y = 0, border, gradient, color = border ? '#0000' : '#fff' } = shape;
      const at = ([dx, dy]) => [x + dx, y + dy];
      const ramp = gradient?.center
        ? context.createRadialGradient(...at(gradient.center), 0, ...at(gradient.center), gradient.radius)
        : gradient && context.createLinearGradient(...at(gradient.from), ...at(gradient.to));
      gradient?.stops.forEach((stop) => ramp.addColorStop(...stop));
      context.fillStyle = ramp ?? color;
      context.fill(outline(shape));
      if (!border) return;
      context.fillStyle = border.color;
      context.fill(without(outline(shape), outline(shape, border.width)), 'evenodd');
    },
    circle: ({ x, y, radius, ...fill }) =>
      list.quad({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius, radius, ...fill }),
    polyline: (points, style) => stroke(`M${points}`, style),
    bezier: (points, style) =>
      stroke(`M${points.slice(0, 2)}${points.length === 6 ? 'Q' : 'C'}${points.slice(2)}`, style),
    shadow({ color, blur, spread = 0, offsetX = 0, offsetY = 0, ...box }) {
      context.save();
      context.clip(without(outline({ x: -1e3, y: -1e3, width: 3e3, height: 3e3 }), outline(box)), 'evenodd');
      Object.assign(context, { fillStyle: color, filter: `blur(${(pixelRatio * blur) / 2}px)` });
      context.fill(outline({ ...box, x: box.x + offsetX, y: box.y + offsetY }, -spread));
      context.restore();
    },
    blur({ blur, ...box }) {
      context.save();
      context.clip(outline(box));
      context.resetTransform();
      context.filter = `blur(${pixelRatio * blur}px)`;
      context.drawImage(context.canvas, 0, 0);
      context.restore();
    },
    clip: (shape) => context.clip(outline(shape)),
    rotate: (degrees) => context.rotate((degrees * Math.PI) / 180),
    scale: (x, y = x) => context.scale(x, y),
    transform: (matrix) => context.transform(...matrix),
  };
  for (const name of ['save', 'restore', 'translate']) list[name] = (...values) => context[name](...values);
  return list;
}

export function canvasShot(width, height, draw, { background, pixelRatio = 1 } = {}) {
  // An OffscreenCanvas does not anti-alias its clips.
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d', { willReadFrequently: true });
  context.fillStyle = background ?? '#0000';
  context.fillRect(0, 0, width, height);
  context.scale(pixelRatio, pixelRatio);
  draw(canvasList(context, pixelRatio), context);
  return pixelsOf(context.getImageData(0, 0, width, height));
}

/** Of 255: the mean and the worst difference of a channel, and the share of pixels that differ by over 32. */
export function difference(a, b) {
  let [sum, worst, far] = [0, 0, 0];
  for (let at = 0; at < a.data.length; at += 4) {
    const channels = [0, 1, 2, 3].map((c) => Math.abs(a.data[at + c] - b.data[at + c]));
    sum += channels[0] + channels[1] + channels[2];
    worst = Math.max(worst, ...channels);
    far += Math.max(...channels) > 32;
  }
  return { mean: sum / (0.75 * a.data.length), worst, far: far / (a.data.length / 4) };
}

/** Saves pictures of one width, one over the other. */
export function saveStack(name, ...images) {
  const data = new Uint8ClampedArray(images.flatMap((image) => [...image.data]));
  return harness.savePng(`ui/${name}`, new ImageData(data, images[0].width));
}

/** Draws with both, saves ours over the canvas's, and gives their difference. */
export async function versusCanvas(name, width, height, draw, options) {
  const settings = { background: '#182028', ...options };
  const [ours, theirs] = [
    await shot(width, height, draw, settings),
    canvasShot(width, height, draw, settings),
  ];
  await saveStack(name, ours, theirs);
  return difference(ours, theirs);
}

/** The summed red of a picture on black, in pixels' worth, and where its centre and its edges are. */
export function ink(image) {
  const total = { sum: 0, x: 0, y: 0, left: Infinity, right: 0, top: Infinity, bottom: 0, steepness: 0 };
  for (let y = 0; y < image.height; y++) {
    for (let x = 1; x < image.width; x++) {
      const red = (at) => image.data[4 * at] / 255;
      const at = y * image.width + x;
      total.sum += red(at);
      total.x += red(at) * x;
      total.y += red(at) * y;
      total.steepness += (red(at) - red(at - 1)) ** 2 + (y && red(at) - red(at - image.width)) ** 2;
      if (red(at) < 0.25) continue;
      [total.left, total.right] = [Math.min(total.left, x), Math.max(total.right, x + 1)];
      [total.top, total.bottom] = [Math.min(total.top, y), Math.max(total.bottom, y + 1)];
    }
  }
  return { ...total, x: total.x / total.sum, y: total.y / total.sum, steepness: total.steepness / total.sum };
}

const fonts = {};

/** A file of the test data as a loaded font, and as a CSS family that the browser knows. */
export function fontOf(file) {
  const load = async () => {
    const [url, family] = [`/data/fonts/${file}`, file.split('-')[0]];
    document.fonts.add(await new FontFace(family, `url(${url})`, { weight: '1 1000' }).load());
    return { font: await (await harness.gpu()).loadFont(url), family };
  };
  return (fonts[file] ??= load());
}

/** The ink and width of a text from the UI and from a 2D canvas, and the share of ink that differs in 3×3 blocks. */
export async function textBeside(name, text, { scale = 1, ...style }, family, [width, height]) {
  const [options, measured] = [{ background: '#000' }, (await emptyUi()).measureText(text, style)];
  const draw = (ui) => [ui.scale(scale), ui.text(text, { ...style, x: 4 / scale })];
  let canvasWidth;
  const drawOnCanvas = (_, context) => {
    const direction = /^[\u0590-\u06ff]/.test(text) ? 'rtl' : 'ltr';
    Object.assign(context, {
      font: `${style.size}px ${family}`,
      fillStyle: '#fff',
      direction,
      textAlign: 'left',
    });
    context.scale(scale, scale);
    context.fillText(text, 4 / scale, Math.round(scale * measured.baseline) / scale);
    canvasWidth = context.measureText(text).width;
  };
  const [ours, theirs] = [
    await shot(width, height, draw, options),
    canvasShot(width, height, drawOnCanvas, options),
  ];
  await saveStack(name, ours, theirs);

  const blocks = new Float64Array(ours.data.length);
  let total = 0;
  ours.data.forEach((byte, at) => {
    const [x, y] = [(at >> 2) % width, Math.floor((at >> 2) / width)];
    blocks[4 * (y - (y % 3)) * width + 4 * (x - (x % 3)) + (at % 4)] += byte - theirs.data[at];
    total += at % 4 < 3 ? theirs.data[at] : 0;
  });
  const unlike = blocks.reduce((sum, block) => sum + Math.abs(block), 0) / total;
  return {
    ours: { ...ink(ours), width: measured.width },
    theirs: { ...ink(theirs), width: canvasWidth },
    unlike,
  };
}
