use std::rc::Rc;

use js_sys::Promise;
use rayfront_error::Result;
use rayfront_gpu::{ExternalPixels, FORMATS, Image, ImageDesc, Pixels, Region, Sampling, Wrap, wgpu};
use wasm_bindgen::prelude::*;
use web_sys::ImageBitmap;

use crate::{gpu::RawGpu, options::Options, rows::Rows, task::promise};

#[wasm_bindgen]
pub struct RawTexture(pub(crate) Image);

#[wasm_bindgen]
impl RawTexture {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &RawGpu, options: JsValue) -> Result<Self> {
        gpu.0.check_alive()?;
        let options = Options::new(options)?;
        let desc = ImageDesc {
            label: "the texture",
            width: options.required("width", Options::count)?,
            height: options.required("height", Options::count)?,
            layers: options.count("layers")?.unwrap_or(1),
            format: options.choice("format", &FORMATS)?.unwrap_or(wgpu::TextureFormat::Rgba8UnormSrgb),
            mips: options.boolean("mips")?.unwrap_or(false),
        };
        Image::new(&gpu.0, desc).map(Self)
    }

    #[wasm_bindgen(js_name = writeBytes)]
    pub fn write_bytes(&self, bytes: Vec<u8>, region: JsValue) -> Result<()> {
        self.0.write(self.region(&Options::new(region)?, 0)?, Pixels::Bytes(bytes))
    }

    /// Takes the bitmap over.
    #[wasm_bindgen(js_name = writeBitmap)]
    pub fn write_bitmap(&self, bitmap: ImageBitmap, corner: JsValue) -> Result<()> {
        let (width, height, pixels) = (bitmap.width(), bitmap.height(), bitmap_pixels(bitmap));
        self.0.write(Region { width, height, ..self.region(&Options::new(corner)?, 0)? }, pixels)
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<ArrayBuffer>")]
    pub fn read(&self, options: JsValue) -> Result<Promise> {
        let options = Options::new(options)?;
        let level = options.count_in("level", 0, self.0.desc().levels() - 1)?.unwrap_or(0);
        let (image, region) = (self.0.clone(), self.region(&options, level)?);
        let mut started = Some(image.read(region, level)?);
        Ok(promise(async move {
            let rows = Rows::new(region, image.desc().texel_size())?;
            let read = async || {
                rows.fill(region, started.take().map_or_else(|| image.read(region, level), Ok)?).await
            };
            image.gpu().retrying(read).await.map(|()| rows.buffer)
        }))
    }

    #[wasm_bindgen(unchecked_return_type = "GPUTexture")]
    pub fn webgpu(&self) -> Result<JsValue> {
        Ok(self.0.raw()?.as_webgpu().map(JsValue::from).unwrap_or_default())
    }

    fn region(&self, options: &Options, level: u32) -> Result<Region> {
        let whole = self.0.desc().level(level);
        let count = |name, default| Ok::<_, rayfront_error::Error>(options.count(name)?.unwrap_or(default));
        let (x, y, layer) = (count("x", 0)?, count("y", 0)?, count("layer", 0)?);
        let (width, height) = (
            count("width", whole.width.saturating_sub(x))?,
            count("height", whole.height.saturating_sub(y))?,
        );
        Ok(Region { x, y, layer, width, height })
    }
}

/// Pixels with straight alpha, from a bitmap that is closed when the last image drops them.
pub fn bitmap_pixels(bitmap: ImageBitmap) -> Pixels {
    Pixels::External(Rc::new(Bitmap(bitmap)))
}

struct Bitmap(ImageBitmap);

impl ExternalPixels for Bitmap {
    fn upload(&self, queue: &wgpu::Queue, target: wgpu::TexelCopyTextureInfo, size: wgpu::Extent3d) {
        let source = wgpu::ExternalImageSource::ImageBitmap(self.0.clone());
        let source =
            wgpu::CopyExternalImageSourceInfo { source, origin: wgpu::Origin2d::ZERO, flip_y: false };
        queue.copy_external_image_to_texture(
            &source,
            target.to_tagged(wgpu::PredefinedColorSpace::Srgb, false),
            size,
        );
    }
}

impl Drop for Bitmap {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Options {
    /// From the fields `wrap`, `wrapU`, `wrapV` and `filter`.
    pub fn sampling(&self) -> Result<Sampling> {
        let wraps = [("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];
        let both = self.choice("wrap", &wraps)?.unwrap_or_default();
        let wrap =
            [self.choice("wrapU", &wraps)?.unwrap_or(both), self.choice("wrapV", &wraps)?.unwrap_or(both)];
        Ok(Sampling {
            wrap,
            nearest: self.choice("filter", &[("linear", false), ("nearest", true)])?.unwrap_or(false),
        })
    }
}
