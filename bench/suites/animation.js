// A skinned model that moves every frame: the cost of a pose, and the frame rate of the live path tracer.
//   size=1920x1080  seconds=2  copies=1,64
import { createGpu } from 'rayfront';
import { time, timeOnce } from '../lib/measure.js';
import { loadData } from '../lib/scenes.js';

export default async function ({ params, report }) {
  const [width, height] = (params.size ?? '1920x1080').split('x');
  const gpu = await createGpu();
  const fox = await gpu.loadScene(await loadData('gltf/Fox.glb'));
  for (const copies of (params.copies ?? '1,64').split(',').map(Number)) {
    const scene = gpu.createScene();
    const side = Math.ceil(Math.sqrt(copies));
    for (let copy = 0; copy < copies; copy++)
      scene.add(fox, { translation: [90 * (copy % side), 0, 170 * Math.floor(copy / side)] });
    const runs = scene.animations.flatMap(({ name }, index) => (name === 'Run' ? index : []));
    const pose = (step) => {
      scene.setTime((step / 60) % 1, runs);
      scene.tlas.update();
    };
    const poseMs = await time(pose, { calls: 10, settle: () => gpu.finish() });

    const tracer = await gpu.createPathTracer({ scene, shadowCatcher: true, maxBounces: 5 });
    const canvas = document.body.appendChild(document.createElement('canvas'));
    canvas.style.cssText = `width: ${width}px; height: ${height}px`;
    const view = gpu.createWindow(canvas, { pixelRatio: 1 });
    let [frames, samples] = [0, 0];
    view.onFrame((frame) => {
      frame.draw(tracer);
      [frames, samples] = [frames + 1, samples + tracer.progress.done];
    });
    scene.play(runs);
    const wait = (seconds) =>
      new Promise((resolve) => setTimeout(resolve, 1000 * seconds)).then(() => gpu.finish());
    await wait(1);
    [frames, samples] = [0, 0];
    const elapsed = await timeOnce(() => wait(Number(params.seconds ?? 2)));
    await report('Skinned animation', {
      foxes: copies,
      triangles: scene.triangleCount,
      'pose, skin and refit ms': poseMs,
      'frames a second': (1000 * frames) / elapsed,
      'samples a pixel a frame': samples / frames / width / height,
    });
    [view, tracer, scene].forEach((resource) => resource.destroy());
    canvas.remove();
  }
  gpu.destroy();
}
