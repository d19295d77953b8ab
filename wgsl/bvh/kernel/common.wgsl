// What the kernels that build trees share. Each runs one thread an item.

#import bvh/node
#import gpu/grid

const RT_BUILD_GROUP = 64u;

struct RtThread {
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) local: u32,
}

fn rtItem(thread: RtThread) -> u32 {
  return rtGridIndex(thread.group) * RT_BUILD_GROUP + thread.local;
}

fn rtHalfArea(box: RtBox) -> f32 {
  if rtIsEmpty(box) {
    return 0;
  }
  let size = box.max - box.min;
  return dot(size, size.yzx);
}

struct RtTree {
  // The number of leaves or primitives.
  count: u32,
  firstNode: u32,
  nodeCount: u32,
  // The link to the first record, instance or part.
  firstLeaf: u32,
  // Whether the items are now in the order of the leaves.
  isSorted: u32,
  maxDepth: u32,
}

var<uniform> rtTree: RtTree;

// The box of each item, followed by the levels of the pyramid over them.
var<storage, read_write> rtBoxes: array<RtBox>;
// Sort keys in xyz, most significant first, and the item in w.
var<storage> rtKeys: array<vec4u>;
