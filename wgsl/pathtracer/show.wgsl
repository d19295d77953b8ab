// Draws a developed picture over the frame. While the view moves, the picture may be the smaller.

var picture: texture_2d<f32>;
var bilinear: sampler;
var below: texture_2d<f32>;
var above: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn show(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(above);
  if any(id.xy >= size) { return; }
  let color = textureSampleLevel(picture, bilinear, (vec2f(id.xy) + 0.5) / vec2f(size), 0.0);
  textureStore(above, id.xy, color + (1.0 - color.a) * textureLoad(below, id.xy, 0));
}
