// Draws a resolved band over the frame.

#import common/color
#import rt/wave

var<storage> rtResolved: array<vec4f>;
var rtBelow: texture_2d<f32>;
var rtAbove: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(RT_WORKGROUP)
fn rtPresentKernel(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
  let index = rtThread(workgroup, local);
  if index >= rtBandPixels() {
    return;
  }
  let pixel = rtWave.corner + vec2u(index % rtWave.extent.x, index / rtWave.extent.x);
  let value = rtResolved[index];
  let alpha = saturate(value.a);
  let color = vec4f(rtLinearToSrgb(saturate(value.rgb / max(alpha, 1e-6))), 1) * alpha;
  textureStore(rtAbove, pixel, color + textureLoad(rtBelow, pixel, 0) * (1 - alpha));
}
