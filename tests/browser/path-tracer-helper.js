export const LAMBERT = { metallic: 0, specular: 0, roughness: 1 };
/** Looks down on the square from -1 to 1 in X and Z, with +X on the right and +Z at the bottom. */
export const FROM_ABOVE = { position: [0, 5, 0], target: [0, 0, 0], up: [0, 0, -1], height: 2 };
export const UNDER_A_ROOF = { ...FROM_ABOVE, position: [0, 0.5, 0] };

/** A square of side 2 that faces +Y. */
export const square = (material, placement) => ({
  positions: [-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1],
  indices: [0, 1, 2, 0, 2, 3],
  material: { ...LAMBERT, ...material },
  ...placement,
});

/** A tracer of a new scene, which draws 16 × 16 pixels from above unless `settings` say otherwise. */
export async function tracerOf(meshes, settings, gpu) {
  gpu ??= await harness.gpu();
  const scene = gpu.createScene();
  for (const mesh of meshes) await scene.addMesh(mesh);
  const defaults = {
    environment: [1, 1, 1],
    camera: FROM_ABOVE,
    width: 16,
    height: 16,
    samples: 4,
    maxBounces: 3,
  };
  return gpu.createPathTracer({ scene, ...defaults, ...settings });
}

/** A floor, with a small red square floating over its right half. */
export const stage = (settings, gpu) =>
  tracerOf(
    [
      square({ name: 'floor', baseColor: [0.5, 0.5, 0.5] }, { name: 'floor', scale: 4 }),
      square(
        { name: 'red', baseColor: [0.8, 0, 0] },
        { name: 'tile', translation: [0.5, 0.25, 0], scale: 0.25 },
      ),
    ],
    settings,
    gpu,
  );

export const pixel = ({ width, data }, x, y, values = data) => [
  ...values.subarray(4 * (y * width + x)).subarray(0, 4),
];

export const meanOf = (values, channel = 0) =>
  values.reduce((sum, value, at) => sum + (at % 4 === channel ? value : 0), 0) / (values.length / 4);

export const largestGap = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);

export const meanSquaredGap = (a, b) =>
  a.reduce((sum, value, at) => sum + (value - b[at]) ** 2, 0) / a.length;

/** Draws a tracer in a new on-demand window. `settled()` waits until it next converges, and `pixels()` gives the next frame. */
export async function show(tracer, [width, height], gpu) {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  canvas.style.cssText = `display:block;width:${width}px;height:${height}px`;
  const view = (gpu ?? (await harness.gpu())).createWindow(canvas, { redraw: 'on-demand' });
  view.onFrame((frame) => frame.draw(tracer));
  view.on('destroy', () => canvas.remove());
  const settled = () =>
    new Promise((resolve) => tracer.addEventListener('converged', resolve, { once: true }));
  async function pixels() {
    // This resumes right after the frame's callback, while the canvas still holds the frame.
    await new Promise((resolve) => {
      const stop = view.onFrame(() => resolve(stop()));
    });
    const pen = new OffscreenCanvas(width, height).getContext('2d');
    pen.drawImage(canvas, 0, 0);
    return pen.getImageData(0, 0, width, height).data;
  }
  return { view, settled, pixels };
}
