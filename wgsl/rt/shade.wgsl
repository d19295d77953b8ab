// SHADE: runs the closest-hit, miss or unoccluded stage of each ray.

#import rt/accumulate
#import rt/emit
#import rt/search

// With one miss stage, the index is not looked at.
override RT_MISS_STAGES = 1u;

@compute @workgroup_size(RT_WORKGROUP)
fn rtShadeKernel(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
  let index = rtThread(workgroup, local) - rtTally.counters.idleThreads;
  if index >= rtTally.counters.rayCount {
    return;
  }
  let place = rtWave.readBase + index;
  let queued = rtQueue[place];
  let options = rtOptionsAt(place);
  let cell = rtCells[rtHitCell(0, index)];
  let ray = rtRayOf(queued.start, queued.end);
  rtResumeLaunch(queued.words.x);

  if cell.z != RT_MISS {
    if (options & RT_RAY_SKIP_CLOSEST_HIT) == 0 {
      var raw = RtRawHit(vec4f(bitcast<vec2f>(cell.xy), 0, 0), bitcast<f32>(queued.words.z), cell.z, cell.w);
      if RT_PROCEDURAL {
        raw.attributes = bitcast<vec4f>(rtCells[rtHitCell(1, index)]);
      }
      let hit = rtExpandHit(ray, raw);
      rtCallClosestHit(rtHitGroup(options, raw, hit), ray, hit, queued.payload);
    }
  } else if (options & RT_OPTION_QUERY) != 0 {
    rtCallUnoccluded(ray, queued);
  } else {
    let stage = select(0, rtUnpackOptions(options).missIndex, RT_MISS_STAGES > 1);
    if stage >= max(RT_MISS_STAGES, 1) {
      rtFault(RT_FAULT_MISS_INDEX);
    }
    rtCallMiss(stage, ray, queued.payload);
  }
}
