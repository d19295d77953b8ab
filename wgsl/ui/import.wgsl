// Copies a texture into the frame's encoding. Filtering it afterwards then blends as CSS does, with no fringes
// from the colour of clear texels.

#import common/color
#import ui/frame

// 1 if the texture reads as linear light.
var<uniform> rtUiIsLinear: u32;

@compute @workgroup_size(8, 8)
fn rtUiImport(@builtin(global_invocation_id) id: vec3u) {
  let texel = saturate(rtFrameLoad(vec2i(id.xy)));
  let rgb = select(texel.rgb, rtLinearToSrgb(texel.rgb), rtUiIsLinear != 0);
  rtFrameStore(vec2i(id.xy), vec4f(rgb * texel.a, texel.a));
}
