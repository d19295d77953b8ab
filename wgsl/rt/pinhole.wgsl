// A camera for raygen stages.

#import bvh/ray
#import rt/wave

// Y is up.
struct RtPinhole {
  position: vec3f,
  // The full vertical angle, in degrees.
  fovY: f32,
  lookAt: vec3f,
}

// The unit ray through a point of the picture, in pixels from its top left corner.
fn rtPinholeRay(camera: RtPinhole, point: vec2f) -> RtRay {
  let forward = normalize(camera.lookAt - camera.position);
  let level = cross(forward, vec3f(0, 1, 0));
  let right = normalize(select(level, vec3f(1, 0, 0), dot(level, level) < 1e-12));
  let size = vec2f(rtLaunchSize().xy);
  let plane = (2 * point - size) / size.y * tan(radians(camera.fovY) / 2);
  return RtRay(camera.position, 0, normalize(forward + plane.x * right - plane.y * cross(right, forward)), 1e30);
}
