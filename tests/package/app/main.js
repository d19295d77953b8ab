// A user's page: it path-traces the model that its query names, with orbit controls.
import { createGpu } from 'rayfront';

const { model, environment, ...settings } = JSON.parse(new URLSearchParams(location.search).get('job'));

async function show() {
  const gpu = await createGpu({ limits: 'default' });
  const tracer = await gpu.createPathTracer({
    scene: await gpu.loadScene(model),
    environment: typeof environment === 'string' ? await gpu.loadEnvironment(environment) : environment,
    ...settings,
  });
  const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand' });
  view.createOrbitControls(tracer);
  view.onFrame((frame) => frame.draw(tracer));
  await new Promise((resolve, reject) => {
    tracer.on('converged', resolve);
    gpu.on('error', ({ detail }) => reject(detail));
  });
}

globalThis.shown = show();
