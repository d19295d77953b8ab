// Kinds of item that users write.

// Lengths are in the item's own units. Colours are sRGB-encoded, then premultiplied.
struct RtUiFragment {
  // The `kind` given to ui.custom.
  kind: u32,
  // From the item's top left.
  position: vec2f,
  size: vec2f,
  // How large a device pixel is.
  pixelSize: f32,
  pixel: vec2i,
  color: vec4f,
  values: array<vec4f, 2>,
  // All that was drawn at this pixel before the item.
  behind: vec4f,
}

// The colour to draw over what is behind. The item's outline and its clips are applied afterwards.
@weak fn shadeItem(item: RtUiFragment) -> vec4f {
  return item.color;
}
