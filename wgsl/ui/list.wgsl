// What the CPU uploads. A rect is left, top, right and bottom; radii go clockwise from the top left; a packed
// colour is 0xRRGGBBAA, sRGB with straight alpha.

// Kinds of item. Those below RT_UI_STYLED have no style.
const RT_UI_NOTHING = 0u;
const RT_UI_PLAIN = 1u;
const RT_UI_MASK_GLYPH = 2u;
const RT_UI_FIELD_GLYPH = 3u;
const RT_UI_COLOR_GLYPH = 4u;
const RT_UI_STYLED = 5u;
const RT_UI_IMAGE = 6u;
const RT_UI_CUSTOM = 7u;
const RT_UI_BACKDROP = 8u;
const RT_UI_SHADOW = 9u;
const RT_UI_SEGMENT = 10u;
const RT_UI_KIND_BITS = 15u;

// Flags of a segment. One with neither a cap at its end nor one of these joins has a round join.
const RT_UI_START_CAP = 16u;
const RT_UI_END_CAP = 32u;
const RT_UI_MITER = 64u;
const RT_UI_BEVEL = 128u;
const RT_UI_STATE_SHIFT = 8u;

// Variants of a style.
const RT_UI_LINEAR = 1u;
const RT_UI_RADIAL = 2u;
const RT_UI_ROUND_CAP = 1u;
const RT_UI_SQUARE_CAP = 2u;

const RT_UI_PAGE_BITS = 10u;
const RT_UI_FIELD_SPREAD = 4.0f;

struct RtUiItem {
  // A segment's two ends.
  rect: vec4f,
  color: u32,
  // The kind, the flags and the index of the state.
  head: u32,
  // A plain quad's radius; a glyph's x, y and page in the atlas; the direction of the segment after this one.
  value: u32,
  // The index of the style, or a glyph's width and height in texels.
  detail: u32,
}

// A transform, and the clips that hold under it. State 0 of a list is never a clip, so 0 means none.
struct RtUiState {
  rect: vec4f,
  radii: vec4f,
  listFromLocal: mat3x2f,
  // The innermost state that clips, which may be this one.
  clip: u32,
  // If this one clips, the next one out.
  outer: u32,
}

// What does not fit in an item. The stops of a gradient are the `count` styles that follow it, each with its
// offset in `width`.
struct RtUiStyle {
  radii: vec4f,
  // A gradient's ends, or its centre and radius; an image's part in texels; the box that casts a shadow.
  geometry: vec4f,
  // With `geometry`, a custom item's values; the radii of the box that casts a shadow.
  extra: vec4f,
  // Of a border; half of a stroke's; a shadow's standard deviation.
  width: f32,
  // Of a border.
  color: u32,
  // The kind of gradient or cap; an image's heap slot; a custom item's kind.
  variant: u32,
  // For an image, 1 if its texels are not blended.
  count: u32,
}

// A stretch of one list's items, as one draw places it. Span 0 starts the outermost list.
struct RtUiSpan {
  deviceFromList: mat3x2f,
  // Where it starts in the order of drawing.
  first: u32,
  // Addresses of its first item, and of its list's states and styles.
  items: u32,
  states: u32,
  styles: u32,
  // The span and the clip that its list was drawn in.
  outer: u32,
  @size(20) outerClip: u32,
}

// Four views of one buffer.
var<storage> rtUiItems: array<RtUiItem>;
var<storage> rtUiStates: array<RtUiState>;
var<storage> rtUiStyles: array<RtUiStyle>;
var<storage> rtUiSpans: array<RtUiSpan>;

// Premultiplied.
fn rtUiColor(packed: u32) -> vec4f {
  let color = unpack4x8unorm(packed).wzyx;
  return vec4f(color.rgb * color.a, color.a);
}
