// A ray against one box or one triangle.

#import bvh/node
#import bvh/record

// Makes up for the rounding that grows with distance, so that no box is missed whose triangle would be hit.
const RT_SLAB_SLACK = 1 + 0x1p-19f;
const RT_NO_DISTANCE = 3e38f;

struct RtSlabRay {
  inverse: vec3f,
  // The origin times `inverse`.
  scaledOrigin: vec3f,
}

fn rtSlabRay(origin: vec3f, direction: vec3f) -> RtSlabRay {
  let least = vec3f(rtLargest(abs(direction)) * 1e-18);
  let inverse = 1 / select(direction, least, abs(direction) < least);
  return RtSlabRay(inverse, origin * inverse);
}

// Where the ray enters and leaves the box.
fn rtSlabSpan(ray: RtSlabRay, centre: vec3f, extent: vec3f) -> vec2f {
  let middle = centre * ray.inverse - ray.scaledOrigin;
  let far = middle + extent * abs(ray.inverse);
  return vec2f(rtLargest(middle - extent * abs(ray.inverse)), min(far.x, min(far.y, far.z)));
}

// Where the ray is first inside the box, or RT_NO_DISTANCE.
fn rtBoxDistance(ray: RtSlabRay, centre: vec3f, extent: vec3f, tMin: f32, tMax: f32) -> f32 {
  let span = rtSlabSpan(ray, centre, extent);
  let near = max(span.x, tMin);
  return select(RT_NO_DISTANCE, near, near <= min(span.y, tMax) * RT_SLAB_SLACK);
}

// The frame in which the ray runs along +z from (0, 0).
struct RtShearedRay {
  axes: vec3u,
  origin: vec3f,
  shear: vec3f,
}

fn rtShearedRay(origin: vec3f, direction: vec3f) -> RtShearedRay {
  let size = abs(direction);
  var ray = RtShearedRay(vec3u(0, 1, 2), origin, direction);
  if size.x > max(size.y, size.z) {
    ray = RtShearedRay(vec3u(1, 2, 0), origin.yzx, direction.yzx);
  } else if size.y > size.z {
    ray = RtShearedRay(vec3u(2, 0, 1), origin.zxy, direction.zxy);
  }
  ray.shear = vec3f(-ray.shear.xy, 1) / ray.shear.z;
  return ray;
}

struct RtTriangleHit {
  barycentrics: vec2f,
  t: f32,
  isFront: bool,
}

// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013. Their edge functions are differences
// of products, which a GPU fuses unevenly, so that two triangles can both disown their edge. Comparing the
// products gives the same answer from both sides. t is RT_NO_DISTANCE for a miss.
fn rtIntersectTriangle(ray: RtShearedRay, record: u32) -> RtTriangleHit {
  let z = rtRecordAxis(record, ray.axes.z) - ray.origin.z;
  let x = fma(z, ray.shear.xxx, rtRecordAxis(record, ray.axes.x) - ray.origin.x);
  let y = fma(z, ray.shear.yyy, rtRecordAxis(record, ray.axes.y) - ray.origin.y);
  let plus = x.yzx * y.zxy;
  let minus = y.yzx * x.zxy;
  let isAnticlockwise = all(plus >= minus);
  // Both hold for a triangle with no area.
  if isAnticlockwise == all(plus <= minus) {
    return RtTriangleHit(vec2f(), RT_NO_DISTANCE, false);
  }
  let areas = abs(plus - minus);
  let weights = areas / (areas.x + areas.y + areas.z);
  return RtTriangleHit(weights.yz, dot(weights, z) * ray.shear.z, isAnticlockwise != (ray.shear.z > 0));
}
