// Orders items along a Morton curve.

#import bvh/kernel/pyramid

var<storage, read_write> rtKeysOut: array<vec4u>;

// Puts three zeros after each of the lowest eight bits.
fn rtSpread(value: vec4u) -> vec4u {
  var bits = value & vec4u(0xff);
  bits = (bits | (bits << vec4u(12))) & vec4u(0x000f000f);
  bits = (bits | (bits << vec4u(6))) & vec4u(0x03030303);
  return (bits | (bits << vec4u(3))) & vec4u(0x11111111);
}

// Size is a fourth axis, which keeps large items near the root (Vinkler, Bittner and Havran, "Extended Morton
// Codes", 2017). With 24 bits an axis, a tight cluster still splits beside a distant item.
@compute @workgroup_size(RT_BUILD_GROUP)
fn rtMakeKeys(thread: RtThread) {
  let item = rtItem(thread);
  if item >= rtTree.count {
    return;
  }
  // Empty items come after all others.
  var key = vec4u(vec3u(0xffffffff), item);
  let box = rtBoxes[item];
  if !rtIsEmpty(box) {
    let all = rtBoxOfItems(vec2u(0, rtTree.count));
    let place = vec4f(rtLargest(box.max - box.min), (box.min + box.max) / 2 - all.min);
    let cell = vec4u(saturate(place / max(rtLargest(all.max - all.min), 1e-30)) * 0xfffffe);
    for (var word = 0u; word < 3; word++) {
      key[word] = dot(rtSpread(cell >> vec4u(16 - 8 * word)), vec4u(8, 4, 2, 1));
    }
  }
  rtKeysOut[item] = key;
}

const RT_MERGE_WAYS = 4u;

// The length of the runs that are already sorted.
var<uniform> rtRunLength: u32;

fn rtPrecedes(a: vec4u, b: vec4u) -> bool {
  return select(select(select(a.w < b.w, a.z < b.z, a.z != b.z), a.y < b.y, a.y != b.y), a.x < b.x, a.x != b.x);
}

// One pass of a merge sort. A key's new place is the number of keys that precede it in its group of runs, so
// the cost does not depend on the width of the keys, and threads share nothing.
@compute @workgroup_size(RT_BUILD_GROUP)
fn rtMerge(thread: RtThread) {
  let item = rtItem(thread);
  if item >= rtTree.count {
    return;
  }
  let key = rtKeys[item];
  let run = item / rtRunLength;
  let firstRun = run - run % RT_MERGE_WAYS;
  var place = firstRun * rtRunLength + item % rtRunLength;
  for (var way = 1u; way < RT_MERGE_WAYS; way++) {
    let first = (firstRun + (run + way) % RT_MERGE_WAYS) * rtRunLength;
    var low = first;
    var high = min(first + rtRunLength, rtTree.count);
    while low < high {
      let middle = (low + high) / 2;
      if rtPrecedes(rtKeys[middle], key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    place += low - first;
  }
  rtKeysOut[place] = key;
}
