//! What a file may ask for. Each is checked before the memory for it is allocated.

/// Bytes in one file, and in all the buffers of a model after decompression.
pub const FILE_BYTES: u64 = 1 << 30;
/// Values in the JSON of a glTF file. Parsed, each takes many times the room of its text.
pub const JSON_VALUES: usize = 16 << 20;
/// Triangles in all the meshes of a model, each counted once however often it is placed.
pub const TRIANGLES: u64 = 16 << 20;
/// Numbers in all the vertex attributes, morph targets and keyframes of a model.
pub const NUMBERS: u64 = 256 << 20;
/// Placed meshes in a scene.
pub const INSTANCES: u64 = 4 << 20;
/// Pixels along one side of an image file. Larger than the device allows, it is scaled down.
pub const IMAGE_SIDE: u32 = 32_768;
