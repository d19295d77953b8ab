// GENERATE: runs raygen for as many of the wave's next launches as there is room for.

#import rt/accumulate
#import rt/emit

@compute @workgroup_size(RT_WORKGROUP)
fn rtGenerateKernel(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
  let thread = rtThread(workgroup, local);
  if thread >= rtStarting(rtTally.counters.started, atomicLoad(&rtTally.counters.rays)) {
    return;
  }
  rtLaunch = rtTally.counters.started + thread;
  rtFirstTurn = rtWave.turn;
  for (var output = 0u; output < rtWave.outputs; output++) {
    rtClearSum(output * rtWave.launches + rtLaunch);
  }
  rtCallRaygen(rtLaunchId());
}
