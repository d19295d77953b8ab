#import bvh/ray
#import common/sampling
#import pathtracer/settings

// `uv` runs from the image's top left to its bottom right; `lens` is uniform in the unit square.
fn rtCameraRay(camera: RtCamera, uv: vec2f, lens: vec2f) -> RtRay {
  let axes = mat3x3f(camera.right, camera.up, camera.forward);
  let point = camera.centre + camera.halfExtent * vec2f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y);
  var origin = vec3f(0.0);
  var direction = vec3f(point, 1.0);
  if camera.projection == RT_ORTHOGRAPHIC {
    origin = vec3f(point, 0.0);
    direction = vec3f(0.0, 0.0, 1.0);
  } else if camera.projection == RT_PANORAMIC {
    direction = rtFromEquirect(uv).zyx;
  }
  if camera.lensRadius > 0.0 {
    let offset = vec3f(camera.lensRadius * rtSampleDisc(lens), 0.0);
    origin += offset;
    direction = direction * camera.focusDistance - offset;
  }
  return RtRay(camera.position + axes * origin, 0.0, normalize(axes * direction), 1e30);
}
