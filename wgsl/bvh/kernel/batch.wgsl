// Batches of ray queries.

#import bvh/kernel/common
#import bvh/query

struct RtBatch {
  // The first ray of this dispatch, and the number in the whole batch.
  first: u32,
  count: u32,
  flags: u32,
  mask: u32,
  writesNormals: u32,
}

// A miss has instance -1, t -1 and zeros.
struct RtQueryHit {
  t: f32,
  instance: i32,
  primitive: u32,
  geometry: u32,
  barycentrics: vec2f,
  customIndex: u32,
  frontFace: u32,
  normal: vec3f,
}

var<uniform> rtBatch: RtBatch;
var<storage> rtRays: array<RtRay>;
var<storage, read_write> rtHitsOut: array<RtQueryHit>;
var<storage, read_write> rtWordsOut: array<u32>;

fn rtQuery(item: u32) -> RtQueryHit {
  let hit = rtRayQuery(rtRays[item], rtBatch.flags, rtBatch.mask);
  if hit.instance == RT_MISS {
    return RtQueryHit(-1, -1, 0, 0, vec2f(), 0, 0, vec3f());
  }
  return RtQueryHit(
    hit.t, i32(hit.instance), hit.primitive, hit.geometry,
    hit.barycentrics, hit.customIndex, u32(hit.frontFace), hit.normal,
  );
}

@compute @workgroup_size(RT_BUILD_GROUP)
fn rtQueryToStructs(thread: RtThread) {
  let item = rtBatch.first + rtItem(thread);
  if item < rtBatch.count {
    rtHitsOut[item] = rtQuery(item);
  }
}

// One array after another, so that JavaScript can copy each whole: t, instance, primitive, geometry, u, v, normal.
@compute @workgroup_size(RT_BUILD_GROUP)
fn rtQueryToArrays(thread: RtThread) {
  let item = rtBatch.first + rtItem(thread);
  if item >= rtBatch.count {
    return;
  }
  let hit = rtQuery(item);
  let weights = bitcast<vec2u>(hit.barycentrics);
  let words = array(bitcast<u32>(hit.t), u32(hit.instance), hit.primitive, hit.geometry, weights.x, weights.y);
  for (var field = 0u; field < 6; field++) {
    rtWordsOut[field * rtBatch.count + item] = words[field];
  }
  for (var axis = 0u; axis < 3 * rtBatch.writesNormals; axis++) {
    rtWordsOut[6 * rtBatch.count + 3 * item + axis] = bitcast<u32>(hit.normal[axis]);
  }
}

@compute @workgroup_size(RT_BUILD_GROUP)
fn rtQueryOcclusion(thread: RtThread) {
  let item = rtBatch.first + rtItem(thread);
  if item < rtBatch.count {
    let hit = rtTraverse(rtRays[item], rtBatch.flags | RT_RAY_FIRST_HIT, rtBatch.mask);
    rtWordsOut[item] = u32(hit.instance != RT_MISS);
  }
}
