use js_sys::{Array, Float32Array, Reflect};
use rayfront_error::{Result, ensure, error};
use rayfront_gpu::{Readback, Region};
use wasm_bindgen::prelude::*;

use crate::options::Options;

/// A 16K panorama. Its floats take 2 GiB, the most that every browser gives one array.
const MAX_PIXELS: u64 = 1 << 27;
const MAX_SIDE: u32 = 1 << 16;

impl Options {
    /// From `width` and `height`, within the limits of a picture.
    pub fn picture_size(&self) -> Result<[u32; 2]> {
        let side = |name| self.required(name, |options, name| options.count_in(name, 1, u32::MAX));
        check_picture_size([side("width")?, side("height")?])
    }
}

pub fn check_picture_size([width, height]: [u32; 2]) -> Result<[u32; 2]> {
    ensure!(
        width.max(height) <= MAX_SIDE && u64::from(width) * u64::from(height) <= MAX_PIXELS,
        LimitExceeded,
        "a picture has at most {MAX_PIXELS} pixels and {MAX_SIDE} a side, not {width}×{height}"
    );
    Ok([width, height])
}

/// Rows of RGBA floats in JavaScript's memory, so that a large picture never passes through wasm's.
pub struct Floats {
    pub array: Float32Array,
    region: Region,
}

impl Floats {
    pub fn new(region: Region) -> Result<Self> {
        let length = Array::of1(&(4 * region.width * region.height).into());
        let array =
            Reflect::construct(&Float32Array::new_with_length(0).constructor(), &length).map_err(|_| {
                error!(OutOfMemory, "no memory for a picture of {}×{}", region.width, region.height)
            })?;
        Ok(Self { array: array.unchecked_into(), region })
    }

    /// Takes what `RayPipeline::read` gives.
    pub async fn fill(&self, bands: Vec<(Region, Readback)>) -> Result<()> {
        for (band, readback) in bands {
            let (start, length) = (4 * band.width * (band.y - self.region.y), 4 * band.width * band.height);
            let copy = |bytes: &js_sys::Uint8Array| {
                let floats = Float32Array::new_with_byte_offset_and_length(
                    &bytes.buffer(),
                    bytes.byte_offset(),
                    length,
                );
                self.array.set(&floats, start);
            };
            readback.view(|view| copy(view.as_uint8array())).await?;
        }
        Ok(())
    }
}
