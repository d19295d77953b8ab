//! The UI's compositor. Its lists live in the UI module, which uploads through the methods here.

use js_sys::{Promise, Uint8Array};
use rayfront_error::{Result, ensure};
use rayfront_gpu::{Frame, Region};
use rayfront_ui::{Backend, Compositor, Pass};
use wasm_bindgen::prelude::*;

use crate::{
    bindings::RawBindings,
    color::srgb_from_linear,
    gpu::RawGpu,
    options::Options,
    rows::Rows,
    shader::RawShader,
    task::{Task, promise},
    texture::RawTexture,
    window::RawFrame,
};

#[wasm_bindgen]
extern "C" {
    type Queue;
    #[wasm_bindgen(method, js_name = writeBuffer)]
    fn write_buffer(this: &Queue, buffer: &JsValue, offset: u32, bytes: &Uint8Array);
}

#[wasm_bindgen]
pub struct RawCompositor(Compositor);

fn compiled(compositor: Compositor) -> Promise {
    promise(async move {
        compositor.gpu().retrying(async || compositor.compile().await).await?;
        Ok(RawCompositor(compositor))
    })
}

#[wasm_bindgen]
impl RawCompositor {
    /// A user's kinds of item, from `{ code }`.
    pub fn shader(options: JsValue) -> Result<RawShader> {
        let program = Options::new(options)?.program()?;
        ensure!(program.declares("shadeItem"), InvalidShader, "the UI's code must declare `fn shadeItem`");
        Ok(RawShader { program: program.import("ui/custom")?.import("ui/frame")?, types: Vec::new() })
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<RawCompositor>")]
    pub fn create(gpu: &RawGpu) -> Result<Promise> {
        Ok(compiled(Compositor::new(&gpu.0, None)?))
    }

    #[wasm_bindgen(js_name = withShader, unchecked_return_type = "Promise<RawCompositor>")]
    pub fn with_shader(gpu: &RawGpu, shader: &RawShader, options: JsValue) -> Result<Promise> {
        let constants = Options::new(options)?.constants(&shader.program)?;
        let constants: Vec<_> = constants.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        Ok(compiled(Compositor::new(&gpu.0, Some((shader.program.clone(), &constants)))?))
    }

    /// From `{ color }`, as `0xRRGGBBAA`.
    #[wasm_bindgen(js_name = packColor)]
    pub fn pack_color(options: JsValue) -> Result<u32> {
        let [r, g, b, a] = Options::new(options)?.required("color", Options::color)?;
        let encoded = [srgb_from_linear(r), srgb_from_linear(g), srgb_from_linear(b), a];
        Ok(u32::from_be_bytes(encoded.map(|value| (value * 255.0 + 0.5) as u8)))
    }

    pub fn epoch(&self) -> u32 {
        self.0.epoch()
    }

    /// `bytes` views the UI module's memory, and goes to the GPU with no copy into ours.
    pub fn write(&self, offset: u32, bytes: &Uint8Array) -> Result<()> {
        let buffer = self.0.lists(u64::from(offset) + u64::from(bytes.length()))?.raw()?;
        if let Some((queue, buffer)) = self.0.gpu().queue().as_webgpu().zip(buffer.as_webgpu()) {
            queue.unchecked_ref::<Queue>().write_buffer(buffer, offset, bytes);
        }
        Ok(())
    }

    pub fn resize(&self, size: u32) -> Result<()> {
        self.0.resize(size)
    }

    #[wasm_bindgen(js_name = writeSprite)]
    pub fn write_sprite(&self, region: &[u32], texels: &[u8]) -> Result<()> {
        let [x, y, layer, width, height] = region.try_into().unwrap_or_default();
        self.0.write_sprite(Region { x, y, layer, width, height }, texels)
    }

    #[wasm_bindgen(js_name = addImage)]
    pub fn add_image(&self, texture: &RawTexture) -> Result<u32> {
        self.0.add_image(&texture.0)
    }

    #[wasm_bindgen(js_name = removeImage)]
    pub fn remove_image(&self, slot: u32) {
        self.0.remove_image(slot);
    }

    pub fn draw(&self, frame: &RawFrame, passes: &[u32], bindings: &RawBindings) -> Result<()> {
        self.0.draw(&*frame.get()?, bytemuck::cast_slice(passes), bindings.resolve()?)
    }

    /// Draws now, on a frame of its own, and resolves to that frame's bytes.
    #[wasm_bindgen(unchecked_return_type = "Promise<Uint8Array>")]
    pub fn render(&self, passes: &[u32], bindings: &RawBindings, options: JsValue) -> Result<Promise> {
        let (gpu, options, passes) =
            (self.0.gpu(), Options::new(options)?, bytemuck::cast_slice::<_, Pass>(passes));
        let (whole @ Region { width, height, .. }, task) = (options.picture_size()?, Task::new(&options)?);
        let frame = Frame::new(gpu, width, height)?;
        frame.clear(options.frame_color("background")?.unwrap_or_default());
        let reading = gpu.checked(|| {
            self.0.draw(&frame, passes, bindings.resolve()?)?;
            frame.image()?.read(whole, 0)
        });
        Ok(promise(async move {
            let (rows, pixels) = (Rows::new(whole, 4)?, f64::from(width * height));
            rows.fill(whole, reading.await?).await?;
            task.progress(pixels, pixels)?;
            Ok(Uint8Array::new(&rows.buffer))
        }))
    }
}
