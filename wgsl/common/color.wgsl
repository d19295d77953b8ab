// Rec. 709 primaries throughout.
fn rtLuminance(rgb: vec3f) -> f32 { return dot(rgb, vec3f(0.2126, 0.7152, 0.0722)); }

fn rtLinearToSrgb(rgb: vec3f) -> vec3f {
  return select(1.055 * pow(max(rgb, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * rgb, rgb <= vec3f(0.0031308));
}

fn rtSrgbToLinear(rgb: vec3f) -> vec3f {
  return select(pow((max(rgb, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4)), rgb / 12.92, rgb <= vec3f(0.04045));
}
