// Checks of the path tracer's pictures that need a real GPU. `?parts=` picks among those below, and
// `?data=` is the URL of the test data. Results are posted to /log and /file/NAME.
import { createGpu } from 'rayfront';

const query = new URLSearchParams(location.search);
const post = (path, body) => fetch(path, { method: 'POST', body });
const log = (result) => post('/log', JSON.stringify(result, (_, it) => (typeof it === 'number' ? +it.toPrecision(4) : it)));

const gpu = await createGpu({ limits: 'default', optionalFeatures: ['timestamp-query'] });
const context = {
  gpu,
  log,
  data: query.get('data') ?? '/data/',
  /** Below 1, it shrinks the work for a trial on a slow adapter. */
  scale: Number(query.get('scale') ?? 1),
  only: new RegExp(query.get('only') ?? ''),
  save: async (name, canvas) => post(`/file/${name}.jpg`, await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.88 })),
};
gpu.on('error', ({ detail }) => log({ error: detail.message }));
await log(gpu.info.adapter);

let failures = '';
for (const part of (query.get('parts') ?? 'reference,models,goldens,denoiser').split(',')) {
  const start = performance.now();
  try {
    await (await import(`./${part}.js`)).run(context);
  } catch (error) {
    failures += `${part}: ${error.stack}\n`;
  }
  await log({ part, seconds: (performance.now() - start) / 1000 });
}
await post('/done', failures);
