import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openWindow } from './window-helper.js';

const html = '<canvas style="width: 16px; height: 8px"></canvas>';

/** Draws on demand until the window rests, and gives the red bytes that each frame showed. */
async function drawToRest(tab, options, code, drawOptions) {
  return tab.run(
    async ([options, code, drawOptions]) => {
      const { gpu, view } = globalThis;
      const { quads } = await import('/tests/browser/pipeline-helper.js');
      globalThis.pipeline ??= await gpu.createRayPipeline({ code, ...options });
      globalThis.tlas ??= await quads(gpu, {});
      const copy = new OffscreenCanvas(16, 8).getContext('2d', { willReadFrequently: true });
      const shown = [];
      const stop = view.onFrame((frame) => {
        frame.draw(globalThis.pipeline, { tlas: globalThis.tlas, ...drawOptions });
        queueMicrotask(() => {
          copy.drawImage(view.canvas, 0, 0);
          shown.push(
            [...new Set(copy.getImageData(0, 0, 16, 8).data.filter((_, at) => at % 4 === 0))].join(),
          );
        });
      });
      for (let seen = -1; seen !== shown.length; await gpu.finish(), await harness.frames(6))
        seen = shown.length;
      stop();
      return {
        shown: shown.filter((reds, at) => reds !== shown[at - 1]),
        samples: globalThis.pipeline.samples,
      };
    },
    [options, code, drawOptions],
  );
}

test('a live view accumulates up to maxSamples, and starts again when a value changes', async (t) => {
  const tab = await openWindow(t, { html, options: { redraw: 'on-demand' } });
  const code =
    'var<uniform> first: f32; fn raygen(id: vec3u) { rtAccumulate(vec3f(select(0, first, rtSampleIndex() == 0))); }';
  const draw = (first) => drawToRest(tab, {}, code, { accumulate: true, maxSamples: 4, bindings: { first } });
  // 1, 1/2, 1/3 and 1/4 in sRGB.
  assert.deepEqual(await draw(1), { shown: ['255', '188', '156', '137'], samples: 4 });
  assert.deepEqual(await draw(1), { shown: ['137'], samples: 4 });
  assert.deepEqual(await draw(2), { shown: ['255', '213', '188'], samples: 4 });
});

test('a live view never shows a picture with rays missing', async (t) => {
  const tab = await openWindow(t, { html, options: { redraw: 'on-demand' } });
  const code = `
    fn raygen(id: vec3u) {
      rtAccumulate(vec3f(0.25));
      let count = select(1, 30, id.x > 12);
      for (var i = 0; i < count; i++) { rtEmitShadowRay(RtRay(vec3f(5), 0, vec3f(1), 9), vec3f(0.75 / f32(count))); }
    }`;
  assert.deepEqual((await drawToRest(tab, { queueBytes: 8000 }, code)).shown, ['0', '255']);
});

test('a live view does its last sample again if it overflowed, however late the GPU answers', async (t) => {
  const tab = await openWindow(t, { html, options: { redraw: 'on-demand' } });
  await tab.run(() => {
    const { mapAsync } = GPUBuffer.prototype;
    GPUBuffer.prototype.mapAsync = async function (...parameters) {
      await harness.frames(8);
      return mapAsync.apply(this, parameters);
    };
  });
  const code = `
    fn raygen(id: vec3u) {
      for (var i = 0; i < select(0, 30, rtSampleIndex() == 1); i++) { rtEmitShadowRay(RtRay(vec3f(5), 0, vec3f(1), 9), vec3f(2.0 / 30)); }
    }`;
  const { shown } = await drawToRest(tab, { queueBytes: 80_000 }, code, { accumulate: true, maxSamples: 2 });
  assert.deepEqual(shown, ['0', '255']);
});

test('accumulation starts again for another buffer or texture, and when JavaScript writes to one', async (t) => {
  const tab = await openWindow(t, { html });
  const samples = await tab.run(async () => {
    const { gpu, view } = globalThis;
    const code = `var<storage> gain: f32; var picture: texture_2d<f32>;
      fn raygen(id: vec3u) { rtAccumulate(gain * textureLoad(picture, vec2(0), 0).rgb); }`;
    const pipeline = await gpu.createRayPipeline({ code });
    const texel = Uint8Array.of(9, 9, 9, 9);
    const fresh = () => ({
      gain: gpu.createBuffer(Float32Array.of(1)),
      picture: gpu.createTexture({ width: 1, height: 1, data: texel }),
    });
    const bindings = fresh();
    const changes = [
      () => {},
      () => (bindings.gain = fresh().gain),
      () => bindings.gain.clear(),
      () => (bindings.picture = fresh().picture),
      () => bindings.picture.write(texel),
    ];
    return new Promise((resolve) => {
      const stop = view.onFrame((frame) => {
        stop();
        const draw = () => (frame.draw(pipeline, { bindings, accumulate: true }), pipeline.samples);
        resolve(changes.map((change) => (draw(), change(), draw())));
      });
    });
  });
  assert.deepEqual(samples, [2, 1, 1, 1, 1]);
});
