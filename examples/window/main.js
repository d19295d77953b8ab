import { createGpu } from 'rayfront';

const gpu = await createGpu();
const view = gpu.createWindow(document.querySelector('canvas'), {
  clearColor: 'hsl(200 60% 40%)',
  redraw: 'on-demand',
  cursor: 'crosshair',
});

view.input.on('pointermove', ({ detail: { x } }) => view.set({ clearColor: `hsl(${200 + x / 4} 60% 40%)` }));
view.onFrame(({ index, width, height }) =>
  view.set({ title: `Frame ${index}, ${width} × ${height} pixels` }),
);
