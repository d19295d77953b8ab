const RT_PI = 3.14159265359;
const RT_TAU = 6.28318530718;

fn rtSquare(x: f32) -> f32 { return x * x; }

fn rtMax3(v: vec3f) -> f32 { return max(v.x, max(v.y, v.z)); }

// The sine of an angle from its cosine, or the reverse.
fn rtComplement(x: f32) -> f32 { return sqrt(max(0.0, 1.0 - x * x)); }

// Columns: two tangents, then the unit normal (Duff et al. 2017, "Building an Orthonormal Basis, Revisited").
fn rtBasis(n: vec3f) -> mat3x3f {
  let s = select(-1.0, 1.0, n.z >= 0.0);
  let a = -1.0 / (s + n.z);
  let b = n.x * n.y * a;
  return mat3x3f(vec3f(1.0 + s * n.x * n.x * a, s * b, -s * n.x), vec3f(b, s + n.y * n.y * a, -n.y), n);
}

// A basis whose first column leans toward `toward`; any basis where that is zero or along the normal.
fn rtBasisToward(n: vec3f, toward: vec3f) -> mat3x3f {
  let flat = toward - n * dot(n, toward);
  let length2 = dot(flat, flat);
  if length2 < 1e-8 { return rtBasis(n); }
  let x = flat * inverseSqrt(length2);
  return mat3x3f(x, cross(n, x), n);
}

// Unit vectors to and from [-1, 1]² (Cigolle et al. 2014).
fn rtToOctahedral(n: vec3f) -> vec2f {
  let p = n.xy / (abs(n.x) + abs(n.y) + abs(n.z));
  return select(p, (1.0 - abs(p.yx)) * select(vec2f(-1.0), vec2f(1.0), p >= vec2f(0.0)), n.z < 0.0);
}

fn rtFromOctahedral(p: vec2f) -> vec3f {
  let z = 1.0 - abs(p.x) - abs(p.y);
  let fold = max(-z, 0.0);
  return normalize(vec3f(p + select(vec2f(fold), vec2f(-fold), p >= vec2f(0.0)), z));
}

// Equirectangular coordinates: v = 0 is straight up and u = 0.5 is +X.
fn rtToEquirect(d: vec3f) -> vec2f {
  // atan2(0, 0) is undefined in WGSL.
  let x = select(d.x, 1e-9, d.x == 0.0);
  return vec2f(0.5 + atan2(d.z, x) / RT_TAU, acos(clamp(d.y, -1.0, 1.0)) / RT_PI);
}

fn rtFromEquirect(uv: vec2f) -> vec3f {
  let azimuth = (uv.x - 0.5) * RT_TAU;
  let polar = uv.y * RT_PI;
  return vec3f(cos(azimuth) * sin(polar), cos(polar), sin(azimuth) * sin(polar));
}
