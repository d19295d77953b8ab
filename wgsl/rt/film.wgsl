// One band of a film: the mean of each pixel's samples so far. Kernels of other crates read it too.

#import rt/wave

// Set by the first wave that overflowed, faulted or ran out of turns, and kept until the CPU has dealt with it.
// Later waves are dropped meanwhile, so the film never holds a sample with a ray missing.
struct RtFilmStatus {
  isFailed: u32,
  faults: u32,
  rayPeak: u32,
  shadowPeak: u32,
  launches: u32,
  // Where the film was, in launches: the low word and the high one.
  cursor: array<u32, 2>,
  // Those of all whole waves, beyond the primary ones.
  furtherRays: f32,
}

// A plane for each output, in launch order.
@weak var<storage> rtFilm: array<vec4f>;
@weak var<storage> rtFilmStatus: RtFilmStatus;

// `pixel` counts from the corner of the band. Output 0 is linear premultiplied RGBA.
fn rtFilmLoad(pixel: vec2u, output: u32) -> vec4f {
  let mean = rtFilm[output * rtBandPixels() + rtPlaceOf(pixel)];
  return vec4f(mean.rgb, select(mean.a, 1 - mean.a, output == 0));
}
