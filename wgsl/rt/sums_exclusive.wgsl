// The sums of a pipeline whose stages emit at most one ray of each kind. Only one thread at a time then works
// for a launch, so plain additions are safe.

#import rt/counters

struct RtTally {
  counters: RtCounters,
  sums: array<vec4f>,
}

var<storage, read_write> rtTally: RtTally;

fn rtClearSum(index: u32) {
  rtTally.sums[index] = vec4f();
}

fn rtAddToSum(index: u32, value: vec4f) {
  rtTally.sums[index] += value;
}
