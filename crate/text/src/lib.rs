//! Fonts, shaping, line layout and glyph bitmaps.
//!
//! A [`Layout`] places the glyphs of a list of [`Face`]s, and a [`Sprite`] is one of them, ready for an atlas.
//! Faces come from font files (the feature `fonts`) or from the platform.

mod caret;
mod clusters;
mod face;
mod field;
#[cfg(feature = "fonts")]
mod font;
mod layout;
mod sprite;

pub use face::{Bitmap, Face, Metrics, Raster, Shaped, key_of};
pub use field::FIELD_SPREAD;
#[cfg(feature = "fonts")]
pub use font::{Font, FontFace};
pub use layout::{Align, Glyph, Layout, Style};
pub use sprite::{Look, MAX_SPRITE_SIDE, Sprite, SpriteKind};
