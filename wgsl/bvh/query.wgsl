// Inline ray queries, for any compute shader.

#import bvh/traverse
#import bvh/vertex

fn rtRayQuery(ray: RtRay, flags: u32, mask: u32) -> RtHit {
  return rtExpandHit(ray, rtTraverse(ray, flags, mask));
}

fn rtOccluded(ray: RtRay, mask: u32) -> bool {
  return rtTraverse(ray, RT_RAY_FIRST_HIT, mask).instance != RT_MISS;
}
