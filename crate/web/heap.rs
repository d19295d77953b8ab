use rayfront_error::Result;
use wasm_bindgen::prelude::*;

use crate::{
    gpu::RawGpu,
    options::{Options, index},
    texture::RawTexture,
};

#[wasm_bindgen]
impl RawGpu {
    #[wasm_bindgen(js_name = addHeapBuffer)]
    pub fn add_heap_buffer(&self, bytes: &[u8]) -> Result<u32> {
        self.0.heap()?.add_buffer(bytes)
    }

    #[wasm_bindgen(js_name = setHeapBuffer)]
    pub fn set_heap_buffer(&self, slot: JsValue, bytes: &[u8]) -> Result<()> {
        self.0.heap()?.replace_buffer(index(slot, "the slot")?, bytes)
    }

    #[wasm_bindgen(js_name = freeHeapBuffer)]
    pub fn free_heap_buffer(&self, slot: JsValue) -> Result<()> {
        self.0.heap()?.free_buffer(index(slot, "the slot")?)
    }

    #[wasm_bindgen(js_name = addHeapImage)]
    pub fn add_heap_image(&self, texture: &RawTexture, sampling: JsValue) -> Result<u32> {
        self.0.heap()?.add_image(&texture.0, Options::new(sampling)?.sampling()?, None)
    }

    #[wasm_bindgen(js_name = setHeapImage)]
    pub fn set_heap_image(&self, slot: JsValue, texture: &RawTexture, sampling: JsValue) -> Result<()> {
        self.0.heap()?.replace_image(
            index(slot, "the slot")?,
            &texture.0,
            Options::new(sampling)?.sampling()?,
            None,
        )
    }

    #[wasm_bindgen(js_name = freeHeapImage)]
    pub fn free_heap_image(&self, slot: JsValue) -> Result<()> {
        self.0.heap()?.free_image(index(slot, "the slot")?)
    }
}
