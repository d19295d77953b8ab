// TRACE: finds the hits of the queued rays, and settles the queued shadow rays.

#import rt/search

fn rtTraceRay(index: u32) {
  rtSearch.place = rtWave.readBase + index;
  rtSearch.options = rtOptionsAt(rtSearch.place);
  rtResumeLaunch(rtQueue[rtSearch.place].words.x);
  let options = rtUnpackOptions(rtSearch.options);
  let hit = rtTraverse(rtRayOf(rtQueue[rtSearch.place].start, rtQueue[rtSearch.place].end), options.flags, options.mask);
  rtQueue[rtSearch.place].words.z = bitcast<u32>(hit.t);
  rtCells[rtHitCell(0, index)] = vec4u(bitcast<vec2u>(hit.attributes.xy), hit.instance, hit.record);
  if RT_PROCEDURAL {
    rtCells[rtHitCell(1, index)] = bitcast<vec4u>(hit.attributes);
  }
}

fn rtTraceShadow(index: u32) {
  let start = bitcast<vec4f>(rtCells[rtShadowCell(0, index)]);
  let end = bitcast<vec4f>(rtCells[rtShadowCell(1, index)]);
  let cargo = rtCells[rtShadowCell(2, index)];
  rtResumeLaunch(cargo.w);
  rtSearch.place = RT_NO_PLACE;
  rtSearch.color = bitcast<vec3f>(cargo.xyz);
  rtSearch.options = RT_PLAIN_OPTIONS;
  if RT_SHADOW_OPTIONS {
    rtSearch.options = rtCells[rtShadowCell(3, index)].x;
  }
  let options = rtUnpackOptions(rtSearch.options);
  let hit = rtTraverse(rtRayOf(start, end), options.flags | RT_RAY_FIRST_HIT, options.mask);
  if hit.instance == RT_MISS {
    rtAddToSum(rtLaunch, vec4f(rtSearch.color, 0));
  }
}

override RT_SHADOWS = true;

// Shadow rays go last: they end sooner, so they fill the gaps that the longest rays leave.
@compute @workgroup_size(RT_WORKGROUP)
fn rtTraceKernel(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
  let thread = rtThread(workgroup, local);
  let idle = rtTally.counters.idleThreads;
  let rays = rtTally.counters.rayCount;
  let firstShadow = (idle + rays + RT_WORKGROUP - 1) / RT_WORKGROUP * RT_WORKGROUP;
  if thread - idle < rays {
    rtTraceRay(thread - idle);
  } else if RT_SHADOWS && thread - firstShadow < rtTally.counters.shadowCount {
    rtTraceShadow(thread - firstShadow);
  }
}
