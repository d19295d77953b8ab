//! Meshes, the TLAS and ray queries.

mod mesh;
mod query;
mod tlas;

pub use tlas::RawTlas;
