use std::cell::Cell;

use rayfront_error::Result;

use crate::{Gpu, Image, ImageDesc};

/// The picture that drawables build up: premultiplied, sRGB-encoded `rgba8unorm`.
///
/// A kernel cannot read the storage texture that it writes, so there are two, and each draw reads the frame
/// so far from one and writes all of the other.
pub struct Frame {
    images: [Image; 2],
    front: Cell<usize>,
    /// The colour that the frame so far has, until it is really cleared or drawn over.
    pending_clear: Cell<Option<[f32; 4]>>,
    wants_another: Cell<bool>,
    wants_rest: Cell<bool>,
}

impl Frame {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(gpu: &Gpu, width: u32, height: u32) -> Result<Self> {
        let image = || Image::new(gpu, ImageDesc::new("the frame", width, height, Self::FORMAT));
        Ok(Self {
            images: [image()?, image()?],
            front: Cell::new(0),
            pending_clear: Cell::new(None),
            wants_another: Cell::new(false),
            wants_rest: Cell::new(false),
        })
    }

    pub fn gpu(&self) -> &Gpu {
        self.images[0].gpu()
    }

    /// In pixels.
    pub fn size(&self) -> [u32; 2] {
        let ImageDesc { width, height, .. } = self.images[0].desc();
        [width, height]
    }

    /// Starts a new picture. The colour is premultiplied and sRGB-encoded.
    pub fn clear(&self, color: [f32; 4]) {
        self.front.set(0);
        self.pending_clear.set(Some(color));
        self.wants_another.set(false);
        self.wants_rest.set(false);
    }

    /// For a drawable with more to show: a window that draws on demand will draw again.
    pub fn request_another(&self) {
        self.wants_another.set(true);
    }

    pub fn wants_another(&self) -> bool {
        self.wants_another.get()
    }

    /// For a drawable that waits for the GPU: the window holds its next frame back to about 60 a second.
    pub fn request_rest(&self) {
        self.wants_rest.set(true);
    }

    pub fn wants_rest(&self) -> bool {
        self.wants_rest.get()
    }

    /// Its one colour, if nothing has been drawn since it was cleared.
    pub fn blank_color(&self) -> Option<[f32; 4]> {
        self.pending_clear.get()
    }

    /// The frame so far.
    pub fn image(&self) -> Result<Image> {
        let front = &self.images[self.front.get()];
        if let Some(color) = self.pending_clear.take() {
            front.clear(color)?;
        }
        Ok(front.clone())
    }

    /// Lends the frame so far and the image to draw into, which becomes the frame if `draw` succeeds.
    pub fn draw_over(&self, draw: impl FnOnce(&Image, &Image) -> Result<()>) -> Result<()> {
        let back = 1 - self.front.get();
        draw(&self.image()?, &self.images[back])?;
        self.front.set(back);
        Ok(())
    }
}
