// The instances of a TLAS, as traversal and hit stages read them.

// Traversal reads only the first 64 bytes.
struct RtInstance {
  // A column holds a row of the inverse of the linear part, and in w the translation. Subtracting that
  // first keeps rays precise far from the origin.
  objectFromWorld: mat3x4f,
  // The root node; the mask and the flags; the custom index; the hit group offset.
  info: vec4u,
  // A column holds a row.
  worldFromObject: mat3x4f,
  // The heap address of the mesh.
  mesh: u32,
}

// Instance flags. The 8 bits below them are the mask.
const RT_INSTANCE_NO_CULL = 0x100u;
const RT_INSTANCE_FLIP_FACING = 0x200u;
const RT_INSTANCE_OPAQUE = 0x400u;
const RT_INSTANCE_NON_OPAQUE = 0x800u;
const RT_INSTANCE_BOXES = 0x1000u;

var<storage> rtInstances: array<RtInstance>;

fn rtCustomIndex(instance: u32) -> u32 {
  return rtInstances[instance].info.z;
}

fn rtInstanceToWorld(instance: u32) -> mat4x3f {
  return transpose(rtInstances[instance].worldFromObject);
}

fn rtWorldToInstance(instance: u32) -> mat4x3f {
  let stored = transpose(rtInstances[instance].objectFromWorld);
  return mat4x3f(stored[0], stored[1], stored[2], stored * vec4f(-stored[3], 0));
}

// Not normalised.
fn rtNormalToWorld(instance: u32, normal: vec3f) -> vec3f {
  return (rtInstances[instance].objectFromWorld * normal).xyz;
}
