// What the denoiser knows about a pixel.
#import common/math
#import pathtracer/settings
#import rt/film

struct RtLighting {
  // Radiance over albedo.
  color: vec3f,
  // The standard deviation of its luminance.
  noise: f32,
  normal: vec3f,
  // 0 for the background.
  depth: f32,
}

fn rtPackLighting(lighting: RtLighting) -> vec4u {
  let values = min(vec4f(lighting.color, lighting.noise), vec4f(6e4));
  let normal = pack2x16snorm(rtToOctahedral(lighting.normal));
  return vec4u(pack2x16float(values.xy), pack2x16float(values.zw), normal, bitcast<u32>(lighting.depth));
}

fn rtUnpackLighting(words: vec4u) -> RtLighting {
  let values = vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
  return RtLighting(values.rgb, values.a, rtFromOctahedral(unpack2x16snorm(words.z)), bitcast<f32>(words.w));
}

// Even a black surface has a highlight to divide.
fn rtGuideAlbedo(pixel: vec2u) -> vec3f { return rtFilmLoad(pixel, RT_OUTPUT_ALBEDO).rgb + 0.02; }
