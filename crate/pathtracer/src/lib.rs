//! The glTF path tracer. It is a user of the public ray pipeline like any other.

mod budget;
mod camera;
mod darkroom;
mod environment;
mod lights;
mod live;
mod meter;
pub mod scene;
mod settings;
mod shot;
mod still;
mod stored;
mod tracer;
mod variants;

mod wgsl {
    include!(concat!(env!("OUT_DIR"), "/wgsl.rs"));
}

pub use camera::{Camera, Projection};
pub use environment::Environment;
pub use live::Progress;
pub use scene::Scene;
pub use settings::{Background, Ground, MAX_BOUNCES, MAX_SAMPLES, MAX_SIDE, Settings, ToneMap, View};
pub use still::{Aov, Job, Plane, Sink, Still};
pub use tracer::{Pick, Spawn, Tracer};
pub use wgsl::WGSL;
