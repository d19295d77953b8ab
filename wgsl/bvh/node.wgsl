// The node of every tree, over instances and over primitives alike.

// Both children's boxes as centres and half extents. That form needs no min and max per axis in the slab
// test, and lets the extents round up to 16 bits, so a step is three loads rather than four.
struct RtNode {
  leftCentre: vec3f,
  left: u32,
  rightCentre: vec3f,
  right: u32,
  // The upper halves of two floats: the left child's above the right child's. Negative for an empty box.
  extents: vec3u,
}

// A link below RT_LINK_LEAF is a node. A leaf is RT_LINK_LEAF times its count, plus its first record.
const RT_LINK_LEAF = 0x10000000u;
const RT_LINK_INDEX = 0x0fffffffu;
// Plus an instance, or plus the place of a part: see bvh/kernel/parts.
const RT_LINK_INSTANCE = 0x80000000u;
const RT_LINK_PART = 0x90000000u;

// The most inner nodes on a path through a TLAS and through a mesh. Both builders keep to them.
const RT_TLAS_DEPTH = 28u;
const RT_MESH_DEPTH = 34u;

// A primitive or a ray with a coordinate past this is never part of a hit.
const RT_MAX_COORDINATE = 1e18f;

// All trees, as three vectors a node.
var<storage> rtNodes: array<vec4u>;

struct RtBox {
  min: vec3f,
  max: vec3f,
}

const RT_EMPTY_BOX = RtBox(vec3f(3e38), vec3f(-3e38));

fn rtIsEmpty(box: RtBox) -> bool {
  return any(box.min > box.max);
}

fn rtUnion(a: RtBox, b: RtBox) -> RtBox {
  return RtBox(min(a.min, b.min), max(a.max, b.max));
}

fn rtLargest(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

// By the bits, because a shader compiler may assume that no float is NaN or infinite.
fn rtIsInRange(v: vec3f) -> bool {
  return all((bitcast<vec3u>(v) & vec3u(0x7fffffff)) < vec3u(bitcast<u32>(RT_MAX_COORDINATE)));
}

// The extent has a margin for the part of the rounding, in the box and triangle tests, that does not grow
// with distance. RT_SLAB_SLACK covers the rest.
fn rtCentreAndExtent(box: RtBox) -> mat2x3f {
  if rtIsEmpty(box) {
    return mat2x3f(vec3f(), vec3f(-RT_MAX_COORDINATE));
  }
  let centre = (box.max + box.min) * 0.5;
  let extent = (box.max - box.min) * 0.5;
  return mat2x3f(centre, extent + (abs(centre) + 8 * rtLargest(extent)) * 0x1p-22f);
}

struct RtChild {
  centre: vec3f,
  link: u32,
  extent: vec3f,
}

fn rtChildren(node: u32) -> array<RtChild, 2> {
  let left = rtNodes[3 * node];
  let right = rtNodes[3 * node + 1];
  let extents = rtNodes[3 * node + 2].xyz;
  // The right child's bits only add to the left child's extent, by under 1%.
  return array(
    RtChild(bitcast<vec3f>(left.xyz), left.w, bitcast<vec3f>(extents)),
    RtChild(bitcast<vec3f>(right.xyz), right.w, bitcast<vec3f>(extents << vec3u(16))),
  );
}
