// The parts of bench/ that need no files. Each takes a gpu and a size, and gives its work and its result in words.
import { timeFrames } from '../../../bench/lib/frames.js';
import { time, unitsASecond } from '../../../bench/lib/measure.js';
import { framing, lampField } from '../../../bench/lib/scenes.js';
import { scatter, singleQuads } from '../../../bench/lib/ui-work.js';
import { createGrid, START } from '../../../examples/stress-grid/grid.js';
import { createRotunda } from '../scene/rotunda.js';

export const SIZES = {
  Full: { width: 1920, height: 1080, side: 47, count: 1_000_000, frames: 100, seconds: 1 },
  Light: { width: 960, height: 540, side: 20, count: 100_000, frames: 50, seconds: 1 },
  Tiny: { width: 48, height: 27, side: 4, count: 1000, frames: 10, seconds: 0.1 },
};

const BOUNCES = 5;
const whole = (value) => value.toLocaleString('en');
const pixels = ({ width, height }) => `${width} × ${height}`;
const drawing = (gpu, { width, height, frames }, draw) =>
  timeFrames(gpu, draw, { frames, size: `${width}x${height}` });

const pathTracing = (name, what, create) => ({
  name,
  unit: 'million paths a second',
  work: (size) => `${what}, ${BOUNCES} bounces, ${pixels(size)}`,
  async run(gpu, { width, height, seconds }) {
    const tracer = await gpu.createPathTracer(await create(gpu));
    const render = (samples) => tracer.render({ width, height, samples, maxBounces: BOUNCES });
    await render(1);
    return (width * height * (await unitsASecond(render, seconds))) / 1e6;
  },
});

export const WORKLOADS = [
  pathTracing('Path tracing', "The home page's scene", createRotunda),
  pathTracing('Many lights', '1,000 lamps over 100 pillars', async (gpu) => {
    const scene = await gpu.loadScene(await lampField());
    return { scene, environment: null, camera: framing(scene.bounds) };
  }),
  {
    name: 'Moving instances',
    unit: 'ms a frame',
    work: (size) => `${whole(size.side ** 3)} cubes moved, rebuilt and traced with shadows, ${pixels(size)}`,
    async run(gpu, size) {
      const { move, pipeline, tlas } = await createGrid(gpu, size.side);
      const camera = { position: START.position, lookAt: START.target, fovY: START.fovY };
      return drawing(gpu, size, (frame, index) => {
        move(index / 60);
        frame.draw(pipeline, { tlas, bindings: { camera } });
      });
    },
  },
  {
    name: 'Ray queries',
    unit: 'million rays a second',
    work: ({ count }) => `${whole(count)} closest hits, from JavaScript and back`,
    async run(gpu, { count }) {
      const { scene, camera } = await createRotunda(gpu);
      const rays = new Float32Array(8 * count);
      for (let at = 0; at < count; at++) {
        // A spiral by the golden angle covers the sphere evenly.
        const [y, turn] = [1 - (2 * at + 1) / count, 2.399963 * at];
        const across = Math.sqrt(1 - y * y);
        rays.set([...camera.position, 0, across * Math.cos(turn), y, across * Math.sin(turn), 1e30], 8 * at);
      }
      const into = {};
      return count / 1000 / (await time(() => scene.tlas.intersect(rays, { into })));
    },
  },
  {
    name: 'Compute UI',
    unit: 'ms a frame',
    work: (size) => `${whole(size.count / 10)} moving rounded quads, one call each, ${pixels(size)}`,
    async run(gpu, size) {
      const [ui, drawQuads] = [await gpu.createUi(), singleQuads(scatter(size.count / 10))];
      return drawing(gpu, size, (frame, index) => {
        ui.clear();
        ui.scale(size.width / SIZES.Full.width);
        drawQuads(ui, index);
        frame.draw(ui);
      });
    },
  },
];
