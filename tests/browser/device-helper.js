/** Loses the device, as a driver reset would, and waits for the next. */
export function loseDevice(gpu) {
  const restored = new Promise((resolve) => gpu.addEventListener('restored', resolve, { once: true }));
  gpu.device.destroy();
  return restored;
}

/** Runs WGSL statements once for each `i` below `count`, and returns the vec4f that each returns. */
export async function evaluate(gpu, declarations, body, count, bindings, tlas) {
  const code = `${declarations}
    var<storage, read_write> results: array<vec4f>;
    fn evaluate(i: u32) -> vec4f { ${body} }
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { results[id.x] = evaluate(id.x); }`;
  const pass = await gpu.createComputePass({ code });
  const results = gpu.createBuffer({ type: Float32Array, length: 4 * count });
  pass.dispatch({ workgroups: count, tlas, bindings: { ...bindings, results } });
  const values = [...(await results.read())];
  [pass, results].forEach((resource) => resource.destroy());
  return Array.from({ length: count }, (_, i) => values.slice(4 * i, 4 * i + 4));
}
