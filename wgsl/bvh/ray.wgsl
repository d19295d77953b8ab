// Rays, their flags, and the compact hit that traversal returns.

// `direction` need not have unit length: distances are in multiples of it.
struct RtRay {
  origin: vec3f,
  tMin: f32,
  direction: vec3f,
  tMax: f32,
}

// `rtExpandHit` (bvh/hit) derives everything else from these fields.
struct RtRawHit {
  // For a triangle, xy weigh its second and third corners. An intersection stage sets all four.
  attributes: vec4f,
  t: f32,
  // RT_MISS when nothing was hit.
  instance: u32,
  // Where the primitive is stored. It means nothing outside bvh/.
  record: u32,
}

const RT_MISS = 0xffffffffu;

// Ray flags. They fit in 8 bits.
const RT_RAY_NONE = 0u;
const RT_RAY_OPAQUE = 1u;
const RT_RAY_NON_OPAQUE = 2u;
const RT_RAY_FIRST_HIT = 4u;
const RT_RAY_SKIP_CLOSEST_HIT = 8u;
const RT_RAY_CULL_BACK = 16u;
const RT_RAY_CULL_FRONT = 32u;

// What `rtOnCandidate` may answer.
const RT_IGNORE = 0u;
const RT_ACCEPT = 1u;
const RT_ACCEPT_AND_END = 2u;
