import { createGpu } from 'rayfront';
import { fromThree } from 'rayfront/three';
import { camera, renderer, scene } from './scene.js';

const [button, status, canvas] = ['button', 'output', '#photo'].map((it) => document.querySelector(it));

/** Rayfront's canvas lies over three's and lets the pointer through, so three's controls go on working. */
async function start() {
  status.value = 'Preparing…';
  const gpu = await createGpu();
  const bridge = await fromThree(gpu, scene, { camera, renderer });
  const tracer = await bridge.createPathTracer();
  tracer.on('progress', ({ detail }) => (status.value = `${detail.samples} samples`));
  gpu.createWindow(canvas, { transparent: true }).onFrame((frame) => {
    bridge.sync();
    frame.draw(tracer);
  });
}

let started;
button.addEventListener('click', () => {
  // A window draws nothing while its canvas is hidden.
  status.hidden = canvas.hidden = !canvas.hidden;
  button.ariaPressed = !canvas.hidden;
  button.textContent = canvas.hidden ? 'Render photoreal' : 'Back to three.js';
  started ??= start().catch((error) => (status.value = error.message));
});
