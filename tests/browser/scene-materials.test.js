import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage } from '../harness/index.js';
import { assertLike } from '../harness/like.js';

const EVERYTHING = {
  baseColor: [0.1, 0.2, 0.3],
  opacity: 0.4,
  alphaMode: 'blend',
  metallic: 0.5,
  roughness: 0.6,
  ior: 1.7,
  emissive: [1, 2, 3],
  emissiveStrength: 2,
  specularColor: [0.7, 0.8, 0.9],
  specular: 0.15,
  transmission: 0.25,
  thickness: 1,
  dispersion: 0.35,
  attenuationColor: [1, 0.5, 0.25],
  attenuationDistance: 2,
  clearcoat: 0.45,
  clearcoatRoughness: 0.55,
  sheenColor: [0.11, 0.22, 0.33],
  sheenRoughness: 0.65,
  iridescence: 0.75,
  iridescenceIor: 1.9,
  iridescenceThickness: [200, 600],
  anisotropy: 0.85,
  anisotropyRotation: 90,
  diffuseTransmission: 0.95,
  diffuseTransmissionColor: [0.44, 0.55, 0.66],
  normalScale: 2,
  clearcoatNormalScale: -2,
};

const AS_GIVEN =
  'baseColor metallic roughness ior specularColor specular transmission dispersion clearcoat clearcoatRoughness sheenColor sheenRoughness iridescence iridescenceIor anisotropy diffuseTransmission diffuseTransmissionColor';
const UNTEXTURED = {
  ...Object.fromEntries(AS_GIVEN.split(' ').map((name) => [name, EVERYTHING[name]])),
  alpha: 0.4,
  onlyAlpha: 0.4,
  emission: [2, 4, 6],
  onlyEmission: [0.8, 1.6, 2.4],
  solid: 1,
  absorption: [0, Math.LN2 / 2, Math.LN2],
  iridescenceThickness: 600,
  normal: [0, 0, 1],
  clearcoatNormal: [0, 0, 1],
  tangent: [0, 1, 0],
};

const TEXEL = [0.75, 0.25, 1, 0.5];
const tinted = (color) => color.map((value, channel) => value * TEXEL[channel]);
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
/** What each slot changes when it holds TEXEL. */
const TEXTURED = {
  baseColor: {
    baseColor: tinted(EVERYTHING.baseColor),
    alpha: 0.2,
    onlyAlpha: 0.2,
    onlyEmission: [0.4, 0.8, 1.2],
  },
  metallicRoughness: { roughness: 0.15 },
  normal: { normal: unit([1, -1, 1]), tangent: unit([1, 2, 1]) },
  emissive: { emission: [1.5, 1, 6], onlyEmission: [0.6, 0.4, 2.4] },
  specular: { specular: 0.075 },
  specularColor: { specularColor: tinted(EVERYTHING.specularColor) },
  glossiness: { roughness: 0.8 },
  transmission: { transmission: 0.1875 },
  clearcoat: { clearcoat: 0.3375 },
  clearcoatRoughness: { clearcoatRoughness: 0.1375 },
  clearcoatNormal: { clearcoatNormal: unit([-1, 1, 1]) },
  sheenColor: { sheenColor: tinted(EVERYTHING.sheenColor) },
  sheenRoughness: { sheenRoughness: 0.325 },
  iridescence: { iridescence: 0.5625 },
  iridescenceThickness: { iridescenceThickness: 300 },
  anisotropy: { tangent: unit([1, 1, 0]) },
  diffuseTransmission: { diffuseTransmission: 0.475 },
  diffuseTransmissionColor: { diffuseTransmissionColor: tinted(EVERYTHING.diffuseTransmissionColor) },
};

test('every parameter and texture slot reaches the shader, and changes nothing else', async () => {
  const input = { parameters: EVERYTHING, slots: Object.keys(TEXTURED), texel: TEXEL };
  const { plain, textured, values } = await inPage(async ({ parameters, slots, texel }) => {
    const { probe, SQUARE, strip } = await import('/tests/browser/scene-helper.js');
    const gpu = await harness.gpu();
    const scene = gpu.createScene();
    const [material] = (await scene.addMesh({ ...SQUARE, material: parameters })).materials;
    const texture = strip(gpu, texel);
    const textured = {};
    for (const slot of slots) {
      material.set({ [`${slot}Texture`]: texture });
      [textured[slot]] = await probe(gpu, scene, [0.3, 0.1]);
      material.set({ [`${slot}Texture`]: null });
    }
    const result = { plain: (await probe(gpu, scene, [0.3, 0.1]))[0], textured, values: material.get() };
    [scene, texture].forEach((resource) => resource.destroy());
    return result;
  }, input);
  assertLike(values, EVERYTHING);
  assertLike(plain, UNTEXTURED);
  for (const [slot, changes] of Object.entries(TEXTURED))
    assertLike(textured, { [slot]: { ...UNTEXTURED, ...changes } });
});

test('colour slots decode sRGB, data slots do not, and a swap keeps the placement', async () => {
  const result = await inPage(async () => {
    const { probe, SQUARE, strip } = await import('/tests/browser/scene-helper.js');
    const gpu = await harness.gpu();
    const scene = gpu.createScene();
    const grey = gpu.createTexture({ width: 1, height: 1, data: new Uint8Array([128, 128, 128, 255]) });
    const node = await scene.addMesh({
      ...SQUARE,
      uvs1: SQUARE.uvs.map((value) => 1 - value),
      colors: [1, 0.5, 1, 1, 0.5, 1, 1, 0.5, 1, 1, 0.5, 1],
      material: { baseColorTexture: grey, metallicRoughnessTexture: grey, roughness: 1 },
    });
    const [material] = node.materials;
    const [decoded] = await probe(gpu, scene, [0, 0.5]);
    const original = material.getTexture('baseColorTexture');
    const reds = async () =>
      (await probe(gpu, scene, [-0.9, 0.5], [-0.4, 0.5], [0.4, -0.5])).map((hit) => hit.baseColor[0]);

    const ramp = strip(gpu, [0.1, 0, 0, 1], [0.2, 0, 0, 1]);
    const steps = {};
    for (const [name, baseColorTexture] of Object.entries({
      nearest: { texture: ramp, filter: 'nearest' },
      tiled: { scale: [2, 1] },
      swapped: strip(gpu, [0.3, 0, 0, 1], [0.4, 0, 0, 1]),
      turned: { texture: ramp, scale: [1, 1], rotation: 90 },
      second: { rotation: 0, uvSet: 1 },
      clamped: { offset: [5, 0], wrap: 'clamp' },
      restored: original,
    })) {
      material.set({ baseColorTexture });
      steps[name] = await reds();
    }
    [scene, grey, ramp, original].forEach((resource) => resource.destroy());
    return { decoded, steps };
  });
  assertLike(
    result,
    {
      decoded: { baseColor: [0.2159, 0.1079, 0.2159], roughness: 128 / 255 },
      steps: {
        nearest: [0.1, 0.1, 0.2],
        tiled: [0.1, 0.2, 0.1],
        swapped: [0.3, 0.4, 0.3],
        turned: [0.1, 0.1, 0.2],
        second: [0.2, 0.2, 0.1],
        clamped: [0.2, 0.2, 0.2],
        restored: [0.2159, 0.2159, 0.2159],
      },
    },
    1e-3,
  );
});

test('bad normals and tangents give a sound frame (P2), and a mirror image is lit as one (P5)', async () => {
  const results = await inPage(async () => {
    const { probe, SQUARE, strip } = await import('/tests/browser/scene-helper.js');
    const gpu = await harness.gpu();
    const normalTexture = strip(gpu, [0.8, 0.65, 0.8, 1]);
    const four = (vector) => [...vector, ...vector, ...vector, ...vector];
    const results = {};
    for (const [name, mesh] of Object.entries({
      derived: {},
      generated: { normals: four([0, 0, 1]) },
      stored: { normals: four([0, 0, 1]), tangents: four([1, 0, 0, 1]) },
      zero: { normals: four([0, 0, 0]), tangents: four([0, 0, 0, 0]) },
      inward: { normals: four([0, 0, -1e-20]) },
      parallel: { normals: four([0, 0, 1]), tangents: four([0, 0, 1, 1]) },
      collapsed: { uvs: four([0, 0]) },
    })) {
      const scene = gpu.createScene();
      const node = await scene.addMesh({ ...SQUARE, ...mesh, material: { normalTexture } });
      const [front, back] = await probe(gpu, scene, [0.2, 0.1], [0.2, 0.1, -5, 0, 0, 1]);
      node.set({ scale: [-3, 1, 1] });
      const [mirrored] = await probe(gpu, scene, [0.2, 0.1]);
      results[name] = { front: front.normal, back: back.normal, mirrored: mirrored.normal };
      scene.destroy();
    }
    normalTexture.destroy();
    return results;
  });
  const [x, y, z] = unit([2, 1, 2]);
  const expected = { front: [x, y, z], back: [-x, -y, -z], mirrored: [-x, y, z] };
  for (const name of ['derived', 'generated', 'stored', 'zero', 'inward'])
    assertLike(results, { [name]: expected });
  for (const { front } of [results.parallel, results.collapsed])
    assertLike([Math.hypot(...front), front[2]], [1, z]);
});

test('a bad edit names its cause and changes nothing', async () => {
  const { failures, before, after } = await inPage(async () => {
    const scene = (await harness.gpu()).createScene();
    const material = scene.addMaterial({ name: 'Paint', baseColor: '#ff0000' });
    const before = material.get();
    const edits = [
      { metallic: 1, roughness: 2 },
      { shininess: 1 },
      { baseColor: 'nope' },
      { ior: NaN },
      { normalTexture: 'a.png' },
      { normalTexture: {} },
    ];
    const failures = await Promise.all(
      [...edits.map((edit) => () => material.set(edit)), () => scene.material('Pain')].map(harness.failure),
    );
    const after = material.get();
    scene.destroy();
    return { failures, before, after };
  });
  assert.deepEqual(after, before);
  assertLike(before, { baseColor: [1, 0, 0], metallic: 0 });
  const causes = [
    /`roughness` must be a number from 0 to 1/,
    /no `shininess`/,
    /`baseColor`/,
    /`ior`/,
    /`normalTexture`/,
    /`normalTexture.texture`/,
    /no material "Pain"; it has \[Paint\]/,
  ];
  causes.forEach((cause, at) => assert.match(failures[at].message, cause));
});
