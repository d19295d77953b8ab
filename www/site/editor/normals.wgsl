// The least that shows a scene: one ray for each pixel, coloured by the normal that it hits.
#import rt/pinhole

var<uniform> camera: RtPinhole;
struct Payload { sky: vec3f }

fn raygen(id: vec3u) {
  let ray = rtPinholeRay(camera, vec2f(id.xy) + 0.5);
  rtEmitPrimaryRay(ray, Payload(vec3f(0.02)));
}

fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
  rtAccumulate(hit.normal * hit.normal);
}

fn miss(ray: RtRay, payload: Payload) {
  rtAccumulate(payload.sky);
}
