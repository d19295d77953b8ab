//! What layout needs from a typeface. The types are flat, so they can pass between wasm modules as bytes.

use std::hash::{DefaultHasher, Hash, Hasher};

use bytemuck::{Pod, Zeroable};
use rayfront_error::Result;

/// A typeface with its weight, axes and features chosen.
pub trait Face {
    /// Equal for faces that draw the same glyphs.
    fn key(&self) -> u64;

    fn metrics(&self) -> Result<Metrics>;

    /// Whether it has a glyph for each character of `text`.
    fn covers(&self, text: &str) -> Result<bool>;

    /// Glyphs in the order of their clusters in `text`, and from left to right within a cluster. `size` is the
    /// font size, for faces whose spacing depends on it.
    fn shape(&self, text: &str, is_rtl: bool, size: f32) -> Result<Vec<Shaped>>;

    /// `cluster` is the text that the glyph stands for. `None` for a glyph that leaves no ink.
    fn draw(&self, glyph: u32, cluster: &str, raster: Raster) -> Result<Option<Bitmap>>;
}

pub fn key_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// In ems, all positive.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Metrics {
    pub ascent: f32,
    pub descent: f32,
    pub line_gap: f32,
}

/// Lengths are ems, with y down.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Shaped {
    pub glyph: u32,
    /// The byte offset of its cluster.
    pub cluster: u32,
    pub advance: f32,
    pub offset: [f32; 2],
}

impl Shaped {
    /// Glyph numbers from this one up stand for the whole text of their cluster, for a platform that hides its own.
    pub const WHOLE_CLUSTER: u32 = 1 << 31;
}

#[derive(Clone, Copy)]
pub struct Raster {
    /// Pixels to the em.
    pub size: f32,
    /// How many times as wide to draw it.
    pub stretch: f32,
    /// How far right of a pixel's corner the origin is, in the bitmap's pixels.
    pub shift: f32,
}

pub struct Bitmap {
    /// From the glyph's origin to the top left pixel, with y down.
    pub corner: [i32; 2],
    pub size: [u32; 2],
    /// A byte of coverage for each pixel, or four of premultiplied sRGB for a glyph with colours of its own.
    pub pixels: Vec<u8>,
}

impl Bitmap {
    /// Only a damaged font, or marks piled without end, gives a larger one. It is left out.
    pub const MAX_SIDE: u32 = 4096;

    /// An empty bitmap that holds the box from `low` to `high`, unless that is empty or too large.
    pub fn around(low: [f32; 2], high: [f32; 2]) -> Option<Self> {
        let corner = low.map(f32::floor);
        let size = [0, 1].map(|axis| high[axis].ceil() - corner[axis]);
        let is_near = corner.iter().all(|it| it.abs() < 1e6);
        (is_near && size.iter().all(|side| (1.0..=Self::MAX_SIDE as f32).contains(side))).then(|| Self {
            corner: corner.map(|it| it as i32),
            size: size.map(|it| it as u32),
            pixels: Vec::new(),
        })
    }

    pub fn is_color(&self) -> bool {
        self.pixels.len() > (self.size[0] * self.size[1]) as usize
    }

    /// Of a mask, at a pixel counted from the glyph's origin. Zero outside.
    pub(crate) fn coverage(&self, x: i32, y: i32) -> u8 {
        let (x, y) = ((x - self.corner[0]) as u32, (y - self.corner[1]) as u32);
        let [width, height] = self.size;
        if x < width && y < height { self.pixels[(y * width + x) as usize] } else { 0 }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [bytemuck::bytes_of(&self.corner), bytemuck::bytes_of(&self.size), &self.pixels].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (header, pixels) = bytes.split_at_checked(16)?;
        let (corner, size) = header.split_at(8);
        Some(Self {
            corner: bytemuck::pod_read_unaligned(corner),
            size: bytemuck::pod_read_unaligned(size),
            pixels: pixels.to_vec(),
        })
    }
}
