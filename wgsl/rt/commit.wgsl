// The first half of RESOLVE: folds the sums of a complete wave into the film.

#import rt/counters
#import rt/film

struct RtCommit {
  // Of the wave's first launch.
  cursor: vec2u,
  // How many samples the pixel of the first launch has already.
  samples: u32,
  // Zero for a dispatch, which has no film.
  outputs: u32,
}

struct RtTally {
  counters: RtCounters,
  sums: array<vec4f>,
}

var<uniform> rtCommit: RtCommit;
var<storage, read_write> rtTally: RtTally;
var<storage, read_write> rtFilm: array<vec4f>;
var<storage, read_write> rtFilmStatus: RtFilmStatus;

@compute @workgroup_size(RT_WORKGROUP)
fn rtCommitKernel(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
  let first = rtThread(workgroup, local);
  let peaks = vec2u(rtTally.counters.rayPeak, rtTally.counters.shadowPeak);
  let faults = atomicLoad(&rtTally.counters.faults);
  let isCutShort = rtTally.counters.started < rtWave.launches;
  if faults != 0 || isCutShort || any(peaks > vec2u(rtWave.rayCapacity, rtWave.shadowCapacity)) {
    if first == 0 && rtFilmStatus.isFailed == 0 {
      rtFilmStatus = RtFilmStatus(1, faults, peaks.x, peaks.y, rtWave.launches, array(rtCommit.cursor.x, rtCommit.cursor.y), 0);
    }
    return;
  }
  let pixels = rtBandPixels();
  if first >= min(rtWave.launches, pixels) || rtFilmStatus.isFailed != 0 {
    return;
  }

  if first == 0 {
    rtFilmStatus.furtherRays += f32(rtTally.counters.furtherRays);
  }

  let place = rtWave.firstPixel + first;
  let before = rtCommit.samples + place / pixels;
  for (var output = 0u; output < rtCommit.outputs; output++) {
    var sum = vec4f();
    var added = 0.0;
    for (var launch = first; launch < rtWave.launches; launch += pixels) {
      sum += rtTally.sums[output * rtWave.launches + launch];
      added += 1;
    }
    let at = output * pixels + place % pixels;
    // The first sample replaces what was there, so a film that starts again needs no clearing.
    var mean = sum / added;
    if before > 0 {
      mean = rtFilm[at] + (mean - rtFilm[at]) * (added / (f32(before) + added));
    }
    rtFilm[at] = mean;
  }
}
