//! Equirectangular pictures of the light around a scene.

use crate::limits;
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
    pub fn add(&mut self, x: usize, y: usize, rgb: [f32; 3]) {
        let (x, y) = if self.block == 1 { (x, y) } else { (x / self.block, y / self.block) };
        let at = (y * self.pixels.width as usize + x) * 4;
        let Some(sum) = self.pixels.rgba.get_mut(at..at + 4) else { return };
        for (sum, value) in sum.iter_mut().zip(rgb) {
            *sum += match value {
                // A sun that overflowed a half float was at least as bright as the largest one.
                f32::INFINITY => 65_504.0,
                0.0.. => value.min(1e20),
                _ => 0.0,
            };
        }
        sum[3] += 1.0;
    }

    pub fn finish(mut self) -> EnvironmentPixels {
        for pixel in self.pixels.rgba.chunks_exact_mut(4).filter(|pixel| pixel[3] != 1.0) {
            let count = pixel[3].max(1.0);
            pixel.iter_mut().for_each(|value| *value /= count);
            pixel[3] = 1.0;
        }
        self.pixels
    }
}
