import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, inPage } from '../harness/index.js';

const GLASS = { transmission: 1, solid: true };
const LOBES = {
  lambert: { specular: 0 },
  dielectric: {},
  metal: { metallic: 1 },
  'anisotropic metal': { metallic: 1, anisotropy: 0.8 },
  'glass from outside': GLASS,
  'glass from inside': { ...GLASS, inside: true },
  'thin glass': { transmission: 1 },
  'diffuse transmission': { diffuseTransmission: 0.5 },
  clearcoat: { clearcoat: 1 },
  sheen: { sheenColor: [1, 1, 1] },
  iridescence: { iridescence: 1 },
  'a steep normal map': { normal: [-1, -0.5, 0.6], sheenColor: [1, 1, 1], metallic: 0.5 },
  everything: {
    ...GLASS,
    transmission: 0.4,
    metallic: 0.3,
    clearcoat: 0.7,
    anisotropy: 0.5,
    iridescence: 0.5,
    diffuseTransmission: 0.3,
  },
};

/** Runs a function of bsdf-helper.js on each trial. */
const measure = (name, trials, ...rest) =>
  inPage(
    async ([name, trials, rest]) => {
      const helper = await import('/tests/browser/bsdf-helper.js');
      const results = [];
      for (const trial of trials) results.push(await helper[name](trial, ...rest));
      return results;
    },
    [name, trials, rest],
  );

for (const [name, lobe] of Object.entries(LOBES)) {
  test(`${name}: samples follow the evaluated BSDF (chi-square)`, async () => {
    const views = FULL ? [0.15, 0.6, 0.95] : [0.6];
    const trials = views.map((cosine, seed) => ({ ...lobe, baseColor: [0.8, 0.4, 0.1], cosine, seed }));
    const scores = await measure('chiSquare', trials, FULL ? 2 ** 18 : 2 ** 16);
    assert.ok(
      scores.every((score) => score < 4),
      `scores ${scores}`,
    );
  });

  test(`${name}: white loses and gains under 1% at every roughness (P1, P3)`, async () => {
    const views = FULL ? [0.02, 0.3, 0.7, 1] : [0.1, 1];
    const trials = (FULL ? [0, 0.03, 0.1, 0.25, 0.5, 0.75, 1] : [0, 0.3, 1]).flatMap((roughness) =>
      views.map((cosine) => ({ ...lobe, roughness, clearcoatRoughness: roughness, cosine })),
    );
    const albedos = await measure('albedo', trials, 2 ** 15);
    albedos.forEach((albedo, at) =>
      assert.ok(Math.abs(albedo - 1) < 0.01, `${albedo} for ${JSON.stringify(trials[at])}`),
    );
  });
}

test('the chi-square test notices a roughness that is 10% off', async () => {
  const [score] = await measure('chiSquare', [{ metallic: 1 }], 2 ** 16, { metallic: 1, roughness: 0.66 });
  assert.ok(score > 4, `score ${score}`);
});

test('glass with an index of 1 passes everything (P2)', async () => {
  const trials = [0, 0.5].flatMap((roughness) =>
    [1e-4, 1].map((cosine) => ({ ...GLASS, ior: 1, roughness, cosine })),
  );
  for (const albedo of await measure('albedo', trials, 1024))
    assert.ok(Math.abs(albedo - 1) < 1e-3, `${albedo}`);
});
