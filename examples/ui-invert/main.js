import { createGpu } from 'rayfront';

const gpu = await createGpu();
const view = gpu.createWindow(document.querySelector('canvas'), {
  redraw: 'on-demand',
  clearColor: '#f6f1e7',
});
view.input.set({ capture: true });
const ui = await gpu.createUi({
  code: /* wgsl */ `
    fn shadeItem(item: RtUiFragment) -> vec4f {
      return vec4f(1 - item.behind.rgb, 1);
    }`,
});
const pointer = ui.createInteraction(view);
const circles = [
  { x: 50, y: 30, width: 170 },
  { x: 160, y: 120, width: 140 },
  { x: 330, y: 70, width: 110 },
];

view.onFrame((frame) => {
  ui.clear();
  for (let bar = 0; bar < 8; bar++)
    ui.quad({
      x: 24 + 55 * bar,
      y: 150,
      width: 47,
      height: 140,
      radius: 8,
      color: `hsl(${45 * bar} 75% 55%)`,
    });
  ui.text('Drag a circle', { x: 24, y: 50, size: 64, weight: 700, color: '#1d2433' });
  for (const [index, circle] of circles.entries()) {
    const { dx, dy } = pointer.region(`circle ${index}`, { ...circle, height: circle.width });
    Object.assign(circle, { x: circle.x + dx, y: circle.y + dy });
    ui.custom({ ...circle, height: circle.width, radius: circle.width / 2 });
  }
  frame.draw(ui);
});
