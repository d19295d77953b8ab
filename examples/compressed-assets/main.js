import { createGpu } from 'rayfront';

const gpu = await createGpu();
const models = await Promise.all([
  gpu.loadScene(new URL('./draco-ktx2.glb', import.meta.url)),
  gpu.loadScene(new URL('./meshopt-webp.glb', import.meta.url)),
]);
const scene = gpu.createScene();
models.forEach((model, at) => {
  scene.add(model, { translation: [3.6 * at, 0, 0], rotation: [60, 40 * at, 0] });
  model.destroy();
});

const tracer = await gpu.createPathTracer({ scene, background: '#34373d', shadowCatcher: true });
const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand' });
tracer.set({ camera: { position: [1.8, 2, 9], target: [1.8, 0, 0], fovY: 35 } });
view.createOrbitControls(tracer);
view.onFrame((frame) => frame.draw(tracer));

const status = document.querySelector('output');
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', async (event) => {
  event.preventDefault();
  try {
    const dropped = await gpu.loadScene(event.dataTransfer);
    const old = tracer.scene;
    tracer.set({ scene: dropped, camera: null });
    old.destroy();
    status.textContent = `${dropped.triangleCount.toLocaleString()} triangles`;
  } catch (error) {
    status.textContent = error.message;
  }
});
