// Time to three-gpu-pathtracer's error on scenes lit only by emissive meshes, which it does not sample.
// Speed is measured at `size`. Errors, which hardly depend on the size, are measured at a quarter of it.
//   scenes=staircase,lamps  size=1920x1080  samples=64  reference=4096  seconds=1
import { contactSheet, meanLuminance, relativeMse, samplesToReach } from '../lib/images.js';
import { startRayfront } from '../lib/path-tracer.js';
import { lampField, SCENES } from '../lib/scenes.js';
import { startPeer } from '../peers/three-gpu-pathtracer.js';

const LIT = {
  staircase: SCENES.staircase,
  lamps: { bytes: lampField, camera: { position: [0, 5, 11], target: [0, 0, 2], fovY: 50 } },
};

export default async function ({ params, report, save }) {
  const [samples, reference, seconds] = [
    params.samples ?? 64,
    params.reference ?? 4096,
    params.seconds ?? 1,
  ].map(Number);
  const size = (params.size ?? '1920x1080').split('x').map(Number);
  const small = size.map((side) => side / 4);
  const rows = [];
  for (const scene of params.scenes?.split(',') ?? Object.keys(LIT)) {
    const { bytes, camera } = LIT[scene];
    async function measure(renderer, start, counts) {
      const begin = async (size) => start({ model: await bytes(), camera, size, bounces: 5 });
      const large = await begin(size);
      const rate = await large.rate(seconds);
      large.destroy();
      const tracer = await begin(small);
      const [converged, errors] = [await tracer.reference(reference), []];
      for (const count of counts) errors.push([count, relativeMse(await tracer.image(count), converged)]);
      tracer.destroy();
      const figures = {
        'Msamples/s': rate / 1e6,
        'relative MSE': errors.at(-1)[1],
        'mean luminance': meanLuminance(converged),
      };
      await report(`Emitters, ${samples} samples`, { scene, renderer, ...figures });
      return { rate, errors, converged };
    }
    const ours = await measure('Rayfront', startRayfront, [1, 4, 16, samples]);
    const peer = await measure('three-gpu-pathtracer', startPeer, [samples]);
    const needed = samplesToReach(ours.errors, peer.errors[0][1]);
    await report("Time to the peer's error", {
      scene,
      'our samples': needed,
      'times sooner': ((ours.rate / peer.rate) * samples) / needed,
    });
    rows.push([ours.converged, peer.converged]);
  }
  await save('emitters.jpg', await contactSheet(rows, small, small[0]));
}
