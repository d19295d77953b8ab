// One axis of a backdrop's Gaussian. It also shrinks that axis by the pass's stride, as a wide blur leaves no
// detail to keep, so the cost does not grow with the radius.

#import ui/frame
#import ui/pass

struct RtUiBlur {
  // The texels to write.
  region: vec4u,
  axis: vec2u,
}

var<uniform> rtUiBlur: RtUiBlur;

@compute @workgroup_size(8, 8)
fn rtUiBlurAxis(@builtin(global_invocation_id) id: vec3u) {
  let texel = rtUiBlur.region.xy + id.xy;
  if any(texel >= rtUiBlur.region.zw) {
    return;
  }
  let axis = vec2i(rtUiBlur.axis);
  let center = (f32(dot(texel, rtUiBlur.axis)) + 0.5) * f32(rtUiPass.stride) - 0.5;
  let reach = 3 * rtUiPass.sigma;
  var sum = vec4f();
  var weights = 0.0;
  for (var at = ceil(center - reach); at <= center + reach; at += 1) {
    let offset = (at - center) / rtUiPass.sigma;
    let weight = exp(-0.5 * offset * offset);
    sum += weight * rtFrameLoad(vec2i(texel) * axis.yx + i32(at) * axis);
    weights += weight;
  }
  rtFrameStore(vec2i(texel), sum / weights);
}
