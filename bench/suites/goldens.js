// The distance to Cycles of our pictures and of three-gpu-pathtracer's, on the Khronos fidelity scenarios.
//   only=REGEX  scale=1
import { createGpu } from 'rayfront';
import { captionedSheet } from '../lib/captioned-sheet.js';
import { loadData } from '../lib/scenes.js';

const PER_SHEET = 8;
/** The scenarios name files in these, which the runner has to copy. */
export const DATA = ['goldens/', 'gltf/', 'scenes/sponza.glb'];

/** The goldens are encoded with a gamma of 2.2, and our pictures with the sRGB curve. */
function withGamma(image) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  image.data.forEach((byte, at) => at % 4 < 3 && (image.data[at] = 255 * linear(byte / 255) ** (1 / 2.2)));
  return image;
}

/** The root mean square difference in 8-bit levels, over mid grey. */
async function distance(images, { width, height }) {
  const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  const flat = [];
  for (const image of images) {
    pen.fillStyle = '#808080';
    pen.fillRect(0, 0, width, height);
    pen.drawImage(await createImageBitmap(image), 0, 0, width, height);
    flat.push(pen.getImageData(0, 0, width, height).data);
  }
  return Math.sqrt(
    flat[0].reduce((sum, byte, at) => sum + (byte - flat[1][at]) ** 2, 0) / (3 * width * height),
  );
}

export default async function ({ params, report, save }) {
  const [only, scale] = [new RegExp(params.only ?? ''), Number(params.scale ?? 1)];
  const gpu = await createGpu({ limits: 'default' });
  const log = (row) => report('RMS distance to Cycles, in 8-bit levels', row);
  const { common, scenarios } = await (await fetch('data/goldens/scenarios.json')).json();
  const environment = await gpu.loadEnvironment('data/env/lightroom_14b.hdr');
  const golden = async (path) => path && createImageBitmap(new Blob([await loadData(path)]));
  const [entries, pairs] = [[], []];
  for (const [name, { model, position, forward, skybox, images, ...full }] of Object.entries(scenarios)) {
    if (!only.test(name) || !images['blender-cycles']) continue;
    const size = { width: Math.round(full.width * scale), height: Math.round(full.height * scale) };
    const scene = await gpu.loadScene(`data/${model}`);
    const tracer = await gpu.createPathTracer({
      scene,
      environment,
      toneMapping: 'aces',
      exposure: 1,
      maxBounces: 12,
    });
    const camera = {
      position,
      target: position.map((it, axis) => it + forward[axis]),
      fovY: common.verticalFovDegrees,
    };
    const picture = await tracer.render({
      ...size,
      camera,
      samples: 512 * scale ** 2,
      background: skybox ? 'environment' : 'transparent',
    });
    tracer.destroy();
    scene.destroy();

    const ours = withGamma(picture.toImageData());
    const [cycles, peer] = [
      await golden(images['blender-cycles']),
      await golden(images['three-gpu-pathtracer']),
    ];
    const result = {
      name,
      rayfront: await distance([ours, cycles], size),
      peer: peer && (await distance([peer, cycles], size)),
    };
    await log(result);
    if (peer) pairs.push(result);
    entries.push(
      { image: ours, caption: name },
      { image: cycles, caption: 'Cycles' },
      { image: peer, caption: 'three-gpu-pathtracer' },
    );
  }
  const mean = (key) => pairs.reduce((sum, pair) => sum + pair[key], 0) / pairs.length;
  await log({ name: `mean of ${pairs.length}`, rayfront: mean('rayfront'), peer: mean('peer') });
  for (let first = 0; first < entries.length; first += 3 * PER_SHEET) {
    await save(
      `goldens-${first / 3 / PER_SHEET}.jpg`,
      await captionedSheet(entries.slice(first, first + 3 * PER_SHEET), 6, 320),
    );
  }
  gpu.destroy();
}
