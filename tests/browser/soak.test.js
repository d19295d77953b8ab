import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, inPage, needsData } from '../harness/index.js';

/** Pools and caches fill in the first rounds. */
const WARM_UP = 8;

test(
  'a soak of loading, resizing, routing and destroying holds GPU and wasm memory flat',
  needsData,
  async (t) => {
    const readings = await inPage(
      async ({ rounds, seconds, pause }) => {
        const { Draft, png } = await import('/tests/browser/gltf-helper.js');
        await import('rayfront/viewer');
        const gpu = await (await import('/dist/viewer/shared.js')).sharedGpu({ limits: 'default' });
        const router = await rayfront.createRouter({ '/model/:round': (visit) => (shown = show(visit)) });
        const canvas = document.body.appendChild(document.createElement('canvas'));
        const files = new Draft().paint('a.png').files({ 'a.png': await png('red', 32) });
        const sky = new Blob(['#?RADIANCE\n\n-Y 8 +X 4\n', new Uint8Array(128).fill(128)]);
        const settings = { samples: 1, maxBounces: 1 };
        const fontFile = await (await fetch('/data/fonts/FiraSans-Regular.ttf')).blob();
        // One UI holds all the text: where the allocator finds room for each new glyph atlas would depend on timing.
        const [captions, captionFont] = await Promise.all([gpu.createUi(), gpu.loadFont(fontFile)]);
        const draft = new Draft();
        const src = URL.createObjectURL(new Blob([draft.text(URL.createObjectURL(draft.buffer))]));
        const skyboxImage = URL.createObjectURL(sky);
        const converged = (target) =>
          new Promise((resolve) => target.addEventListener('converged', resolve, { once: true }));
        let shown;

        /** A page of an application: it shows a model under a UI, and a viewer, and frees all that it made when the route is left. */
        async function show({ params, signal }) {
          const [scene, environment, font] = await Promise.all([
            gpu.loadScene(files, { signal }),
            gpu.loadEnvironment(sky, { signal }),
            gpu.loadFont(fontFile, { signal }),
          ]);
          const tracer = await gpu.createPathTracer({ scene, environment, ...settings });
          const view = gpu.createWindow(canvas, { redraw: 'on-demand' });
          view.createOrbitControls(tracer);
          const ui = await gpu.createUi();
          const widgets = captions.createInteraction(view);
          view.onFrame((frame) => {
            ui.clear();
            ui.quad({ width: 4, height: 4, color: 'red', radius: 1 });
            captions.clear();
            captions.text(`Model ${params.round % 4}`, { x: 0, y: 0, size: 8, font: captionFont });
            widgets.textField('name', { width: 12, height: 8, value: 'a' });
            for (const layer of [tracer, ui, captions]) frame.draw(layer);
          });
          for (const side of [5 + (params.round % 7), 12]) {
            view.resize(side, 8);
            await converged(tracer);
          }
          scene.material('Paint').set({ roughness: (params.round % 100) / 100 });
          await tracer.render({ width: 4, height: 4 });
          const viewer = document.body.appendChild(document.createElement('rayfront-viewer'));
          await converged(
            Object.assign(viewer, { src, skyboxImage, samples: 1, style: 'width: 8px; height: 8px' }),
          );
          return () => {
            viewer.remove();
            [view, ui, font, tracer, environment, scene].forEach((resource) => resource.destroy());
          };
        }

        const readings = [];
        const end = performance.now() + 1000 * seconds;
        for (let round = 0; round < rounds || performance.now() < end; round++) {
          // This visit is left while it is still loading.
          router.replace(`/model/${round}?early`);
          router.replace(`/model/${round}`);
          await shown;
          router.replace('/nowhere');
          // A viewer frees its model in a microtask, and its environment in a timer that this one follows.
          await gpu.finish();
          await new Promise((resolve) => setTimeout(resolve, pause));
          const reading = { ...gpu.memory, elements: document.querySelectorAll('*').length };
          // Each of these modules answers a second start with its exports.
          for (const name of ['page', 'ui', 'text'])
            reading[name] = (
              await (await import(`/dist/wasm/${name}.js`)).default()
            ).memory.buffer.byteLength;
          readings.push(reading);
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
  },
);
