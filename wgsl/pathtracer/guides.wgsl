// What the denoiser knows about a pixel.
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
  let normal = pack4x8snorm(vec4f(lighting.normal, 0.0));
  return vec4u(pack2x16float(values.xy), pack2x16float(values.zw), normal, bitcast<u32>(lighting.depth));
}

fn rtUnpackLighting(words: vec4u) -> RtLighting {
  let values = vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
  return RtLighting(values.rgb, values.a, unpack4x8snorm(words.z).xyz, bitcast<f32>(words.w));
}

// Even a black surface has a highlight to divide.
fn rtGuideAlbedo(pixel: vec2u) -> vec3f { return rtFilmLoad(pixel, RT_OUTPUT_ALBEDO).rgb + 0.02; }

// Where the picture is transparent around the scene, all that a pixel can hold is a caught shadow.
fn rtIsOnlyShadow(pixel: vec2u) -> bool { return all(rtFilmLoad(pixel, RT_OUTPUT_ALBEDO) == vec4f(0.0)); }

// What is filtered: the colour, or that shadow's alpha.
fn rtNoisy(pixel: vec2u) -> vec3f {
  let mean = rtFilmLoad(pixel, 0u);
  return select(mean.rgb, mean.aaa, rtIsOnlyShadow(pixel));
}
