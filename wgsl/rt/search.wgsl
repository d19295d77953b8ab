// The any-hit and intersection stages: how traversal calls them, and what they can ask and answer.

#import bvh/hit
#import bvh/traverse
#import rt/queues

// With one hit group, offsets are not looked at.
override RT_HIT_GROUPS = 1u;

const RT_NO_PLACE = 0xffffffffu;

// The ray in TRACE.
struct RtSearch {
  // In the queue; RT_NO_PLACE for a shadow ray.
  place: u32,
  options: u32,
  // What a shadow ray adds.
  color: vec3f,
  isEnded: bool,
  // What an intersection stage has reported. The hit must lie between `after` and `t`.
  attributes: vec4f,
  after: f32,
  t: f32,
}

var<private> rtSearch: RtSearch;

fn rtHitGroup(packedOptions: u32, raw: RtRawHit, hit: RtHit) -> u32 {
  if RT_HIT_GROUPS <= 1 {
    return 0;
  }
  let options = rtUnpackOptions(packedOptions);
  let group = rtHitGroupOffset(raw) + options.hitGroupOffset + options.hitGroupStride * hit.geometry;
  if group >= RT_HIT_GROUPS {
    rtFault(RT_FAULT_HIT_GROUP);
  }
  return group;
}

fn rtOnCandidate(ray: RtRay, raw: RtRawHit) -> u32 {
  let hit = rtExpandHit(ray, raw);
  rtSearch.isEnded = false;
  let isKept = rtCallAnyHit(rtHitGroup(rtSearch.options, raw, hit), ray, hit);
  return select(select(RT_IGNORE, RT_ACCEPT, isKept), RT_ACCEPT_AND_END, rtSearch.isEnded);
}

fn rtOnProcedural(objectRay: RtRay, raw: RtRawHit) -> RtRawHit {
  rtSearch.after = objectRay.tMin;
  rtSearch.t = objectRay.tMax;
  let hit = rtExpandHit(objectRay, raw);
  rtCallIntersection(rtHitGroup(rtSearch.options, raw, hit), objectRay, hit);
  return RtRawHit(rtSearch.attributes, select(-1, rtSearch.t, rtSearch.t < objectRay.tMax), raw.instance, raw.record);
}

// For an intersection stage, which may report any number of hits. The nearest within the ray counts.
fn rtReportHit(t: f32, attributes: vec4f) {
  if t > rtSearch.after && t < rtSearch.t {
    rtSearch.t = t;
    rtSearch.attributes = attributes;
  }
}

// For an any-hit stage: accepts this hit, and looks for no closer one.
fn rtEndSearch() {
  rtSearch.isEnded = true;
}

fn rtIsShadowRay() -> bool {
  return rtSearch.place == RT_NO_PLACE || (rtSearch.options & RT_OPTION_QUERY) != 0;
}

// For an any-hit stage: dims what a shadow ray adds.
fn rtAttenuate(factor: vec3f) {
  rtSearch.color *= factor;
}

// For an any-hit or intersection stage. A shadow ray's is all zeros.
fn rtPayload() -> RtPayload {
  if rtSearch.place == RT_NO_PLACE {
    return RtPayload();
  }
  return rtQueue[rtSearch.place].payload;
}

fn rtSetPayload(payload: RtPayload) {
  if rtSearch.place != RT_NO_PLACE {
    rtQueue[rtSearch.place].payload = payload;
  }
}
