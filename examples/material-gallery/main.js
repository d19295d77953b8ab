import { createGpu } from 'rayfront';
import { cushion, surface } from '../shared/shapes.js';

const glass = { roughness: 0, transmission: 1, thickness: 1 };
const materials = {
  Clay: { baseColor: '#c8775a', roughness: 1 },
  Plastic: { baseColor: '#1f6fd0', roughness: 0.15 },
  Gold: { baseColor: [1, 0.77, 0.34], metallic: 1, roughness: 0.25 },
  'Brushed steel': { baseColor: [0.6, 0.6, 0.6], metallic: 1, roughness: 0.15, anisotropy: 0.8 },
  'Car paint': { baseColor: '#a3101c', metallic: 0.8, roughness: 0.5, clearcoat: 1 },
  Velvet: { baseColor: '#2b0a3d', roughness: 1, sheenColor: '#e6a8ff', sheenRoughness: 0.6 },
  'Oil film': { baseColor: '#111', roughness: 0.1, iridescence: 1, iridescenceIor: 1.8 },
  Paper: { baseColor: '#f4ecd8', roughness: 1, diffuseTransmission: 0.5, diffuseTransmissionColor: '#fb6' },
  'Flint glass': { ...glass, ior: 1.7, dispersion: 2 },
  'Frosted glass': { ...glass, roughness: 0.35 },
  'Bottle glass': { ...glass, attenuationColor: '#3fae6a', attenuationDistance: 0.8 },
  Lamp: { baseColor: '#000', emissive: '#ffb866', emissiveStrength: 3 },
};

const ball = cushion([1, 1, 1], 1, 64);

const gpu = await createGpu();
const scene = gpu.createScene();
await scene.addMesh({
  ...surface(1, 1, (u, v) => [60 * u - 30, 0, 30 - 60 * v]),
  material: { baseColor: '#8a8a8a', roughness: 0.7 },
});
for (const [at, [name, material]] of Object.entries(materials).entries()) {
  const translation = [1.25 * (at % 4) - 1.875, 0.5, 1.5 * Math.floor(at / 4) - 1.5];
  await scene.addMesh({ ...ball, translation, scale: 0.5, material: { name, ...material } });
}

const camera = { position: [0, 5.2, 5.6], target: [0, 0.2, 0.2], fovY: 32 };
const tracer = await gpu.createPathTracer({ scene, camera });
const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand' });
view.createOrbitControls(tracer);
view.onFrame((frame) => frame.draw(tracer));

view.input.on('pointerdown', async ({ detail: { x, y } }) => {
  const name = (await tracer.pick(x, y))?.material.name;
  document.querySelector('pre').textContent = name
    ? `${name} ${JSON.stringify(materials[name], null, 2)}`
    : '';
});
