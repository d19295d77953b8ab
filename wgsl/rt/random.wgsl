// Well-spread random numbers for stages, with no state to carry in the payload.

#import common/sobol
#import rt/wave

var<private> rtDraws: u32;

// In [0, 1)². The nth call of a stage at one depth steps through one Owen-scrambled Sobol sequence as a pixel's
// samples go by. Rays of one launch and depth get the same numbers; mix something of the ray into `rtSobol`'s
// seed where they should not.
fn rtRandom2() -> vec2f {
  let id = rtLaunchId();
  rtDraws++;
  let stage = 2 * rtDepth() + rtWave.isShading;
  return rtSobol(rtSampleIndex(), rtHashWith(rtHashWith(rtHashWith(rtHashWith(rtHash(id.x), id.y), id.z), stage), rtDraws));
}

fn rtRandom() -> f32 {
  return rtRandom2().x;
}
