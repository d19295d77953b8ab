import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage, needsData } from '../harness/index.js';
import { assertLike } from '../harness/like.js';

test('the GPU morphs and then skins positions, normals and tangents, also on new devices (W3)', async () => {
  const steps = await inPage(async () => {
    const { Draft } = await import('/tests/browser/gltf-helper.js');
    const { evaluate, loseDevice } = await import('/tests/browser/device-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const draft = new Draft();
    const four = (type, value) => draft.add(type, [...value, ...value, ...value, ...value]);
    Object.assign(draft.primitive.attributes, {
      NORMAL: four('VEC3', [0, 0, 1]),
      TANGENT: four('VEC4', [1, 0, 0, 1]),
      JOINTS_0: four('VEC4', [0, 1, 0, 0]),
      WEIGHTS_0: four('VEC4', [0.5, 0.5, 0, 0]),
    });
    draft.primitive.targets = [
      { POSITION: four('VEC3', [9, 9, 9]) },
      { POSITION: four('VEC3', [0, 0, 2]), NORMAL: four('VEC3', [0, 1.5, 0]) },
    ];
    // The skinned node's own transform must not count.
    draft.json.nodes = [
      { name: 'Skin', mesh: 0, skin: 0, translation: [50, 0, 0] },
      { name: 'Root', children: [2] },
      { name: 'Tip' },
    ];
    draft.json.skins = [{ joints: [1, 2] }];
    const scene = await gpu.loadScene(draft.files());
    const body = `let hit = rtRayQuery(RtRay(vec3f(20, 0.5, 0), 0, vec3f(-1, 0, 0), 99), 0, 0xff);
      return array(vec4f(hit.position, 1), rtAttribute(hit, RT_NORMAL), rtAttribute(hit, RT_TANGENT))[i];`;
    const look = () => evaluate(gpu, '#import bvh/query\n#import bvh/vertex\n', body, 3, {}, scene.tlas);

    scene.node('Skin').set({ weights: [0, 0.5] });
    scene.node('Root').set({ rotation: [0, 90, 0] });
    scene.node('Tip').set({ translation: [0, 0, 4] });
    const steps = [await look()];
    await loseDevice(gpu);
    await loseDevice(gpu);
    steps.push(await look(), scene.bounds.min, await harness.failure(() => scene.node('Tip').remove()));
    gpu.destroy();
    return steps;
  });
  const posed = [
    [3, 0.5, 0, 1],
    [0.8, 0.6, 0, 1],
    [0, 0, -1, 1],
  ];
  assertLike(steps, [posed, posed, [3, -1, -1], { message: /joint of the skinned node "Skin"/ }]);
});

test('sample models are traced in the pose that their time gives', needsData, async () => {
  const poses = await inPage(async () => {
    const { tracedBounds } = await import('/tests/browser/scene-helper.js');
    const gpu = await harness.gpu();
    const poses = [];
    for (const [path, animation, time] of [
      ['Fox.glb', 'Run', 0.6],
      ['RiggedSimple.glb', 0, 1],
      ['AnimatedMorphCube.glb', 0, 1],
      ['BoxAnimated.glb', 0, 1.25],
    ]) {
      const scene = await gpu.loadScene(`/data/gltf/${path}`);
      const rest = scene.bounds;
      scene.setTime(time, animation);
      const [bounds, traced] = [scene.bounds, await tracedBounds(scene, 32)];
      scene.stop();
      poses.push({ rest, bounds, traced, stopped: scene.bounds });
      scene.destroy();
    }
    return poses;
  });
  for (const { rest, bounds, traced, stopped } of poses) {
    const size = Math.max(...bounds.size);
    const shifts = ['min', 'max'].flatMap((end) =>
      bounds[end].map((at, axis) => Math.abs(at - rest[end][axis])),
    );
    assert.ok(Math.max(...shifts) > 0.05 * size, `it moves by ${shifts} of ${size}`);
    assertLike(traced, { min: bounds.min, max: bounds.max }, 0.03 * size);
    assertLike(stopped, rest, 1e-5 * size);
  }
});

test('animations made in code pose nodes, alone or together, and keyframes sample by themselves', async () => {
  const result = await inPage(async () => {
    const gpu = await harness.gpu();
    const scene = gpu.createScene();
    const [doomed, node] = [scene.addNode(), scene.addNode({ translation: [7, 0, 0] })];
    scene.addAnimation({ name: 'Gone', tracks: [{ node: doomed, times: [0], scale: [1, 1, 1] }] });
    scene.addAnimation({ name: 'Slide', tracks: [{ node, times: [0, 2], translation: [0, 0, 0, 4, 0, 0] }] });
    scene.addAnimation({
      name: 'Grow',
      tracks: [{ node, times: [0, 1], scale: [2, 2, 2, 3, 3, 3], interpolation: 'step' }],
    });
    const poses = [
      () => scene.setTime(0.5, 'Slide'),
      () => (doomed.remove(), scene.setTime(9)),
      () => scene.setTime(0.5, 'Grow'),
      () => scene.play(['Slide', 'Grow'], { time: 3 }),
      () => scene.pause(),
      () => scene.stop(),
    ].map((step) => (step(), [node.worldMatrix[12], node.worldMatrix[0], scene.playing]));

    const half = Math.SQRT1_2;
    const tracks = [
      gpu.createKeyframes({ times: [0, 2], values: [0, 0, 0, 12, 8, 0], interpolation: 'cubic' }),
      gpu.createKeyframes({
        times: [0, 2],
        translation: [0, 0, 0, 2, 4, 6],
        rotation: [0, 0, 0, 1, 0, 0, half, half],
      }),
    ];
    const result = {
      poses,
      animations: scene.animations,
      samples: tracks.map((track) => [...track.sample(1)]),
      duration: tracks[1].duration,
      failures: await Promise.all(
        [
          () => scene.play('Fly'),
          () => gpu.createKeyframes({ times: [1, 0], values: [0, 1] }),
          () => gpu.createKeyframes({ times: [0, 1], scale: [0, 1] }),
        ].map(harness.failure),
      ),
    };
    [scene, ...tracks].forEach((resource) => resource.destroy());
    return result;
  });
  const half = Math.SQRT1_2;
  assertLike(result, {
    poses: [
      [1, 1, false],
      [4, 1, false],
      [7, 2, false],
      [2, 3, true],
      [2, 3, false],
      [7, 1, false],
    ],
    animations: [
      { name: 'Slide', duration: 2 },
      { name: 'Grow', duration: 1 },
    ],
    samples: [[1], [half, half, 0, 0, -half, half, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]],
    duration: 2,
    failures: [
      { code: 'not-found', message: /"Fly"; it has \[Slide, Grow\]/ },
      { message: /times decrease/ },
      { message: /scale takes 3/ },
    ],
  });
});
