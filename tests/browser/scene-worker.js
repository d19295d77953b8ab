import { createGpu } from '/dist/index.js';

async function render({ data: file }) {
  const gpu = await createGpu({ limits: 'default' });
  const scene = await gpu.loadScene(file, { baseUrl: '../' });
  const tracer = await gpu.createPathTracer({ scene, background: 'transparent' });
  const picture = await tracer.render({ width: 8, height: 8, samples: 1 });
  const alphas = new Set(picture.data.filter((_, at) => at % 4 === 3));
  postMessage({ alphas: [...alphas].sort(), type: (await picture.toBlob()).type });
}

addEventListener('message', (event) => render(event).catch(reportError));
