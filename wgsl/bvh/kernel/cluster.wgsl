// Builds a small tree from the bottom up, by merging clusters that are each other's cheapest neighbour along
// the curve (Meister and Bittner, "Parallel Locally-Ordered Clustering", 2018). That beats cutting the curve,
// but takes dozens of rounds, so it runs in a single workgroup, where a round costs only a few barriers.

#import bvh/kernel/tree

const RT_CLUSTER_GROUP = 256u;
const RT_SEARCH_RADIUS = 8u;
// Later rounds simply pair neighbours, since some inputs merge only one pair a round.
const RT_SEARCH_ROUNDS = 64u;

struct RtCluster {
  box: RtBox,
  link: u32,
  height: u32,
  partner: u32,
}

// Two lists, of which each round reads one and writes the other.
var<storage, read_write> rtClusters: array<RtCluster>;
var<workgroup> rtSums: array<u32, RT_CLUSTER_GROUP>;
var<workgroup> rtTallest: atomic<u32>;
var<workgroup> rtNodesLeft: atomic<u32>;

// The sum of `value` over the threads before this one. The last of `rtSums` is then the total.
fn rtScan(thread: u32, value: u32) -> u32 {
  var sum = value;
  for (var step = 1u; step < RT_CLUSTER_GROUP; step *= 2) {
    rtSums[thread] = sum;
    workgroupBarrier();
    sum += select(0, rtSums[(thread - step) % RT_CLUSTER_GROUP], thread >= step);
    workgroupBarrier();
  }
  rtSums[thread] = sum;
  return sum - value;
}

fn rtTotal() -> u32 {
  return workgroupUniformLoad(&rtSums[RT_CLUSTER_GROUP - 1]);
}

// Ties go to the same pair from both its ends, so that a regular grid halves in each round.
fn rtBestPartner(list: u32, count: u32, at: u32) -> u32 {
  let box = rtClusters[list + at].box;
  var best = at;
  var least = 3e38;
  for (var attempt = 0u; attempt < 2 * RT_SEARCH_RADIUS; attempt++) {
    let distance = attempt / 2 + 1;
    let other = select(at - distance, at + distance, (at / distance + attempt) % 2 == 0);
    if other < count {
      let area = rtHalfArea(rtUnion(box, rtClusters[list + other].box));
      best = select(best, other, area < least);
      least = min(least, area);
    }
  }
  return best;
}

// The cluster that this one merges with, or itself.
fn rtMate(list: u32, at: u32) -> u32 {
  let partner = rtClusters[list + at].partner;
  return select(at, partner, rtClusters[list + partner].partner == at);
}

fn rtJoin(node: u32, left: RtCluster, right: RtCluster) -> RtCluster {
  rtNodesOut[node].left = left.link;
  rtNodesOut[node].right = right.link;
  rtWriteBoxes(node, left.box, right.box);
  return RtCluster(rtUnion(left.box, right.box), node, max(left.height, right.height) + 1, 0);
}

@compute @workgroup_size(RT_CLUSTER_GROUP)
fn rtClusterNodes(@builtin(local_invocation_index) thread: u32) {
  // Empty items are sorted last, and left out.
  var mine = 0u;
  for (var at = thread; at < rtTree.count; at += RT_CLUSTER_GROUP) {
    let item = rtKeys[at].w;
    rtClusters[at] = RtCluster(rtBoxes[item], rtTree.firstLeaf + item, 0, 0);
    mine += u32(!rtIsEmpty(rtBoxes[item]));
  }
  rtScan(thread, mine);
  var count = max(rtTotal(), 2);
  atomicStore(&rtNodesLeft, count - 1);
  var list = 0u;

  for (var round = 0u; count > 1; round++) {
    storageBarrier();
    workgroupBarrier();
    let mustHalve = round >= RT_SEARCH_ROUNDS || atomicLoad(&rtTallest) + firstLeadingBit(count - 1) + 1 >= rtTree.maxDepth;
    for (var at = thread; at < count; at += RT_CLUSTER_GROUP) {
      rtClusters[list + at].partner = select(rtBestPartner(list, count, at), min(at ^ 1, count - 1), mustHalve);
    }
    storageBarrier();

    let length = (count + RT_CLUSTER_GROUP - 1) / RT_CLUSTER_GROUP;
    let end = min((thread + 1) * length, count);
    mine = 0;
    for (var at = thread * length; at < end; at++) {
      mine += u32(rtMate(list, at) >= at);
    }
    var to = rtTree.count - list + rtScan(thread, mine);
    for (var at = thread * length; at < end; at++) {
      let mate = rtMate(list, at);
      var cluster = rtClusters[list + at];
      if mate > at {
        // Nodes are handed out downwards, so the root is the first.
        cluster = rtJoin(rtTree.firstNode + atomicSub(&rtNodesLeft, 1) - 1, cluster, rtClusters[list + mate]);
        atomicMax(&rtTallest, cluster.height);
      }
      if mate >= at {
        rtClusters[to] = cluster;
        to++;
      }
    }
    list = rtTree.count - list;
    count = rtTotal();
  }
}
