// Places each item of a pass, and sets its bit in the columns and rows of tiles that it touches.

#import ui/frame
#import ui/pass

var<storage, read_write> rtUiPlacedOut: array<RtUiPlaced>;
var<storage, read_write> rtUiBinsOut: array<atomic<u32>>;

// For each item, its first line and how many lines it has: of columns, then of rows.
var<workgroup> rtUiLines: array<vec4u, 256>;

fn rtUiSpanOf(order: u32) -> u32 {
  var low = 0u;
  var high = rtUiPass.spanCount;
  while high - low > 1 {
    let middle = (low + high) / 2;
    if rtUiSpan(middle).first <= order { low = middle; } else { high = middle; }
  }
  return low;
}

fn rtUiBounds(m: mat3x2f, rect: vec4f) -> vec4f {
  let x = m[0].xyxy * rect.xxzz;
  let y = m[1].xyxy * rect.yyww;
  return vec4f(min(x.xy, x.zw) + min(y.xy, y.zw), max(x.xy, x.zw) + max(y.xy, y.zw)) + m[2].xyxy;
}

// A rect that holds all that an item draws.
fn rtUiExtent(item: RtUiItem) -> vec4f {
  let kind = item.head & RT_UI_KIND_BITS;
  var margin = 0.0;
  if kind == RT_UI_SHADOW {
    margin = 3 * rtUiStyles[item.detail].width;
  } else if kind == RT_UI_SEGMENT {
    margin = 1.5;
    if (item.head & RT_UI_MITER) != 0 {
      let bisector = normalize(item.rect.zw - item.rect.xy) + unpack2x16snorm(item.value);
      margin = max(margin, 2 / max(length(bisector), 1e-3));
    }
    margin *= rtUiStyles[item.detail].width;
  }
  return vec4f(min(item.rect.xy, item.rect.zw) - margin, max(item.rect.xy, item.rect.zw) + margin);
}

// Returns its box in device pixels, which may be empty.
fn rtUiPlace(index: u32) -> vec4f {
  let order = rtUiPass.first + index;
  let spanIndex = rtUiSpanOf(order);
  let span = rtUiSpan(spanIndex);
  var item = rtUiItems[span.items + order - span.first];
  let kind = item.head & RT_UI_KIND_BITS;
  let state = span.states + (item.head >> RT_UI_STATE_SHIFT);
  let deviceFromLocal = rtUiCompose(span.deviceFromList, rtUiStates[state].listFromLocal);
  let localFromDevice = rtUiInvert(deviceFromLocal);
  if kind == RT_UI_NOTHING || all(localFromDevice[0] == vec2f()) {
    return vec4f();
  }
  item.detail += select(0, span.styles, kind >= RT_UI_STYLED);

  let outward = vec4f(-1, -1, 1, 1);
  var box = rtUiBounds(deviceFromLocal, rtUiExtent(item)) + 0.5 * outward;
  var cut = vec2u(0, spanIndex);
  var at = rtUiNextClip(vec2u(rtUiStates[state].clip, spanIndex));
  while at.x != 0 {
    let clip = rtUiStates[rtUiSpan(at.y).states + at.x];
    let deviceFromClip = rtUiCompose(rtUiSpan(at.y).deviceFromList, clip.listFromLocal);
    let own = rtUiBounds(rtUiInvert(deviceFromClip), box + outward);
    let corner = max(max(clip.radii.x, clip.radii.y), max(clip.radii.z, clip.radii.w));
    // A box that is 0.3 radii inside each edge is inside the corners too.
    if cut.x == 0 && any(own * outward >= clip.rect * outward - 0.3 * corner) {
      cut = at;
    }
    box = min(box * outward, rtUiBounds(deviceFromClip, clip.rect) * outward + 0.5) * outward;
    at = rtUiNextClip(vec2u(clip.outer, at.y));
  }
  // Segments of one stroke know each other by their span, so it takes the place of their state.
  let head = insertBits(item.head, spanIndex, RT_UI_STATE_SHIFT, 24);
  rtUiPlacedOut[index] = RtUiPlaced(item.rect, localFromDevice, item.color, head, item.value, item.detail, cut, box);
  return box;
}

@compute @workgroup_size(256)
fn rtUiBin(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let tiles = (rtFrameSize() + RT_UI_TILE - 1) / RT_UI_TILE;
  let index = group.x * 256 + thread;
  if index < rtUiPass.count {
    let box = clamp(rtUiPlace(index), vec4f(), vec2f(rtFrameSize()).xyxy);
    let first = vec2u(box.xy / f32(RT_UI_TILE));
    let count = vec2u(ceil(box.zw / f32(RT_UI_TILE))) - first;
    rtUiLines[thread] = select(vec4u(), vec4u(first.x, count.x, tiles.x + first.y, count.y), all(box.xy < box.zw));
  }
  workgroupBarrier();

  for (var task = thread; task < 8 * (tiles.x + tiles.y); task += 256) {
    let line = task / 8;
    var word = 0u;
    for (var bit = 0u; bit < 32; bit++) {
      let lines = rtUiLines[task % 8 * 32 + bit];
      word |= u32(any(line - lines.xz < lines.yw)) << bit;
    }
    atomicStore(&rtUiBinsOut[rtUiBinWord(tiles, line, group.x * 8 + task % 8)], word);
    if word != 0 {
      atomicOr(&rtUiBinsOut[line], 1u << (group.x * 256 / RT_UI_ROUND));
    }
  }
}
