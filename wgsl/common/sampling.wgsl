// Warps from the unit square.
#import common/math

// The largest f32 below 1.
const RT_ALMOST_ONE = 0.99999994;

// Uniform on the unit disc.
fn rtSampleDisc(u: vec2f) -> vec2f {
  let angle = RT_TAU * u.y - RT_PI;
  return sqrt(u.x) * vec2f(cos(angle), sin(angle));
}

// Around +Z, with density z / π.
fn rtSampleCosine(u: vec2f) -> vec3f { return vec3f(rtSampleDisc(u), sqrt(1.0 - u.x)); }

// Uniform over the directions whose z is at least `lowest`: -1 is the sphere.
fn rtSampleCap(u: vec2f, lowest: f32) -> vec3f {
  let z = mix(1.0, lowest, u.x);
  return vec3f(rtSampleDisc(vec2f(max(0.0, 1.0 - z * z), u.y)), z);
}

// Uniform barycentrics of a triangle's second and third corners (Heitz 2019, a low-distortion map).
fn rtSampleTriangle(u: vec2f) -> vec2f {
  return select(vec2f(u.x - 0.5 * u.y, 0.5 * u.y), vec2f(0.5 * u.x, u.y - 0.5 * u.x), u.y > u.x);
}

// Veach's power heuristic: the weight of the strategy with density `own`, which is positive.
fn rtMisWeight(own: f32, other: f32) -> f32 {
  return 1.0 / (1.0 + rtSquare(min(other / own, 1e15)));
}
