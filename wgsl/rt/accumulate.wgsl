// How stages add to the picture, and to a buffer of their own.

#import rt/queues

// Output 0 is the picture, and the fourth number of its sum is transparency, so that zeros are opaque black.
fn rtAccumulateTo(output: u32, value: vec4f) {
  if output >= rtWave.outputs {
    rtFault(RT_FAULT_OUTPUT);
    return;
  }
  rtAddToSum(output * rtWave.launches + rtLaunch, value);
}

fn rtAccumulate(color: vec3f) {
  rtAddToSum(rtLaunch, vec4f(color, 0));
}

// The pixel's alpha is 1 less the sum of these.
fn rtAccumulateTransparency(amount: f32) {
  rtAddToSum(rtLaunch, vec4f(0, 0, 0, amount));
}

// The floats that a call gives as `sums`.
var<storage, read_write> rtSums: array<atomic<u32>>;

// As rtAddToSum of rt/sums_shared. They cannot share code, since core WGSL passes no pointer to storage.
fn rtAddSum(index: u32, value: f32) {
  if index >= arrayLength(&rtSums) {
    rtFault(RT_FAULT_SUM_INDEX);
    return;
  }
  let sum = &rtSums[index];
  for (var carried = bitcast<u32>(value); carried != 0;) {
    carried = atomicExchange(sum, bitcast<u32>(bitcast<f32>(carried) + bitcast<f32>(atomicExchange(sum, 0))));
  }
}
