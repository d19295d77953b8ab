// Traversal, builds, refits and ray queries. `only=a,b` picks sections, and `limits=default` lowers the limits.
// `queues=512` gives traversal's ray queues that many MiB.
import { createGpu } from 'rayfront';
import { cube, down, withScene } from '../../tests/browser/accel-helper.js';
import { loadTriangles, MODELS, SMALL } from '../acceleration/measure.js';
import { deform, moveInstances } from '../acceleration/motion.js';
import { queries } from '../acceleration/queries.js';
import { createPipeline, deal, raysPerSecond } from '../acceleration/traversal.js';

const scaled = (count) => (SMALL ? Math.ceil(count / 100) : count);

const sections = {
  async traversal(gpu, report, { queues }) {
    const pipeline = await createPipeline(gpu, queues && queues * 2 ** 20);
    const trace = async (scene, model, parts, build) => {
      const instances = parts.map((positions) => ({ geometry: { positions } }));
      const rates = await withScene(
        gpu,
        instances,
        (tlas) => raysPerSecond(gpu, pipeline, tlas, model),
        build,
      );
      await report('TRACE, millions of rays a second', { scene, build, ...rates });
    };
    for (const [name, model] of Object.entries(MODELS)) {
      const positions = await loadTriangles(model);
      for (const build of ['cpu', 'gpu']) await trace(name, model, [positions], build);
      for (const [kind, run] of Object.entries({
        consecutive: positions.length / 9 / 300,
        interleaved: 64,
      })) {
        if (name === 'sponza')
          await trace(`${name} in 300 ${kind} parts`, model, deal(positions, 300, run), 'cpu');
      }
    }
  },

  async motion(gpu, report) {
    for (const [count, source] of [
      [8000, 'array'],
      [103_823, 'array'],
      [1_000_000, 'buffer'],
    ]) {
      const work = `move ${count} instances from the ${source}`;
      await report('Motion', { work, ...(await moveInstances(gpu, scaled(count), source)) });
    }
    const dragon = await loadTriangles(MODELS.dragon);
    await report('Motion', { work: 'refit the dragon', ...(await deform(gpu, dragon, false)) });
    await report('Motion', { work: 'rebuild the dragon', ...(await deform(gpu, dragon, true)) });
  },

  async queries(gpu, report) {
    const positions = await loadTriangles(MODELS.sponza);
    const rays = { centre: [0, 4, 0], spread: 3, count: scaled(1_000_000) };
    const times = await withScene(gpu, [{ geometry: { positions } }], (tlas) =>
      queries(gpu, tlas, positions, rays),
    );
    await report('Ray queries on Sponza', { rays: rays.count, ...times });
  },

  /** Ten million need raised limits. */
  async size(gpu, report) {
    for (const millions of [1, 10]) {
      const geometry = cube(Math.round(Math.sqrt(scaled(millions * 1e6) / 12)));
      const [start, before] = [performance.now(), gpu.memory.gpuBytes];
      await withScene(gpu, [{ geometry }], async (tlas, [{ primitiveCount }]) => {
        const { t } = await tlas.intersect(down(0.3, 0.4));
        if (Math.abs(t[0] - 4) > 1e-5) throw new Error(`the cube was hit at ${t[0]}`);
        await report('One large mesh', {
          triangles: primitiveCount,
          'ms to the first hit': performance.now() - start,
          'GPU MiB': (gpu.memory.gpuBytes - before) / 2 ** 20,
          'wasm MiB': gpu.memory.wasmBytes / 2 ** 20,
        });
      });
    }
  },
};

export default async function ({ params, report }) {
  for (const name of params.only?.split(',') ?? Object.keys(sections)) {
    const gpu = await createGpu({ limits: params.limits, optionalFeatures: ['timestamp-query'] });
    await sections[name](gpu, report, params);
    gpu.destroy();
  }
}
