//! A 2D UI that compute shaders draw.
//!
//! A [`List`] holds items. A [`Planner`] sends what changed in it to a [`Backend`] and divides the draw into
//! passes, and a [`Compositor`], which is that backend, runs them. Only the compositor touches the GPU, so in a
//! browser the rest lives in a module of its own.

mod atlas;
mod compositor;
mod geometry;
mod images;
mod list;
mod planner;
mod shapes;
mod store;
mod stroke;
mod text;
mod widgets;

mod wgsl {
    include!(concat!(env!("OUT_DIR"), "/wgsl.rs"));
}

pub use compositor::{Compositor, draw_pass};
pub use geometry::{Color, Rect, Rounded};
pub use list::List;
pub use planner::{Backend, Planner, Statistics};
pub use rayfront_gpu::Region;
pub use shapes::{Fill, Gradient, Shadow};
pub use stroke::{Cap, Join, Stroke};
pub use text::GlyphMode;
pub use wgsl::{RtUiPass as Pass, WGSL};
pub use widgets::{Editing, Look};
