// Rayfront beside three-gpu-pathtracer: speed, error, start-up and memory.
//   scenes=sponza,dragon  size=1920x1080  bounces=5  seconds=2  limits=best
//   samples=32  reference=512   the samples of the compared images and of the converged ones; 0 skips them
//   budget=1536                 a memory budget in MiB
//   peerBounces=6               the peer traces no ray from its last bounce, so behind glass it needs one more
//   peer=0                      measures only Rayfront
import { contactSheet, meanLuminance, relativeMse, samplesToReach } from '../lib/images.js';
import { geometricMean, longestTask } from '../lib/measure.js';
import { gpuMemory, startCounting } from '../lib/memory.js';
import { startRayfront } from '../lib/path-tracer.js';
import { loadData, SCENES } from '../lib/scenes.js';
import { startPeer } from '../peers/three-gpu-pathtracer.js';

const MIB = 2 ** 20;

async function measure(start, job, { seconds, counts, reference }) {
  startCounting();
  const result = {};
  let renderer;
  result.longestTask = await longestTask(async () => {
    const began = performance.now();
    renderer = await start({ ...job, model: job.model.slice(0), sky: job.sky?.slice(0) });
    result.firstFrame = performance.now() - began;
  });
  result.picture = await renderer.image(counts.at(-1));
  result.bytes = gpuMemory.peak;
  result.rate = await renderer.rate(seconds);
  result.kernels = await renderer.kernels?.(Math.ceil(result.rate / 4 / job.size[0] / job.size[1]));
  if (reference > 0) {
    result.converged = await renderer.reference(reference);
    result.errors = [];
    for (const samples of counts) {
      const image = samples === counts.at(-1) ? result.picture : await renderer.image(samples);
      result.errors.push([samples, relativeMse(image, result.converged)]);
    }
  }
  result.live = await renderer.liveRate?.(seconds);
  renderer.destroy();
  return { ...result, camera: renderer.camera, sceneBytes: renderer.sceneBytes };
}

function summary({ rate, errors, converged, picture, firstFrame, longestTask, bytes, sceneBytes }, samples) {
  return {
    'Msamples/s': rate / 1e6,
    'relative MSE': errors?.find((point) => point[0] === samples)[1],
    'mean luminance': meanLuminance(converged ?? picture),
    'first frame ms': firstFrame,
    'longest task ms': longestTask,
    'GPU MiB': bytes / MIB,
    'beyond the scene MiB': sceneBytes && (bytes - sceneBytes) / MIB,
  };
}

export default async function ({ params, report, save }) {
  const [seconds, samples, reference] = [
    params.seconds ?? 2,
    params.samples ?? 32,
    params.reference ?? 512,
  ].map(Number);
  const size = (params.size ?? '1920x1080').split('x').map(Number);
  const [ratios, pictures] = [[], []];
  for (const scene of params.scenes?.split(',') ?? Object.keys(SCENES)) {
    const { bytes, environment, camera } = SCENES[scene];
    const [model, sky] = await Promise.all([bytes(), environment && loadData(environment)]);
    const job = {
      model,
      sky,
      camera,
      size,
      bounces: Number(params.bounces ?? 5),
      limits: params.limits,
      memoryBudget: params.budget && params.budget * MIB,
    };
    const counts = [samples / 16, samples / 4, samples].filter(Number.isInteger);
    // A scene lit only by emitters is left out of the error, since the peer does not sample them.
    const plan = { seconds, counts, reference: sky ? reference : 0 };
    const ours = await measure(startRayfront, job, plan);
    await report('Path tracers', { scene, renderer: 'Rayfront', ...summary(ours, samples) });
    if (ours.errors)
      await report('Our relative MSE, by samples', { scene, ...Object.fromEntries(ours.errors) });
    await report('Milliseconds a sample, by kernel', { scene, ...ours.kernels });
    await report('Live view', {
      scene,
      'Msamples/s': ours.live.rate / 1e6,
      'beyond the scene MiB': (ours.live.bytes - ours.sceneBytes) / MIB,
    });
    if (params.peer === '0') continue;

    const bounces = Number(params.peerBounces ?? job.bounces);
    const peer = await measure(
      startPeer,
      { ...job, bounces, camera: ours.camera },
      { ...plan, counts: [samples] },
    );
    await report('Path tracers', { scene, renderer: 'three-gpu-pathtracer', ...summary(peer, samples) });
    const speed = ours.rate / peer.rate;
    const toEqualError = ours.errors && (speed * samples) / samplesToReach(ours.errors, peer.errors[0][1]);
    ratios.push({
      'samples a second': speed,
      'time to equal error': toEqualError,
      'first frame': peer.firstFrame / ours.firstFrame,
    });
    await report('Times better than the peer', { scene, ...ratios.at(-1) });
    if (ours.converged) pictures.push([ours.converged, peer.converged]);
  }
  if (ratios.length > 1) {
    const means = Object.keys(ratios[0]).map((key) => [
      key,
      geometricMean(ratios.map((row) => row[key]).filter(Boolean)),
    ]);
    await report('Times better than the peer', { scene: 'geometric mean', ...Object.fromEntries(means) });
  }
  if (pictures.length > 0) await save('path-tracer.jpg', await contactSheet(pictures, size));
}
