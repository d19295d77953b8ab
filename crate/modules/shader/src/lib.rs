//! `rayfront/shader`: translation and reflection on naga. Options and reports cross as JSON.
#![cfg(target_arch = "wasm32")]

mod clip_space;
mod failure;
mod metal;
mod options;
mod read;
mod reflect;
mod resources;
mod source;
mod spirv;
mod write;

use wasm_bindgen::prelude::*;

use options::Options;
use read::Shader;

/// Returns text, or the words of a SPIR-V module.
#[wasm_bindgen(unchecked_return_type = "string | Uint32Array")]
pub fn translate(source: &[u8], options: &str) -> Result<JsValue, JsValue> {
    let options = Options::parse(options)?;
    Ok(write::write(Shader::read(source, &options)?, &options)?)
}

#[wasm_bindgen]
pub fn reflect(source: &[u8], options: &str) -> Result<String, JsValue> {
    let options = Options::parse(options)?;
    Ok(reflect::reflect(Shader::read(source, &options)?, &options)?.to_string())
}
