// Builds a small tree from the bottom up, by merging clusters that are each other's cheapest neighbour along
// the curve (Meister and Bittner, "Parallel Locally-Ordered Clustering", 2018). That beats cutting the curve,
// but takes dozens of rounds, so it runs in a single workgroup, where a round costs only a few barriers.

#import bvh/kernel/tree

const RT_TILE = 256u;
const RT_SEARCH_RADIUS = 8u;
// A cluster's fate depends on its neighbours' neighbours, so tiles overlap by this much on each side.
const RT_TILE_BORDER = 2 * RT_SEARCH_RADIUS;
// Later rounds simply pair neighbours, since some inputs merge only one pair a round.
const RT_SEARCH_ROUNDS = 96u;
// The height of a place that is past either end of the list.
const RT_NO_CLUSTER = 0xffu;

struct RtCluster {
  min: vec3f,
  link: u32,
  max: vec3f,
  height: u32,
}

// Two lists, of which each round reads one and writes the other.
var<storage, read_write> rtClusters: array<RtCluster>;
var<workgroup> rtTile: array<RtCluster, RT_TILE>;
var<workgroup> rtPartners: array<u32, RT_TILE>;
// A bit for each cluster of the tile that goes on to the next round.
var<workgroup> rtSurvivors: array<atomic<u32>, RT_TILE / 32>;
var<workgroup> rtNodesLeft: atomic<u32>;
var<workgroup> rtBroadcast: u32;

// Makes a value that all threads agree on fit to steer barriers.
fn rtUniform(thread: u32, value: u32) -> u32 {
  if thread == 0 {
    rtBroadcast = value;
  }
  return workgroupUniformLoad(&rtBroadcast);
}

// `at` is a place in the tile, and `place` the same in the list. Clusters of `tooTall` or more wait. Ties go to the
// same pair from both its ends, so that a regular grid halves in each round.
fn rtBestPartner(at: u32, place: u32, tooTall: u32) -> u32 {
  let own = rtTile[at];
  var best = at;
  var least = 3e38;
  for (var attempt = 0u; attempt < 2 * RT_SEARCH_RADIUS; attempt++) {
    let distance = attempt / 2 + 1;
    let other = select(at - distance, at + distance, (place / distance + attempt) % 2 == 0) % RT_TILE;
    let size = max(own.max, rtTile[other].max) - min(own.min, rtTile[other].min);
    let area = dot(size, size.yzx);
    if area < least && max(own.height, rtTile[other].height) < tooTall {
      best = other;
      least = area;
    }
  }
  return best;
}

// Nodes are handed out downwards, so the root is the first.
fn rtJoin(left: RtCluster, right: RtCluster) -> RtCluster {
  let node = rtTree.firstNode + atomicSub(&rtNodesLeft, 1) - 1;
  rtNodesOut[node].left = left.link;
  rtNodesOut[node].right = right.link;
  rtWriteBoxes(node, RtBox(left.min, left.max), RtBox(right.min, right.max));
  return RtCluster(min(left.min, right.min), node, max(left.max, right.max), max(left.height, right.height) + 1);
}

fn rtSurvivorsBefore(at: u32) -> u32 {
  var count = 0u;
  for (var word = 0u; word < RT_TILE / 32; word++) {
    count += countOneBits(extractBits(atomicLoad(&rtSurvivors[word]), 0, at - min(at, 32 * word)));
  }
  return count;
}

// One round over the list at `list`. Returns the length of the other.
fn rtMergeClusters(thread: u32, list: u32, count: u32, mustHalve: bool) -> u32 {
  // Halving the list from here on would just keep to the depth limit.
  let tooTall = rtTree.maxDepth - firstLeadingBit(count - 1) - 1;
  var written = 0u;
  for (var first = 0u; first < count; first += RT_TILE - 2 * RT_TILE_BORDER) {
    let place = first + thread - RT_TILE_BORDER;
    var cluster = rtClusters[list + min(place, count - 1)];
    cluster.height = select(RT_NO_CLUSTER, cluster.height, place < count);
    rtTile[thread] = cluster;
    workgroupBarrier();
    let twin = select(thread, thread ^ 1, (place ^ 1) < count);
    let partner = select(rtBestPartner(thread, place, tooTall), twin, mustHalve);
    rtPartners[thread] = partner;
    atomicStore(&rtSurvivors[thread / 32], 0);
    workgroupBarrier();

    let mate = select(thread, partner, rtPartners[partner] == thread);
    let survives = mate >= thread && place < count && thread - RT_TILE_BORDER < RT_TILE - 2 * RT_TILE_BORDER;
    if survives {
      atomicOr(&rtSurvivors[thread / 32], 1u << (thread % 32));
      if mate > thread {
        cluster = rtJoin(cluster, rtTile[mate]);
      }
    }
    workgroupBarrier();
    if survives {
      rtClusters[rtTree.count - list + written + rtSurvivorsBefore(thread)] = cluster;
    }
    written += rtSurvivorsBefore(RT_TILE);
  }
  return written;
}

@compute @workgroup_size(RT_TILE)
fn rtClusterNodes(@builtin(local_invocation_index) thread: u32) {
  // Empty items are sorted last, and left out.
  atomicMax(&rtNodesLeft, 1);
  for (var at = thread; at < rtTree.count; at += RT_TILE) {
    let item = rtKeys[at].w;
    let box = rtBoxes[item];
    rtClusters[at] = RtCluster(box.min, rtTree.firstLeaf + item, box.max, 0);
    atomicMax(&rtNodesLeft, select(at, 0, rtIsEmpty(box)));
  }
  workgroupBarrier();
  var count = rtUniform(thread, atomicLoad(&rtNodesLeft) + 1);
  var before = 0u;
  for (var round = 0u; count > 1; round++) {
    storageBarrier();
    let mustHalve = count == 2 || count == before || round >= RT_SEARCH_ROUNDS;
    before = count;
    count = rtUniform(thread, rtMergeClusters(thread, round % 2 * rtTree.count, count, mustHalve));
  }
}
