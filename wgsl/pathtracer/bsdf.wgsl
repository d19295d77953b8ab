// The layered glTF material: clearcoat, over sheen, over a metal or dielectric, over a base that
// scatters or transmits.
//
// Each GGX layer draws one facet. What that facet reflects is the layer's share of the light, and the
// rest goes to the layers below; what it would send into another facet comes out diffusely. The shares
// add up to exactly 1 for a white material, at any roughness, anisotropy or index, with no albedo table,
// and they average to the directional albedos, so the estimate has no bias.
#import pathtracer/fresnel
#import pathtracer/ggx
#import pathtracer/sheen
#import scene/parameters

struct RtLayer {
  frame: mat3x3f,
  // The view, and the facet drawn for it, in `frame`.
  wo: vec3f,
  facet: vec3f,
  alpha: vec2f,
  // What the facet reflects.
  reflected: vec3f,
  // How often the reflection is sampled, relative to its share, and roughly how often that is in all.
  boost: f32,
  odds: f32,
}

struct RtBsdf {
  surface: RtSurface,
  // The triangle's own normal, on the viewer's side.
  plane: vec3f,
  // The index beyond the surface over the index before it.
  eta: f32,
  coat: RtLayer,
  sheen: RtSheen,
  base: RtLayer,
  // What passes the coat and the sheen.
  uncovered: f32,
  // The shares of the remaining lobes.
  sheenShare: vec3f,
  diffuse: vec3f,
  diffuseBack: vec3f,
  transmitted: vec3f,
  // Where `transmitted` goes, in the base's frame.
  through: vec3f,
}

// Of the light that meets a facet: what it reflects, the metal's part of that, and what enters the base.
struct RtSplit {
  reflected: vec3f,
  metal: vec3f,
  entered: vec3f,
}

fn rtRefracts(surface: RtSurface) -> bool {
  return RT_USE_TRANSMISSION && RT_USE_VOLUME && surface.solid && surface.transmission > 0.0;
}

fn rtSplit(surface: RtSurface, eta: f32, cosine: f32) -> RtSplit {
  let f0 = min(surface.specularColor * rtNormalReflectance(surface.ior), vec3f(1.0));
  // The true Fresnel curve, stretched between the end points that KHR_materials_specular sets.
  let shape = clamp(eta, 0.25, 4.0);
  let lowest = rtNormalReflectance(shape);
  let rise = saturate((rtFresnel(cosine, shape) - lowest) / (1.0 - lowest));
  var dielectric = surface.specular * mix(f0, vec3f(1.0), rise);
  var metal = rtSchlick(cosine, surface.baseColor);
  var entered = vec3f(1.0 - rtMax3(dielectric));
  if RT_USE_IRIDESCENCE && surface.iridescence > 0.0 {
    if surface.metallic < 1.0 {
      let film = rtThinFilm(cosine, f0 * surface.specular, surface.iridescenceIor, surface.iridescenceThickness);
      dielectric = mix(dielectric, film, surface.iridescence);
      entered = mix(entered, 1.0 - film, surface.iridescence);
    }
    if surface.metallic > 0.0 {
      let film = rtThinFilm(cosine, surface.baseColor, surface.iridescenceIor, surface.iridescenceThickness);
      metal = mix(metal, film, surface.iridescence);
    }
  }
  if rtRefracts(surface) && eta * eta + cosine * cosine < 1.0 {
    dielectric = vec3f(1.0);
    entered = vec3f(0.0);
  }
  metal *= surface.metallic;
  return RtSplit(metal + dielectric * (1.0 - surface.metallic), metal, entered * (1.0 - surface.metallic));
}

// A solid tints light on the way in and on the way out, so each crossing takes the root.
fn rtTransmissionColor(surface: RtSurface) -> vec3f {
  return surface.transmission * select(surface.baseColor, sqrt(surface.baseColor), rtRefracts(surface));
}

fn rtCoatReflectance(surface: RtSurface, cosine: f32) -> f32 {
  return surface.clearcoat * rtFresnel(cosine, 1.5);
}

// Tilts a shading normal just enough that the mirror direction clears the triangle.
fn rtFacingNormal(normal: vec3f, plane: vec3f, view: vec3f) -> vec3f {
  let mirrored = reflect(-view, normal);
  let lift = min(0.01, 0.9 * dot(view, plane)) - dot(mirrored, plane);
  if lift <= 0.0 { return normal; }
  return normalize(view + normalize(mirrored + lift * plane + 1e-6 * plane));
}

// `reflected` is left as the chance that the reflection escapes the facets and the triangle.
fn rtLayer(frame: mat3x3f, alpha: vec2f, plane: vec3f, view: vec3f, u: vec2f) -> RtLayer {
  var wo = view * frame;
  wo.z = max(wo.z, 1e-5);
  let facet = rtSampleFacet(wo, alpha, u);
  let wi = reflect(-wo, facet);
  let escape = select(0.0, rtEscape(wo, wi, alpha), dot(frame * wi, plane) > 0.0);
  // A sharp reflection is dim on average but shows bright things, so it needs more than its share.
  let boost = 1.0 + 4.0 * rtSquare(rtSquare(1.0 - alpha.x));
  return RtLayer(frame, wo, facet, alpha, vec3f(escape), boost, 1.0);
}

// The colour of light that bounced between facets (Kulla and Conty 2017). White stays white.
fn rtMultipleBounceTint(f0: vec3f, alpha: f32) -> vec3f {
  let average = mix(f0, vec3f(1.0), 1.0 / 21.0);
  let lost = 0.6 * alpha;
  return average * (1.0 - lost) / (1.0 - average * lost);
}
