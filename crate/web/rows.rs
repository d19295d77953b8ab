//! Pictures on their way to JavaScript. They never pass through wasm memory, which cannot shrink again.

use js_sys::{Array, ArrayBuffer, Reflect, Uint8Array};
use rayfront_error::{Result, ensure, error};
use rayfront_gpu::{Readback, Region};
use rayfront_pathtracer::MAX_SIDE;
use wasm_bindgen::prelude::*;

use crate::options::Options;

/// Keeps a picture's floats under the 2 GiB that browsers allow an array.
const MAX_PIXELS: u64 = 120_000_000;

impl Options {
    /// From `width` and `height`, within the limits of a picture.
    pub fn picture_size(&self) -> Result<Region> {
        let side = |name| self.required(name, |options, name| options.count_in(name, 1, u32::MAX));
        check_picture_size(Region::of_size(side("width")?, side("height")?))
    }
}

pub fn check_picture_size(region @ Region { width, height, .. }: Region) -> Result<Region> {
    ensure!(
        width.max(height) <= MAX_SIDE && u64::from(width) * u64::from(height) <= MAX_PIXELS,
        LimitExceeded,
        "a picture has at most {MAX_PIXELS} pixels and {MAX_SIDE} a side, not {width}×{height}"
    );
    Ok(region)
}

/// The pixels of a region, top row first.
pub struct Rows {
    pub buffer: ArrayBuffer,
    region: Region,
    pixel_bytes: u32,
}

impl Rows {
    pub fn new(region @ Region { width, height, .. }: Region, pixel_bytes: u32) -> Result<Self> {
        let length = Array::of1(&(f64::from(width * pixel_bytes) * f64::from(height)).into());
        let buffer = Reflect::construct(&ArrayBuffer::new(0).constructor(), &length)
            .map_err(|_| error!(OutOfMemory, "there is no memory for a picture of {width}×{height}"))?;
        Ok(Self { buffer: buffer.unchecked_into(), region, pixel_bytes })
    }

    /// Takes a part of the region, whose rows may be padded.
    pub async fn fill(&self, part: Region, readback: Readback) -> Result<()> {
        let (Region { x, y, width, .. }, size) = (self.region, self.pixel_bytes);
        let copy = |source: &Uint8Array| {
            let (target, stride) = (Uint8Array::new(&self.buffer), source.length() / part.height);
            let row = part.width * size;
            let lines = if part.width == width && stride == row { part.height } else { 1 };
            for line in 0..part.height / lines {
                let start = ((part.y - y + line) * width + part.x - x) * size;
                target.set(&source.subarray(line * stride, line * stride + lines * row), start);
            }
        };
        readback.view(|view| copy(view.as_uint8array())).await
    }
}
