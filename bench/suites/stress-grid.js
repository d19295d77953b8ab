// The stress grid: every frame moves the cubes, builds the TLAS, and traces primary and shadow rays at 1080p.
import { createGpu } from 'rayfront';
import { createGrid, START } from '../../examples/stress-grid/grid.js';
import { passTimes } from '../lib/measure.js';
import { timeFrames } from '../lib/frames.js';

export default async function ({ params, report }) {
  const gpu = await createGpu({ limits: params.limits });
  const camera = { position: START.position, lookAt: START.target, fovY: START.fovY };
  for (const side of (params.sides ?? '8,20,47,100').split(',').map(Number)) {
    const grid = await createGrid(gpu, side, { scheduling: params.scheduling });
    const draw = (frame, index) => {
      grid.move(index / 60);
      frame.draw(grid.pipeline, { tlas: grid.tlas, bindings: { camera } });
    };
    const run = (frames) => timeFrames(gpu, draw, { frames, size: params.size });
    const row = { cubes: side ** 3, 'ms a frame': await run(100) };
    await report('Stress grid', { ...row, ...(await passTimes(gpu, 30, () => run(20))) });
    grid.destroy();
  }
  gpu.destroy();
}
