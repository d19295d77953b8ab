import { createGpu } from 'rayfront';
import { cushion } from '../shared/shapes.js';

const gpu = await createGpu();

/** Cloth whose warp and weft both repeat these colours. */
function weave(...threads) {
  const canvas = new OffscreenCanvas(64, 64);
  const context = canvas.getContext('2d');
  for (let at = 0; at < 64 * 64; at++) {
    const [x, y] = [at % 64, at >> 6];
    context.fillStyle = threads[Math.floor((((x + y) & 2 ? x : y) * threads.length) / 64)];
    context.fillRect(x, y, 1, 1);
  }
  return gpu.loadTexture(canvas);
}

// A swap keeps the scale that the slot has.
const fabrics = {
  Velvet: { baseColorTexture: await weave('#0f5c52'), sheenColor: '#5fd0b8', roughness: 0.9 },
  Tartan: {
    baseColorTexture: await weave('#9b1c1c', '#9b1c1c', '#16233f', '#d9b44a'),
    sheenColor: '#555',
    roughness: 1,
  },
  Leather: { baseColorTexture: await weave('#7a4120'), sheenColor: '#111', roughness: 0.4 },
};

const scene = gpu.createScene();
const fabric = scene
  .addMaterial({ ...fabrics.Velvet, sheenRoughness: 0.4 })
  .set({ baseColorTexture: { scale: [16, 8] } });
const brass = scene.addMaterial({ baseColor: '#e0b765', metallic: 1, roughness: 0.25 });
const arms = scene.addNode({ name: 'Arms' });
const add = (size, translation, more) =>
  scene.addMesh({ ...cushion(size, 0.35), translation, material: fabric, ...more });
await Promise.all([
  add([0.4, 0.06, 0.38], [0, 0.27, 0]),
  add([0.35, 0.08, 0.35], [0, 0.4, 0.04]),
  add([0.38, 0.34, 0.09], [0, 0.64, -0.33], { rotation: [-12, 0, 0] }),
  ...[-1, 1].flatMap((side) => [
    add([0.07, 0.2, 0.37], [0.41 * side, 0.44, 0], { parent: arms }),
    ...[-0.28, 0.28].map((z) => add([0.018, 0.12, 0.018], [0.31 * side, 0.12, z], { material: brass })),
  ]),
]);
scene.addLight({
  type: 'rectangle',
  width: 1.5,
  intensity: 8,
  translation: [-2.5, 3, 2],
  lookAt: [0, 0.4, 0],
});

const tracer = await gpu.createPathTracer({
  scene,
  camera: { position: [1.5, 1.1, 2.1], target: [0, 0.48, 0], fovY: 30 },
  background: '#8d8880',
  shadowCatcher: true,
});
const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand' });
view.createOrbitControls(tracer);
view.onFrame((frame) => frame.draw(tracer));

const [choice, hasArms, save] = document.querySelectorAll('select, input, button');
choice.append(...Object.keys(fabrics).map((name) => new Option(name)));
choice.onchange = () => fabric.set(fabrics[choice.value]);
hasArms.onchange = () => arms.set({ visible: hasArms.checked });
save.onclick = async () => {
  // An edit would end the render.
  const lock = (disabled) => [choice, hasArms, save].forEach((control) => (control.disabled = disabled));
  lock(true);
  try {
    const picture = await tracer.render({
      width: 1600,
      height: 1200,
      samples: 128,
      denoise: true,
      background: 'transparent',
    });
    const href = URL.createObjectURL(await picture.toBlob('image/png'));
    Object.assign(document.createElement('a'), { href, download: `armchair-${choice.value}.png` }).click();
    URL.revokeObjectURL(href);
  } finally {
    lock(false);
  }
};
