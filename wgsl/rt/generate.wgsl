// GENERATE: runs raygen for each launch of the wave.

#import rt/accumulate
#import rt/emit

@compute @workgroup_size(RT_WORKGROUP)
fn rtGenerateKernel(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
  rtLaunch = rtThread(workgroup, local);
  if rtLaunch >= rtWave.launches {
    return;
  }
  for (var output = 0u; output < rtWave.outputs; output++) {
    rtClearSum(output * rtWave.launches + rtLaunch);
  }
  rtCallRaygen(rtLaunchId());
}
