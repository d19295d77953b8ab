// Writes the nodes: all of each for a build, and only its boxes for a refit.

#import bvh/kernel/pyramid

var<storage, read_write> rtNodesOut: array<RtNode>;

fn rtWriteBoxes(node: u32, leftBox: RtBox, rightBox: RtBox) {
  let left = rtCentreAndExtent(leftBox);
  let right = rtCentreAndExtent(rightBox);
  let up = vec3u(0xffff);
  rtNodesOut[node].leftCentre = left[0];
  rtNodesOut[node].rightCentre = right[0];
  rtNodesOut[node].extents = ((bitcast<vec3u>(left[1]) + up) & ~up) | ((bitcast<vec3u>(right[1]) + up) >> vec3u(16));
}

// The left child covers the items from cuts.x up to cuts.y, and the right child those up to cuts.z.
fn rtFit(node: u32, cuts: vec3u) {
  rtWriteBoxes(node, rtBoxOfItems(cuts.xy), rtBoxOfItems(cuts.yz));
}

// Where the items from `first` up to `end` divide: at the highest bit in which their keys differ, or in half
// if they are all the same or only a balanced tree would still be shallow enough.
fn rtCut(first: u32, end: u32, depth: u32) -> u32 {
  let differences = rtKeys[first].xyz ^ rtKeys[end - 1].xyz;
  if all(differences == vec3u()) || depth + firstLeadingBit(end - first - 1) + 1 >= rtTree.maxDepth {
    return (first + end) / 2;
  }
  let word = select(select(2u, 1u, differences.y != 0), 0u, differences.x != 0);
  let bit = 1u << firstLeadingBit(differences[word]);
  var low = first + 1;
  var high = end - 1;
  while low < high {
    let middle = (low + high) / 2;
    if (rtKeys[middle][word] & bit) == 0 {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

fn rtLinkTo(place: u32, count: u32) -> u32 {
  if count > 1 {
    return rtTree.firstNode + place;
  }
  // Records are stored in the order of the leaves. Instances stay where they are.
  return rtTree.firstLeaf + select(place, rtKeys[place].w, rtTree.firstLeaf >= RT_LINK_INSTANCE);
}

// Nodes are numbered as in Karras, "Maximizing Parallelism in the Construction of BVHs, Octrees, and k-d
// Trees", 2012: by the items on either side of their parent's cut. Each thread finds its own node from the
// root down, which tells it the depth too. Neighbours take the same way, so the loads are shared.
@compute @workgroup_size(RT_BUILD_GROUP)
fn rtBuildNodes(thread: RtThread) {
  let item = rtItem(thread);
  if item >= rtTree.nodeCount {
    return;
  }
  var cuts = vec3u(0, rtTree.count, rtTree.count);
  var links = vec2u(rtTree.firstLeaf);
  if rtTree.count > 1 {
    var place = 0u;
    for (var depth = 0u; depth < rtTree.maxDepth; depth++) {
      cuts.y = rtCut(cuts.x, cuts.z, depth);
      if place == item {
        break;
      }
      place = select(cuts.y, cuts.y - 1, item < cuts.y);
      cuts = select(cuts.yyz, cuts.xyy, item < cuts.y);
    }
    links = vec2u(rtLinkTo(cuts.y - 1, cuts.y - cuts.x), rtLinkTo(cuts.y, cuts.z - cuts.y));
  }
  let node = rtTree.firstNode + item;
  rtNodesOut[node].left = links.x;
  rtNodesOut[node].right = links.y;
  rtFit(node, cuts);
}

// The place of the first primitive below `start`, or the one after the last.
fn rtEdgeBelow(start: u32, isEnd: bool) -> u32 {
  var link = start;
  for (var depth = 0u; depth < RT_MESH_DEPTH && link < RT_LINK_LEAF; depth++) {
    link = select(rtNodesOut[link].left, rtNodesOut[link].right, isEnd);
  }
  return min(((link - rtTree.firstLeaf) & RT_LINK_INDEX) + select(0, link / RT_LINK_LEAF, isEnd), rtTree.count);
}

@compute @workgroup_size(RT_BUILD_GROUP)
fn rtRefitNodes(thread: RtThread) {
  let item = rtItem(thread);
  if item < rtTree.nodeCount {
    let node = rtTree.firstNode + item;
    let left = rtNodesOut[node].left;
    rtFit(node, vec3u(rtEdgeBelow(left, false), rtEdgeBelow(left, true), rtEdgeBelow(node, true)));
  }
}
