// Draws from the path tracer's BSDF and evaluates it, with independent random numbers.
#import common/hash
#import pathtracer/scatter

struct Trial {
  baseColor: vec3f,
  metallic: f32,
  sheenColor: vec3f,
  roughness: f32,
  normal: vec3f,
  ior: f32,
  specular: f32,
  transmission: f32,
  solid: u32,
  inside: u32,
  clearcoat: f32,
  clearcoatRoughness: f32,
  iridescence: f32,
  anisotropy: f32,
  diffuseTransmission: f32,
  cosine: f32,
  lightPdf: f32,
  seed: u32,
}

var<uniform> trial: Trial;
// The bin and weight of a sample, then the value of the BSDF somewhere in bin `index % 256`.
var<storage, read_write> results: array<vec4f>;
var<private> state: u32;

fn random() -> f32 {
  state += 0x9e3779b9u;
  return rtUnitFloat(rtHash(state));
}

fn random2() -> vec2f { return vec2f(random(), random()); }

fn material() -> RtSurface {
  var surface = rtDefaultSurface();
  surface.baseColor = trial.baseColor;
  surface.metallic = trial.metallic;
  surface.sheenColor = trial.sheenColor;
  surface.sheenRoughness = trial.roughness;
  surface.roughness = trial.roughness;
  surface.normal = normalize(trial.normal);
  surface.ior = trial.ior;
  surface.specular = trial.specular;
  surface.transmission = trial.transmission;
  surface.solid = trial.solid != 0u;
  surface.clearcoat = trial.clearcoat;
  surface.clearcoatRoughness = trial.clearcoatRoughness;
  surface.iridescence = trial.iridescence;
  surface.anisotropy = trial.anisotropy;
  surface.diffuseTransmission = trial.diffuseTransmission;
  return surface;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  // Even threads sample and odd ones evaluate, so that the two share no facet.
  state = rtHashWith(trial.seed, id.x);
  let view = vec3f(vec2f(0.8, 0.6) * rtComplement(trial.cosine), trial.cosine);
  let bsdf = rtBsdf(material(), vec3f(0, 0, 1), view, trial.inside == 0u, vec4f(random2(), random2()));
  let channels = vec3f(0.5, 0.3, 0.2);
  if id.x % 2u == 0u {
    let scatter = rtSampleBsdf(bsdf, random(), random2());
    let d = scatter.direction;
    let cell = min(floor(16.0 * vec2f(0.5 - 0.5 * d.z, atan2(d.y, d.x) / RT_TAU + 0.5)), vec2f(15.0));
    let weight = dot(scatter.weight, channels);
    results[id.x] = vec4f(cell.x * 16.0 + cell.y, weight * rtMisWeight(trial.lightPdf, scatter.pdf), weight, length(d));
  } else {
    let bin = id.x / 2u % 256u;
    let direction = rtSampleCap((vec2f(vec2u(bin / 16u, bin % 16u)) + random2()) / 16.0, -1.0);
    results[id.x] = vec4f(f32(bin), 4.0 * RT_PI * dot(rtEvaluateBsdf(bsdf, direction, trial.lightPdf), channels), 0.0, 1.0);
  }
}
