// A mesh in the heap. Its first texel holds its root node and the address of its primitives; then come
// RT_GEOMETRY_TEXELS for each geometry:
// - the address of the geometry's first primitive, whether it is opaque, and whether rays never cull it;
// - for each attribute, the address of its values and its number of components, 0 if it is absent.
// A primitive is a texel: three vertex numbers and its geometry's number. A value of one or two components
// takes half a texel, and a longer one a whole texel.

#import gpu/heap

const RT_POSITION = 0u;
const RT_NORMAL = 1u;
const RT_TANGENT = 2u;
const RT_UV0 = 3u;
const RT_UV1 = 4u;
const RT_COLOR = 5u;
// RT_CUSTOM + n is the attribute `custom<n>`.
const RT_CUSTOM = 6u;
const RT_GEOMETRY_TEXELS = 16u;

// A triangle whose vertex numbers have been looked up, to read several attributes from.
struct RtTriangle {
  vertices: vec3u,
  // The heap address of its geometry.
  geometry: u32,
}

fn rtGeometryAddress(mesh: u32, geometry: u32) -> u32 {
  return mesh + 1 + geometry * RT_GEOMETRY_TEXELS;
}

fn rtTriangleAt(geometry: u32, primitive: u32) -> RtTriangle {
  return RtTriangle(rtHeapTexel(rtHeapTexel(geometry).x + primitive).xyz, geometry);
}

fn rtAttributeTexel(triangle: RtTriangle, slot: u32) -> vec4u {
  return rtHeapTexel(triangle.geometry + 1 + min(slot, RT_GEOMETRY_TEXELS - 2));
}

fn rtHasAttribute(triangle: RtTriangle, slot: u32) -> bool {
  return rtAttributeTexel(triangle, slot).y != 0;
}

fn rtVertexValue(source: vec4u, vertex: u32) -> vec4f {
  let isNarrow = source.y <= 2;
  let texel = bitcast<vec4f>(rtHeapTexel(source.x + (vertex >> u32(isNarrow))));
  return select(texel, vec4f(select(texel.xy, texel.zw, (vertex & 1) != 0), 0, 1), isNarrow);
}

// A column a corner, in object space. Components that the attribute lacks read as in (0, 0, 0, 1).
fn rtCorners(triangle: RtTriangle, slot: u32) -> mat3x4f {
  let source = rtAttributeTexel(triangle, slot);
  if source.y == 0 {
    return mat3x4f(vec4f(0, 0, 0, 1), vec4f(0, 0, 0, 1), vec4f(0, 0, 0, 1));
  }
  let at = triangle.vertices;
  return mat3x4f(rtVertexValue(source, at.x), rtVertexValue(source, at.y), rtVertexValue(source, at.z));
}
