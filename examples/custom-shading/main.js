import { createGpu } from 'rayfront';
import { orbit } from '../shared/orbit.js';
import { surface } from '../shared/shapes.js';
import { code } from './stages.js';

const gpu = await createGpu();

/** A tiled floor with a row of brick arches. */
async function arcade() {
  const pattern = (color) => {
    const texel = (at) => [...color((at % 256) / 256, Math.floor(at / 256) / 256), 255];
    return gpu.createTexture({
      width: 256,
      height: 256,
      data: new Uint8Array(Array.from({ length: 256 * 256 }, (_, at) => texel(at)).flat()),
    });
  };
  const tiles = pattern((u, v) =>
    (Math.floor(24 * u) + Math.floor(24 * v)) % 2 ? [200, 190, 170] : [70, 80, 85],
  );
  const bricks = pattern((u, v) =>
    (32 * u) % 1 < 0.13 || (4 * v + Math.floor(32 * u) / 2) % 1 < 0.05 ? [190, 180, 165] : [170, 80, 55],
  );
  const arch = surface(48, 16, (u, v) => {
    const radius = 2 + 0.3 * Math.cos(2 * Math.PI * v);
    return [
      radius * Math.cos(Math.PI * u),
      1.4 * radius * Math.sin(Math.PI * u),
      0.3 * Math.sin(2 * Math.PI * v),
    ];
  });
  const scene = gpu.createScene();
  await scene.addMesh({
    ...surface(1, 1, (u, v) => [24 * u - 12, 0, 12 - 24 * v]),
    material: { baseColorTexture: tiles },
  });
  for (const z of [-6, -3.5, -1, 1.5])
    await scene.addMesh({ ...arch, translation: [0, 0, z], material: { baseColorTexture: bricks } });
  return scene;
}

let scene = await arcade();
const pipeline = await gpu.createRayPipeline({ code, maxDepth: 2, maxEmits: 1 });
const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand' });
const camera = orbit(view, { position: [3.5, 2, 7], target: [0, 1.2, 0], fovY: 45 });
view.onFrame((frame) =>
  frame.draw(pipeline, {
    tlas: scene.tlas,
    bindings: { camera: camera() },
    accumulate: true,
    maxSamples: 64,
  }),
);

view.input.on('drop', async ({ detail: { files } }) => {
  const dropped = await gpu.loadScene(files);
  scene.destroy();
  scene = dropped;
  pipeline.reset();
  view.requestFrame();
});
