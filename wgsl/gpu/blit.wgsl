var source: texture_2d<f32>;

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1) * 4 - 1, f32(corner >> 1) * 4 - 1, 0, 1);
}

@fragment
fn copy(@builtin(position) position: vec4f) -> @location(0) vec4f {
  return textureLoad(source, vec2u(position.xy), 0);
}

// The mean of the area that a texel of the next mip level covers. With an odd size that area cuts through
// texels, so a plain 2×2 mean would drop a row and shift the picture.
@fragment
fn halve(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let size = textureDimensions(source);
  let scale = vec2f(size) / vec2f(max(size / 2, vec2u(1)));
  let low = floor(position.xy) * scale;
  var sum = vec4f();
  for (var tap = 0u; tap < 9; tap++) {
    let texel = floor(position.xy) * 2 + vec2f(f32(tap % 3), f32(tap / 3));
    let cover = max(min(texel + 1, low + scale) - max(texel, low), vec2f());
    sum += cover.x * cover.y * textureLoad(source, min(vec2u(texel), size - 1), 0);
  }
  return sum / (scale.x * scale.y);
}
