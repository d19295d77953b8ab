//! The device, its resources, compute kernels and the frame.
//!
//! Work is recorded in call order and submitted by [`Gpu::flush`], or sooner when a write or a readback
//! needs it. Handles outlive the device: each resource makes its wgpu object on first use, and again after
//! the device is replaced.

mod allocation;
#[cfg(target_arch = "wasm32")]
mod audit;
#[cfg(target_arch = "wasm32")]
mod background;
mod bindings;
mod blit;
mod buffer;
mod context;
mod device;
mod frame;
mod heap;
mod image;
mod kernel;
mod layout;
mod packer;
mod pixels;
mod presenter;
mod ranges;
mod readback;
mod recorder;
mod recovery;
mod sampler;
mod table;
mod timers;

mod wgsl {
    include!(concat!(env!("OUT_DIR"), "/wgsl.rs"));
}

pub use bindings::{Bindings, Resource};
pub use buffer::Buffer;
pub use context::{Gpu, PerDevice};
pub use device::{LIMITS, Request};
pub use frame::Frame;
pub use heap::Heap;
pub use image::{Image, ImageDesc};
pub use kernel::{Kernel, grid};
pub use layout::FORMATS;
pub use packer::{Packer, Placement};
pub use pixels::{ExternalPixels, Pixels, Region};
pub use presenter::Presenter;
pub use ranges::Ranges;
pub use readback::Readback;
pub use recovery::Event;
pub use sampler::{Sampling, Wrap};
pub use table::{Table, Texel};
pub use timers::Timing;
pub use wgpu;
pub use wgsl::WGSL;
