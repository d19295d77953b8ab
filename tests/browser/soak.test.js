import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, inPage } from '../harness/index.js';

/** Pools and caches fill in the first rounds. */
const WARM_UP = 8;

test('a soak of loading, resizing, routing and destroying holds GPU and wasm memory flat', async (t) => {
  const readings = await inPage(
    async ({ rounds, seconds, pause }) => {
      const { Draft, png } = await import('/tests/browser/gltf-helper.js');
      const gpu = await rayfront.createGpu({ limits: 'default' });
      // Routing has its own module, which answers a second start with its exports.
      const router = await rayfront.createRouter({ '/model/:round': (visit) => (shown = show(visit)) });
      const { memory: routerMemory } = await (await import('/dist/wasm/page.js')).default();
      const canvas = document.body.appendChild(document.createElement('canvas'));
      const files = new Draft().paint('a.png').files({ 'a.png': await png('red', 32) });
      const sky = new Blob(['#?RADIANCE\n\n-Y 8 +X 4\n', new Uint8Array(128).fill(128)]);
      const settings = { samples: 1, maxBounces: 1 };
      let shown;

      /** A page of an application: it shows a model, and frees all that it made when the route is left. */
      async function show({ params, signal }) {
        const [scene, environment] = await Promise.all([
          gpu.loadScene(files, { signal }),
          gpu.loadEnvironment(sky, { signal }),
        ]);
        const tracer = await gpu.createPathTracer({ scene, environment, ...settings });
        const view = gpu.createWindow(canvas, { redraw: 'on-demand' });
        view.createOrbitControls(tracer);
        view.onFrame((frame) => frame.draw(tracer));
        for (const side of [5 + (params.round % 7), 12]) {
          view.resize(side, 8);
          await new Promise((resolve) => tracer.addEventListener('converged', resolve, { once: true }));
        }
        scene.material('Paint').set({ roughness: (params.round % 100) / 100 });
        await tracer.render({ width: 4, height: 4 });
        return () => [view, tracer, environment, scene].forEach((resource) => resource.destroy());
      }

      const readings = [];
      const end = performance.now() + 1000 * seconds;
      for (let round = 0; round < rounds || performance.now() < end; round++) {
        // This visit is left while it is still loading.
        router.replace(`/model/${round}?early`);
        router.replace(`/model/${round}`);
        await shown;
        router.replace('/nowhere');
        await gpu.finish();
        readings.push({ ...gpu.memory, routerBytes: routerMemory.buffer.byteLength });
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
      router.destroy();
      gpu.destroy();
      return readings;
    },
    { rounds: 2 * WARM_UP, seconds: FULL ? 600 : 0, pause: FULL ? 500 : 0 },
  );
  t.diagnostic(`${readings.length} rounds, ending at ${JSON.stringify(readings.at(-1))}`);
  readings
    .slice(WARM_UP)
    .forEach((it, at) => assert.deepEqual(it, readings[WARM_UP], `round ${WARM_UP + at}`));
});
