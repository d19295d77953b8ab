// A small path tracer: every surface is matte, and the sky is the only light.
#import rt/pinhole
#import rt/random
#import common/math
#import common/sampling
#import scene/surface

var<uniform> camera: RtPinhole;
struct Payload { tint: vec3f }

fn raygen(id: vec3u) {
  let ray = rtPinholeRay(camera, vec2f(id.xy) + rtRandom2());
  rtEmitPrimaryRay(ray, Payload(vec3f(1)));
}

fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
  let surface = rtSceneSurface(hit);
  let next = rtBasis(surface.normal) * rtSampleCosine(rtRandom2());
  let tint = payload.tint * surface.baseColor;
  rtEmitRay(RtRay(rtOffsetOrigin(hit, next), 0, next, 1e30), Payload(tint));
}

fn miss(ray: RtRay, payload: Payload) {
  rtAccumulate(payload.tint * (0.7 + 0.7 * ray.direction.y));
}
