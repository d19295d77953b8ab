// Mixes all 32 bits, one to one (Wellons's "lowbias32" constants).
fn rtHash(value: u32) -> u32 {
  var x = value;
  x = (x ^ (x >> 16u)) * 0x21f0aaadu;
  x = (x ^ (x >> 15u)) * 0x735a2d97u;
  return x ^ (x >> 15u);
}

// Folds one more value into a seed.
fn rtHashWith(seed: u32, value: u32) -> u32 {
  return rtHash(seed ^ (value * 0x9e3779b9u + 0x7f4a7c15u));
}

// The top 24 bits as a number in [0, 1).
fn rtUnitFloat(bits: u32) -> f32 { return f32(bits >> 8u) / 16777216.0; }
