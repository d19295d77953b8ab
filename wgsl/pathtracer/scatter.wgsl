// Samples and evaluates an RtBsdf. Each lobe is weighed against light sampling on its own, so drawing
// a direction needs no evaluation. The densities that weigh them are close to the true ones and the same
// on both sides, which is all that multiple importance sampling asks.
#import pathtracer/layering

struct RtScatter {
  direction: vec3f,
  // BSDF times cosine over density; zero where the path ends.
  weight: vec3f,
  pdf: f32,
}

fn rtScattersBack() -> bool { return RT_USE_TRANSMISSION || RT_USE_DIFFUSE_TRANSMISSION; }

// A wide lobe around a shading normal dips under the triangle. That part is mirrored back up, so no
// light is lost and no rim goes dark.
fn rtFoldedCosinePdf(bsdf: RtBsdf, direction: vec3f) -> f32 {
  let normal = bsdf.surface.normal;
  return (max(dot(normal, direction), 0.0) + max(dot(normal, reflect(direction, bsdf.plane)), 0.0)) / RT_PI;
}

fn rtFoldedSheenPdf(bsdf: RtBsdf, direction: vec3f) -> f32 {
  return rtSheenPdf(bsdf.sheen, direction) + rtSheenPdf(bsdf.sheen, reflect(direction, bsdf.plane));
}

struct RtOdds {
  coat: f32,
  sheen: f32,
  reflected: f32,
  transmitted: f32,
  diffuseBack: f32,
  diffuse: f32,
}

// The chance of sampling each lobe.
fn rtOdds(bsdf: RtBsdf) -> RtOdds {
  let reflected = rtMax3(bsdf.base.reflected) * bsdf.base.boost;
  // Glass reflects one ray in six, or its share if that is more. Boosting a strong reflection too would leave
  // few and heavy rays to go through, which several walls multiply.
  let transmitted = rtMax3(bsdf.transmitted) * clamp(5.0 * reflected, 1.0, bsdf.base.boost);
  let glossy = vec3f(bsdf.coat.reflected.x * bsdf.coat.boost, reflected, transmitted);
  let wide = vec3f(rtMax3(bsdf.sheenShare), rtMax3(bsdf.diffuseBack), rtMax3(bsdf.diffuse));
  let scale = 1.0 / max(dot(glossy + wide, vec3f(1.0)), 1e-20);
  return RtOdds(glossy.x * scale, wide.x * scale, glossy.y * scale, glossy.z * scale, wide.y * scale, wide.z * scale);
}

fn rtTransmissionPdf(bsdf: RtBsdf, wi: vec3f, facet: vec3f) -> f32 {
  let base = bsdf.base;
  if rtRefracts(bsdf.surface) { return rtRefractionPdf(base.wo, wi, facet, base.alpha, bsdf.eta); }
  return rtReflectionPdf(base.wo, facet, base.alpha);
}

fn rtReflectOff(layer: RtLayer, odds: f32) -> RtScatter {
  let pdf = layer.odds * rtReflectionPdf(layer.wo, layer.facet, layer.alpha);
  return RtScatter(layer.frame * reflect(-layer.wo, layer.facet), layer.reflected / odds, pdf);
}

// `choice` picks the lobe, and `u` the direction within a wide one.
fn rtSampleBsdf(bsdf: RtBsdf, choice: f32, u: vec2f) -> RtScatter {
  let odds = rtOdds(bsdf);
  var left = choice - odds.coat;
  if RT_USE_CLEARCOAT && left < 0.0 { return rtReflectOff(bsdf.coat, odds.coat); }
  left -= odds.reflected;
  if left < 0.0 { return rtReflectOff(bsdf.base, odds.reflected); }
  left -= odds.transmitted;
  if RT_USE_TRANSMISSION && left < 0.0 {
    let pdf = rtTransmissionPdf(bsdf, bsdf.through, bsdf.base.facet);
    return RtScatter(bsdf.base.frame * bsdf.through, bsdf.transmitted / odds.transmitted, pdf);
  }

  left -= odds.sheen;
  let isSheen = RT_USE_SHEEN && left < 0.0;
  let w = rtSampleCosine(u);
  var direction = rtBasis(bsdf.surface.normal) * w;
  if isSheen { direction = rtSheenDirection(bsdf.sheen, w); }
  direction -= 2.0 * min(dot(direction, bsdf.plane), 0.0) * bsdf.plane;
  if isSheen {
    return RtScatter(direction, bsdf.sheenShare / odds.sheen, odds.sheen * rtFoldedSheenPdf(bsdf, direction));
  }
  let pdf = rtFoldedCosinePdf(bsdf, direction);
  if rtScattersBack() && left < odds.diffuseBack {
    return RtScatter(-direction, bsdf.diffuseBack / odds.diffuseBack, odds.diffuseBack * pdf);
  }
  return RtScatter(direction, bsdf.diffuse / max(odds.diffuse, 1e-20), odds.diffuse * pdf);
}

// A lobe's density times the weight of a light sample against it.
fn rtWeighed(pdf: f32, odds: f32, lightPdf: f32) -> f32 { return pdf * rtMisWeight(lightPdf, odds * pdf); }

// For light along `direction`: the facet that reflects it to the viewer, as its cosine with the view,
// and the layer's response apart from Fresnel's term.
fn rtGlint(layer: RtLayer, direction: vec3f, lightPdf: f32) -> vec2f {
  let wi = direction * layer.frame;
  if wi.z <= 0.0 || rtIsMirror(layer.alpha) { return vec2f(1.0, 0.0); }
  let facet = normalize(layer.wo + wi);
  let pdf = rtReflectionPdf(layer.wo, facet, layer.alpha);
  return vec2f(dot(layer.wo, facet), rtEscape(layer.wo, wi, layer.alpha) * rtWeighed(pdf, layer.odds, lightPdf));
}

// The same for light that comes through the base.
fn rtGlintThrough(bsdf: RtBsdf, direction: vec3f, lightPdf: f32) -> vec2f {
  let base = bsdf.base;
  let wi = direction * base.frame;
  let refracts = rtRefracts(bsdf.surface);
  if wi.z >= 0.0 || rtIsMirror(base.alpha) || (refracts && bsdf.eta == 1.0) { return vec2f(1.0, 0.0); }
  var facet = normalize(base.wo + wi * select(vec3f(1.0, 1.0, -1.0), vec3f(bsdf.eta), refracts));
  facet *= sign(facet.z);
  let cosine = dot(base.wo, facet);
  if cosine <= 0.0 || (refracts && dot(wi, facet) >= 0.0) { return vec2f(1.0, 0.0); }
  let pdf = rtTransmissionPdf(bsdf, wi, facet);
  return vec2f(cosine, rtEscape(base.wo, -wi, base.alpha) * rtWeighed(pdf, 1.0, lightPdf));
}

// BSDF times cosine, times the weight of a light sample whose density is `lightPdf`.
fn rtEvaluateBsdf(bsdf: RtBsdf, direction: vec3f, lightPdf: f32) -> vec3f {
  let odds = rtOdds(bsdf);
  let isBehind = dot(direction, bsdf.plane) <= 0.0;
  var sum = vec3f(0.0);
  var glint = vec2f(1.0, 0.0);
  if isBehind {
    if !rtScattersBack() { return sum; }
    sum = bsdf.diffuseBack * rtWeighed(rtFoldedCosinePdf(bsdf, -direction), odds.diffuseBack, lightPdf);
    if RT_USE_TRANSMISSION { glint = rtGlintThrough(bsdf, direction, lightPdf); }
  } else {
    sum = bsdf.diffuse * rtWeighed(rtFoldedCosinePdf(bsdf, direction), odds.diffuse, lightPdf);
    glint = rtGlint(bsdf.base, direction, lightPdf);
    if RT_USE_SHEEN { sum += bsdf.sheenShare * rtWeighed(rtFoldedSheenPdf(bsdf, direction), odds.sheen, lightPdf); }
    if RT_USE_CLEARCOAT && bsdf.surface.clearcoat > 0.0 {
      let coat = rtGlint(bsdf.coat, direction, lightPdf);
      sum += rtCoatReflectance(bsdf.surface, coat.x) * coat.y;
    }
  }
  let split = rtSplit(bsdf.surface, bsdf.eta, glint.x);
  let color = select(split.reflected, split.entered * rtTransmissionColor(bsdf.surface), isBehind);
  return sum + bsdf.uncovered * glint.y * color;
}
