//! Acceleration structures: meshes, the TLAS over their instances, and batches of ray queries.
//!
//! Edits are cheap and only note what is stale. [`Tlas::bind`] does the work that they call for.

mod builder;
mod geometry;
mod instances;
mod mesh;
mod query;
mod store;
mod tlas;
mod top_tree;
mod values;

pub use geometry::{Attribute, Geometry, Shape};
pub use instances::{Instance, InstanceFlags};
pub use mesh::Mesh;
pub use query::{Answer, Query};
pub use rayfront_bvh::Tree;
pub use tlas::Tlas;
pub use values::{Scalar, Values};

pub use crate::wgsl::RtInstanceSource as InstanceSource;
