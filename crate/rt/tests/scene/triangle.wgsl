// Rays straight down onto the unit square. A hit shows its barycentrics, and a miss is blue.

struct Payload {
  sky: vec3f,
}

fn raygen(id: vec3u) {
  let at = (vec2f(id.xy) + vec2f(0.5, 0.25)) / vec2f(rtLaunchSize().xy);
  rtEmitPrimaryRay(RtRay(vec3f(at, 1), 0, vec3f(0, 0, -1), 9), Payload(vec3f(0, 0, 1)));
}

fn closestHit(ray: RtRay, hit: RtHit, payload: Payload) {
  rtAccumulate(vec3f(hit.barycentrics, 0));
}

fn miss(ray: RtRay, payload: Payload) {
  rtAccumulate(payload.sky);
}
