// Contact sheets of the models that `models.json` in the data folder lists, with default settings.
import { contactSheet } from './sheet.js';

const PER_SHEET = 24;

export async function run({ gpu, data, scale, only, log, save }) {
  const entries = [];
  for (const path of (await (await fetch(`${data}models.json`)).json()).filter((it) => only.test(it))) {
    const entry = { caption: path.split('/')[1] };
    entries.push(entry);
    try {
      const scene = await gpu.loadScene(data + path);
      const tracer = await gpu.createPathTracer({ scene });
      const picture = await tracer.render({ width: 320 * scale, height: 320 * scale, samples: 128 * scale });
      if (!picture.data.every(Number.isFinite)) await log({ path, error: 'a pixel is not finite' });
      entry.image = picture.toImageData();
      tracer.destroy();
      scene.destroy();
    } catch (error) {
      await log({ path, error: error.message });
    }
  }
  for (let first = 0; first < entries.length; first += PER_SHEET) {
    await save(`models-${first / PER_SHEET}`, await contactSheet(entries.slice(first, first + PER_SHEET), 6, 320));
  }
}
