import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage, needsData } from '../harness/index.js';
import { assertLike } from '../harness/like.js';

test('nodes move, hide, nest, instance and go, and rays follow', async () => {
  const steps = await inPage(async () => {
    const { SQUARE } = await import('/tests/browser/scene-helper.js');
    const scene = (await harness.gpu()).createScene();
    const steps = {};
    const note = async (name, x = 0) => {
      const hit = await scene.raycast([x, 0, 10], [0, 0, -1]);
      steps[name] = hit && [hit.node.name, hit.material.name, hit.position[2]];
    };
    await note('empty');
    steps.emptyBounds = scene.bounds;
    const group = scene.addNode({ name: 'Group', translation: [0, 0, 1], scale: 2 });
    await scene.addMesh({ ...SQUARE, name: 'Back', material: { name: 'Own' } });
    const front = await scene.addMesh({
      ...SQUARE,
      name: 'Front',
      parent: group,
      translation: [0, 0, 1],
      material: scene.addMaterial({ name: 'Shared' }),
    });
    await note('nested');
    steps.bounds = [scene.bounds, group.bounds.min, front.worldMatrix[14], group.children[0] === front];
    group.set({ visible: false });
    await note('hidden');
    front.set({ parent: null, rotation: [0, 45, 0], material: scene.material('Own') });
    await note('turned', 0.5);
    front.set({
      material: null,
      lookAt: [0, 0, -5],
      instances: [5, 9].flatMap((x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, x / 10, 1]),
    });
    await note('instanced', 9);
    steps.triangles = scene.triangleCount;
    scene.node('Back').remove();
    await note('removed');
    await note('kept', 5);
    steps.left = [scene.nodes, scene.materials].map((all) => all.map((item) => item.name));
    const inner = scene.addNode({ parent: group });
    steps.failures = await Promise.all(
      [
        () => group.set({ parent: inner }),
        () => front.set({ translation: [0, NaN, 0] }),
        () => front.set({ position: [0, 0, 0] }),
        () => scene.material('Shared').remove(),
        () => scene.tlas.remove(0),
        () => scene.addMesh({ ...SQUARE, indices: [0, 1, 4] }),
        () => scene.addMesh({ ...SQUARE, normals: [0, 0, 1] }),
        () => (group.remove(), inner.name),
      ].map(harness.failure),
    );
    scene.destroy();
    steps.destroyed = await harness.failure(() => front.get());
    return steps;
  });
  assertLike(steps, {
    empty: null,
    emptyBounds: null,
    nested: ['Front', 'Shared', 3],
    bounds: [
      { min: [-2, -2, 0], max: [2, 2, 3], center: [0, 0, 1.5], size: [4, 4, 3] },
      [-2, -2, 3],
      3,
      true,
    ],
    hidden: ['Back', 'Own', 0],
    turned: ['Front', 'Own', 0.5],
    instanced: ['Front', 'Shared', 1.9],
    triangles: 6,
    removed: null,
    kept: ['Front', 'Shared', 1.5],
    left: [['Group', 'Front'], ['Shared']],
    failures: [
      { message: /own ancestor/ },
      { message: /`translation`/ },
      { message: /no `position`/ },
      { message: /in use/ },
      { code: 'not-allowed' },
      { code: 'out-of-range', message: /index 4/ },
      { message: /`normals` has 3 numbers/ },
      { code: 'destroyed' },
    ],
    destroyed: { code: 'destroyed' },
  });
});

test('merged scenes share meshes, and keep their own materials, variants and cut-outs', async () => {
  const result = await inPage(async () => {
    const { Draft } = await import('/tests/browser/gltf-helper.js');
    const { probe } = await import('/tests/browser/scene-helper.js');
    const gpu = await harness.gpu();
    const draft = new Draft();
    draft.json.materials = [0.25, 0.75].map((red) => ({
      pbrMetallicRoughness: { baseColorFactor: [red, 0, 0, 0] },
    }));
    draft.json.extensions = { KHR_materials_variants: { variants: [{ name: 'Bright' }] } };
    Object.assign(draft.primitive, {
      material: 0,
      extensions: { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } },
    });
    const [source, scene] = [await gpu.loadScene(draft.files()), gpu.createScene()];
    scene.addMaterial();
    const copies = [0, 5].map((x) => scene.add(source, { translation: [x, 0, 0] }));
    const reds = async () =>
      (await probe(gpu, scene, [0, 0], [5, 0])).map((hit) => hit?.baseColor[0] ?? null);

    const pipeline = await gpu.createRayPipeline({
      code: `#import scene/surface
      fn raygen(id: vec3u) { rtEmitPrimaryRay(RtRay(vec3f(0, 0.5, 1), 0, vec3f(0, 0, -1), 9), Payload(0)); }
      struct Payload { unused: u32 }
      fn anyHit(ray: RtRay, hit: RtHit) -> bool { return rtSceneAlpha(hit) > 0; }
      fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) { rtAccumulate(vec3f(1)); }`,
    });
    const isSeen = async ({ tlas }) => (await pipeline.render({ tlas, width: 1, height: 1 })).data[0];
    source.materials[0].set({ alphaMode: 'mask' });
    const seen = [await isSeen(source), await isSeen(scene), await isSeen(source)];
    source.destroy();

    copies[1].children[0].materials[0].set({ baseColor: [0.5, 0, 0] });
    const result = { seen, edited: await reds(), variants: scene.variants };
    scene.variant = 'Bright';
    result.bright = await reds();
    copies[0].remove();
    scene.variant = null;
    Object.assign(result, {
      removed: await reds(),
      materials: scene.materials.length,
      failure: await harness.failure(() => (scene.variant = 'Dull')),
    });
    [scene, pipeline].forEach((resource) => resource.destroy());
    return result;
  });
  assertLike(result, {
    seen: [0, 1, 0],
    edited: [0.25, 0.5],
    variants: ['Bright'],
    bright: [0.75, 0.75],
    removed: [null, 0.5],
    materials: 3,
    failure: { code: 'not-found', message: /"Dull"; it has \[Bright\]/ },
  });
});

test('emitters are numbered through nodes and instances', async () => {
  const emitters = await inPage(async () => {
    const { probe, SQUARE } = await import('/tests/browser/scene-helper.js');
    const gpu = await harness.gpu();
    const scene = gpu.createScene();
    await scene.addMesh(SQUARE);
    const instances = [3, 6].flatMap((x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1]);
    await scene.addMesh({ ...SQUARE, instances, material: { emissive: 'white' } });
    const lamp = scene.addLight({ type: 'disc', intensity: 7, translation: [9, 0, 0], lookAt: [9, 0, 1] });
    lamp.set({ light: { color: [1, 0.5, 0] } });
    const hits = await probe(gpu, scene, [0, 0], [3.5, -0.5], [5.5, 0.5], [9, 0.1], [9, 0.1, -1, 0, 0, 1]);
    scene.destroy();
    return hits.map(({ emitter, emission }) => [Math.min(emitter, 4), ...emission]);
  });
  assertLike(emitters, [
    [-1, 0, 0, 0],
    [0, 1, 1, 1],
    [3, 1, 1, 1],
    [4, 7, 3.5, 0],
    [-1, 0, 0, 0],
  ]);
});

test('a scene millions of units away keeps its detail (P4)', async () => {
  const { origin, hits } = await inPage(async () => {
    const { SQUARE } = await import('/tests/browser/scene-helper.js');
    const scene = (await harness.gpu()).createScene();
    const parent = scene.addNode({ translation: [6e6, 0, 7e6] });
    await scene.addMesh({ ...SQUARE, parent, name: 'Small', scale: 0.01, translation: [0.03, 0, 0.001] });
    await scene.addMesh({
      ...SQUARE,
      name: 'Stored far',
      positions: SQUARE.positions.map((value, at) => value + [6e6, 0, 7e6][at % 3]),
    });
    const hits = await Promise.all(
      [0.019, 0.021].map((x) => scene.raycast([6e6 + x, 0, 7e6 + 1], [0, 0, -1])),
    );
    const result = { origin: scene.origin, hits: hits.map(({ node, distance }) => [node.name, distance]) };
    scene.destroy();
    return result;
  });
  assertLike(origin, [6e6, 0, 7e6], 0.01);
  assertLike(
    hits,
    [
      ['Stored far', 1],
      ['Small', 0.999],
    ],
    1e-6,
  );
});

test('an edit of a material or a transform builds no BLAS and compiles nothing (R7)', async () => {
  const { compiled, material, transform } = await inPage(async () => {
    const { SQUARE, strip } = await import('/tests/browser/scene-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default', requiredFeatures: ['timestamp-query'] });
    const scene = gpu.createScene();
    const node = await scene.addMesh(SQUARE);
    await scene.raycast([0, 0, 1], [0, 0, -1]);
    let compiled = 0;
    const { device } = gpu;
    device.createComputePipeline = (descriptor) => (
      compiled++,
      GPUDevice.prototype.createComputePipeline.call(device, descriptor)
    );
    gpu.startTimers();
    const passesAfter = async (edit) => {
      edit();
      scene.tlas.update();
      return (await gpu.readTimers()).map(({ label }) => label);
    };
    const material = await passesAfter(() =>
      node.materials[0].set({ roughness: 0.1, baseColorTexture: strip(gpu, [1, 0, 0, 1]) }),
    );
    const transform = await passesAfter(() => node.set({ translation: [1, 0, 0] }));
    gpu.destroy();
    return { compiled, material, transform };
  });
  assert.deepEqual([compiled, material], [0, []]);
  assert.ok(transform.length > 0 && !transform.some((label) => label.startsWith('mesh')), String(transform));
});

test('cameras and lights come from the file', needsData, async () => {
  const { cameras, lights } = await inPage(async () => {
    const gpu = await harness.gpu();
    const scenes = await Promise.all(
      ['Cameras/Cameras.gltf', 'Lights.glb'].map((path) => gpu.loadScene(`/data/gltf/${path}`)),
    );
    const result = {
      cameras: scenes[0].cameras,
      lights: scenes[1].nodes.flatMap((node) => node.get().light?.type ?? []),
    };
    scenes.forEach((scene) => scene.destroy());
    return result;
  });
  const place = { position: [0.5, 0.5, 3], up: [0, 1, 0], target: { 0: 0.5, 1: 0.5 }, aspect: 1 };
  assertLike(cameras, [
    { ...place, fovY: (0.7 * 180) / Math.PI },
    { ...place, height: 2 },
  ]);
  assert.ok(cameras[0].target[2] < 0);
  assert.deepEqual([...new Set(lights)].sort(), ['directional', 'point', 'spot']);
});

test('memory stays flat over 100 loads, merges and removals (W4)', async () => {
  const [early, late] = await inPage(async () => {
    const { Draft, png } = await import('/tests/browser/gltf-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const draft = new Draft().paint('a.png');
    draft.primitive.targets = [{ POSITION: draft.add('VEC3', Array(30_000).fill(0)) }];
    const files = draft.files({ 'a.png': await png('red', 64) });
    const lasting = gpu.createScene();
    const readings = [];
    for (let round = 1; round <= 100; round++) {
      const scene = await gpu.loadScene(files);
      const copy = lasting.add(scene);
      scene.destroy();
      lasting.tlas.update();
      copy.remove();
      await gpu.finish();
      if (round === 10 || round === 100)
        readings.push({ ...gpu.memory, materials: lasting.materials.length });
    }
    gpu.destroy();
    return readings;
  });
  assert.deepEqual(late, { ...early, materials: 0 });
});
