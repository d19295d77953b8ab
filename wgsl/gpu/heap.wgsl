// Buffers and images that a shader picks by slot number at run time. An empty slot reads as zero.

#import gpu/table
#import gpu/heap_image

var rtHeapData: texture_2d<u32>;
// Two texels for each slot number: the buffer's record, then the image's.
var rtHeapSlots: texture_2d<u32>;

fn rtHeapTexel(address: u32) -> vec4u {
  return rtTableLoad(rtHeapData, address);
}

fn rtHeapRecord(slot: u32, kind: u32) -> vec4u {
  let isHeld = slot < textureDimensions(rtHeapSlots).y * (RT_TABLE_WIDTH / 2);
  return select(vec4u(), rtTableLoad(rtHeapSlots, 2 * slot + kind), isHeld);
}

// In 32-bit words.
fn rtHeapLength(slot: u32) -> u32 {
  return rtHeapRecord(slot, 0).y;
}

// The `index`th group of four words in a buffer slot, or zero past its end.
fn rtHeapVec4u(slot: u32, index: u32) -> vec4u {
  let record = rtHeapRecord(slot, 0);
  return select(vec4u(), rtHeapTexel(record.x + index), index < (record.y + 3) / 4);
}

fn rtHeapVec4f(slot: u32, index: u32) -> vec4f {
  return bitcast<vec4f>(rtHeapVec4u(slot, index));
}

fn rtHeapU32(slot: u32, index: u32) -> u32 {
  return rtHeapVec4u(slot, index / 4)[index % 4];
}

fn rtHeapF32(slot: u32, index: u32) -> f32 {
  return bitcast<f32>(rtHeapU32(slot, index));
}
