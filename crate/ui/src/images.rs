//! The images that lists draw. Each is copied, premultiplied and with mips, into the heap's atlas.

use rayfront_error::{Result, ensure};
use rayfront_gpu::{
    Bindings, Frame, Gpu, Image, ImageDesc, Kernel, Sampling,
    wgpu::{TextureFormat, TextureSampleType},
};

pub struct Imported {
    pub slot: u32,
    source: Image,
    copy: Image,
    /// The epoch, and the version of the source, that the copy is of.
    copied: Option<(u32, u64)>,
}

impl Imported {
    pub fn new(gpu: &Gpu, source: &Image) -> Result<Self> {
        let ImageDesc { width, height, layers, format, .. } = source.desc();
        gpu.check_owns(source.gpu(), "the texture")?;
        let is_color = matches!(format.sample_type(None, None), Some(TextureSampleType::Float { .. }));
        ensure!(
            is_color && layers == 1,
            Unsupported,
            "an image needs a texture with one layer and no integers"
        );
        let desc = ImageDesc { mips: true, ..ImageDesc::new("a UI image", width, height, Frame::FORMAT) };
        let copy = Image::new(gpu, desc)?;
        let slot = gpu.heap()?.add_image(&copy, Sampling::CLAMPED, Some(false))?;
        Ok(Self { slot, source: source.clone(), copy, copied: None })
    }

    pub fn refresh(&mut self, import: &Kernel) -> Result<()> {
        let wanted = Some((self.source.gpu().epoch(), self.source.version()));
        if self.copied != wanted {
            let ImageDesc { width, height, format, .. } = self.source.desc();
            let is_encoded = matches!(
                format,
                TextureFormat::Rgba8Unorm | TextureFormat::Rg8Unorm | TextureFormat::R8Unorm
            );
            let bindings = Bindings::new()
                .with("rtFrameBefore", &self.source)
                .with("rtFrameAfter", &self.copy)
                .uniform("rtUiIsLinear", &u32::from(!is_encoded));
            import.dispatch(&bindings, [width.div_ceil(8), height.div_ceil(8), 1])?;
            self.copied = wanted;
        }
        Ok(())
    }
}

impl Drop for Imported {
    fn drop(&mut self) {
        let _ = self.copy.gpu().heap().and_then(|heap| heap.free_image(self.slot));
    }
}
