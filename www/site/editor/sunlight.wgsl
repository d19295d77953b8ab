// Sunlight. Edit anything: the picture follows as you type.
#import rt/pinhole
#import rt/random
#import scene/surface

var<uniform> camera: RtPinhole;
struct Payload { tint: vec3f }

const SUN = vec3f(-0.8, 0.5, 0.3);
const SOFTNESS = 0.04;

fn raygen(id: vec3u) {
  let ray = rtPinholeRay(camera, vec2f(id.xy) + rtRandom2());
  rtEmitPrimaryRay(ray, Payload(vec3f(1)));
}

fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
  let surface = rtSceneSurface(hit);
  let color = payload.tint * surface.baseColor;
  let toSun = normalize(SUN + SOFTNESS * vec3f(0, rtRandom2() - 0.5));

  // A shadow ray adds its colour only if nothing is in the way.
  let light = color * max(0, dot(surface.normal, toSun));
  rtEmitShadowRay(RtRay(rtOffsetOrigin(hit, toSun), 0, toSun, 1e30), light);

  // Metals reflect, and the rest takes a little light from the sky.
  if surface.metallic > 0.5 {
    let next = reflect(ray.direction, surface.normal);
    rtEmitRay(RtRay(rtOffsetOrigin(hit, next), 0, next, 1e30), Payload(color));
  } else {
    rtAccumulate(color * vec3f(0.22, 0.22, 0.28));
  }
}

fn miss(ray: RtRay, payload: Payload) {
  let height = saturate(3 * ray.direction.y);
  rtAccumulate(payload.tint * mix(vec3f(0.8), vec3f(0.15, 0.3, 0.7), height));
}
