// An edge-avoiding à-trous filter, steered by each pixel's noise (after Schied et al. 2017, SVGF).
// It filters lighting, which is colour over albedo, so textures stay sharp.
#import common/color
#import common/math
#import pathtracer/guides

struct RtDenoise {
  // Of the film's region in the picture, and its size.
  corner: vec2u,
  size: vec2u,
  // Brings lighting into the range of half floats.
  exposure: f32,
  // Turns the square of a pixel's change since `earlier` into its variance; 0 without an earlier picture.
  noiseScale: f32,
  // Pixels between taps.
  stride: i32,
}

var<uniform> denoise: RtDenoise;
var earlier: texture_2d<f32>;
var remembered: texture_storage_2d<r32float, write>;
var unfiltered: texture_2d<u32>;
var filtered: texture_storage_2d<rgba32uint, write>;

// How many standard deviations apart two pixels may be and still mix.
const NOISE_TOLERANCE = 2.5;

// `remember` and `gather` run on each band of the film.
@compute @workgroup_size(8, 8)
fn remember(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= rtWave.extent) { return; }
  textureStore(remembered, id.xy + rtWave.corner - denoise.corner, vec4f(rtLuminance(rtNoisy(id.xy))));
}

@compute @workgroup_size(8, 8)
fn gather(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= rtWave.extent) { return; }
  let pixel = id.xy + rtWave.corner - denoise.corner;
  let color = rtNoisy(id.xy);
  let albedo = rtGuideAlbedo(id.xy) / denoise.exposure;
  let shape = rtFilmLoad(id.xy, RT_OUTPUT_NORMAL);
  let change = abs(rtLuminance(color) - textureLoad(earlier, pixel, 0).r) * sqrt(denoise.noiseScale);
  let normal = shape.xyz / max(length(shape.xyz), 1e-6);
  let depth = shape.w / max(rtFilmLoad(id.xy, RT_OUTPUT_ALBEDO).a, 1e-6);
  let gathered = RtLighting(color / albedo, change / rtLuminance(albedo), normal, depth);
  textureStore(filtered, pixel, rtPackLighting(gathered));
}

fn tap(pixel: vec2i) -> RtLighting {
  return rtUnpackLighting(textureLoad(unfiltered, clamp(pixel, vec2i(0), vec2i(denoise.size) - 1), 0));
}

// The change of depth for a step along each axis, from the side that is on the same surface.
fn depthSlope(pixel: vec2i, depth: f32) -> vec2f {
  let after = vec2f(tap(pixel + vec2i(1, 0)).depth, tap(pixel + vec2i(0, 1)).depth) - depth;
  let before = depth - vec2f(tap(pixel - vec2i(1, 0)).depth, tap(pixel - vec2i(0, 1)).depth);
  return select(before, after, abs(after) < abs(before));
}

// 0 for two points of one plane. A tap's weight falls with its exponential.
fn shapeDistance(centre: RtLighting, other: RtLighting, slope: vec2f, offset: vec2i) -> f32 {
  let expected = dot(abs(slope), abs(vec2f(offset))) + 0.004 * centre.depth + 1e-20;
  let turn = other.normal - centre.normal;
  return 0.5 * abs(other.depth - centre.depth) / expected + 5.0 * dot(turn, turn);
}

// One pixel's change is a poor measure of its noise, so this pools its neighbours'. After a single
// sample there is no change to go by, and the spread of the neighbours stands in.
@compute @workgroup_size(8, 8)
fn pool(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= denoise.size) { return; }
  let pixel = vec2i(id.xy);
  var centre = tap(pixel);
  let slope = depthSlope(pixel, centre.depth);
  var sums = vec4f(0.0);
  for (var i = 0; i < 25; i++) {
    let offset = vec2i(i % 5, i / 5) - 2;
    let other = tap(pixel + offset);
    let luminance = rtLuminance(other.color);
    let weight = exp(-shapeDistance(centre, other, slope, offset));
    sums += weight * vec4f(rtSquare(other.noise), luminance, rtSquare(luminance), 1.0);
  }
  let means = sums.xyz / sums.w;
  let pooled = sqrt(select(max(means.z - means.y * means.y, 0.0), means.x, denoise.noiseScale > 0.0));
  // A lone bright sample is all noise. Saying so lets its neighbours take its light in full.
  let own = select(rtLuminance(centre.color) - means.y, centre.noise, denoise.noiseScale > 0.0);
  centre.noise = max(pooled, own);
  textureStore(filtered, id.xy, rtPackLighting(centre));
}

@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= denoise.size) { return; }
  let pixel = vec2i(id.xy);
  var centre = tap(pixel);
  let slope = depthSlope(pixel, centre.depth);
  var sum = vec4f(0.0);
  var variance = 0.0;
  for (var i = 0; i < 25; i++) {
    let step = vec2i(i % 5, i / 5) - 2;
    let offset = step * denoise.stride;
    if dot(step, step) == 8 || any(vec2u(pixel + offset) >= denoise.size) { continue; }
    let other = tap(pixel + offset);
    // Both pixels' noise counts, so a bright outlier gives its light to its neighbours instead of losing it.
    let noise = NOISE_TOLERANCE * length(vec2f(centre.noise, other.noise)) + 1e-6;
    let contrast = rtLuminance(abs(other.color - centre.color)) / noise;
    let weight = exp(-0.4 * f32(dot(step, step)) - contrast - shapeDistance(centre, other, slope, offset));
    sum += weight * vec4f(other.color, 1.0);
    variance += rtSquare(weight * other.noise);
  }
  centre.color = sum.rgb / sum.a;
  centre.noise = sqrt(variance) / sum.a;
  textureStore(filtered, id.xy, rtPackLighting(centre));
}
