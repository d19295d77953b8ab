import assert from 'node:assert/strict';
import { test } from 'node:test';
import { near, withHelper } from './path-tracer-checks.js';

test('spot, point and area lights give the radiance of their formulas', async () => {
  const seen = await withHelper(async ({ tracerOf, square, pixel }) => {
    const tracer = await tracerOf([square({ baseColor: [1, 1, 1] }, { scale: 4 })], {
      environment: null,
      maxBounces: 1,
      samples: 64,
    });
    tracer.set({
      width: 9,
      height: 9,
      camera: { position: [0, 0.5, 0], target: [0, 0, 0], up: [0, 0, -1], height: 2.25 },
    });
    async function lit(light, options) {
      const node = tracer.scene.addLight({
        translation: [0, 1, 0],
        lookAt: [0, 0, 0],
        intensity: Math.PI,
        ...light,
      });
      const picture = await tracer.render(options);
      node.set({ visible: false });
      return [4, 8].map((x) => pixel(picture, x, 4)[0]);
    }
    return [
      await lit({ type: 'point' }),
      await lit({ type: 'point', range: 1.3 }),
      await lit({ type: 'spot', innerAngle: 20, outerAngle: 30 }),
      await lit({ type: 'rectangle', width: 2, intensity: 1 }, { samples: 256 }),
    ];
  });
  // The pixels are 0 and 1 from below the light, and a quarter wide.
  near(seen[0], [0.985, 2 ** -1.5], 0.005);
  near(seen[1], [0.985 * (1 - 1.021 / 1.3 ** 4), 0], 0.005);
  near(seen[2], [0.985, 0], 0.005);
  // The form factors of a square from below its centre and from below the middle of an edge.
  near(seen[3], [0.552, 0.335], 0.01);
});

test('P8: under 1,000 lights, 16 samples are within a few percent', async () => {
  const { error, means } = await withHelper(
    async ({ tracerOf, square, meanOf, meanSquaredGap, UNDER_A_ROOF }) => {
      const place = (at) => [
        1,
        0,
        0,
        0,
        0,
        1,
        0,
        0,
        0,
        0,
        1,
        0,
        100 * (at % 40) - 1950,
        0,
        100 * Math.floor(at / 40) - 1200,
        1,
      ];
      const instances = Array.from({ length: 1000 }, (_, at) => place(at)).flat();
      const lamps = square(
        { baseColor: [0, 0, 0], emissive: [1, 1, 1], emissiveStrength: 2500 },
        { instances, scale: 0.02, translation: [0, 1, 0] },
      );
      const tracer = await tracerOf([square({ baseColor: [1, 1, 1] }, { scale: 1000 }), lamps], {
        environment: null,
        maxBounces: 1,
      });
      tracer.set({ camera: UNDER_A_ROOF });
      const [few, many] = [
        await tracer.render({ samples: 16 }),
        await tracer.render({ samples: 128, seed: 1 }),
      ];
      return { error: Math.sqrt(meanSquaredGap(few.data, many.data)), means: [meanOf(many.data)] };
    },
  );
  // Lamps cover 1 / 2500 of the ceiling, which ends 25 to 40 units away.
  near(means, [1], 0.015);
  assert.ok(error < 0.15, `${error}`);
});

test('emissive triangles that the light tree leaves out as dark still shine', async () => {
  const means = await withHelper(async ({ tracerOf, square, meanOf, UNDER_A_ROOF }) => {
    const { surface } = await import('/examples/shared/shapes.js');
    const gpu = await harness.gpu();
    // The texture's small copy is white on the left. It is black on the right, which is then painted white.
    const pen = new OffscreenCanvas(64, 64).getContext('2d');
    pen.fillRect(0, 0, 64, 64);
    pen.fillStyle = 'white';
    pen.fillRect(0, 0, 32, 64);
    const emissiveTexture = await gpu.loadTexture(pen.canvas, { emissive: true });
    const roof = {
      ...surface(80, 80, (u, v) => [200 * u - 100, 1, 200 * v - 100]),
      material: { baseColor: [0, 0, 0], specular: 0, metallic: 0, emissive: [1, 1, 1], emissiveTexture },
    };
    const settings = { environment: null, maxBounces: 1, camera: UNDER_A_ROOF, samples: 64 };
    const tracer = await tracerOf([square({ baseColor: [1, 1, 1] }), roof], settings);
    const half = meanOf((await tracer.render()).data);
    emissiveTexture.write(new Uint8Array(4 * 64 * 64).fill(255));
    return [half, meanOf((await tracer.render()).data)];
  });
  near(means, [0.5, 1], 0.015);
});

test('P11: a 10,870 cd lamp is well exposed, and the data keeps its units', async () => {
  const seen = await withHelper(async ({ tracerOf, square, meanOf, pixel }) => {
    const tracer = await tracerOf([square({ baseColor: [0.8, 0.8, 0.8] }, { scale: 0.25 })], {
      environment: 'studio',
    });
    tracer.scene.addLight({ type: 'point', intensity: 10870, translation: [0, 6, 0] });
    const [automatic, fixed] = [await tracer.render({ samples: 16 }), await tracer.render({ exposure: 1 })];
    const region = await tracer.render({ samples: 16, region: { x: 8, y: 8, width: 1, height: 1 } });
    const shown = [
      pixel(automatic.toImageData(), 8, 8),
      pixel(region.toImageData(), 0, 0),
      pixel(fixed.toImageData(), 8, 8),
    ];
    return { shown: shown.map((it) => it[0]), radiance: 16 * meanOf(automatic.data) };
  });
  assert.ok(seen.shown[0] > 100 && seen.shown[0] < 200, `${seen.shown}`);
  assert.equal(seen.shown[1], seen.shown[0]);
  assert.ok(seen.shown[2] > 245);
  near([seen.radiance], [(10870 * 0.8) / 36 / Math.PI + 8], 6);
});

test('an environment turns, scales, and can differ from the background', async () => {
  const seen = await withHelper(async ({ tracerOf, square, pixel, meanOf }) => {
    // Eight columns of grey 1, but for 16 in the two around +X.
    const texels = Array.from({ length: 32 }, (_, at) => [
      128,
      128,
      128,
      at % 8 === 3 || at % 8 === 4 ? 133 : 129,
    ]);
    const file = new Blob([
      '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 8\n',
      Uint8Array.from(texels.flat()),
    ]);
    const environment = await (await harness.gpu()).loadEnvironment(file);
    const tracer = await tracerOf([square({ baseColor: [1, 1, 1] })], { environment });
    const toward = async (target, options) =>
      pixel(await tracer.render({ camera: { position: [0, 1, 0], target, fovY: 1 }, ...options }), 8, 8)[0];
    return {
      views: [
        await toward([1, 1, 0]),
        await toward([1, 1, 0], { environmentRotation: 90 }),
        await toward([0, 1, -1], { environmentRotation: 90, environmentIntensity: 0.5 }),
        await toward([1, 1, 0], { environment: null, background: environment }),
      ],
      floor: meanOf((await tracer.render({ samples: 32, environmentRotation: 30, background: '#000' })).data),
    };
  });
  near(seen.views, [16, 1, 8, 16], 0.01);
  near([seen.floor], [(6 + 2 * 16) / 8], 0.03);
});

test('a shadow catcher keeps only the share of light that is blocked', async () => {
  const alphas = await withHelper(async ({ tracerOf, square, pixel }) => {
    const tracer = await tracerOf([square({}, { translation: [0.5, 1, 0], scale: 0.25 })], {
      environment: null,
      background: 'transparent',
      samples: 256,
    });
    tracer.scene.addLight({
      type: 'directional',
      translation: [1, 1, 0],
      lookAt: [0, 0, 0],
      intensity: Math.SQRT2,
    });
    tracer.scene.addLight({
      type: 'directional',
      translation: [0, 1, 5],
      lookAt: [0, 0, 0],
      intensity: Math.sqrt(26) / 3,
    });
    const alphas = async (options) => {
      const picture = await tracer.render({ ...options, region: { x: 3, y: 0, width: 10, height: 9 } });
      const alpha = (x, y) =>
        [0, 1, 2, 3].reduce((sum, at) => sum + pixel(picture, x - (at % 2), y - (at >> 1))[3] / 4, 0);
      return [alpha(1, 8), alpha(1, 1), alpha(9, 8)];
    };
    const ground = await alphas({ shadowCatcher: { height: 0 } });
    await tracer.scene.addMesh(square({ shadowCatcher: true }));
    return [...ground, ...(await alphas({}))];
  });
  near(alphas, [0.75, 0, 1, 0.75, 0, 1], 0.04);
});

test('glass absorbs by its depth, and dispersion splits colours but keeps white', async () => {
  const seen = await withHelper(async ({ tracerOf, square, meanOf }) => {
    const glass = {
      baseColor: [1, 1, 1],
      roughness: 0,
      specular: 0,
      transmission: 1,
      thickness: 1,
      attenuationColor: [0.5, 0.25, 1],
      attenuationDistance: 1,
    };
    const slab = [
      square(glass, { scale: 4, translation: [0, 2, 0] }),
      square(glass, { scale: 4, rotation: [180, 0, 0] }),
    ];
    const tracer = await tracerOf([
      ...slab,
      square(
        { baseColor: [1, 1, 1], unlit: true },
        { name: 'inside', translation: [0, 1, 0], visible: false },
      ),
    ]);
    const means = async (options) => {
      const { data } = await tracer.render(options);
      return [0, 1, 2].map((channel) => meanOf(data, channel));
    };
    const through = await means();
    tracer.scene.node('inside').set({ visible: true });
    const inside = await means();
    tracer.scene.node('inside').set({ translation: [1, -1, 0], scale: [1, 1, 3] });
    tracer.scene.materials.forEach(
      (it) => it.get().transmission && it.set({ attenuationColor: [1, 1, 1], dispersion: 20 }),
    );
    const white = await means({ samples: 64 });
    const { data } = await tracer.render({
      environment: null,
      camera: { position: [-3, 4, 0], target: [-1, 2, 0], height: 2 },
      samples: 32,
    });
    return {
      through,
      inside,
      white,
      fringe: data.reduce(
        (most, red, at) => (at % 4 ? most : Math.max(most, Math.abs(red - data[at + 2]))),
        0,
      ),
    };
  });
  near(seen.through, [0.25, 0.0625, 1], 0.002);
  near(seen.inside, [0.5, 0.25, 1], 0.005);
  near(seen.white, [1, 1, 1], 0.01);
  assert.ok(seen.fringe > 0.5, `${seen.fringe}`);
});

test('smooth, thin glass passes a punctual light once, and a solid does not', async () => {
  const seen = await withHelper(async ({ tracerOf, square, meanOf, UNDER_A_ROOF }) => {
    const pane = { name: 'pane', baseColor: [0.5, 1, 1], specular: 1, roughness: 0, transmission: 1 };
    const meshes = [
      square({ baseColor: [0.01, 0.01, 0.01] }, { scale: 4 }),
      square(pane, { scale: 9, translation: [0, 1, 0] }),
    ];
    const tracer = await tracerOf(meshes, { environment: null, camera: UNDER_A_ROOF, samples: 16 });
    tracer.scene.addLight({
      type: 'directional',
      translation: [0, 5, 0],
      lookAt: [0, 0, 0],
      intensity: 100 * Math.PI,
    });
    const lit = async (changes) => {
      tracer.scene.material('pane').set(changes);
      return meanOf((await tracer.render()).data);
    };
    return [await lit({}), await lit({ roughness: 0.7 }), await lit({ roughness: 0, thickness: 1 })];
  });
  near([seen[0], seen[2]], [0.5 * 0.96, 0], 0.002);
  near([seen[1]], [0.45], 0.06);
});

test('glass that is seen from the side lets no heavy ray through', async () => {
  const { brightest, mean } = await withHelper(async ({ tracerOf, square, meanOf }) => {
    const glass = { baseColor: [1, 1, 1], specular: 1, roughness: 0, transmission: 1 };
    const camera = { position: [0, 1, 5], target: [0, 0, 0], height: 0.2 };
    const { data } = await (await tracerOf([square(glass)], { camera, samples: 1 })).render();
    return { brightest: Math.max(...data), mean: meanOf(data) };
  });
  // Both ways lead to the same white sky, so all that can differ is a ray's weight.
  near([brightest, mean], [1, 1], 0.02);
});
