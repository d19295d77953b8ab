/** Shades any scene with its own textures: a sun with shadows, and one bounce of sky light. */
export const code = /* wgsl */ `
  #import common/sampling
  #import rt/pinhole
  #import rt/random
  #import scene/surface
  var<uniform> camera: RtPinhole;
  struct Payload { tint: vec3f }
  const SUN = normalize(vec3f(0.3, 1, 0.25));

  fn raygen(id: vec3u) {
    rtEmitPrimaryRay(rtPinholeRay(camera, vec2f(id.xy) + rtRandom2()), Payload(vec3f(1)));
  }

  fn anyHit(ray: RtRay, hit: RtHit) -> bool {
    return rtSceneAlpha(hit) >= 0.5;
  }

  fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
    let surface = rtSceneSurface(hit);
    let tint = payload.tint * surface.baseColor;
    let origin = rtOffsetOrigin(hit, -ray.direction);
    let normal = faceForward(surface.normal, ray.direction, surface.normal);
    rtAccumulate(0.25 * tint + payload.tint * surface.emission);
    rtEmitShadowRay(RtRay(origin, 0, SUN, 1e30), 1.2 * tint * max(0, dot(normal, SUN)));
    rtEmitRay(RtRay(origin, 0, rtBasis(normal) * rtSampleCosine(rtRandom2()), 1e30), Payload(tint));
  }

  fn miss(ray: RtRay, payload: Payload) {
    rtAccumulate(payload.tint * vec3f(0.35, 0.5, 0.8));
  }`;
