const DEFAULTS = {
  baseColor: [1, 1, 1],
  metallic: 0,
  sheenColor: [0, 0, 0],
  roughness: 0.6,
  normal: [0, 0, 1],
  ior: 1.5,
  specular: 1,
  transmission: 0,
  solid: false,
  inside: false,
  clearcoat: 0,
  clearcoatRoughness: 0.5,
  iridescence: 0,
  anisotropy: 0,
  diffuseTransmission: 0,
  cosine: 0.6,
  lightPdf: 0.7,
  seed: 1,
};
const BINS = 256;

const gpu = await harness.gpu();
const pass = await gpu.createComputePass({ code: await (await fetch('/tests/browser/bsdf.wgsl')).text() });

async function run(trial, count) {
  const results = gpu.createBuffer({ type: Float32Array, length: 8 * count });
  pass.dispatch({ workgroups: count / 32, bindings: { results, trial: { ...DEFAULTS, ...trial } } });
  const values = await results.read();
  results.destroy();
  return values;
}

/** The share of the light that the material scatters. NaN if any sample or value is not a number. */
export async function albedo(trial, count) {
  const values = await run(trial, count);
  let sum = 0;
  for (let i = 0; i < values.length; i += 8) sum += values[i + 2] * values[i + 3] + 0 * values[i + 5];
  return sum / count;
}

/**
 * A two-sample chi-square test over the sphere: the weights that land in each bin against the integral of
 * the BSDF there. Both carry the light's MIS weight, so the densities are tested too. Returns the
 * statistic as a standard normal score (Wilson and Hilferty).
 */
export async function chiSquare(trial, count, evaluated = trial) {
  const drawn = await run(trial, count);
  const sides = [drawn, evaluated === trial ? drawn : await run(evaluated, count)];
  const bins = Array.from({ length: BINS }, () => ({ hits: 0, gap: 0, variance: 0 }));
  const sums = new Float64Array(BINS);
  for (let i = 0; i < 8 * count; i += 8) {
    const [sampled, weight, integrated, value] = [
      sides[0][i],
      sides[0][i + 1],
      sides[1][i + 4],
      sides[1][i + 5],
    ];
    if (weight !== 0) {
      bins[sampled].hits += 1;
      bins[sampled].gap += weight;
      bins[sampled].variance += weight ** 2;
    }
    bins[integrated].gap -= value;
    bins[integrated].variance += value ** 2;
    sums[integrated] += value;
  }
  // Each bin gets the same number of evaluations, so only their spread counts.
  bins.forEach((bin, at) => (bin.variance -= sums[at] ** 2 / (count / BINS)));
  const sparse = bins.filter((bin) => bin.hits < 30);
  const pooled = sparse.reduce((a, b) => ({ gap: a.gap + b.gap, variance: a.variance + b.variance }), {
    gap: 0,
    variance: 1,
  });
  const cells = [...bins.filter((bin) => bin.hits >= 30), pooled];
  const statistic = cells.reduce((sum, { gap, variance }) => sum + gap ** 2 / variance, 0);
  const spread = 2 / (9 * cells.length);
  return (Math.cbrt(statistic / cells.length) - 1 + spread) / Math.sqrt(spread);
}
