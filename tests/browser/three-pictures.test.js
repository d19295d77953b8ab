// Converted scenes beside the same files through loadScene, and beside what three.js itself draws.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, inPage, needsData } from '../harness/index.js';
import { assertLike } from '../harness/like.js';

/** With the time in their first animation at which to compare them. */
const SURFACES = {
  'gltf/TextureTransformTest/TextureTransformTest.gltf': undefined,
  'gltf/NormalTangentTest.glb': undefined,
  'gltf/BoxInterleaved.glb': undefined,
  'gltf/SimpleInstancing.glb': undefined,
  'gltf/Fox.glb': 0.7,
  'gltf/AnimatedMorphCube.glb': 1.3,
  ...(FULL &&
    Object.fromEntries(
      [
        'AlphaBlendModeTest',
        'AnisotropyStrengthTest',
        'AttenuationTest',
        'ClearCoatTest',
        'DispersionTest',
        'EmissiveStrengthTest',
        'GlamVelvetSofa',
        'IridescenceSuzanne',
        'MultiUVTest',
        'NegativeScaleTest',
        'NormalTangentMirrorTest',
        'SpecularTest',
        'SunglassesKhronos',
        'TextureSettingsTest',
        'TransmissionTest',
        'UnlitTest',
        'VertexColorTest',
        'WaterBottle-webp',
      ].map((name) => [`gltf/${name}.glb`]),
    )),
};

for (const [path, time] of Object.entries(SURFACES)) {
  test(`${path} has the surfaces that loadScene gives it`, needsData, async () => {
    const [converted, loaded] = await inPage(
      async ([path, time]) => {
        const { THREE, loadGltf, probe, withBridge } = await import('/tests/browser/three-helper.js');
        const gltf = await loadGltf(path);
        return withBridge(gltf.scene, {}, async (bridge, gpu) => {
          const scene = await gpu.loadScene(`/data/${path}`);
          if (time) {
            const mixer = new THREE.AnimationMixer(gltf.scene);
            mixer.clipAction(gltf.animations[0]).play();
            mixer.update(time);
            bridge.sync();
            scene.setTime(time);
          }
          const { min, size } = scene.bounds;
          const points = Array.from({ length: 100 }, (_, at) => [
            min[0] + size[0] * ((0.31 + at * 0.7549) % 1),
            min[1] + size[1] * ((0.17 + at * 0.5698) % 1),
            min[2] + size[2] + Math.hypot(...size),
          ]);
          const both = [await probe(gpu, bridge.scene, ...points), await probe(gpu, scene, ...points)];
          scene.destroy();
          return both;
        });
      },
      [path, time],
    );
    assert.ok(loaded.filter(Boolean).length > 10);
    // Numbers differ, and so may what a parameter of zero leaves without effect.
    for (const surface of loaded.filter(Boolean)) {
      for (const key of ['node', 'material', 'emitter']) delete surface[key];
      if (!surface.sheenColor.some(Boolean)) delete surface.sheenRoughness;
      if (!surface.anisotropy) delete surface.tangent;
      // An unlit surface scatters nothing, and three.js reads it without these.
      if (surface.unlit) for (const key of ['metallic', 'roughness', 'specular']) delete surface[key];
    }
    assertLike(converted, loaded, 0.01);
  });
}

const PICTURES = {
  'reference/punctual.glb': null,
  'gltf/WaterBottle-webp.glb': 'env/noon_grass_1k.hdr',
  ...(FULL && { 'scenes/sponza.glb': 'env/noon_grass_1k.hdr', 'gltf/Lights.glb': null }),
};

for (const [path, sky] of Object.entries(PICTURES)) {
  test(`${path} gives the picture that loadScene does`, needsData, async () => {
    const off = await inPage(
      async ([path, sky]) => {
        const { THREE, difference, loadGltf, sceneOf, withBridge } =
          await import('/tests/browser/three-helper.js');
        const { HDRLoader } = await import('three/addons/loaders/HDRLoader.js');
        const gpu = await harness.gpu();
        const scene = await gpu.loadScene(`/data/${path}`);
        const environment = sky && (await gpu.loadEnvironment(`/data/${sky}`));
        const direct = await gpu.createPathTracer({
          scene,
          environment,
          environmentRotation: 40,
          background: sky ? 'environment' : 'transparent',
        });

        const three = sceneOf((await loadGltf(path)).scene);
        if (sky)
          three.environment = three.background = await new HDRLoader()
            .setDataType(THREE.FloatType)
            .loadAsync(`/data/${sky}`);
        if (sky) three.environment.mapping = THREE.EquirectangularReflectionMapping;
        three.environmentRotation.y = (40 * Math.PI) / 180;
        const view = direct.camera;
        const camera = new THREE.PerspectiveCamera(view.fovY);
        camera.position.fromArray(view.position);
        camera.lookAt(...view.target);

        const still = { width: 48, height: 36, samples: 4, maxBounces: 2 };
        const expected = await direct.render({ ...still, camera: view });
        const actual = await withBridge(three, { camera }, async (bridge) =>
          (await bridge.createPathTracer()).render(still),
        );
        await harness.savePng(`three/${path.replace(/\W/g, '-')}`, actual);
        for (const resource of [direct, scene, environment]) resource?.destroy();
        return difference(actual.data, expected.data);
      },
      [path, sky],
    );
    assert.ok(off < 0.02, `off by ${off}`);
  });
}

test('ambient, hemisphere and area lights keep their units, and a tracer follows them', async () => {
  const radiances = await inPage(async () => {
    const { THREE, sceneOf, square, withBridge } = await import('/tests/browser/three-helper.js');
    const scene = sceneOf(square({}, 0, THREE.MeshLambertMaterial));
    const camera = new THREE.OrthographicCamera(-0.1, 0.1, 0.1, -0.1);
    const [hemisphere, area] = [
      new THREE.HemisphereLight('red', 'blue', Math.PI),
      new THREE.RectAreaLight('lime', 2, 200, 200),
    ];
    for (const object of [camera, hemisphere, area]) object.position.set(0, 0, object === camera ? 0.5 : 1);
    return withBridge(scene, { camera }, async (bridge) => {
      const tracer = await bridge.createPathTracer({ maxBounces: 1 });
      const radiances = [];
      for (const light of [new THREE.AmbientLight('white', Math.PI / 2), hemisphere, area]) {
        scene.add(light);
        await bridge.sync();
        radiances.push([...(await tracer.render({ width: 1, height: 1, samples: 512 })).data]);
        scene.remove(light);
      }
      return radiances;
    });
  });
  assertLike(
    radiances,
    [
      [0.5, 0.5, 0.5, 1],
      [1, 0, 0, 1],
      [0, 2, 0, 1],
    ],
    0.06,
  );
});

for (const kind of ['WebGLRenderer', 'WebGPURenderer', ...(FULL ? ['WebGPURenderer on WebGL'] : [])]) {
  test(`under ${kind}, skies and render targets look as three.js draws them`, async () => {
    const results = await inPage(async (kind) => {
      const { THREE, difference, drawnBy, quadrants, square, withBridge } =
        await import('/tests/browser/three-helper.js');
      const flavour = kind === 'WebGLRenderer' ? THREE : await import('three/webgpu');
      const renderer = new flavour[kind.split(' ')[0]]({ forceWebGL: kind.endsWith('WebGL') });
      await renderer.init?.();
      const camera = new THREE.PerspectiveCamera(100);
      camera.position.set(0, 0, 2);
      const scene = new THREE.Scene();

      // Smooth, and unlike its own mirror image.
      const paint = (hue, width = 16) => {
        const canvas = Object.assign(document.createElement('canvas'), { width, height: 16 });
        const pixels = new ImageData(width, 16);
        pixels.data.forEach(
          (_, at) =>
            (pixels.data[at] = [(255 * ((at >> 2) % width)) / width, (4 * at) / width, hue, 255][at % 4]),
        );
        canvas.getContext('2d').putImageData(pixels, 0, 0);
        return canvas;
      };
      const srgb = { colorSpace: THREE.SRGBColorSpace, needsUpdate: true };
      const cube = Object.assign(
        new THREE.CubeTexture([0, 50, 100, 150, 200, 250].map((hue) => paint(hue))),
        srgb,
      );
      const equirect = Object.assign(
        new THREE.CanvasTexture(paint(0, 64), THREE.EquirectangularReflectionMapping),
        srgb,
      );
      const filtered = new flavour.PMREMGenerator(renderer).fromEquirectangular(equirect).texture;

      const target = new THREE.WebGLRenderTarget(20, 20);
      renderer.setRenderTarget(target);
      renderer.render(Object.assign(new THREE.Scene(), { background: quadrants() }), camera);
      renderer.setRenderTarget(null);
      const screen = square(
        { map: target.texture },
        0,
        flavour.MeshBasicNodeMaterial ?? THREE.MeshBasicMaterial,
      );

      return withBridge(scene, { camera, renderer }, async (bridge) => {
        const tracer = await bridge.createPathTracer({ width: 24, height: 24, samples: 4, maxBounces: 1 });
        const results = {};
        async function compare(name, background, ...lookAt) {
          scene.background = background;
          camera.lookAt(...lookAt);
          await bridge.sync();
          const [theirs, ours] = [
            drawnBy(renderer, scene, camera, 24),
            (await tracer.render()).toImageData(),
          ];
          await Promise.all([
            harness.savePng(`three/${kind}-${name}`, ours),
            harness.savePng(`three/${kind}-${name}-three`, theirs),
          ]);
          results[name] = difference(ours.data, theirs.data);
        }
        scene.backgroundRotation.y = 0.3;
        await compare('cube', cube, 1, 1, 1);
        await compare('cubeBelow', cube, -1, -1, 3);
        await compare('equirect', equirect, 1, 0.3, 1);
        await compare('filtered', filtered, 1, 0.8, 1.5);
        scene.add(screen);
        await compare('target', new THREE.Color('grey'), 0, 0, 0);
        screen.material = new screen.material.constructor({ color: 'red', side: THREE.BackSide });
        await compare('front', new THREE.Color('grey'), 0, 0, 0);
        screen.rotation.y = Math.PI;
        await compare('back', new THREE.Color('grey'), 0, 0, 0);
        renderer.dispose();
        return { ...results, problems: bridge.problems.map(({ message }) => message) };
      });
    }, kind);
    assertLike(
      results,
      { cube: 0, cubeBelow: 0, equirect: 0, filtered: 0, target: 0, front: 0, back: 0, problems: [] },
      0.06,
    );
  });
}
