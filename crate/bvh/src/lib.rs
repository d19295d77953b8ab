//! The bounding volume hierarchy that the GPU traverses. The `build` feature adds the CPU builder and
//! the validator; without it the crate holds only the format.

mod bounds;
#[cfg(feature = "build")]
mod build;
#[cfg(feature = "build")]
mod flatten;
#[cfg(feature = "build")]
mod sah;
mod tree;
#[cfg(feature = "build")]
mod validate;

pub use bounds::{Bounds, MAX_COORDINATE};
#[cfg(feature = "build")]
pub use build::{Triangles, build_boxes, build_triangles, triangle_bounds};
pub use tree::{Link, MAX_DEPTH, MAX_LEAF_SIZE, MAX_PRIMITIVES, Node, Tree};
#[cfg(feature = "build")]
pub use validate::validate;
