// One light sample from the environment, the directional lights or the light tree.
#import pathtracer/environment
#import pathtracer/light_tree
#import scene/surface

// A record is four texels.
// Triangle: three corners; then instance, geometry, primitive and its rank among the leaves.
// Punctual: position and range; the spot's falloff as a plane; intensity; RT_PUNCTUAL in place of an instance.
// Directional: the direction to it and its share of the irradiance; irradiance.
fn rtLightTexel(record: u32, texel: u32) -> vec4u {
  return rtHeapTexel(rtPath.lights.records + 4u * record + texel);
}

fn rtLightFloats(record: u32, texel: u32) -> vec4f { return bitcast<vec4f>(rtLightTexel(record, texel)); }

// The chances of sampling the sky, the suns and the tree. Half goes by irradiance, and half evenly,
// because the brightest may be hidden.
fn rtLightKindOdds(position: vec3f) -> vec3f {
  let sky = select(0.0, rtPath.sky.irradiance, rtPath.sky.entries > 0u);
  if !RT_USE_LIGHTS { return vec3f(sign(sky), 0.0, 0.0); }
  let lights = rtPath.lights;
  let offset = lights.centre - position;
  let tree = min(lights.power / max(max(dot(offset, offset), lights.radius * lights.radius), 1e-20), 1e30);
  let irradiance = vec3f(sky, lights.sunIrradiance, tree);
  let present = sign(irradiance);
  let all = vec3f(1.0);
  return 0.5 * (irradiance / max(dot(irradiance, all), 1e-30) + present / max(dot(present, all), 1.0));
}

fn rtSampleSun(random: f32) -> RtLightSample {
  var record = rtPath.lights.firstSun;
  var sun = rtLightFloats(record, 0u);
  var left = random;
  while left >= sun.w && record + 1u < rtPath.lights.firstSun + rtPath.lights.suns {
    left -= sun.w;
    record += 1u;
    sun = rtLightFloats(record, 0u);
  }
  return RtLightSample(sun.xyz, RT_FAR, rtLightFloats(record, 1u).rgb / sun.w, RT_FAR);
}

// The falloffs are those of KHR_lights_punctual.
fn rtSamplePunctual(record: u32, position: vec3f) -> RtLightSample {
  let place = rtLightFloats(record, 0u);
  let offset = place.xyz - position;
  let distance2 = max(dot(offset, offset), 1e-20);
  let direction = offset * inverseSqrt(distance2);
  let cone = rtSquare(saturate(dot(rtLightFloats(record, 1u), vec4f(direction, 1.0))));
  let reach = saturate(1.0 - rtSquare(min(distance2 / place.w / place.w, 1.0)));
  let irradiance = rtLightFloats(record, 2u).rgb * cone * reach / distance2;
  // A lamp that lies exactly on a surface is not hidden by it.
  return RtLightSample(direction, 0.9999 * sqrt(distance2), irradiance, RT_FAR);
}

fn rtLightCorners(record: u32) -> mat3x3f {
  return mat3x3f(rtLightFloats(record, 0u).xyz, rtLightFloats(record, 1u).xyz, rtLightFloats(record, 2u).xyz);
}

// The normal, as long as the triangle's area.
fn rtAreaVector(corners: mat3x3f) -> vec3f { return 0.5 * cross(corners[1] - corners[0], corners[2] - corners[0]); }

fn rtTrianglePdf(area: vec3f, direction: vec3f, distance: f32) -> f32 {
  return min(distance * distance / max(abs(dot(area, direction)), 1e-30), RT_FAR);
}

fn rtSampleEmitter(record: u32, ids: vec3u, position: vec3f, u: vec2f) -> RtLightSample {
  let corners = rtLightCorners(record);
  let weights = rtSampleTriangle(u);
  let offset = corners * vec3f(1.0 - weights.x - weights.y, weights) - position;
  let distance = max(length(offset), 1e-15);
  let direction = offset / distance;
  let area = rtAreaVector(corners);
  let pdf = rtTrianglePdf(area, direction, distance);
  // The shadow ray stops short of the emitter by a few roundings and no more: a small solid's far side
  // would shine through any wider gap.
  let rounding = 1e-6 * (distance + rtMax3(max(abs(corners[0]), max(abs(corners[1]), abs(corners[2])))));
  let margin = rounding * length(area) * pdf / (distance * distance);
  let emission = rtSceneEmission(ids.x, ids.y, ids.z, weights);
  return RtLightSample(direction, max(distance - margin, 0.0), emission / pdf, pdf);
}

// `choice` picks the light, and `u` the place on it.
fn rtSampleLight(receiver: RtReceiver, choice: f32, u: vec2f) -> RtLightSample {
  let odds = rtLightKindOdds(receiver.position);
  var light: RtLightSample;
  var chance = 1.0;
  if choice < odds.x {
    light = rtSampleSky(u);
    chance = odds.x;
  } else if RT_USE_LIGHTS && choice < odds.x + odds.y {
    light = rtSampleSun((choice - odds.x) / odds.y);
    chance = odds.y;
  } else if RT_USE_LIGHTS && odds.z > 0.0 {
    let leaf = rtWalkLights(receiver, min((choice - odds.x - odds.y) / odds.z, RT_ALMOST_ONE), RT_LEAF);
    if leaf.importance == 0.0 { return light; }
    let ids = rtLightTexel(leaf.link, 3u);
    if ids.x == RT_PUNCTUAL {
      light = rtSamplePunctual(leaf.link, receiver.position);
    } else {
      light = rtSampleEmitter(leaf.link, ids.xyz, receiver.position, u);
    }
    chance = odds.z * leaf.importance;
  }
  light.weight /= chance;
  light.pdf *= chance;
  return light;
}

// The density with which rtSampleLight finds the point `distance` along `direction`, on emitter `record`.
fn rtEmitterPdf(receiver: RtReceiver, record: u32, direction: vec3f, distance: f32) -> f32 {
  let rank = rtLightTexel(record, 3u).w;
  if rank == RT_LEAF { return 0.0; }
  let chance = rtLightKindOdds(receiver.position).z * rtWalkLights(receiver, 0.0, rank).importance;
  return chance * rtTrianglePdf(rtAreaVector(rtLightCorners(record)), direction, distance);
}
