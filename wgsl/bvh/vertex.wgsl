// Vertex attributes, for a hit or for any triangle of the TLAS.

#import bvh/hit
#import bvh/mesh

fn rtHitTriangle(hit: RtHit) -> RtTriangle {
  return rtTriangleAt(rtRecordTexel(hit.record, 2).w, hit.primitive);
}

fn rtTriangle(instance: u32, geometry: u32, primitive: u32) -> RtTriangle {
  return rtTriangleAt(rtGeometryAddress(rtInstances[instance].mesh, geometry), primitive);
}

// A value that is the same at all three corners comes back exactly.
fn rtInterpolate(triangle: RtTriangle, slot: u32, barycentrics: vec2f) -> vec4f {
  let corners = rtCorners(triangle, slot);
  return corners[0] + (corners[1] - corners[0]) * barycentrics.x + (corners[2] - corners[0]) * barycentrics.y;
}

fn rtAttribute(hit: RtHit, slot: u32) -> vec4f {
  return rtInterpolate(rtHitTriangle(hit), slot, hit.barycentrics);
}
