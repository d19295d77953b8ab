// The shading frame at a point of a triangle. Missing or degenerate normals and tangents never give a NaN.

#import bvh/vertex
#import common/math

// A point of a triangle, whether a ray hit it or a light sample chose it.
struct RtSite {
  instance: u32,
  triangle: RtTriangle,
  barycentrics: vec2f,
  position: vec3f,
  // The unit normal of the triangle's front.
  normal: vec3f,
  frontFace: bool,
}

// Normalises a vector of any length.
fn rtUnitOr(vector: vec3f, fallback: vec3f) -> vec3f {
  let largest = rtMax3(abs(vector));
  if largest > 1e-30 && largest < 1e30 {
    return normalize(vector / largest);
  }
  return fallback;
}

fn rtHitSite(hit: RtHit) -> RtSite {
  return RtSite(hit.instance, rtHitTriangle(hit), hit.barycentrics, hit.position, hit.normal, hit.frontFace);
}

// As seen from the front.
fn rtTriangleSite(instance: u32, triangle: RtTriangle, barycentrics: vec2f) -> RtSite {
  let corners = rtCorners(triangle, RT_POSITION);
  let across = cross((corners[1] - corners[0]).xyz, (corners[2] - corners[0]).xyz);
  let normal = rtUnitOr(rtNormalToWorld(instance, across), vec3f(0, 0, 1));
  let position = rtInstanceToWorld(instance) * vec4f(rtInterpolate(triangle, RT_POSITION, barycentrics).xyz, 1);
  return RtSite(instance, triangle, barycentrics, position, normal, true);
}

// The interpolated normal, on the triangle's front.
fn rtSmoothNormal(site: RtSite) -> vec3f {
  let stored = rtInterpolate(site.triangle, RT_NORMAL, site.barycentrics).xyz;
  let normal = rtUnitOr(rtNormalToWorld(site.instance, stored), site.normal);
  return select(normal, -normal, dot(normal, site.normal) < 0);
}

// The axes of a normal map: rightward in the image, upward, and `normal`. Without stored tangents, they follow
// the texture coordinates `coordinates` across the triangle.
fn rtTangentFrame(site: RtSite, normal: vec3f, coordinates: u32) -> mat3x3f {
  let worldFromObject = rtInstanceToWorld(site.instance);
  let stored = rtInterpolate(site.triangle, RT_TANGENT, site.barycentrics);
  var right = stored.xyz;
  var handedness = stored.w;
  if dot(right, right) < 1e-12 {
    let p = rtCorners(site.triangle, RT_POSITION);
    let uv = rtCorners(site.triangle, coordinates);
    let edges = mat2x4f(p[1] - p[0], p[2] - p[0]);
    let steps = mat2x2f((uv[1] - uv[0]).xy, (uv[2] - uv[0]).xy);
    let area = determinant(steps);
    right = (edges * vec2f(steps[1].y, -steps[0].y)).xyz * sign(area);
    // v grows downward, so an image that is not mirrored runs clockwise.
    handedness = -area;
  }
  // A mirroring transform turns the cross product around.
  handedness = sign(handedness) * dot(worldFromObject[0], cross(worldFromObject[1], worldFromObject[2]));
  let frame = rtBasisToward(normal, rtUnitOr(worldFromObject * vec4f(right, 0), vec3f()));
  return mat3x3f(frame[0], select(frame[1], -frame[1], handedness < 0), normal);
}
