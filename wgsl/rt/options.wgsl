// What Vulkan's traceRay takes besides the ray.

// Start from rtRayOptions(), since a mask of zero hits nothing.
struct RtRayOptions {
  // RT_RAY_ flags.
  flags: u32,
  // The ray sees the instances whose mask shares one of these 8 bits.
  mask: u32,
  // The hit group is the instance's offset + this offset + this stride × the geometry's index. Both are below 16.
  hitGroupOffset: u32,
  hitGroupStride: u32,
  // Below 128.
  missIndex: u32,
}

fn rtRayOptions() -> RtRayOptions {
  return RtRayOptions(RT_RAY_NONE, 0xff, 0, 0, 0);
}

const RT_PLAIN_OPTIONS = 0xff00u;
// Marks a shadow ray that has a payload. It travels with the other rays, for the `unoccluded` stage.
const RT_OPTION_QUERY = 0x80000000u;

fn rtPackOptions(options: RtRayOptions) -> u32 {
  if max(options.hitGroupOffset, options.hitGroupStride) > 15 || options.missIndex > 127 {
    rtFault(RT_FAULT_RAY_OPTIONS);
  }
  return (options.flags & 0xff) | ((options.mask & 0xff) << 8) | ((options.hitGroupOffset & 15) << 16)
    | ((options.hitGroupStride & 15) << 20) | ((options.missIndex & 127) << 24);
}

fn rtUnpackOptions(bits: u32) -> RtRayOptions {
  return RtRayOptions(bits & 0xff, (bits >> 8) & 0xff, (bits >> 16) & 15, (bits >> 20) & 15, (bits >> 24) & 127);
}
