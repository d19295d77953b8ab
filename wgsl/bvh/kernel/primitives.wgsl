// From a mesh's vertices to its records and their boxes.

#import bvh/kernel/common
#import bvh/mesh
#import bvh/record

struct RtGather {
  // Heap addresses: of the mesh, and of the primitive at each place of the leaves, four a texel.
  mesh: u32,
  order: u32,
  isBoxes: u32,
  // A tree from the CPU has its boxes already.
  writesBoxes: u32,
}

var<uniform> rtGather: RtGather;
var rtRecordsOut: texture_storage_2d<rgba32uint, write>;
var rtTableOut: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(RT_BUILD_GROUP)
fn rtGatherPrimitives(thread: RtThread) {
  let item = rtItem(thread);
  if item >= rtTree.count {
    return;
  }
  let sorted = rtHeapTexel(rtGather.order + item / 4)[item % 4];
  let address = rtHeapTexel(rtGather.mesh).y + select(item, sorted, rtTree.isSorted != 0);
  let primitive = rtHeapTexel(address);
  let triangle = RtTriangle(primitive.xyz, rtGeometryAddress(rtGather.mesh, primitive.w));
  let corners = rtCorners(triangle, RT_POSITION);
  let a = corners[0].xyz;
  let b = corners[1].xyz;
  let c = corners[2].xyz;
  let isActive = rtIsInRange(a) && rtIsInRange(b) && rtIsInRange(c) && (rtGather.isBoxes == 0 || all(a <= b));
  if rtGather.writesBoxes != 0 {
    rtBoxes[item] = RT_EMPTY_BOX;
    if isActive {
      rtBoxes[item] = RtBox(min(a, min(b, c)), max(a, max(b, c)));
    }
  }
  if rtTree.isSorted == 0 {
    return;
  }

  let geometry = rtHeapTexel(triangle.geometry);
  let flags = select(0, RT_RECORD_OPAQUE, geometry.y != 0) | select(0, RT_RECORD_TWO_SIDED, geometry.z != 0)
    | select(RT_RECORD_INACTIVE, 0, isActive);
  let words = vec3u(address - geometry.x, primitive.w | flags, triangle.geometry);
  let record = (rtTree.firstLeaf & RT_LINK_INDEX) + item;
  for (var axis = 0u; axis < 3; axis++) {
    let values = select(vec3u(), bitcast<vec3u>(vec3f(a[axis], b[axis], c[axis])), isActive);
    textureStore(rtRecordsOut, rtRecordCoords(record, axis), vec4u(values, words[axis]));
  }
}

// Keeps the result of a sort, for later refits.
@compute @workgroup_size(RT_BUILD_GROUP)
fn rtStoreOrder(thread: RtThread) {
  let first = 4 * rtItem(thread);
  if first < rtTree.count {
    let at = min(first + vec4u(0, 1, 2, 3), vec4u(rtTree.count - 1));
    let items = vec4u(rtKeys[at.x].w, rtKeys[at.y].w, rtKeys[at.z].w, rtKeys[at.w].w);
    textureStore(rtTableOut, rtTableCoords(rtGather.order + first / 4), items);
  }
}

// Offsets and strides are in floats.
struct RtCopy {
  offset: u32,
  stride: u32,
  components: u32,
  vertices: u32,
  address: u32,
}

var<uniform> rtCopy: RtCopy;
var<storage> rtValues: array<u32>;

fn rtSourceValue(vertex: u32) -> vec4u {
  var value = bitcast<vec4u>(vec4f(0, 0, 0, 1));
  for (var component = 0u; component < rtCopy.components; component++) {
    value[component] = rtValues[rtCopy.offset + min(vertex, rtCopy.vertices - 1) * rtCopy.stride + component];
  }
  return value;
}

// An attribute from a buffer to the heap, a texel a thread.
@compute @workgroup_size(RT_BUILD_GROUP)
fn rtCopyAttribute(thread: RtThread) {
  let item = rtItem(thread);
  let vertex = item << u32(rtCopy.components <= 2);
  if vertex < rtCopy.vertices {
    var texel = rtSourceValue(vertex);
    if rtCopy.components <= 2 {
      texel = vec4u(texel.xy, rtSourceValue(vertex + 1).xy);
    }
    textureStore(rtTableOut, rtTableCoords(rtCopy.address + item), texel);
  }
}
