// Shuffled, Owen-scrambled Sobol points (Burley 2020, "Practical Hash-based Owen Scrambling").
#import common/hash

// Each bit is flipped by a hash of the bits below it (Laine-Karras, with Vegdahl's 2021 constants).
fn rtScrambleUpward(value: u32, seed: u32) -> u32 {
  var x = value;
  x ^= x * 0x3d20adeau;
  x = (x + seed) * ((seed >> 16u) | 1u);
  x ^= x * 0x05526c56u;
  return x ^ (x * 0x53a22864u);
}

// Point `index` of a sequence in [0, 1)² whose every aligned power-of-two run is stratified.
// Different seeds give independent sequences: use one for each pixel and each pair of decisions.
fn rtSobol(index: u32, seed: u32) -> vec2f {
  let key = rtHash(seed);
  let shuffled = reverseBits(rtScrambleUpward(reverseBits(index), key));
  // The second generator matrix is Pascal's triangle mod 2, which factors into five steps (Ahmed 2024).
  var y = shuffled ^ (shuffled >> 16u);
  y ^= (y & 0xff00ff00u) >> 8u;
  y ^= (y & 0xf0f0f0f0u) >> 4u;
  y ^= (y & 0xccccccccu) >> 2u;
  y ^= (y & 0xaaaaaaaau) >> 1u;
  return vec2f(
    rtUnitFloat(reverseBits(rtScrambleUpward(shuffled, key * 0x2c1b3c6du + 0x297a2d39u))),
    rtUnitFloat(reverseBits(rtScrambleUpward(y, rtHash(key)))),
  );
}
