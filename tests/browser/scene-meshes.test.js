// Meshes, poses and environments that a program supplies.
import { test } from 'node:test';
import { inPage } from '../harness/index.js';
import { assertLike } from '../harness/like.js';

test('nodes share a mesh, outlive it, and pose it by their own joints and weights', async () => {
  const result = await inPage(async () => {
    const { SQUARE } = await import('/tests/browser/scene-helper.js');
    const scene = (await harness.gpu()).createScene();
    const repeat = (numbers) => Array(4).fill(numbers).flat();
    const mesh = await scene.createMesh({
      ...SQUARE,
      joints: repeat([0, 1, 0, 0]),
      jointWeights: repeat([3, 1, 0, 0]),
      morphTargets: [{}, { positions: repeat([0, 0, 2]) }],
    });
    const lifted = (z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, z, 1];
    scene.addNode({ mesh, jointMatrices: [...lifted(0), ...lifted(4)] });
    scene.addNode({ mesh, translation: [3, 0, 0], weights: [1, 0.25] });
    mesh.destroy();
    const hits = [await scene.raycast([0.1, 0, 9], [0, 0, -1]), await scene.raycast([3.1, 0, 9], [0, 0, -1])];
    scene.destroy();
    return hits.map((hit) => hit.position[2]);
  });
  assertLike(result, [1, 0.5]);
});

test("a scene's radius follows its vertices, not the corners of its bounds", async () => {
  const radius = await inPage(async () => {
    const scene = (await harness.gpu()).createScene();
    await scene.addMesh({
      positions: [-1, 0, 0, 0, -1, 0, 1, 0, 0, 0, 1, 0],
      indices: [0, 1, 2, 0, 2, 3],
      scale: 2,
    });
    return scene.radius;
  });
  assertLike(radius, 2);
});

test('bad meshes, poses and environments are refused by name', async () => {
  const messages = await inPage(async () => {
    const { SQUARE } = await import('/tests/browser/scene-helper.js');
    const gpu = await harness.gpu();
    const [scene, other] = [gpu.createScene(), gpu.createScene()];
    const mesh = await scene.createMesh(SQUARE);
    const face = (width, height = width) => ({ width, height, data: new Float32Array(4 * width * height) });
    const attempts = [
      () => scene.createMesh({ ...SQUARE, joints: [0] }),
      () => scene.createMesh({ ...SQUARE, morphTargets: [{ positions: [1] }] }),
      () => other.addNode({ mesh }),
      () => scene.addNode({ mesh, jointMatrices: [1] }),
      () => scene.addNode({ mesh, instanceColors: [NaN, 0, 0] }),
      () => gpu.createEnvironment({ ...face(2), width: 3 }),
      () => gpu.createEnvironment({ width: 1e5, height: 1e5, data: [] }),
      () => gpu.createEnvironment([face(2), face(2)]),
      () => gpu.createEnvironment(Array(6).fill(face(2, 1))),
      () => gpu.createEnvironment(null),
    ];
    const messages = [];
    for (const attempt of attempts) messages.push((await harness.failure(attempt)).message);
    return [...messages, scene.nodes.length];
  });
  assertLike(messages, [
    /`joints`/,
    /morph target 0/,
    /`mesh`/,
    /`jointMatrices`/,
    /`instanceColors`/,
    /`data`/,
    /limit/,
    /one picture, or six/,
    /square/,
    /cannot decode/,
    0,
  ]);
});
