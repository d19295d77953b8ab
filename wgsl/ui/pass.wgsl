// One pass draws a stretch of the items in two kernels: `ui/bin`, then `ui/composite`.
//
// A bounding box touches a tile exactly if it touches the tile's column and its row. So the bins are one bit for
// each item in each column and each row, and the AND of two lines is a tile's items, in order. They cannot overflow.

#import ui/list

const RT_UI_TILE = 16u;
// The items that a tile's 256 threads look up at once, a word each.
const RT_UI_ROUND = 8192u;
// A line's first word has a bit for each round in which the line is not empty, so a pass has 32 rounds.
const RT_UI_PASS_ITEMS = 262144u;

struct RtUiPass {
  // The texels of the blurred image that are made before the pass, for a backdrop that is its first item.
  region: vec4u,
  sigma: f32,
  // Pixels to a texel of the blurred image.
  stride: u32,
  // In the order of drawing.
  first: u32,
  count: u32,
  // The address and the number of the spans.
  spans: u32,
  spanCount: u32,
}

// An item with all that it refers to looked up.
struct RtUiPlaced {
  rect: vec4f,
  localFromDevice: mat3x2f,
  color: u32,
  head: u32,
  value: u32,
  detail: u32,
  // The innermost clip that cuts it, and that clip's span.
  cut: vec2u,
  // It can touch only pixels whose centres are in this.
  box: vec4f,
}

var<uniform> rtUiPass: RtUiPass;

// The address in the bins of a word of a line. The columns come first, then the rows.
fn rtUiBinWord(tiles: vec2u, line: u32, word: u32) -> u32 {
  return tiles.x + tiles.y + line * ((rtUiPass.count + 255) / 256 * 8) + word;
}

fn rtUiSpan(index: u32) -> RtUiSpan {
  return rtUiSpans[rtUiPass.spans + index];
}

// From a clip and its span, the first clip at or outside it. Its x is 0 if there is none.
fn rtUiNextClip(start: vec2u) -> vec2u {
  var at = start;
  while at.x == 0 && at.y != 0 {
    at = vec2u(rtUiSpan(at.y).outerClip, rtUiSpan(at.y).outer);
  }
  return at;
}

fn rtUiCompose(outer: mat3x2f, inner: mat3x2f) -> mat3x2f {
  return mat3x2f(outer * vec3f(inner[0], 0), outer * vec3f(inner[1], 0), outer * vec3f(inner[2], 1));
}

// All zero if it has no inverse.
fn rtUiInvert(m: mat3x2f) -> mat3x2f {
  let area = m[0].x * m[1].y - m[0].y * m[1].x;
  let inverse = mat2x2f(m[1].y, -m[0].y, -m[1].x, m[0].x) * select(1 / area, 0, abs(area) < 1e-24);
  return mat3x2f(inverse[0], inverse[1], -(inverse * m[2]));
}
