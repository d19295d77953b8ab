// The sums of a pipeline in which any number of threads may add to one launch at once.

#import rt/counters

struct RtTally {
  counters: RtCounters,
  sums: array<atomic<u32>>,
}

var<storage, read_write> rtTally: RtTally;

fn rtClearSum(index: u32) {
  for (var lane = 0u; lane < 4; lane++) {
    atomicStore(&rtTally.sums[4 * index + lane], 0);
  }
}

// WGSL has no float atomics. A thread takes the sum out, adds to it and puts it back, and carries on with
// whatever it displaced. Under contention that adds in pairs, where compare-and-swap would let one thread
// through at a time.
fn rtAddToSum(index: u32, value: vec4f) {
  for (var lane = 0u; lane < 4; lane++) {
    let sum = &rtTally.sums[4 * index + lane];
    for (var carried = bitcast<u32>(value[lane]); carried != 0;) {
      carried = atomicExchange(sum, bitcast<u32>(bitcast<f32>(carried) + bitcast<f32>(atomicExchange(sum, 0))));
    }
  }
}
