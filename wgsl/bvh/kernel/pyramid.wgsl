// A pyramid of boxes, each the union of RT_FAN_IN below it. A node covers consecutive items, so it can read its
// boxes from here, and need not wait for its children: workgroups cannot safely do that.

#import bvh/kernel/common

const RT_FAN_IN = 16u;

struct RtLevel {
  first: u32,
  count: u32,
}

var<uniform> rtLevel: RtLevel;

fn rtLevelAbove(level: RtLevel) -> RtLevel {
  return RtLevel(level.first + level.count, (level.count + RT_FAN_IN - 1) / RT_FAN_IN);
}

fn rtUnionOfRun(first: u32, end: u32) -> RtBox {
  var box = RT_EMPTY_BOX;
  for (var at = first; at < end; at++) {
    box = rtUnion(box, rtBoxes[at]);
  }
  return box;
}

@compute @workgroup_size(RT_BUILD_GROUP)
fn rtReduce(thread: RtThread) {
  let item = rtItem(thread);
  let above = rtLevelAbove(rtLevel);
  if item < above.count {
    let first = rtLevel.first + item * RT_FAN_IN;
    rtBoxes[above.first + item] = rtUnionOfRun(first, min(first + RT_FAN_IN, above.first));
  }
}

// The box of the items from `span.x` up to `span.y`.
fn rtBoxOfItems(span: vec2u) -> RtBox {
  var level = RtLevel(0, rtTree.count);
  var rest = span;
  var box = RT_EMPTY_BOX;
  while rest.y > rest.x + RT_FAN_IN {
    let above = rtLevelAbove(level);
    let end = select(rest.y / RT_FAN_IN, above.count, rest.y == level.count);
    let whole = vec2u((rest.x + RT_FAN_IN - 1) / RT_FAN_IN, end);
    box = rtUnion(box, rtUnionOfRun(level.first + rest.x, level.first + whole.x * RT_FAN_IN));
    box = rtUnion(box, rtUnionOfRun(level.first + whole.y * RT_FAN_IN, level.first + rest.y));
    rest = whole;
    level = above;
  }
  return rtUnion(box, rtUnionOfRun(level.first + rest.x, level.first + rest.y));
}
