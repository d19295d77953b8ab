use js_sys::{Promise, Uint8Array};
use rayfront_error::Result;
use rayfront_gpu::Buffer;
use wasm_bindgen::prelude::*;

use crate::{gpu::RawGpu, options::Options, task::promise};

#[wasm_bindgen]
pub struct RawBuffer(pub(crate) Buffer);

#[wasm_bindgen]
impl RawBuffer {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &RawGpu) -> Result<Self> {
        gpu.0.check_alive()?;
        Buffer::mirrored::<u8>(&gpu.0, "the buffer", &[]).map(Self)
    }

    pub fn size(&self) -> f64 {
        self.0.size() as f64
    }

    /// Takes `{ byteLength }`.
    pub fn resize(&self, options: JsValue) -> Result<()> {
        self.0.resize(Options::new(options)?.required("byteLength", Options::size)?)
    }

    /// Takes `{ byteOffset }`.
    pub fn write(&self, bytes: &[u8], options: JsValue) -> Result<()> {
        self.0.write(Options::new(options)?.size("byteOffset")?.unwrap_or(0), bytes)
    }

    pub fn clear(&self) -> Result<()> {
        self.0.zero()
    }

    /// Takes `{ byteOffset, byteLength }`, and reads the buffer as it is now.
    #[wasm_bindgen(unchecked_return_type = "Promise<ArrayBuffer>")]
    pub fn read(&self, options: JsValue) -> Result<Promise> {
        let (buffer, (offset, size)) = (self.0.clone(), self.range(&Options::new(options)?)?);
        let mut started = Some(buffer.read(offset, size)?);
        Ok(promise(async move {
            let read = async || {
                let readback = started.take().map_or_else(|| buffer.read(offset, size), Ok)?;
                readback.view(|view| Uint8Array::slice(view.as_uint8array(), 0, size as u32).buffer()).await
            };
            buffer.gpu().retrying(read).await
        }))
    }

    #[wasm_bindgen(unchecked_return_type = "GPUBuffer")]
    pub fn webgpu(&self) -> Result<JsValue> {
        Ok(self.0.raw()?.as_webgpu().map(JsValue::from).unwrap_or_default())
    }

    pub fn destroy(&self) {
        self.0.destroy();
    }
}

impl RawBuffer {
    /// The offset and size that `{ byteOffset, byteLength }` select.
    pub(crate) fn range(&self, options: &Options) -> Result<(u64, u64)> {
        let offset = options.size("byteOffset")?.unwrap_or(0);
        Ok((offset, options.size("byteLength")?.unwrap_or(self.0.size().saturating_sub(offset))))
    }
}
