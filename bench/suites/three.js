// Converting a three.js scene, beside three-gpu-pathtracer's setScene. Neither side compiles its tracer or draws.
import { createGpu } from 'rayfront';
import { fromThree } from 'rayfront/three';
import * as THREE from 'three/webgpu';
import { WebGPUPathTracer } from 'three-gpu-pathtracer/webgpu';
import { probe } from '../../tests/browser/scene-helper.js';
import { longestTask, median, time, timeOnce } from '../lib/measure.js';
import { SCENES } from '../lib/scenes.js';
import { sceneOf } from '../peers/three-gpu-pathtracer.js';

/** Each round has a scene of its own, since the peer keeps its trees on the geometries. */
async function timeConversions(rounds, load, convert) {
  const [times, tasks] = [[], []];
  while (times.length < rounds) {
    const scene = await load();
    tasks.push(await longestTask(async () => times.push(await timeOnce(() => convert(scene)))));
  }
  return { 'first, ms': times[0], 'median, ms': median(times), 'longest task, ms': median(tasks) };
}

function crowd(count) {
  const [scene, geometry, material] = [
    new THREE.Scene(),
    new THREE.BoxGeometry(),
    new THREE.MeshStandardMaterial(),
  ];
  for (let at = 0; at < count; at++) {
    const mesh = new THREE.Mesh(geometry, material);
    mesh.position.set(2 * (at % 100), 0, at / 50);
    scene.add(mesh);
  }
  return scene;
}

export default async function ({ params, report }) {
  const rounds = Number(params.rounds ?? 3);
  const bytes = await SCENES.sponza.bytes();
  const camera = new THREE.PerspectiveCamera();
  const gpu = await createGpu({ limits: params.limits });
  await probe(gpu, gpu.createScene(), [0, 0]);
  const bridges = [];
  const convert = async (scene) => {
    const bridge = await fromThree(gpu, scene, { camera });
    // One shaded ray has the images uploaded and the TLAS built.
    await probe(gpu, bridge.scene, [0, 2]);
    bridges.push({ bridge, scene });
  };
  const ours = await timeConversions(rounds, () => sceneOf(bytes), convert);
  await report('Sponza from three.js', { 'converted by': 'rayfront/three', ...ours });

  const many = await timeConversions(1, () => crowd(10_000), convert);
  for (const [name, { bridge, scene }, conversion, calls] of [
    ['Sponza', bridges[0], ours, 50],
    ['10,000 meshes', bridges.at(-1), many, 1],
  ]) {
    const [object] = scene.getObjectsByProperty('isMesh', true);
    const move = (step) => ((object.position.x = step % 2), bridge.sync());
    const rebuild = async (step) => (await move(step), bridge.scene.tlas.update());
    await report('sync()', {
      scene: name,
      'conversion, ms': conversion['median, ms'],
      'nothing changed, ms': await time(() => bridge.sync(), { calls }),
      'one object moved, ms': await time(move, { calls }),
      'with the TLAS built, ms': await time(rebuild, { calls, settle: () => gpu.finish() }),
    });
  }
  for (const { bridge } of bridges) bridge.destroy();
  gpu.destroy();

  const renderer = new THREE.WebGPURenderer({ powerPreference: 'high-performance' });
  await renderer.init();
  const peer = new WebGPUPathTracer(renderer);
  const theirs = await timeConversions(
    rounds,
    () => sceneOf(bytes),
    (scene) => {
      peer.setScene(scene, camera);
      return renderer.backend.device.queue.onSubmittedWorkDone();
    },
  );
  await report('Sponza from three.js', { 'converted by': 'three-gpu-pathtracer', ...theirs });
  renderer.backend.device.destroy();
}
