// three-gpu-pathtracer's WebGPU wavefront tracer, with nothing that biases or delays its picture.
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { HDRLoader } from 'three/examples/jsm/loaders/HDRLoader.js';
import { MeshoptDecoder } from 'three/examples/jsm/libs/meshopt_decoder.module.js';
import * as THREE from 'three/webgpu';
import { WebGPUPathTracer } from 'three-gpu-pathtracer/webgpu';
import { timeOnce } from '../lib/measure.js';

/** Paths in flight. Its largest pool holds about a million. */
const BUDGETS = [250_000, 1_000_000, 4_000_000];
const CALLS_A_BATCH = 20;
const SETTINGS = {
  dynamicLowRes: false,
  renderDelay: 0,
  adaptiveFrameBudget: false,
  filterGlossyFactor: 0,
  clampIndirect: 0,
  minSamples: 0,
};

function cameraOf({ position, target, fovY }, aspect) {
  const distance = Math.hypot(...position.map((value, axis) => value - target[axis]));
  const camera = new THREE.PerspectiveCamera(fovY, aspect, distance / 1000, distance * 100);
  camera.position.fromArray(position);
  camera.lookAt(...target);
  return camera;
}

export async function sceneOf(model, sky) {
  const scene = new THREE.Scene();
  scene.add((await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(model, '')).scene);
  if (sky) {
    scene.environment = scene.background = await new HDRLoader().loadAsync(
      URL.createObjectURL(new Blob([sky])),
    );
    scene.environment.mapping = THREE.EquirectangularReflectionMapping;
  }
  return scene;
}

/** Resolves once the first frame is drawn. */
export async function startPeer({ model, sky, camera, size: [width, height], bounces }) {
  const renderer = new THREE.WebGPURenderer({ powerPreference: 'high-performance' });
  renderer.setSize(width, height);
  await renderer.init();
  const { device } = renderer.backend;
  const tracer = Object.assign(new WebGPUPathTracer(renderer), SETTINGS, {
    maxBounces: bounces,
    frameBudget: BUDGETS.at(-1),
  });
  tracer.setScene(await sceneOf(model, sky), cameraOf(camera, width / height));
  tracer.renderToCanvas = false;

  /** Keeps one batch queued behind the one that runs. */
  async function runUntil(isDone, calls = CALLS_A_BATCH) {
    let previous;
    do {
      for (let call = 0; call < calls; call++) tracer.renderSample();
      const current = device.queue.onSubmittedWorkDone();
      await previous;
      previous = current;
    } while (!(await isDone()));
    await previous;
  }
  const counts = () => tracer.getSampleCountsAsync();
  await runUntil(async () => (await counts()).avg >= 1, 1);

  async function rateWith(budget, seconds) {
    tracer.frameBudget = budget;
    await runUntil(() => true);
    const [before, end] = [(await counts()).avg, performance.now() + 1000 * seconds];
    const milliseconds = await timeOnce(() => runUntil(() => performance.now() > end));
    return (((await counts()).avg - before) * width * height * 1000) / milliseconds;
  }

  /** Linear RGBA, top row first. */
  async function image(samples, skipped) {
    tracer.maxSamples = samples;
    tracer.reset();
    // Its seed counts samples along one sequence, and no public setting moves it by more than one.
    tracer._pathTracer.seed = skipped;
    await runUntil(async () => (await counts()).min >= samples);
    tracer.maxSamples = 0;
    const rows = await renderer.backend.copyTextureToBuffer(tracer.target, 0, 0, width, height, 0);
    const [pixels, stride] = [new Float32Array(4 * width * height), Math.ceil(width / 16) * 64];
    for (let y = 0; y < height; y++)
      pixels.set(rows.subarray(y * stride, y * stride + 4 * width), 4 * width * y);
    return pixels;
  }

  return {
    /** Samples a second, at the budget that does best. */
    async rate(seconds) {
      const trials = [];
      for (const budget of BUDGETS) trials.push(await rateWith(budget, seconds / 4));
      return rateWith(BUDGETS[trials.indexOf(Math.max(...trials))], seconds);
    },

    image: (samples) => image(samples, 0),
    /** An image that shares no sample with a shorter one. */
    reference: (samples) => image(samples, 2 ** Math.ceil(Math.log2(samples)) - 1),
    destroy: () => device.destroy(),
  };
}
