import { createGpu } from '/dist/index.js';

async function draw({ data: canvas }) {
  const view = (await createGpu()).createWindow(canvas, { clearColor: 'lime', pixelRatio: 2 });
  view.resize(40, 30);
  view.onFrame(({ index }) => index === 2 && postMessage(view.size));
}

addEventListener('message', (event) => draw(event).catch(reportError));
