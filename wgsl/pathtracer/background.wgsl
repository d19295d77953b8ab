// What camera rays see beyond the scene, and the shadow catcher, which darkens that.
#import pathtracer/lights
#import pathtracer/path

// A background environment of its own; bound to the lighting one where there is none.
var rtBackdropTexture: texture_2d<f32>;

fn rtBackground(direction: vec3f) -> vec3f {
  let uv = rtSkyUv(rtPath.backdrop, direction);
  return textureSampleLevel(rtBackdropTexture, rtSkySampler, uv, 0.0).rgb * rtPath.backdrop.tint;
}

fn rtShowBackground(radiance: vec3f) {
  if rtPath.isTransparent != 0u { rtAccumulateTransparency(1.0); } else { rtAccumulate(radiance); }
}

// The denoiser divides by this, so what shines by itself is in it, and stays sharp.
fn rtGuide(albedo: vec3f, coverage: f32) {
  if rtPath.hasGuides != 0u { rtAccumulateTo(RT_OUTPUT_ALBEDO, vec4f(albedo, coverage)); }
}

// How far along a camera ray the ground catches shadows; RT_FAR if it does not.
fn rtGroundDistance(ray: RtRay) -> f32 {
  let height = ray.origin.y - rtPath.ground;
  if !RT_USE_GROUND || height <= 0.0 || height > 1e29 || ray.direction.y > -1e-6 { return RT_FAR; }
  return height / -ray.direction.y;
}

// Picks one direction in proportion to the light that it would bring, and shows the background if that
// light arrives. So the background keeps the unshadowed share of the irradiance, and is exact in the open.
fn rtCatchShadow(position: vec3f, normal: vec3f, behind: vec3f) {
  const candidates = 8u;
  let dice = rtDice();
  let skyOdds = rtLightKindOdds(position).x;
  var ray = RtRay(position, 0.0, normal, 0.0);
  var total = 0.0;
  var choice = rtDraw(dice, RT_DRAW_CHOICES).x;
  for (var i = 0u; i < 2u * candidates; i++) {
    let index = dice.sample * candidates + i / 2u;
    let u = rtSobol(index, dice.seed + (i & 1u));
    var light: RtLightSample;
    if (i & 1u) == 0u {
      light = rtSampleLight(RtReceiver(position, normal), rtSobol(index, dice.seed + 2u).x, u);
      let cosine = max(dot(normal, light.direction), 0.0);
      light.weight *= cosine * select(1.0, rtMisWeight(light.pdf, cosine / RT_PI), light.distance == RT_FAR);
    } else {
      let w = rtSampleCosine(u);
      let direction = rtBasis(normal) * w;
      let sky = rtSkyAt(rtSkyUv(rtPath.sky, direction));
      light = RtLightSample(direction, RT_FAR, RT_PI * sky.rgb * rtMisWeight(w.z / RT_PI, skyOdds * sky.a), 0.0);
    }
    let weight = rtLuminance(light.weight);
    if !(weight > 0.0) { continue; }
    total += weight;
    let chance = weight / total;
    if choice < chance {
      ray = RtRay(position, 0.0, light.direction, light.distance);
      choice /= chance;
    } else {
      choice = min((choice - chance) / (1.0 - chance), RT_ALMOST_ONE);
    }
  }
  rtEmitRay(ray, rtPackPath(RtPathState(behind, 1.0, 0u, RT_PATH_CATCHER, vec3f(0.0))));
}

fn rtGroundPoint(ray: RtRay, distance: f32) -> vec3f {
  let point = ray.origin + distance * ray.direction;
  return vec3f(point.x, rtPath.ground, point.z);
}

// Handles a camera ray that meets the ground or a catcher's material first.
fn rtCatches(ray: RtRay, hit: RtHit, surface: RtSurface) -> bool {
  let ground = rtGroundDistance(ray);
  let isGround = ground < hit.t;
  if !isGround && !surface.shadowCatcher { return false; }
  let position = select(rtOffsetOrigin(hit, -ray.direction), rtGroundPoint(ray, ground), isGround);
  let behind = rtBackground(ray.direction);
  rtGuide(behind, 0.0);
  rtCatchShadow(position, select(surface.normal, vec3f(0.0, 1.0, 0.0), isGround), behind);
  return true;
}
