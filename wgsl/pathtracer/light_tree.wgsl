// Picks one of many lights in proportion to what it may add at a point (Conty Estevez and Kulla 2018,
// "Importance Sampling of Many Lights"). crate/pathtracer/src/lights builds the tree.
#import common/sampling
#import gpu/heap
#import pathtracer/settings

// A link with this bit names a record. Any other is the number of leaves left of its node's split,
// which no other node shares; the node is four texels, two for each child.
const RT_LEAF = 0x80000000u;
// Marks the record of a point or spot light.
const RT_PUNCTUAL = 0xffffffffu;

struct RtReceiver {
  position: vec3f,
  // Zero where light from behind counts too.
  normal: vec3f,
}

struct RtBranch {
  importance: f32,
  link: u32,
}

// cos(max(0, a - b)) from the cosines of a and b.
fn rtCosineBeyond(a: f32, b: f32) -> f32 {
  return select(a * b + rtComplement(a) * rtComplement(b), 1.0, a >= b);
}

fn rtBranch(address: u32, receiver: RtReceiver) -> RtBranch {
  let sphere = bitcast<vec4f>(rtHeapTexel(address));
  // Intensity; the axis of a double cone of normals; the cosines of its spread and of the beams; link.
  let words = rtHeapTexel(address + 1u);
  let cone = unpack2x16snorm(words.z);
  let offset = sphere.xyz - receiver.position;
  let distance2 = max(dot(offset, offset), 1e-30);
  let toward = offset * inverseSqrt(distance2);
  let radius2 = sphere.w * sphere.w;
  let subtended = select(-1.0, sqrt(max(0.0, 1.0 - radius2 / distance2)), distance2 > radius2);

  let alongAxis = abs(dot(rtFromOctahedral(unpack2x16snorm(words.y)), toward));
  let leaving = rtCosineBeyond(rtCosineBeyond(alongAxis, cone.x), subtended);
  // The margin covers the rounding of the normal in the payload.
  var arriving = max(0.0, rtCosineBeyond(dot(receiver.normal, toward), subtended) + 0.03);
  if all(receiver.normal == vec3f(0.0)) { arriving = 1.0; }
  let importance = bitcast<f32>(words.x) * leaving * arriving / max(distance2, 0.25 * radius2);
  return RtBranch(select(0.0, min(importance, 1e30), leaving > cone.y), words.w);
}

// Walks to the leaf of rank `rank`, or where that is RT_LEAF to the one that `random` picks.
// Returns its record, and the chance of picking it as `importance`.
fn rtWalkLights(receiver: RtReceiver, random: f32, rank: u32) -> RtBranch {
  var link = rtPath.lights.root;
  var chance = 1.0;
  var u = random;
  while link < RT_LEAF {
    let address = rtPath.lights.nodes + 4u * (link - 1u);
    let left = rtBranch(address, receiver);
    let right = rtBranch(address + 2u, receiver);
    let total = left.importance + right.importance;
    if !(total > 1e-36) { return RtBranch(0.0, 0u); }
    let split = left.importance / total;
    let goLeft = select(rank < link, u < split, rank == RT_LEAF);
    let share = select(1.0 - split, split, goLeft);
    u = min(select(u - split, u, goLeft) / max(share, 1e-20), RT_ALMOST_ONE);
    chance *= share;
    link = select(right.link, left.link, goLeft);
  }
  return RtBranch(chance, link - RT_LEAF);
}
