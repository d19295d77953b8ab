//! KHR_texture_basisu. The heap holds plain RGBA, so every texture is transcoded to that.
#![cfg(target_arch = "wasm32")]

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use rayfront_error::{Error, Result, ensure, error};
use rayfront_scene::limits;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(getter_with_clone)]
pub struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

#[wasm_bindgen]
pub fn decode(file: &[u8]) -> Result<Pixels> {
    let texture = Transcoder::new(file).map_err(describe)?;
    let (width, height) = texture.base_dimensions();
    let limit = limits::FILE_BYTES / 4;
    ensure!(
        u64::from(width) * u64::from(height) <= limit,
        LimitExceeded,
        "it is {width} by {height} pixels; the limit is {limit} in all"
    );
    let rgba = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(describe)?;
    Ok(Pixels { width, height, rgba })
}

fn describe(cause: basisu::Error) -> Error {
    match cause {
        basisu::Error::Truncated => error!(InvalidFile, "the KTX2 file is truncated"),
        basisu::Error::Unsupported { .. } => error!(Unsupported, "high-dynamic-range KTX2 is not supported"),
        basisu::Error::UnsupportedFeature(feature) => error!(Unsupported, "{feature} is not supported"),
        _ => error!(InvalidFile, "the KTX2 file is corrupt, or does not hold Basis Universal data"),
    }
}
