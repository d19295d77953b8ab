import { createGpu } from 'rayfront';
import { orbit } from '../shared/orbit.js';
import { createGrid, START } from './grid.js';

const gpu = await createGpu();
const view = gpu.createWindow(document.querySelector('canvas'));
const camera = orbit(view, START);

let grid = await createGrid(gpu, 8);
const menu = document.querySelector('select');
menu.append(...[8, 20, 47, 100].map((side) => new Option(`${(side ** 3).toLocaleString('en')} cubes`, side)));
menu.addEventListener('change', async () => {
  const next = await createGrid(gpu, Number(menu.value));
  grid.destroy();
  grid = next;
});

const stillness = matchMedia('(prefers-reduced-motion)');
let frames = 0;
view.onFrame((frame) => {
  grid.move(stillness.matches ? 0 : frame.time);
  frame.draw(grid.pipeline, { tlas: grid.tlas, bindings: { camera: camera() } });
  frames++;
});

if (gpu.info.features.includes('timestamp-query')) {
  gpu.startTimers();
  setInterval(async () => {
    const count = frames;
    frames = 0;
    const rows = (await gpu.readTimers()).map(
      ({ label, milliseconds }) => `${label.padEnd(15)}${(milliseconds / count).toFixed(2).padStart(7)} ms`,
    );
    if (count > 0) document.querySelector('pre').textContent = rows.join('\n');
  }, 500);
}
