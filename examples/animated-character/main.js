import { createGpu } from 'rayfront';

const gpu = await createGpu();
const scene = await gpu.loadScene(new URL('./character.glb', import.meta.url));
const tracer = await gpu.createPathTracer({
  scene,
  camera: { position: [2.6, 1.5, 3], target: [0, 0.9, 0], fovY: 32 },
  background: '#59616e',
  shadowCatcher: { height: 0 },
  maxBounces: 3,
});

const [choice, button, slider] = document.querySelectorAll('select, button, input');
choice.append(...scene.animations.map(({ name }) => new Option(name)));
choice.onchange = () => scene.play(choice.value);
button.onclick = () => (scene.playing ? scene.pause() : scene.play());
slider.oninput = () => scene.setTime(slider.valueAsNumber);
// Paused, the picture converges; playing, each frame is denoised.
scene.setTime(0, choice.value);

const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand' });
view.createOrbitControls(tracer);
view.onFrame((frame) => {
  frame.draw(tracer);
  button.textContent = scene.playing ? 'Pause' : 'Play';
  slider.max = scene.animations[choice.selectedIndex].duration;
  slider.value = scene.time;
});
