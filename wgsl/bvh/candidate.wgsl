// What happens at a leaf: the primitive test, culling, and the hooks for any-hit and intersection stages.

#import bvh/instance
#import bvh/intersect
#import bvh/ray

// A shader that defines a hook declares its switch again as true. Without this one, everything is opaque.
@weak override RT_ANY_HIT = false;
// Without this one, meshes of boxes are skipped.
@weak override RT_PROCEDURAL = false;

// How many surfaces in one box a ray can ignore before it moves on.
const RT_MOST_SURFACES = 16u;

// Called for a hit that is not opaque, at most once for a ray and a surface, in no fixed order.
@weak fn rtOnCandidate(ray: RtRay, raw: RtRawHit) -> u32 {
  return RT_ACCEPT;
}

// Called for a box that the ray passes through; objectRay.tMax is the closest hit so far. Returns `raw` with
// t and attributes set, or with a negative t. If that hit is ignored, it is called again with tMin moved up to
// it, to find the next surface. The default hits the box itself.
@weak fn rtOnProcedural(objectRay: RtRay, raw: RtRawHit) -> RtRawHit {
  let span = rtRecordSpan(rtSlabRay(objectRay.origin, objectRay.direction), raw.record & ~RT_HIT_FRONT);
  var hit = raw;
  hit.t = select(span.y, span.x, span.x > objectRay.tMin);
  return hit;
}

fn rtRecordSpan(ray: RtSlabRay, record: u32) -> vec2f {
  let corners = rtRecordCorners(record);
  let box = rtCentreAndExtent(RtBox(corners[0], corners[1]));
  return rtSlabSpan(ray, box[0], box[1]);
}

// The ray in the space of the instance that it is inside.
struct RtVisit {
  origin: vec3f,
  direction: vec3f,
  slab: RtSlabRay,
  sheared: RtShearedRay,
  instance: u32,
  // The ray's flags after the instance has had its say, and the instance's flags.
  flags: u32,
}

fn rtFlagsInside(rayFlags: u32, instanceFlags: u32) -> u32 {
  var flags = rayFlags | (instanceFlags & ~0xffu);
  if (instanceFlags & RT_INSTANCE_NO_CULL) != 0 {
    flags &= ~(RT_RAY_CULL_BACK | RT_RAY_CULL_FRONT);
  }
  if (rayFlags & (RT_RAY_OPAQUE | RT_RAY_NON_OPAQUE)) == 0 {
    flags |= (instanceFlags / RT_INSTANCE_OPAQUE) & (RT_RAY_OPAQUE | RT_RAY_NON_OPAQUE);
  }
  return flags;
}

// Each returns RT_NO_DISTANCE as t for a miss.
fn rtTestTriangle(visit: RtVisit, record: u32) -> RtRawHit {
  let triangle = rtIntersectTriangle(visit.sheared, record);
  let isFront = triangle.isFront != ((visit.flags & RT_INSTANCE_FLIP_FACING) != 0);
  let isCulled = (visit.flags & select(RT_RAY_CULL_BACK, RT_RAY_CULL_FRONT, isFront)) != 0
    && triangle.t < RT_NO_DISTANCE && (rtRecordTexel(record, 1).w & RT_RECORD_TWO_SIDED) == 0;
  let t = select(triangle.t, RT_NO_DISTANCE, isCulled);
  return RtRawHit(vec4f(triangle.barycentrics, 0, 0), t, visit.instance, record | select(0, RT_HIT_FRONT, isFront));
}

fn rtTestBox(visit: RtVisit, record: u32, tMin: f32, tMax: f32) -> RtRawHit {
  var hit = RtRawHit(vec4f(), RT_NO_DISTANCE, visit.instance, record | RT_HIT_FRONT);
  let span = rtRecordSpan(visit.slab, record);
  let isActive = (rtRecordTexel(record, 1).w & RT_RECORD_INACTIVE) == 0;
  if isActive && max(span.x, tMin) <= min(span.y, tMax) * RT_SLAB_SLACK {
    let reported = rtOnProcedural(RtRay(visit.origin, tMin, visit.direction, tMax), hit);
    hit.attributes = reported.attributes;
    hit.t = select(RT_NO_DISTANCE, reported.t, reported.t >= 0);
  }
  return hit;
}

fn rtIsOpaque(flags: u32, record: u32) -> bool {
  return !RT_ANY_HIT || (flags & RT_RAY_OPAQUE) != 0
    || ((flags & RT_RAY_NON_OPAQUE) == 0 && (rtRecordTexel(record, 1).w & RT_RECORD_OPAQUE) != 0);
}

// Replaces `closest` if the primitive is hit before it. Returns whether the search is over.
fn rtTestPrimitive(ray: RtRay, visit: RtVisit, record: u32, closest: ptr<function, RtRawHit>) -> bool {
  let isBox = RT_PROCEDURAL && (visit.flags & RT_INSTANCE_BOXES) != 0;
  var tMin = ray.tMin;
  for (var surface = 0u; surface < select(1, RT_MOST_SURFACES, isBox); surface++) {
    var hit: RtRawHit;
    if isBox {
      hit = rtTestBox(visit, record, tMin, closest.t);
    } else {
      hit = rtTestTriangle(visit, record);
    }
    if !(hit.t > tMin && hit.t < closest.t) {
      break;
    }
    var verdict = RT_ACCEPT;
    if !rtIsOpaque(visit.flags, record) {
      verdict = rtOnCandidate(ray, hit);
    }
    if verdict != RT_IGNORE {
      *closest = hit;
      return verdict == RT_ACCEPT_AND_END || (visit.flags & RT_RAY_FIRST_HIT) != 0;
    }
    tMin = hit.t;
  }
  return false;
}
