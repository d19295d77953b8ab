// PREP: closes the queues that the last kernel filled, and sizes the next two dispatches.

#import rt/counters
#import rt/wave

// Three words for TRACE, then three for SHADE.
var<storage, read_write> rtArguments: array<u32, 6>;
var<storage, read_write> rtTally: RtCounters;

fn rtSetArguments(first: u32, workgroups: u32) {
  rtArguments[first] = min(workgroups, RT_GRID_ROW);
  rtArguments[first + 1] = (workgroups + RT_GRID_ROW - 1) / RT_GRID_ROW;
  rtArguments[first + 2] = 1;
}

@compute @workgroup_size(1)
fn rtPrepKernel() {
  let older = atomicExchange(&rtTally.rays, 0);
  var counts = vec2u(older + atomicExchange(&rtTally.primaries, 0), atomicExchange(&rtTally.shadows, 0));
  let starting = rtStarting(rtTally.started, older);
  rtTally.started += starting;
  rtTally.furtherRays += older;
  rtTally.idleThreads = select(0, (0 - older) % RT_WORKGROUP, counts.x > older);
  rtTally.rayPeak = max(rtTally.rayPeak, counts.x);
  rtTally.shadowPeak = max(rtTally.shadowPeak, counts.y);
  // A wave that has overflowed will be done again, so the rest of it would be wasted.
  if rtTally.rayPeak > rtWave.rayCapacity || rtTally.shadowPeak > rtWave.shadowCapacity {
    counts = vec2u();
  }
  rtTally.rayCount = counts.x;
  rtTally.shadowCount = counts.y;
  let workgroups = (counts + vec2u(rtTally.idleThreads, 0) + RT_WORKGROUP - 1) / RT_WORKGROUP;
  rtSetArguments(0, workgroups.x + workgroups.y);
  rtSetArguments(3, workgroups.x);
}
