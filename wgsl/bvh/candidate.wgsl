// What happens at a leaf: the primitive test, culling, and the hooks for any-hit and intersection stages.

#import bvh/instance
#import bvh/intersect
#import bvh/ray

// Without it, everything is opaque.
override RT_ANY_HIT = false;
// Without it, meshes of boxes are skipped.
override RT_PROCEDURAL = false;

// Called for a hit that is not opaque, at most once for a ray and a primitive, in no fixed order.
@weak fn rtOnCandidate(ray: RtRay, raw: RtRawHit) -> u32 {
  return RT_ACCEPT;
}

// Called for a box that the ray passes through; objectRay.tMax is the closest hit so far. Returns `raw` with
// t and attributes set, or with a negative t. The default hits the box itself.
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

// Replaces `closest` if the primitive is hit before it. Returns whether the search is over.
fn rtTestPrimitive(ray: RtRay, visit: RtVisit, record: u32, closest: ptr<function, RtRawHit>) -> bool {
  var hit = RtRawHit(vec4f(), RT_NO_DISTANCE, visit.instance, record | RT_HIT_FRONT);
  if RT_PROCEDURAL && (visit.flags & RT_INSTANCE_BOXES) != 0 {
    let span = rtRecordSpan(visit.slab, record);
    let isActive = (rtRecordTexel(record, 1).w & RT_RECORD_INACTIVE) == 0;
    if isActive && max(span.x, ray.tMin) <= min(span.y, closest.t) * RT_SLAB_SLACK {
      let reported = rtOnProcedural(RtRay(visit.origin, ray.tMin, visit.direction, closest.t), hit);
      hit.attributes = reported.attributes;
      hit.t = select(RT_NO_DISTANCE, reported.t, reported.t >= 0);
    }
  } else {
    let triangle = rtIntersectTriangle(visit.sheared, record);
    if triangle.t >= closest.t {
      return false;
    }
    let isFront = triangle.isFront != ((visit.flags & RT_INSTANCE_FLIP_FACING) != 0);
    if (visit.flags & select(RT_RAY_CULL_BACK, RT_RAY_CULL_FRONT, isFront)) != 0 {
      return false;
    }
    hit = RtRawHit(vec4f(triangle.barycentrics, 0, 0), triangle.t, visit.instance, select(record, hit.record, isFront));
  }
  if !(hit.t > ray.tMin && hit.t < closest.t) {
    return false;
  }

  var verdict = RT_ACCEPT;
  if RT_ANY_HIT && (visit.flags & RT_RAY_OPAQUE) == 0 {
    if (visit.flags & RT_RAY_NON_OPAQUE) != 0 || (rtRecordTexel(record, 1).w & RT_RECORD_OPAQUE) == 0 {
      verdict = rtOnCandidate(ray, hit);
    }
  }
  if verdict == RT_IGNORE {
    return false;
  }
  *closest = hit;
  return verdict == RT_ACCEPT_AND_END || (visit.flags & RT_RAY_FIRST_HIT) != 0;
}
