// How stages start new rays.

#import rt/queues

var<private> rtRaysEmitted: u32;
var<private> rtShadowsEmitted: u32;

// Counts a ray against `maxEmits`, and says whether it is within it.
fn rtMayEmit(emitted: ptr<private, u32>, most: u32, fault: u32) -> bool {
  *emitted += 1;
  if *emitted > most {
    rtFault(fault);
  }
  return *emitted <= most;
}

fn rtQueued(ray: RtRay, options: u32) -> RtQueuedRay {
  var queued: RtQueuedRay;
  queued.start = vec4f(ray.origin, ray.tMin);
  queued.end = vec4f(ray.direction, ray.tMax);
  queued.words = vec4u(rtPackLaunch(), options, 0, 0);
  return queued;
}

fn rtQueueRay(queued: RtQueuedRay) {
  var index: u32;
  if rtWave.isShading != 0 {
    index = atomicAdd(&rtTally.counters.rays, 1);
  } else {
    index = atomicLoad(&rtTally.counters.rays) + atomicAdd(&rtTally.counters.primaries, 1);
  }
  if index < rtWave.rayCapacity {
    rtQueue[rtWave.writeBase + index] = queued;
  }
}

fn rtQueueNextRay(ray: RtRay, payload: RtPayload, options: u32) {
  if rtDepth() + rtWave.isShading < rtWave.maxDepth && rtMayEmit(&rtRaysEmitted, rtWave.maxRays, RT_FAULT_RAYS) {
    var queued = rtQueued(ray, options);
    queued.payload = payload;
    rtQueueRay(queued);
  }
}

fn rtQueueShadow(ray: RtRay, color: vec3f, options: u32) {
  if !rtMayEmit(&rtShadowsEmitted, rtWave.maxShadows, RT_FAULT_SHADOWS) {
    return;
  }
  let index = atomicAdd(&rtTally.counters.shadows, 1);
  if index < rtWave.shadowCapacity {
    rtCells[rtShadowCell(0, index)] = bitcast<vec4u>(vec4f(ray.origin, ray.tMin));
    rtCells[rtShadowCell(1, index)] = bitcast<vec4u>(vec4f(ray.direction, ray.tMax));
    rtCells[rtShadowCell(2, index)] = vec4u(bitcast<vec3u>(color), rtPackLaunch());
    if RT_SHADOW_OPTIONS {
      rtCells[rtShadowCell(3, index)] = vec4u(options);
    }
  }
}

fn rtEmitRay(ray: RtRay, payload: RtPayload) {
  rtQueueNextRay(ray, payload, RT_PLAIN_OPTIONS);
}

fn rtEmitRayWith(ray: RtRay, payload: RtPayload, options: RtRayOptions) {
  rtQueueNextRay(ray, payload, rtPackOptions(options));
}

// The same as rtEmitRay: every ray that raygen emits is primary.
fn rtEmitPrimaryRay(ray: RtRay, payload: RtPayload) {
  rtEmitRay(ray, payload);
}

// Adds `color` to the pixel, unless something is in the way.
fn rtEmitShadowRay(ray: RtRay, color: vec3f) {
  rtQueueShadow(ray, color, RT_PLAIN_OPTIONS);
}

fn rtEmitShadowRayWith(ray: RtRay, color: vec3f, options: RtRayOptions) {
  rtQueueShadow(ray, color, rtPackOptions(options));
}

// A shadow ray that runs the `unoccluded` stage, unless something is in the way.
fn rtEmitShadowQuery(ray: RtRay, payload: RtShadowPayload) {
  rtEmitShadowQueryWith(ray, payload, rtRayOptions());
}

fn rtEmitShadowQueryWith(ray: RtRay, payload: RtShadowPayload, options: RtRayOptions) {
  if rtMayEmit(&rtShadowsEmitted, rtWave.maxShadows, RT_FAULT_SHADOWS) {
    var queued = rtQueued(ray, rtPackOptions(options) | RT_OPTION_QUERY | RT_RAY_FIRST_HIT | RT_RAY_SKIP_CLOSEST_HIT);
    queued.shadowPayload = payload;
    rtQueueRay(queued);
  }
}
