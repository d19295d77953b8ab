import { createGpu } from 'rayfront';

const gpu = await createGpu();
const view = gpu.createWindow(document.querySelector('canvas'), {
  redraw: 'on-demand',
  clearColor: '#14171e',
});
view.input.set({ capture: true });
const ui = await gpu.createUi();
const pointer = ui.createInteraction(view);

const [COLUMNS, ROWS] = [12, 10];
const NAMES = ['Texture', 'Noise', 'Mix', 'Ramp', 'Bump', 'Fresnel', 'Multiply'];
const nodes = Array.from({ length: COLUMNS * ROWS }, (_, index) => ({
  x: 20 + 170 * Math.floor(index / ROWS),
  y: 20 + 100 * (index % ROWS) + 16 * (Math.floor(index / ROWS) % 2),
  width: 110,
  height: 70,
  name: NAMES[index % NAMES.length],
  color: `hsl(${(index * 47) % 360} 55% 42%)`,
  inputs: index < ROWS ? [] : [index - ROWS, index - ROWS + (index % ROWS ? -1 : 1)],
}));

const graph = ui.createGroup();
function fillGraph() {
  const input = (node, slot) => ({ x: node.x, y: node.y + 36 + 18 * slot });
  const output = (node) => ({ x: node.x + node.width, y: node.y + 45 });
  graph.clear();
  for (const node of nodes) {
    for (const [slot, source] of node.inputs.entries()) {
      const [from, to] = [output(nodes[source]), input(node, slot)];
      graph.bezier([from.x, from.y, from.x + 40, from.y, to.x - 40, to.y, to.x, to.y], {
        width: 2,
        color: '#9fb2d0',
      });
    }
  }
  for (const node of nodes) {
    graph.quad({ ...node, radius: 7, color: '#262b36' });
    graph.quad({ ...node, height: 22, radius: [7, 7, 0, 0] });
    graph.text(node.name, { x: node.x + 8, y: node.y + 4, size: 13 });
    for (const slot of node.inputs.keys()) {
      graph.circle({ ...input(node, slot), radius: 4, color: '#ffd166' });
      graph.text('AB'[slot], { x: node.x + 9, y: input(node, slot).y - 6, size: 11, color: '#aab' });
    }
    graph.circle({ ...output(node), radius: 4, color: '#6ee7b7' });
  }
}
fillGraph();

const camera = { x: 0, y: 0, zoom: 1 };
view.input.on('wheel', ({ detail: { x, y, dy } }) => {
  const zoom = Math.min(Math.max(camera.zoom * Math.exp(-dy / 500), 0.15), 12);
  const growth = zoom / camera.zoom;
  Object.assign(camera, { zoom, x: x + (camera.x - x) * growth, y: y + (camera.y - y) * growth });
});

/** Moves it by as much as its region was dragged, and says whether that was anything. */
function drag(thing, { dx, dy }) {
  Object.assign(thing, { x: thing.x + dx, y: thing.y + dy });
  return dx !== 0 || dy !== 0;
}

view.onFrame((frame) => {
  ui.clear();
  drag(camera, pointer.region('ground', { width: 1e6, height: 1e6 }));
  ui.translate(camera.x, camera.y);
  ui.scale(camera.zoom);
  const moved = nodes.filter((node, index) => drag(node, pointer.region(`node ${index}`, node)));
  if (moved.length > 0) fillGraph();
  ui.group(graph);
  frame.draw(ui);
});
