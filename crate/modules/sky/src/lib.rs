//! Makes an environment from pixels, in the worker.
#![cfg(target_arch = "wasm32")]

use rayfront_error::Result;
use rayfront_scene::{Sky, pictures::Pictures, wire::Wire};
use wasm_bindgen::prelude::*;

/// From RGBA floats, or else sRGB bytes: one equirectangular picture, or the six faces of a cube.
#[wasm_bindgen]
pub fn build(
    floats: &[f32],
    bytes: &[u8],
    width: usize,
    height: usize,
    is_cube: bool,
    flip_y: bool,
    max_side: u32,
) -> Result<Vec<u8>> {
    let pictures = Pictures { floats, bytes, width, height, is_cube, flip_y };
    Ok(Sky::new(&pictures.to_environment(max_side)?).to_wire())
}
