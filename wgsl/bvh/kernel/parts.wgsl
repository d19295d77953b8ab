// A ray would have to enter every instance whose box it meets. Instances that overlap others of their size
// therefore go into the TLAS as several subtrees each (Benthin, Woop, Wald and Áfra, "Improved Two-Level BVHs
// using Partial Re-Braiding", 2017).

#import bvh/kernel/instances

// An instance is opened when a ray that meets it meets about this many of its peers too.
const RT_CROWDED = 0.5;

var<storage, read_write> rtWeights: array<f32>;
// The instance and the link of each part. They are copied in among the nodes, where traversal finds them.
var<storage, read_write> rtPartsOut: array<vec4u>;

// Each instance's claim on the spare parts, which grows slowly with its size.
@compute @workgroup_size(RT_BUILD_GROUP)
fn rtWeighInstances(thread: RtThread) {
  let item = rtItem(thread);
  if item >= rtTree.count {
    return;
  }
  let box = rtBoxes[item];
  let area = rtHalfArea(box);
  var crowding = -1.0;
  for (var at = 0u; at < rtTree.count; at++) {
    let other = rtBoxes[at];
    let overlap = RtBox(max(box.min, other.min), min(box.max, other.max));
    crowding += rtHalfArea(overlap) / max(max(area, rtHalfArea(other)), 1e-36);
  }
  rtWeights[item] = select(0, sqrt(sqrt(area)), crowding > RT_CROWDED);
}

struct RtShare {
  instance: u32,
  // Which of the instance's parts, of how many. There are none for a part that is left over.
  part: u32,
  parts: u32,
}

// Every instance has the part with its own number, and the rest follow in proportion to the weights.
fn rtShareOf(item: u32) -> RtShare {
  let instances = arrayLength(&rtWeights);
  var total = 1e-30;
  for (var at = 0u; at < instances; at++) {
    total += rtWeights[at];
  }
  // Rounding must not hand out more than there are.
  let spare = 0.999 * f32(rtTree.count - instances);
  var first = instances;
  for (var at = 0u; at < instances; at++) {
    let extra = u32(rtWeights[at] / total * spare);
    if item == at || (item >= first && item < first + extra) {
      return RtShare(at, select(item - first + 1, 0, item == at), extra + 1);
    }
    first += extra;
  }
  return RtShare();
}

// The parts of an instance divide at each node by the areas of its children, until one is left.
@compute @workgroup_size(RT_BUILD_GROUP)
fn rtOpenInstances(thread: RtThread) {
  let item = rtItem(thread);
  if item >= rtTree.count {
    return;
  }
  var share = rtShareOf(item);
  var link = rtInstances[share.instance].info.x;
  var box = rtInstanceBox(share.instance);
  while share.parts > 1 && link < RT_LINK_LEAF {
    let children = rtChildren(link);
    let boxes = array(rtWorldBox(share.instance, children[0]), rtWorldBox(share.instance, children[1]));
    let areas = vec2f(rtHalfArea(boxes[0]), rtHalfArea(boxes[1])) + 1e-36;
    let left = clamp(u32(areas.x / (areas.x + areas.y) * f32(share.parts) + 0.5), 1, share.parts - 1);
    let side = u32(share.part >= left);
    link = children[side].link;
    box = boxes[side];
    share.part -= side * left;
    share.parts = select(left, share.parts - left, side == 1);
  }
  rtBoxes[item] = RT_EMPTY_BOX;
  if share.parts > 0 && share.part == 0 {
    rtBoxes[item] = box;
  }
  rtPartsOut[item] = vec4u(share.instance, link, 0, 0);
}
