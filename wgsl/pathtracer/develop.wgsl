// Turns the film into a picture: denoised, exposed, tone mapped and laid over its background.
#import common/color
#import common/tonemap
#import pathtracer/guides

struct RtDevelop {
  // Linear, with straight alpha.
  background: vec4f,
  // Of the film's region in the picture.
  corner: vec2u,
  // The part of it that a still keeps.
  cropCorner: vec2u,
  cropSize: vec2u,
  exposure: f32,
  toneMap: u32,
  // The share of the denoised picture.
  denoised: f32,
}

var<uniform> develop: RtDevelop;
var denoiserOutput: texture_2d<u32>;
var shown: texture_storage_2d<rgba8unorm, write>;
var<storage, read_write> floats: array<vec4f>;
var<storage, read_write> bytes: array<u32>;

// `pixel` is in a band of the film.
fn radianceAt(pixel: vec2u) -> vec4f {
  let raw = rtFilmLoad(pixel, 0u);
  if develop.denoised == 0.0 { return raw; }
  let smoothed = rtUnpackLighting(textureLoad(denoiserOutput, pixel + rtWave.corner - develop.corner, 0)).color;
  let color = smoothed * rtGuideAlbedo(pixel) / develop.exposure;
  // Half floats must not leave an opaque pixel slightly clear.
  let shadow = vec4f(raw.rgb, select(color.r, 1.0, color.r > 0.995));
  return mix(raw, select(vec4f(color, raw.a), shadow, rtIsOnlyShadow(pixel)), develop.denoised);
}

// As a frame holds it: sRGB-encoded, then premultiplied.
fn displayed(radiance: vec4f) -> vec4f {
  let alpha = saturate(radiance.a);
  let mapped = rtToneMap(radiance.rgb * develop.exposure / max(alpha, 1e-6), develop.toneMap);
  let background = develop.background.a * vec4f(rtLinearToSrgb(saturate(develop.background.rgb)), 1.0);
  return mix(background, vec4f(rtLinearToSrgb(mapped), 1.0), alpha);
}

@compute @workgroup_size(8, 8)
fn preview(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= rtWave.extent) { return; }
  textureStore(shown, id.xy + rtWave.corner, displayed(radianceAt(id.xy)));
}

// Writes both forms of a still, in rows.
@compute @workgroup_size(8, 8)
fn print(@builtin(global_invocation_id) id: vec3u) {
  let place = id.xy + rtWave.corner - develop.cropCorner;
  if any(id.xy >= rtWave.extent) || any(place >= develop.cropSize) { return; }
  let radiance = radianceAt(id.xy);
  let index = place.y * develop.cropSize.x + place.x;
  floats[index] = radiance + saturate(1.0 - radiance.a) * develop.background.a * vec4f(develop.background.rgb, 1.0);
  bytes[index] = pack4x8unorm(displayed(radiance));
}
