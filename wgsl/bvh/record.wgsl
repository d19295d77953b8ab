// Primitives in the order of the leaves, three texels each: the x, the y and the z of its corners. The
// triangle test permutes the axes, which this way is only a matter of which texel it loads.
//
// The fourth words are: the primitive's number in its geometry; the geometry's number and the flags below;
// and the heap address of the geometry. A box has its minimum and maximum as its first two corners.

const RT_RECORDS_IN_ROW = 2048u;

const RT_RECORD_OPAQUE = 0x80000000u;
const RT_RECORD_INACTIVE = 0x40000000u;
const RT_RECORD_TWO_SIDED = 0x20000000u;
const RT_RECORD_GEOMETRY = 0x1fffffffu;

// Set in RtRawHit.record for a hit from the front.
const RT_HIT_FRONT = 0x80000000u;

var rtRecords: texture_2d<u32>;

fn rtRecordCoords(record: u32, axis: u32) -> vec2u {
  return vec2u(record % RT_RECORDS_IN_ROW * 3 + axis, record / RT_RECORDS_IN_ROW);
}

fn rtRecordTexel(record: u32, axis: u32) -> vec4u {
  return textureLoad(rtRecords, rtRecordCoords(record, axis), 0);
}

fn rtRecordAxis(record: u32, axis: u32) -> vec3f {
  return bitcast<vec3f>(rtRecordTexel(record, axis).xyz);
}

// A column a corner, in object space.
fn rtRecordCorners(record: u32) -> mat3x3f {
  return transpose(mat3x3f(rtRecordAxis(record, 0), rtRecordAxis(record, 1), rtRecordAxis(record, 2)));
}
