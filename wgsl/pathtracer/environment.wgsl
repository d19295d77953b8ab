// The light from beyond the scene. crate/scene/src/sky.rs makes the texels and the table.
#import common/color
#import common/sampling
#import gpu/heap
#import pathtracer/settings

var rtSkyTexture: texture_2d<f32>;
var rtSkySampler: sampler;

struct RtLightSample {
  // Toward the light.
  direction: vec3f,
  // RT_FAR for the environment and directional lights.
  distance: f32,
  // Radiance over the true density; zero where there is no sample.
  weight: vec3f,
  // The density that is weighed against the BSDF's.
  pdf: f32,
}

const RT_FAR = 1e30;

fn rtTurnAboutY(d: vec3f, turn: vec2f) -> vec3f {
  return vec3f(turn.x * d.x + turn.y * d.z, d.y, turn.x * d.z - turn.y * d.x);
}

fn rtSkyUv(sky: RtSky, direction: vec3f) -> vec2f {
  return rtToEquirect(rtTurnAboutY(direction, sky.turn * vec2f(1.0, -1.0)));
}

// BSDF samples already find the even part of a sky, so light samples go to what stands above its
// mean (Karlík et al. 2019, "MIS Compensation").
fn rtSkyImportance(luminance: f32) -> f32 {
  return max(luminance - rtPath.sky.mean, 0.05 * luminance);
}

// Radiance, and the density that light sampling aims at for it.
fn rtSkyAt(uv: vec2f) -> vec4f {
  let texel = textureSampleLevel(rtSkyTexture, rtSkySampler, uv, 0.0).rgb;
  return vec4f(texel * rtPath.sky.tint, rtSkyImportance(rtLuminance(texel)) * rtPath.sky.inverseImportance);
}

fn rtSampleSky(u: vec2f) -> RtLightSample {
  let place = u.x * f32(rtPath.sky.entries);
  let entry = rtHeapTexel(rtPath.sky.table + min(u32(place), rtPath.sky.entries - 1u));
  let column = (f32(entry.x & 0xffffu) + f32(entry.x >> 16u) * fract(place)) / 1024.0;
  let y = mix(bitcast<f32>(entry.y), bitcast<f32>(entry.z), u.y);
  let azimuth = (column - 0.5) * RT_TAU;
  let ring = rtComplement(y);
  let direction = rtTurnAboutY(vec3f(ring * cos(azimuth), y, ring * sin(azimuth)), rtPath.sky.turn);
  let sky = rtSkyAt(vec2f(column, acos(clamp(y, -1.0, 1.0)) / RT_PI));
  return RtLightSample(direction, RT_FAR, sky.rgb / bitcast<f32>(entry.w), sky.a);
}
