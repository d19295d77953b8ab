// Tone maps: linear radiance in, linear display values in [0, 1] out.
#import common/math

const RT_TONE_MAP_NONE = 0u;
const RT_TONE_MAP_NEUTRAL = 1u;
const RT_TONE_MAP_AGX = 2u;
const RT_TONE_MAP_ACES = 3u;

// Khronos PBR Neutral: base colours under even white light come out as they went in.
fn rtToneMapNeutral(radiance: vec3f) -> vec3f {
  const knee = 0.76;
  const desaturation = 0.15;
  // Takes off the 4% that a dielectric's Fresnel reflection adds.
  let low = min(radiance.r, min(radiance.g, radiance.b));
  let color = radiance - select(0.04, low - 6.25 * low * low, low < 0.08);
  let peak = rtMax3(color);
  if peak < knee { return color; }
  let compressed = 1.0 - rtSquare(1.0 - knee) / (peak + 1.0 - 2.0 * knee);
  return mix(vec3f(compressed), color * (compressed / peak), 1.0 / (desaturation * (peak - compressed) + 1.0));
}

// Sobotka's AgX, with Wrensch's polynomial fit of its contrast curve.
fn rtToneMapAgx(radiance: vec3f) -> vec3f {
  const inset = mat3x3f(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
  const outset = mat3x3f(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.099030, -0.098961, 1.151074);
  // 10 stops below middle grey to 6.5 above.
  let x = saturate((log2(max(inset * radiance, vec3f(1e-10))) + 12.47393) / 16.5);
  let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  return pow(clamp(outset * curve, vec3f(1e-10), vec3f(1.0)), vec3f(2.2));
}

// Hill's fit of the ACES RRT and ODT, brightened by 1 / 0.6 as in three.js and model-viewer.
fn rtToneMapAces(radiance: vec3f) -> vec3f {
  const toAces = mat3x3f(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
  const fromAces = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  let v = toAces * radiance / 0.6;
  return saturate(fromAces * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)));
}

fn rtToneMap(radiance: vec3f, toneMap: u32) -> vec3f {
  let bounded = clamp(radiance, vec3f(0.0), vec3f(1e12));
  switch toneMap {
    case RT_TONE_MAP_NEUTRAL: { return rtToneMapNeutral(bounded); }
    case RT_TONE_MAP_AGX: { return rtToneMapAgx(bounded); }
    case RT_TONE_MAP_ACES: { return rtToneMapAces(bounded); }
    default: { return saturate(bounded); }
  }
}
