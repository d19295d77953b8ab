// Closest hits from and to JavaScript, beside three-mesh-bvh on the same rays.
import { BufferAttribute, BufferGeometry, DoubleSide, Ray } from 'three';
import { MeshBVH, SAH } from 'three-mesh-bvh';
import { plus, ray, seeded, vector } from '../../tests/browser/accel-helper.js';
import { wallTime } from './measure.js';

/** Rays in all directions, from within `spread` of `centre`. */
export async function queries(gpu, tlas, positions, { centre, spread, count }) {
  const random = seeded(1);
  const rays = new Float32Array(8 * count);
  for (let i = 0; i < count; i++) {
    const direction = vector(random);
    const unit = direction.map((value) => value / Math.hypot(...direction));
    rays.set(ray(plus(centre, vector(random, spread)), unit), 8 * i);
  }
  const into = {};
  const ms = await wallTime(gpu, () => tlas.intersect(rays, { into }));

  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  const [bvh, probe] = [new MeshBVH(geometry, { strategy: SAH }), new Ray()];
  let disagreements = 0;
  const start = performance.now();
  for (let i = 0; i < count; i++) {
    probe.origin.fromArray(rays, 8 * i);
    probe.direction.fromArray(rays, 8 * i + 4);
    const distance = bvh.raycastFirst(probe, DoubleSide)?.distance ?? -1;
    if (Math.abs(distance - into.t[i]) > 1e-3 * spread) disagreements++;
  }
  const peerMs = performance.now() - start;
  return { ms, 'three-mesh-bvh ms': peerMs, ratio: peerMs / ms, disagreements };
}
