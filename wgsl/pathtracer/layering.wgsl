// Divides the light at a hit among the lobes of pathtracer/bsdf.
#import pathtracer/bsdf

fn rtAddCoat(bsdf: ptr<function, RtBsdf>, view: vec3f, u: vec2f) {
  let surface = (*bsdf).surface;
  let frame = rtBasis(rtFacingNormal(surface.clearcoatNormal, (*bsdf).plane, view));
  var coat = rtLayer(frame, vec2f(rtSquare(surface.clearcoatRoughness)), (*bsdf).plane, view, u);
  coat.reflected *= rtCoatReflectance(surface, dot(coat.wo, coat.facet));
  coat.odds = clamp(coat.boost * rtCoatReflectance(surface, coat.wo.z), 1e-4, 1.0);
  (*bsdf).coat = coat;
  (*bsdf).uncovered = 1.0 - coat.reflected.x;
}

// Where the base's facet sends the light that enters it, and the chance that the light gets there.
fn rtPassThrough(bsdf: RtBsdf) -> vec4f {
  let base = bsdf.base;
  var wi = reflect(-base.wo, base.facet) * vec3f(1.0, 1.0, -1.0);
  if rtRefracts(bsdf.surface) {
    if bsdf.eta == 1.0 { return vec4f(-base.wo, 1.0); }
    wi = refract(-base.wo, base.facet, 1.0 / bsdf.eta);
  }
  return vec4f(wi, select(0.0, rtEscape(base.wo, -wi, base.alpha), dot(base.frame * wi, bsdf.plane) < 0.0));
}

// `view` points away from the surface, on the side of `plane`; `outside` is false within a solid.
// `u` draws the facets: xy the base's and zw the coat's.
fn rtBsdf(surface: RtSurface, plane: vec3f, view: vec3f, outside: bool, u: vec4f) -> RtBsdf {
  var bsdf: RtBsdf;
  bsdf.surface = surface;
  bsdf.plane = plane;
  bsdf.uncovered = 1.0;
  // So close to 1, the half vector of a refraction is lost in rounding.
  let ior = select(surface.ior, 1.0, surface.ior < 1.001);
  bsdf.eta = select(ior, 1.0 / ior, rtRefracts(surface) && !outside && ior != 1.0);
  let normal = rtFacingNormal(surface.normal, plane, view);

  if RT_USE_CLEARCOAT && surface.clearcoat > 0.0 { rtAddCoat(&bsdf, view, u.zw); }
  if RT_USE_SHEEN {
    bsdf.sheen = rtSheen(normal, view, surface.sheenRoughness);
    bsdf.sheenShare = bsdf.uncovered * bsdf.sheen.albedo * surface.sheenColor;
    bsdf.uncovered = max(0.0, bsdf.uncovered - rtMax3(bsdf.sheenShare));
  }

  var frame = rtBasis(normal);
  var alpha = vec2f(rtSquare(surface.roughness));
  if RT_USE_ANISOTROPY && surface.anisotropy > 0.0 {
    frame = rtBasisToward(normal, surface.tangent);
    alpha = vec2f(mix(alpha.x, 1.0, rtSquare(surface.anisotropy)), max(alpha.y, RT_MIRROR_ALPHA));
  }
  var base = rtLayer(frame, alpha, plane, view, u.xy);
  let split = rtSplit(surface, bsdf.eta, dot(base.wo, base.facet));
  let blocked = 1.0 - base.reflected.x;
  base.reflected *= bsdf.uncovered * split.reflected;
  let typical = rtSchlick(base.wo.z, mix(vec3f(0.04), surface.baseColor, surface.metallic));
  let glossy = base.boost * rtMax3(typical);
  base.odds = max(glossy / (glossy + (1.0 - surface.metallic) * rtMax3(surface.baseColor) + 1e-6), 1e-4);
  bsdf.base = base;

  // A dielectric's blocked reflections go on into the base.
  let below = bsdf.uncovered * (split.entered + blocked * (split.reflected - split.metal));
  var scattered = below;
  if RT_USE_TRANSMISSION && surface.transmission > 0.0 {
    let passage = rtPassThrough(bsdf);
    let color = rtTransmissionColor(surface);
    bsdf.through = passage.xyz;
    bsdf.transmitted = bsdf.uncovered * split.entered * passage.w * color;
    bsdf.diffuseBack = max(below * color - bsdf.transmitted, vec3f(0.0));
    scattered *= 1.0 - surface.transmission;
  }
  if RT_USE_DIFFUSE_TRANSMISSION {
    bsdf.diffuseBack += scattered * surface.diffuseTransmission * surface.diffuseTransmissionColor;
    scattered *= 1.0 - surface.diffuseTransmission;
  }
  let rebounds = bsdf.uncovered * blocked * split.metal * rtMultipleBounceTint(surface.baseColor, alpha.x);
  bsdf.diffuse = scattered * surface.baseColor + rebounds;
  return bsdf;
}
