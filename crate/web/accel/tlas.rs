use js_sys::Float32Array;
use rayfront_error::{Result, ensure};
use rayfront_gpu::Bindings;
use rayfront_rt::accel::Tlas;
use wasm_bindgen::prelude::*;

use super::mesh::RawMesh;
use crate::{
    bindings::RawBindings,
    buffer::RawBuffer,
    gpu::RawGpu,
    options::{Options, index},
};

/// Matrices copied at a time: few enough to stay in the processor's cache on their way to the GPU.
const CHUNK: u32 = 1 << 13;

#[wasm_bindgen]
pub struct RawTlas(pub(crate) Tlas);

#[wasm_bindgen]
impl RawTlas {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &RawGpu) -> Result<Self> {
        Tlas::new(&gpu.0).map(Self)
    }

    pub fn count(&self) -> Result<u32> {
        self.0.count()
    }

    #[wasm_bindgen(js_name = roomFor)]
    pub fn room_for(&self, count: f64) -> Result<u32> {
        self.0.room_for(count as u32)
    }

    /// Four words an instance: an index into `meshes`, the mask and flags, the custom index and the hit group.
    pub fn write(&self, first: u32, meshes: Vec<RawMesh>, settings: &[u32]) -> Result<()> {
        let meshes: Vec<_> = meshes.into_iter().map(|mesh| mesh.0).collect();
        self.0.write(first, &meshes, bytemuck::cast_slice(settings))
    }

    /// The words that `write` takes, for one instance.
    pub fn settings(&self, instance: JsValue) -> Result<Vec<u32>> {
        Ok(bytemuck::cast_slice(&[self.0.get(index(instance, "the instance")?)?.1]).to_vec())
    }

    pub fn mesh(&self, instance: u32) -> Result<RawMesh> {
        Ok(RawMesh(self.0.get(instance)?.0))
    }

    pub fn remove(&self, instances: &[u32]) -> Result<()> {
        self.0.remove(instances)
    }

    /// Takes `{ first }`.
    #[wasm_bindgen(js_name = setTransforms)]
    pub fn set_transforms(&self, floats: &Float32Array, options: JsValue) -> Result<()> {
        ensure!(floats.length().is_multiple_of(16), InvalidArgument, "each transform must have 16 numbers");
        let (first, count) = (Options::new(options)?.count("first")?.unwrap_or(0), floats.length() / 16);
        self.0.check_transforms(first, count)?;
        let mut chunk = vec![[0.0; 16]; CHUNK.min(count) as usize];
        for start in (0..count).step_by(CHUNK as usize) {
            let end = count.min(start + CHUNK);
            let chunk = &mut chunk[..(end - start) as usize];
            floats.subarray(16 * start, 16 * end).copy_to(chunk.as_flattened_mut());
            self.0.set_transforms(first + start, chunk)?;
        }
        Ok(())
    }

    /// Takes `{ first, count, byteOffset }`.
    #[wasm_bindgen(js_name = setTransformsFrom)]
    pub fn set_transforms_from(&self, buffer: &RawBuffer, options: JsValue) -> Result<()> {
        let options = Options::new(options)?;
        let (offset, size) = buffer.range(&options)?;
        let count = options.count("count")?.unwrap_or((size / 64) as u32);
        self.0.set_transforms_from(options.count("first")?.unwrap_or(0), count, &buffer.0, offset)
    }

    pub fn update(&self) -> Result<()> {
        self.0.gpu().isolated(|| self.0.bind(&mut Bindings::new()))
    }

    #[wasm_bindgen(js_name = bindTo)]
    pub fn bind_to(&self, bindings: &RawBindings) {
        let (tlas, watched) = (self.0.clone(), self.0.clone());
        bindings.add_binder(move |bindings| tlas.bind(bindings));
        bindings.add_version(move || watched.version());
    }

    pub fn destroy(&self) {
        self.0.destroy();
    }
}
