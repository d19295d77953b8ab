import { createGpu } from 'rayfront';
import { knot, surface } from '../shared/shapes.js';

const gpu = await createGpu();
const scene = gpu.createScene();
const material = scene.addMaterial({ baseColor: '#e8a33d', metallic: 1, roughness: 0.3 });
await scene.addMesh({ ...knot(96, 12), material });
await scene.addMesh({
  ...surface(1, 1, (u, v) => [40 * u - 20, -0.75, 20 - 40 * v]),
  material: { baseColor: '#3b5b84', metallic: 0 },
});
const camera = { position: [0.6, 2.8, 3.4], target: [0.6, -0.2, 0] };
// A software adapter gets a few samples, in slow frames.
const pace = gpu.info.adapter.isSoftware ? { samples: 2, frameBudget: 1000 } : {};
const tracer = await gpu.createPathTracer({ scene, camera, maxBounces: 3, ...pace });

const view = gpu.createWindow(document.querySelector('canvas'), { redraw: 'on-demand' });
const controls = view.createOrbitControls(tracer);
const ui = await gpu.createUi();
const widgets = ui.createInteraction(view);

const state = { roughness: 0.3, exposure: 1, metal: true, orbits: true };
/** Only a real change reaches the scene, where it starts the samples anew. */
function keep(name, value, apply) {
  if (value !== state[name]) apply((state[name] = value));
}

view.onFrame((frame) => {
  const glass = { x: frame.width / frame.pixelRatio - 206, y: 16, width: 190, height: 270, radius: 14 };
  ui.clear();
  ui.shadow({ ...glass, blur: 16, offsetY: 4 });
  ui.blur({ ...glass, blur: 12 });
  ui.quad({ ...glass, color: '#10141c80', border: { width: 1, color: '#ffffff50' } });
  widgets.region('glass', glass);

  const area = ui.area(glass).inset(14);
  const row = (label, height = 22) => ({ ...area.cutTop(height, 5), label });
  const slider = (name, label, max, apply) => {
    widgets.label(`${name} label`, `${label} ${state[name].toFixed(2)}`, row());
    keep(name, widgets.slider(name, { ...row(label), value: state[name], max, step: 0.01 }), apply);
  };
  widgets.label('title', 'Settings', { ...row(), size: 18, weight: 700 });
  slider('roughness', 'Roughness', 1, (roughness) => material.set({ roughness }));
  slider('exposure', 'Exposure', 3, (exposure) => tracer.set({ exposure: Math.max(exposure, 0.01) }));
  const metal = widgets.checkbox('metal', { ...row('Metal'), checked: state.metal });
  keep('metal', metal, () => material.set({ metallic: Number(metal) }));
  widgets.progressBar('samples', {
    ...area.cutBottom(6, 12),
    label: 'Samples',
    value: tracer.progress.done,
    max: tracer.progress.total,
  });
  if (widgets.button('camera', { ...area.cutBottom(30), label: 'Reset the camera' })) tracer.set({ camera });
  keep('orbits', !widgets.hasPointer, (enabled) => controls.set({ enabled }));

  frame.draw(tracer);
  frame.draw(ui);
});
