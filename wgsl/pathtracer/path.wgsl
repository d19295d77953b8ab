// What a path carries from one hit to the next, and its random numbers.
#import common/math
#import common/sobol
#import pathtracer/settings
#import scene/parameters

// The last hit takes light from both sides.
const RT_PATH_TWO_SIDED = 1u;
// The path follows a single wavelength.
const RT_PATH_DISPERSED = 2u;
// The ray asks whether a shadow catcher is lit, and carries what the camera sees there if so.
const RT_PATH_CATCHER = 4u;

struct RtPathState {
  throughput: vec3f,
  // Of the BSDF sample that made the ray.
  pdf: f32,
  // Of the last hit, as rtPackNormal gives it.
  normal: u32,
  flags: u32,
  // Of the volume that the ray is in.
  absorption: vec3f,
}

// 16 bytes, because every bounce writes and reads it: three half floats of throughput, the normal,
// 24 bits of the density, the flags, and the absorption with a shared exponent.
struct RtPathPayload {
  words: vec4u,
}

fn rtPackNormal(normal: vec3f) -> u32 { return pack4x8snorm(vec4f(rtToOctahedral(normal), 0.0, 0.0)); }

fn rtUnpackNormal(bits: u32) -> vec3f { return rtFromOctahedral(unpack4x8snorm(bits).xy); }

fn rtPackPath(path: RtPathState) -> RtPathPayload {
  // Some GPUs truncate when they convert to half floats. Rounding first leaves nothing to cut off.
  let bits = bitcast<vec3u>(min(path.throughput, vec3f(6e4)));
  let throughput = bitcast<vec3f>((bits + 0x1000u) & vec3u(0xffffe000u));
  var medium = 0u;
  if RT_USE_VOLUME {
    let exponent = clamp(bitcast<u32>(rtMax3(path.absorption)) >> 23u, 8u, 240u) + 1u;
    medium = pack4x8unorm(vec4f(path.absorption / bitcast<f32>(exponent << 23u), 0.0)) | (exponent << 24u);
  }
  return RtPathPayload(vec4u(
    pack2x16float(throughput.rg),
    pack2x16float(vec2f(throughput.b, 0.0)) | (path.normal << 16u),
    (bitcast<u32>(max(path.pdf, 1e-20)) & 0xffffff00u) | path.flags,
    medium,
  ));
}

fn rtUnpackPath(payload: RtPathPayload) -> RtPathState {
  let words = payload.words;
  return RtPathState(
    vec3f(unpack2x16float(words.x), unpack2x16float(words.y & 0xffffu).x),
    bitcast<f32>(words.z & 0xffffff00u),
    words.y >> 16u,
    words.z & 0xffu,
    unpack4x8unorm(words.w).rgb * bitcast<f32>((words.w >> 24u) << 23u),
  );
}

// The pairs of random numbers that a path draws once.
const RT_DRAW_PIXEL = 0u;
const RT_DRAW_LENS = 1u;
const RT_DRAW_WAVELENGTH = 2u;
// Those that it draws at each hit.
const RT_DRAW_FACET = 3u;
const RT_DRAW_COAT = 4u;
const RT_DRAW_DIRECTION = 5u;
const RT_DRAW_LIGHT = 6u;
// The lobe and the light.
const RT_DRAW_CHOICES = 7u;
const RT_DRAW_ROULETTE = 8u;
const RT_DRAWS = 16u;

// Finding the pixel and the sample takes several divisions, so a stage does it once.
struct RtDice {
  sample: u32,
  seed: u32,
}

fn rtDice() -> RtDice {
  let pixel = rtLaunchId();
  return RtDice(rtSampleIndex(), rtHash((pixel.x | (pixel.y << 16u)) ^ rtPath.seed));
}

fn rtDrawOnce(dice: RtDice, draw: u32) -> vec2f { return rtSobol(dice.sample, dice.seed + draw * 0x9e3779b9u); }

fn rtDraw(dice: RtDice, draw: u32) -> vec2f { return rtDrawOnce(dice, draw + RT_DRAWS * rtDepth()); }
