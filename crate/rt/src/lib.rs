//! Ray tracing on compute shaders: acceleration structures, ray queries and the ray pipeline.

pub mod accel;
pub mod pipeline;

mod wgsl {
    include!(concat!(env!("OUT_DIR"), "/wgsl.rs"));
}

pub use wgsl::WGSL;
