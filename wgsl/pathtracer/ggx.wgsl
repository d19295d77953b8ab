// The GGX microfacet distribution, in a frame whose normal is +Z. `wo` points to the viewer and is
// above the surface; `alpha` holds the widths along X and Y.
#import common/sampling

// Anything smoother is a mirror, which light samples cannot reach.
const RT_MIRROR_ALPHA = 1e-3;
// Stands for a mirror's infinite density.
const RT_MIRROR_PDF = 1e30;

fn rtIsMirror(alpha: vec2f) -> bool { return alpha.x < RT_MIRROR_ALPHA; }

// A facet that `wo` sees, in proportion to its projected area (Dupuy and Benyoub 2023).
fn rtSampleFacet(wo: vec3f, alpha: vec2f, u: vec2f) -> vec3f {
  if rtIsMirror(alpha) { return vec3f(0.0, 0.0, 1.0); }
  let stretched = normalize(vec3f(wo.xy * alpha, wo.z));
  let h = rtSampleCap(u, -stretched.z) + stretched;
  return normalize(vec3f(h.xy * alpha, max(h.z, 1e-7)));
}

// |w.z| (1 + 2Λ(w)), with Smith's Λ.
fn rtSmithLength(w: vec3f, alpha: vec2f) -> f32 { return length(vec3f(w.xy * alpha, w.z)); }

// The density of rtSampleFacet, divided by dot(wo, h).
fn rtFacetDensity(wo: vec3f, h: vec3f, alpha: vec2f) -> f32 {
  let slope = vec3f(h.xy / alpha, h.z);
  let distribution = 1.0 / (RT_PI * alpha.x * alpha.y * rtSquare(dot(slope, slope)));
  return 2.0 * distribution / (wo.z + rtSmithLength(wo, alpha));
}

// The density of the direction that facet `h` reflects `wo` into.
fn rtReflectionPdf(wo: vec3f, h: vec3f, alpha: vec2f) -> f32 {
  if rtIsMirror(alpha) { return RT_MIRROR_PDF; }
  return 0.25 * rtFacetDensity(wo, h, alpha);
}

// The density of `wi`, which facet `h` refracts `wo` into (Walter et al. 2007).
fn rtRefractionPdf(wo: vec3f, wi: vec3f, h: vec3f, alpha: vec2f, eta: f32) -> f32 {
  if rtIsMirror(alpha) || eta == 1.0 { return RT_MIRROR_PDF; }
  let jacobian = eta * eta * abs(dot(wi, h)) / max(rtSquare(dot(wo, h) + eta * dot(wi, h)), 1e-12);
  return rtFacetDensity(wo, h, alpha) * dot(wo, h) * jacobian;
}

// The chance that light leaves along `wi` without meeting a second facet: the height-correlated
// G2 / G1 (Heitz 2014). It is 0 below the surface.
fn rtEscape(wo: vec3f, wi: vec3f, alpha: vec2f) -> f32 {
  let z = max(wi.z, 0.0);
  let outgoing = rtSmithLength(wo, alpha);
  return z * (outgoing + wo.z) / (outgoing * z + rtSmithLength(wi, alpha) * wo.z + 1e-20);
}
