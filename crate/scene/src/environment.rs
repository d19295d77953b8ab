//! Equirectangular pictures of the light around a scene.

use crate::limits;
use glam::{Vec3A, Vec4};
use rayfront_error::{Result, ensure};

/// Linear RGBA, top row first. Every value is finite and not negative, and alpha is 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EnvironmentPixels {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<f32>,
}

/// Collects the pixels of a file, averaging square blocks of them where it is too large to keep.
pub struct Reducer {
    pixels: EnvironmentPixels,
    block: usize,
}

impl Reducer {
    pub fn check_size(width: usize, height: usize) -> Result<()> {
        let limit = limits::IMAGE_SIDE as usize;
        ensure!(width > 0 && height > 0, InvalidFile, "the picture has no pixels");
        ensure!(
            width <= limit && height <= limit,
            LimitExceeded,
            "the picture is {width} by {height} pixels; the limit is {limit} a side"
        );
        Ok(())
    }

    /// For a picture of a checked size, whose sides are to end up no longer than `max_side`.
    pub fn new(width: usize, height: usize, max_side: u32) -> Self {
        let block = width.max(height).div_ceil(max_side.max(1) as usize);
        let (width, height) = (width.div_ceil(block), height.div_ceil(block));
        let rgba = vec![0.0; width * height * 4];
        Self { pixels: EnvironmentPixels { width: width as u32, height: height as u32, rgba }, block }
    }

    #[inline]
    pub fn add(&mut self, x: usize, y: usize, rgb: impl Into<Vec3A>) {
        let (x, y) = if self.block == 1 { (x, y) } else { (x / self.block, y / self.block) };
        let Some(sum) = self.pixels.rgba.as_chunks_mut().0.get_mut(y * self.pixels.width as usize + x) else {
            return;
        };
        let rgb: Vec3A = rgb.into();
        // A sun that overflowed a half float was at least as bright as the largest one.
        let rgb = Vec3A::select(rgb.cmpeq(Vec3A::INFINITY), Vec3A::splat(65_504.0), rgb);
        let rgb = Vec3A::select(rgb.cmpgt(Vec3A::ZERO), rgb.min(Vec3A::splat(1e20)), Vec3A::ZERO);
        *sum = (Vec4::from(*sum) + rgb.extend(1.0)).into();
    }

    pub fn finish(mut self) -> EnvironmentPixels {
        for pixel in self.pixels.rgba.as_chunks_mut::<4>().0 {
            *pixel = (Vec4::from(*pixel) / pixel[3].max(1.0)).with_w(1.0).into();
        }
        self.pixels
    }
}
