import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FloatType } from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { dataFolder, inPage, needsData } from '../harness/index.js';
import { assertLike } from '../harness/like.js';

/** As three.js reads a file, with the rows turned top first. */
function readExr(bytes) {
  const { width, height, data } = new EXRLoader().setDataType(FloatType).parse(new Uint8Array(bytes).buffer);
  const rows = Array.from({ length: height }, (_, y) => [
    ...data.subarray(4 * width * y, 4 * width * (y + 1)),
  ]);
  return { width, height, data: rows.reverse().flat() };
}

test('OpenEXR is read as three.js reads it, and written exactly', needsData, async () => {
  const { data, file, failure } = await inPage(async () => {
    const gpu = await harness.gpu();
    const sky = await (await fetch('/data/env/KernerEnvLatLong.exr')).blob();
    const [scene, environment] = [gpu.createScene(), await gpu.loadEnvironment(sky)];
    const tracer = await gpu.createPathTracer({ scene, environment });
    const camera = { projection: 'panoramic', position: [0, 0, 0], target: [1, 0, 0] };
    const picture = await tracer.render({ camera, width: 4, height: 2, samples: 4096 });
    const file = new Uint8Array(await (await picture.toBlob('image/x-exr')).arrayBuffer());
    [tracer, scene, environment].forEach((resource) => resource.destroy());
    return {
      data: picture.data,
      file,
      failure: await harness.failure(gpu.loadEnvironment(sky.slice(0, 5000))),
    };
  });
  assert.deepEqual(readExr(file), { width: 4, height: 2, data: [...data] });
  assertLike(failure, { code: 'invalid-file', message: /truncated/ });

  const sky = readExr(readFileSync(join(dataFolder, 'env/KernerEnvLatLong.exr')));
  const side = sky.height / 2;
  // The lower half, which has no sun to make the render noisy.
  for (let block = 0; block < 4; block++) {
    let green = 0;
    for (let at = 0; at < side * side; at++)
      green += sky.data[4 * ((side + Math.floor(at / side)) * sky.width + block * side + (at % side)) + 1];
    assertLike(data[4 * (4 + block) + 1] / (green / side / side), 1, 0.02);
  }
});

test("a user's WGSL computes a material's colour, cut-out and light", async () => {
  const { data, failures } = await inPage(async () => {
    const { SQUARE } = await import('/tests/browser/scene-helper.js');
    const gpu = await harness.gpu();
    const scene = gpu.createScene();
    await scene.addMesh({
      ...SQUARE,
      scale: [3, 1, 1],
      material: { program: 2, programInputs: [0.25, 0, 0, 0], alphaMode: 'mask' },
    });
    await scene.setMaterialCode(`fn rtMaterial(point: RtSurfacePoint, given: RtSurface) -> RtSurface {
      var surface = given;
      surface.unlit = point.position.x < -1;
      surface.baseColor = vec3f(point.inputs.x, 9, 0);
      surface.emission = vec3f(0, 0, f32(point.program));
      surface.alpha = step(point.uv0.x, 2.0 / 3);
      return surface;
    }`);
    const failures = [
      await harness.failure(
        scene.setMaterialCode(
          'fn rtMaterial(point: RtSurfacePoint, surface: RtSurface) -> RtSurface {\n  return oops;\n}',
        ),
      ),
      await harness.failure(scene.setMaterialCode('fn material() {}')),
    ];
    const tracer = await gpu.createPathTracer({ scene, environment: null });
    const { data } = await tracer.render({
      camera: { position: [0, 0, 5], height: 2 },
      width: 3,
      height: 1,
      samples: 4,
      background: 'transparent',
    });
    [tracer, scene].forEach((resource) => resource.destroy());
    return { data: [...data], failures };
  });
  assertLike(data, [0.25, 1, 0, 1, 0, 0, 2, 1, 0, 0, 0, 0]);
  assertLike(failures, [
    { code: 'invalid-shader', message: /material\.wgsl:2:\d+.*oops/ },
    { message: /no `fn rtMaterial`/ },
  ]);
});

test('an animation plays to its end in a window that draws on demand', async () => {
  const { times, x, picked } = await inPage(async () => {
    const { SQUARE } = await import('/tests/browser/scene-helper.js');
    const gpu = await harness.gpu();
    const scene = gpu.createScene();
    const node = await scene.addMesh({ ...SQUARE, name: 'Slider' });
    scene.addAnimation({ tracks: [{ node, times: [0, 0.5], translation: [9, 0, 0, 0.5, 0, 0] }] });
    const camera = { position: [0, 0, 5], height: 1 };
    const tracer = await gpu.createPathTracer({
      scene,
      camera,
      environment: null,
      denoise: false,
      samples: 1,
    });
    const canvas = document.body.appendChild(document.createElement('canvas'));
    canvas.style.cssText = 'width: 8px; height: 8px';
    const view = gpu.createWindow(canvas, { redraw: 'on-demand' });
    view.onFrame((frame) => frame.draw(tracer));
    await new Promise((resolve) => tracer.on('converged', resolve));

    scene.play(0, { loop: false });
    const times = [];
    for (; scene.playing; await harness.frames(1)) times.push(scene.time);
    const result = {
      times: [...times, scene.time],
      x: node.worldMatrix[12],
      picked: (await tracer.pick(4, 4)).node.name,
    };
    [view, tracer, scene].forEach((resource) => resource.destroy());
    canvas.remove();
    return result;
  });
  assert.deepEqual(
    times,
    times.toSorted((a, b) => a - b),
  );
  assert.deepEqual([times[0], times.at(-1), x, picked], [0, 0.5, 0.5, 'Slider']);
});

test('a worker loads a scene and renders it', async () => {
  const result = await inPage(async () => {
    const { Draft } = await import('/tests/browser/gltf-helper.js');
    const worker = new Worker('/tests/browser/scene-worker.js', { type: 'module' });
    worker.postMessage(new Draft().files());
    const { data } = await new Promise((resolve, reject) =>
      Object.assign(worker, { onmessage: resolve, onerror: reject }),
    );
    worker.terminate();
    return data;
  });
  assert.deepEqual(result, { alphas: [0, 1], type: 'image/png' });
});
