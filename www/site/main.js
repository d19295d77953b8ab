import { createGpu } from 'rayfront';
import { createStillLife, STILL_LIFE_VIEW } from './still-life.js';

const status = document.getElementById('status');

function showError(error) {
  status.textContent = error.message;
  status.className = 'error';
}

async function start() {
  const gpu = await createGpu();
  const tracer = await gpu.createPathTracer({ scene: await createStillLife(gpu), ...STILL_LIFE_VIEW });
  // A software adapter traces about a thousandth of the rays that a GPU does.
  const pixelRatio = gpu.info.adapter.isSoftware ? 0.25 : null;
  const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand', pixelRatio });
  view.createOrbitControls(tracer);
  view.onFrame((frame) => frame.draw(tracer));

  gpu.on('error', ({ detail }) => showError(detail));
  tracer.on('progress', ({ detail: { samples } }) => {
    // An error stays until the picture starts again.
    if (samples === 0) status.className = '';
    if (!status.className) status.textContent = `Samples a pixel: ${samples}`;
  });

  async function open(files) {
    const scene = await gpu.loadScene(files);
    const before = tracer.scene;
    tracer.set({ scene, camera: null, environment: 'studio' });
    before.destroy();
    view.requestFrame();
  }
  view.input.on('drop', ({ detail }) => open(detail.files).catch(showError));
}

start().catch(showError);
