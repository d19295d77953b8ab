// The queues between the kernels. With rtTally they take three storage buffers.

#import bvh/ray
#import rt/counters
#import rt/options
#import rt/wave

// Whether any stage gives options, so that rays without them need not carry any.
override RT_RAY_OPTIONS = false;
override RT_SHADOW_OPTIONS = false;

@weak alias RtPayload = u32;
@weak alias RtShadowPayload = u32;

// For reflection, which finds structs by name, and not aliases.
struct RtPayloadSize { payload: RtPayload }
struct RtShadowPayloadSize { payload: RtShadowPayload }

// Two halves, which swap each turn. The shader binding table declares the element, with the payloads.
var<storage, read_write> rtQueue: array<RtQueuedRay>;

// Planes, so that neighbouring threads read neighbouring cells. First those of the shadow rays: origin and
// tMin; direction and tMax; colour and launch; and options, if there are any. Then those of the hits: two
// attributes, instance and record; and the other two attributes, if there is an intersection stage.
var<storage, read_write> rtCells: array<vec4u>;

fn rtShadowCell(plane: u32, index: u32) -> u32 {
  return plane * rtWave.shadowCapacity + index;
}

fn rtHitCell(plane: u32, index: u32) -> u32 {
  return select(3u, 4u, RT_SHADOW_OPTIONS) * rtWave.shadowCapacity + plane * rtWave.rayCapacity + index;
}

fn rtRayOf(start: vec4f, end: vec4f) -> RtRay {
  return RtRay(start.xyz, start.w, end.xyz, end.w);
}

// The packed options of the ray at this place in the queue.
fn rtOptionsAt(place: u32) -> u32 {
  if RT_RAY_OPTIONS {
    return rtQueue[place].words.y;
  }
  return RT_PLAIN_OPTIONS;
}

// Voids the wave, and makes the call fail with an error that names the fault.
fn rtFault(fault: u32) {
  atomicOr(&rtTally.counters.faults, fault);
}
