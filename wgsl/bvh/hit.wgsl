// A hit in full. The compiler drops the work for the fields that a shader does not read.

#import bvh/instance
#import bvh/node
#import bvh/ray
#import bvh/record

struct RtHit {
  t: f32,
  // RT_MISS for a miss, whose other fields mean nothing.
  instance: u32,
  customIndex: u32,
  geometry: u32,
  // Its number in its geometry.
  primitive: u32,
  // The weights of the triangle's second and third corners.
  barycentrics: vec2f,
  // What an intersection stage reported.
  attributes: vec4f,
  // Whether the corners run anticlockwise in object space, seen from the ray.
  frontFace: bool,
  // In world space.
  position: vec3f,
  // The unit normal of the triangle's front, in world space. Zero for a box.
  normal: vec3f,
  // How far `position` may be from the surface, through rounding.
  margin: f32,
  record: u32,
}

fn rtExpandHit(ray: RtRay, raw: RtRawHit) -> RtHit {
  let record = raw.record & ~RT_HIT_FRONT;
  let instance = select(raw.instance, 0, raw.instance == RT_MISS);
  let info = rtInstances[instance].info;
  let worldFromObject = rtInstances[instance].worldFromObject;
  let corners = rtRecordCorners(record);
  let edges = mat2x3f(corners[1] - corners[0], corners[2] - corners[0]);
  let size = rtLargest(max(abs(edges[0]), abs(edges[1])));

  // The point comes from the corners, since origin + t * direction is far less precise.
  let point = vec4f(corners[0] + edges * raw.attributes.xy, 1);
  var position = point * worldFromObject;
  // Scaled so that neither tiny nor huge triangles leave the range of floats.
  let objectNormal = cross(edges[0] / size, edges[1] / size);
  var normal = rtNormalToWorld(instance, objectNormal);
  let largest = max(rtLargest(abs(normal)), 1e-36);
  let scale = inverseSqrt(max(dot(normal / largest, normal / largest), 1)) / largest;
  normal *= select(scale, -scale, (info.y & RT_INSTANCE_FLIP_FACING) != 0);

  // Bounds on the rounding of the way out to world space, and of the next ray's way back in.
  let reach = abs(point) * rtAbsRows(worldFromObject);
  let turned = vec4f(abs(point.xyz), 0) * rtAbsRows(worldFromObject);
  let objectReach = vec4f(turned, 0) * rtAbsRows(rtInstances[instance].objectFromWorld) + 2 * size;
  var margin = (dot(reach, abs(normal)) + dot(objectReach, abs(objectNormal)) * scale) * 0x1p-22f;

  if (info.y & RT_INSTANCE_BOXES) != 0 {
    position = ray.origin + raw.t * ray.direction;
    normal = vec3f();
    // The rounding of a user's intersection stage is unknown, so this is generous.
    let diagonal = length(vec4f(edges[0], 0) * worldFromObject);
    margin = 1e-4 * diagonal + 0x1p-19f * rtLargest(abs(ray.origin) + abs(position));
  }
  return RtHit(
    raw.t, raw.instance, info.z, rtRecordTexel(record, 1).w & RT_RECORD_GEOMETRY, rtRecordTexel(record, 0).w,
    raw.attributes.xy, raw.attributes, raw.record != record, position, normal, margin, record,
  );
}

fn rtAbsRows(rows: mat3x4f) -> mat3x4f {
  return mat3x4f(abs(rows[0]), abs(rows[1]), abs(rows[2]));
}

fn rtHitGroupOffset(raw: RtRawHit) -> u32 {
  return rtInstances[raw.instance].info.w;
}

// An origin from which a ray in this direction, with tMin 0, does not hit the same surface again.
fn rtOffsetOrigin(hit: RtHit, direction: vec3f) -> vec3f {
  if all(hit.normal == vec3f()) {
    return hit.position + normalize(direction) * hit.margin;
  }
  return hit.position + hit.normal * select(-hit.margin, hit.margin, dot(hit.normal, direction) >= 0);
}

fn rtObjectToWorld(hit: RtHit) -> mat4x3f {
  return rtInstanceToWorld(hit.instance);
}

fn rtWorldToObject(hit: RtHit) -> mat4x3f {
  return rtWorldToInstance(hit.instance);
}

// The object-space box of a procedural primitive.
fn rtHitBox(hit: RtHit) -> RtBox {
  let corners = rtRecordCorners(hit.record);
  return RtBox(corners[0], corners[1]);
}
