// Renders the cases of data/reference and applies their check. It runs in any page.

/** The worst block's error as a share of what the case allows: at most 1 passes, and NaN does not. */
export function blockError(picture, expected, tolerance) {
  const { width, height, data } = picture;
  const sums = [new Float64Array(48), new Float64Array(48)];
  const perBlock = (width * height) / 16;
  for (let pixel = 0; pixel < width * height; pixel++) {
    const block =
      Math.floor((4 * Math.floor(pixel / width)) / height) * 4 + Math.floor((4 * (pixel % width)) / width);
    for (let channel = 0; channel < 3; channel++) {
      sums[0][3 * block + channel] += data[4 * pixel + channel] / perBlock;
      sums[1][3 * block + channel] += expected[3 * pixel + channel] / perBlock;
    }
  }
  const means = [0, 1, 2].map((channel) =>
    sums[1].reduce((sum, it, at) => sum + (at % 3 === channel ? it / 16 : 0), 0),
  );
  const errors = sums[1].map(
    (right, at) => Math.abs(sums[0][at] - right) / (tolerance * (right + 0.05 * means[at % 3]) + 1e-6),
  );
  return Math.max(...errors);
}

/** `folder` is the URL of data/reference/. */
export async function renderCase(gpu, folder, { model, environment, expect, tolerance, ...settings }) {
  const scene = await gpu.loadScene(folder + model);
  const sky = typeof environment === 'string' ? await gpu.loadEnvironment(folder + environment) : undefined;
  const tracer = await gpu.createPathTracer({ scene, environment: sky ?? environment });
  const picture = await tracer.render(settings);
  for (const resource of [tracer, sky, scene]) resource?.destroy();
  const expected = new Float32Array(await (await fetch(folder + expect)).arrayBuffer());
  return { picture, error: blockError(picture, expected, tolerance) };
}
