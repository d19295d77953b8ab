// From what the user gave for each instance to what traversal reads, and its box.

#import bvh/instance
#import bvh/kernel/common
#import gpu/heap

struct RtInstanceSource {
  // The heap address of the mesh.
  mesh: u32,
  // The mask and the flags. A free place has mask 0.
  flags: u32,
  customIndex: u32,
  hitGroup: u32,
}

var<storage> rtSources: array<RtInstanceSource>;
var<storage> rtTransforms: array<mat4x4f>;
var<storage, read_write> rtInstancesOut: array<RtInstance>;

// An instance whose transform is not finite or has no inverse gets mask 0, and so is never hit.
@compute @workgroup_size(RT_BUILD_GROUP)
fn rtPlaceInstances(thread: RtThread) {
  let item = rtItem(thread);
  if item >= arrayLength(&rtSources) {
    return;
  }
  let source = rtSources[item];
  let m = rtTransforms[item];
  // Unit-sized columns keep the determinant in range at any scale.
  let sizes = vec3f(rtLargest(abs(m[0].xyz)), rtLargest(abs(m[1].xyz)), rtLargest(abs(m[2].xyz)));
  let x = m[0].xyz / sizes.x;
  let y = m[1].xyz / sizes.y;
  let z = m[2].xyz / sizes.z;
  let determinant = dot(x, cross(y, z));
  let divisors = determinant * sizes;
  let isFinite = rtIsInRange(m[0].xyz) && rtIsInRange(m[1].xyz) && rtIsInRange(m[2].xyz) && rtIsInRange(m[3].xyz);
  let isActive = isFinite && all(sizes > vec3f(1 / RT_MAX_COORDINATE)) && abs(determinant) > 0x1p-22f;

  let inverse = mat3x4f(
    vec4f(cross(y, z) / divisors.x, m[3].x),
    vec4f(cross(z, x) / divisors.y, m[3].y),
    vec4f(cross(x, y) / divisors.z, m[3].z),
  );
  let info = vec4u(rtHeapTexel(source.mesh).x, select(0, source.flags, isActive), source.customIndex, source.hitGroup);
  let rows = transpose(m);
  rtInstancesOut[item] = RtInstance(inverse, info, mat3x4f(rows[0], rows[1], rows[2]), source.mesh);
}

fn rtWorldBox(instance: u32, child: RtChild) -> RtBox {
  let rows = rtInstances[instance].worldFromObject;
  let centre = vec4f(child.centre, 1) * rows;
  // The margin covers the rounding of this transform and of its inverse.
  let padded = vec4f(child.extent + (abs(child.centre) + child.extent) * 0x1p-20f, 0);
  let extent = padded * mat3x4f(abs(rows[0]), abs(rows[1]), abs(rows[2])) + abs(centre) * 0x1p-23f;
  if child.extent.x < 0 || !rtIsInRange(abs(centre) + extent) {
    return RT_EMPTY_BOX;
  }
  return RtBox(centre - extent, centre + extent);
}

fn rtInstanceBox(instance: u32) -> RtBox {
  let info = rtInstances[instance].info;
  if (info.y & 0xff) == 0 {
    return RT_EMPTY_BOX;
  }
  let children = rtChildren(info.x);
  return rtUnion(rtWorldBox(instance, children[0]), rtWorldBox(instance, children[1]));
}

@compute @workgroup_size(RT_BUILD_GROUP)
fn rtBoxInstances(thread: RtThread) {
  let item = rtItem(thread);
  if item < rtTree.count {
    rtBoxes[item] = rtInstanceBox(select(item, rtKeys[item].w, rtTree.isSorted != 0));
  }
}
