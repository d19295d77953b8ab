//! The glTF path tracer. It is a user of the public ray pipeline like any other.

mod camera;
mod environment;
mod lights;
pub mod scene;
mod stored;

mod wgsl {
    include!(concat!(env!("OUT_DIR"), "/wgsl.rs"));
}

pub use camera::{Camera, Projection};
pub use environment::Environment;
pub use scene::Scene;
pub use wgsl::WGSL;
