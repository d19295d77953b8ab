// The frame, for a pass that is drawn with frame.draw. Its colours are sRGB-encoded, then premultiplied.

var rtFrameBefore: texture_2d<f32>;
var rtFrameAfter: texture_storage_2d<rgba8unorm, write>;

// In device pixels.
fn rtFrameSize() -> vec2u {
  return textureDimensions(rtFrameBefore);
}

// The frame as it was before this pass. Past its edge, the nearest pixel.
fn rtFrameLoad(pixel: vec2i) -> vec4f {
  return textureLoad(rtFrameBefore, clamp(pixel, vec2i(), vec2i(rtFrameSize()) - 1), 0);
}

// Does nothing outside the frame.
fn rtFrameStore(pixel: vec2i, color: vec4f) {
  if all(vec2u(pixel) < rtFrameSize()) {
    textureStore(rtFrameAfter, pixel, color);
  }
}
