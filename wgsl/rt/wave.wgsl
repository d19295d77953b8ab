// A wave: the launches that go through the five kernels together, and the place of each in the picture.

#import gpu/grid

const RT_WORKGROUP = 128u;

struct RtWave {
  size: vec3u,
  // The sample of the wave's first launch.
  firstSample: u32,
  // The band of the picture that the wave is in. The layers of a 3D dispatch lie one below the other.
  corner: vec2u,
  extent: vec2u,
  // The place in the band of the wave's first launch. A wave that passes the band's end starts the next sample.
  firstPixel: u32,
  launches: u32,
  outputs: u32,
  // How often the wave has been through PREP, TRACE and SHADE.
  turn: u32,
  maxDepth: u32,
  // GENERATE starts launches until this many are under way.
  underWay: u32,
  rayCapacity: u32,
  shadowCapacity: u32,
  // How many one call of a stage may emit.
  maxRays: u32,
  maxShadows: u32,
  // The half of the ray queue that is read, and the half that is filled.
  readBase: u32,
  writeBase: u32,
  // Tells SHADE from GENERATE, since both work at depth 0.
  isShading: u32,
}

var<uniform> rtWave: RtWave;

// The launch in the wave that this thread works for, and the turn in which it started.
var<private> rtLaunch: u32;
var<private> rtFirstTurn: u32;

// Rays carry both in one word.
const RT_LAUNCH_BITS = 24u;

fn rtPackLaunch() -> u32 {
  return rtLaunch | (rtFirstTurn << RT_LAUNCH_BITS);
}

fn rtResumeLaunch(word: u32) {
  rtLaunch = extractBits(word, 0, RT_LAUNCH_BITS);
  rtFirstTurn = word >> RT_LAUNCH_BITS;
}

// How many launches GENERATE starts, when `started` have been and `rays` of theirs go on.
fn rtStarting(started: u32, rays: u32) -> u32 {
  return min(rtWave.launches - started, max(rtWave.underWay, rays) - rays);
}

// Launches go down the columns of strips this high, so that neighbouring threads trace neighbouring pixels.
const RT_STRIP = 8u;

fn rtPixelAt(place: u32) -> vec2u {
  let inStrip = rtWave.extent.x * min(rtWave.extent.y, RT_STRIP);
  let top = place / inStrip * RT_STRIP;
  let rest = place % inStrip;
  let height = rtWave.extent.y - top;
  if height >= RT_STRIP {
    return vec2u(rest / RT_STRIP, top + rest % RT_STRIP);
  }
  return vec2u(rest / height, top + rest % height);
}

fn rtPlaceOf(pixel: vec2u) -> u32 {
  let top = pixel.y / RT_STRIP * RT_STRIP;
  return top * rtWave.extent.x + pixel.x * min(rtWave.extent.y - top, RT_STRIP) + pixel.y - top;
}

fn rtBandPixels() -> u32 {
  return rtWave.extent.x * rtWave.extent.y;
}

fn rtThread(workgroup: vec3u, local: u32) -> u32 {
  return rtGridIndex(workgroup) * RT_WORKGROUP + local;
}

fn rtLaunchSize() -> vec3u {
  return rtWave.size;
}

fn rtLaunchId() -> vec3u {
  let pixel = rtWave.corner + rtPixelAt((rtWave.firstPixel + rtLaunch) % rtBandPixels());
  if rtWave.size.z > 1 {
    return vec3u(pixel.x, pixel.y % rtWave.size.y, pixel.y / rtWave.size.y);
  }
  return vec3u(pixel, 0);
}

// Which of its pixel's samples this launch is.
fn rtSampleIndex() -> u32 {
  return rtWave.firstSample + (rtWave.firstPixel + rtLaunch) / rtBandPixels();
}

// The generation of the ray: 0 for a primary one.
fn rtDepth() -> u32 {
  return rtWave.turn - rtFirstTurn;
}
