// Contact sheets of every glTF model of the test data, with default settings and at default limits.
//   only=REGEX  side=320  samples=128
import { createGpu } from 'rayfront';
import { captionedSheet } from '../lib/captioned-sheet.js';

const PER_SHEET = 24;

export default async function ({ params, report, save }) {
  const [side, samples] = [params.side ?? 320, params.samples ?? 128].map(Number);
  const files = await (await fetch('files.json')).json();
  const isWanted = (path) =>
    path.startsWith('data/gltf/') && /\.gl(b|tf)$/.test(path) && new RegExp(params.only ?? '').test(path);
  const gpu = await createGpu({ limits: 'default' });
  const [entries, failures] = [[], []];
  for (const path of files.filter(isWanted).sort()) {
    const entry = { caption: path.split('/')[2] };
    entries.push(entry);
    try {
      const scene = await gpu.loadScene(path);
      const tracer = await gpu.createPathTracer({ scene });
      const picture = await tracer.render({ width: side, height: side, samples });
      tracer.destroy();
      scene.destroy();
      entry.image = picture.toImageData();
      if (!picture.data.every(Number.isFinite)) throw new Error('a pixel is not finite');
    } catch (error) {
      failures.push(`${path}: ${error.message}`);
    }
  }
  for (let first = 0; first < entries.length; first += PER_SHEET) {
    await save(
      `models-${first / PER_SHEET}.jpg`,
      await captionedSheet(entries.slice(first, first + PER_SHEET), 6, 320),
    );
  }
  await report('Models', { rendered: entries.length - failures.length, failed: failures.length });
  gpu.destroy();
  if (failures.length > 0) throw new Error(failures.join('\n'));
}
