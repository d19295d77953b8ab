// Morphs and then skins the vertices of one primitive, as glTF 2.0 defines them.

#import gpu/grid
#import gpu/heap

const RT_DEFORM_GROUP = 64u;
// Floats written for a vertex: its position, normal and tangent.
const RT_DEFORMED_WIDTH = 10u;

// Each attribute is the heap address of its floats, and how many a vertex has: 0 where it is absent.
struct RtDeform {
  positions: vec2u,
  normals: vec2u,
  tangents: vec2u,
  influences: vec2u,
  morphs: vec2u,
  vertices: u32,
  joints: u32,
  // Morph targets whose weight is not zero.
  targets: u32,
}

var<uniform> rtDeform: RtDeform;
// Three rows for each joint, then the number and weight of each target.
var<storage> rtPose: array<vec4f>;
var<storage, read_write> rtDeformed: array<f32>;

fn rtRestValue(source: vec2u, vertex: u32, component: u32) -> f32 {
  if component >= source.y {
    return 0;
  }
  let at = vertex * source.y + component;
  return bitcast<f32>(rtHeapTexel(source.x + at / 4)[at % 4]);
}

fn rtRestVector(source: vec2u, vertex: u32, first: u32) -> vec3f {
  return vec3f(rtRestValue(source, vertex, first), rtRestValue(source, vertex, first + 1), rtRestValue(source, vertex, first + 2));
}

fn rtRescaled(vector: vec3f) -> vec3f {
  let largest = max(max(abs(vector.x), abs(vector.y)), abs(vector.z));
  return select(vec3f(), normalize(vector / largest), largest > 1e-30);
}

@compute @workgroup_size(RT_DEFORM_GROUP)
fn rtDeformVertices(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let vertex = rtGridIndex(group) * RT_DEFORM_GROUP + lane;
  if vertex >= rtDeform.vertices {
    return;
  }
  var position = rtRestVector(rtDeform.positions, vertex, 0);
  var normal = rtRestVector(rtDeform.normals, vertex, 0);
  var tangent = rtRestVector(rtDeform.tangents, vertex, 0);
  var handedness = rtRestValue(rtDeform.tangents, vertex, 3);

  for (var i = 0u; i < rtDeform.targets; i++) {
    let morph = rtPose[3 * rtDeform.joints + i];
    let first = 9 * u32(morph.x);
    position += morph.y * rtRestVector(rtDeform.morphs, vertex, first);
    normal += morph.y * rtRestVector(rtDeform.morphs, vertex, first + 3);
    tangent += morph.y * rtRestVector(rtDeform.morphs, vertex, first + 6);
  }

  if rtDeform.joints > 0 && rtDeform.influences.y > 0 {
    var rows: mat3x4f;
    for (var i = 0u; i < rtDeform.influences.y; i += 2) {
      let joint = 3 * min(u32(rtRestValue(rtDeform.influences, vertex, i)), rtDeform.joints - 1);
      rows += mat3x4f(rtPose[joint], rtPose[joint + 1], rtPose[joint + 2]) * rtRestValue(rtDeform.influences, vertex, i + 1);
    }
    // The cofactors turn normals as the triangles turn, with no inverse to blow up.
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    position = vec4f(position, 1) * rows;
    normal = normal * cofactors;
    tangent = vec4f(tangent, 0) * rows;
    handedness *= sign(dot(rows[0].xyz, cofactors[0]));
  }

  normal = rtRescaled(normal);
  tangent = rtRescaled(tangent);
  let first = vertex * RT_DEFORMED_WIDTH;
  for (var i = 0u; i < 3; i++) {
    rtDeformed[first + i] = position[i];
    rtDeformed[first + 3 + i] = normal[i];
    rtDeformed[first + 6 + i] = tangent[i];
  }
  rtDeformed[first + 9] = handedness;
}
