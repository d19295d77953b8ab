// The heap's images. They lie side by side in an array texture, with no border between them.
//
// A record is: x | y << 16; width | height << 16; flags | last mip level << 8 | layer << 16; and the address
// in the heap of the records of the later mip levels.

#import gpu/heap

// The flags. The two lowest bits are the wrap of u: 0 repeats, 1 clamps, 2 mirrors.
const RT_HEAP_WRAP_V_SHIFT = 2u;
const RT_HEAP_NEAREST = 16u;
const RT_HEAP_SRGB = 32u;
const RT_HEAP_FLOAT = 64u;

// Two views of one texture.
var rtHeapLinear: texture_2d_array<f32>;
var rtHeapSrgb: texture_2d_array<f32>;
var rtHeapFloat: texture_2d_array<f32>;
var rtHeapSampler: sampler;

fn rtHeapHalves(word: u32) -> vec2u {
  return vec2u(word & 0xffff, word >> 16);
}

// `texel` is at most one outside the image.
fn rtHeapFetch(record: vec4u, texel: vec2i, repeats: vec2<bool>) -> vec4f {
  let size = vec2i(rtHeapHalves(record.y));
  let inside = clamp(texel, vec2i(), size - 1);
  let at = rtHeapHalves(record.x) + vec2u(select(inside, size - 1 - inside, repeats & (inside != texel)));
  let layer = record.z >> 16;
  if (record.z & RT_HEAP_FLOAT) != 0 {
    return textureLoad(rtHeapFloat, at, layer, 0);
  }
  if (record.z & RT_HEAP_SRGB) != 0 {
    return textureLoad(rtHeapSrgb, at, layer, 0);
  }
  return textureLoad(rtHeapLinear, at, layer, 0);
}

fn rtHeapFilter(record: vec4u, uv: vec2f) -> vec4f {
  let size = vec2f(rtHeapHalves(record.y));
  let wrap = vec2u(record.z, record.z >> RT_HEAP_WRAP_V_SHIFT) & vec2u(3);
  let repeats = wrap == vec2u();
  let folded = select(saturate(uv), 1 - abs(2 * fract(uv / 2) - 1), wrap == vec2u(2));
  var at = select(folded, fract(uv), repeats) * size;
  if (record.z & RT_HEAP_NEAREST) != 0 {
    at = min(floor(at), size - 1) + 0.5;
  }

  // The sampler does it, unless its four texels would reach into a neighbour or it cannot filter the format.
  if all(at >= vec2f(0.5)) && all(at <= size - 0.5) && (record.z & RT_HEAP_FLOAT) == 0 {
    let coords = (vec2f(rtHeapHalves(record.x)) + at) / vec2f(textureDimensions(rtHeapLinear));
    if (record.z & RT_HEAP_SRGB) != 0 {
      return textureSampleLevel(rtHeapSrgb, rtHeapSampler, coords, record.z >> 16, 0);
    }
    return textureSampleLevel(rtHeapLinear, rtHeapSampler, coords, record.z >> 16, 0);
  }
  let corner = floor(at - 0.5);
  var sum = vec4f();
  for (var tap = 0; tap < select(4, 0, record.y == 0); tap++) {
    let texel = corner + vec2f(f32(tap & 1), f32(tap >> 1));
    let weight = 1 - abs(at - 0.5 - texel);
    sum += weight.x * weight.y * rtHeapFetch(record, vec2i(texel), repeats);
  }
  return sum;
}

fn rtHeapSize(slot: u32) -> vec2u {
  return rtHeapHalves(rtHeapRecord(slot, 1).y);
}

// One texel of the full-size image, clamped to its edge.
fn rtHeapLoad(slot: u32, texel: vec2i) -> vec4f {
  let record = rtHeapRecord(slot, 1);
  return select(rtHeapFetch(record, texel, vec2(false)), vec4f(), record.y == 0);
}

// Linear RGBA from the full-size image, wrapped and filtered as the slot says. (0, 0) is the top left.
fn rtHeapSample(slot: u32, uv: vec2f) -> vec4f {
  return rtHeapFilter(rtHeapRecord(slot, 1), uv);
}

// As rtHeapSample, blended between mip levels.
fn rtHeapSampleLevel(slot: u32, uv: vec2f, level: f32) -> vec4f {
  let first = rtHeapRecord(slot, 1);
  let clamped = clamp(level, 0, f32((first.z >> 8) & 0xff));
  var sum = vec4f();
  for (var at = u32(clamped); at <= u32(ceil(clamped)); at++) {
    var record = first;
    if at > 0 {
      record = rtHeapTexel(first.w + at - 1);
    }
    sum += (1 - abs(clamped - f32(at))) * rtHeapFilter(record, uv);
  }
  return sum;
}
