// The second half of RESOLVE: turns one output of the film into rows of pixels, through the resolve stage.

#import rt/film

var<uniform> rtResolvedOutput: u32;
var<storage, read_write> rtResolved: array<vec4f>;

// For a resolve stage: this pixel's mean in any output.
fn rtOutput(output: u32) -> vec4f {
  return select(vec4f(), rtFilmLoad(rtPixelAt(rtLaunch), output), output < rtWave.outputs);
}

@compute @workgroup_size(RT_WORKGROUP)
fn rtResolveKernel(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
  rtLaunch = rtThread(workgroup, local);
  // After a failed wave, the last whole picture stays.
  if rtLaunch >= rtBandPixels() || rtFilmStatus.isFailed != 0 {
    return;
  }
  let pixel = rtPixelAt(rtLaunch);
  var value = rtFilmLoad(pixel, rtResolvedOutput);
  if rtResolvedOutput == 0 {
    value = rtCallResolve(rtWave.corner + pixel, value);
  }
  rtResolved[pixel.y * rtWave.extent.x + pixel.x] = value;
}
