//! What the CPU wrote to an image, kept to refill a new device.

use std::rc::Rc;

use crate::allocation::texel_size;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub layer: u32,
    pub width: u32,
    pub height: u32,
}

impl Region {
    pub fn of_size(width: u32, height: u32) -> Self {
        Self { width, height, ..Self::default() }
    }

    /// Its start and end along each axis.
    fn spans(&self) -> [(u64, u64); 3] {
        [(self.x, self.width), (self.y, self.height), (self.layer, 1)]
            .map(|(start, length)| (start.into(), u64::from(start) + u64::from(length)))
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.spans().iter().zip(other.spans()).all(|(outer, inner)| outer.0 <= inner.0 && inner.1 <= outer.1)
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.spans().iter().zip(other.spans()).all(|(a, b)| a.0 < b.1 && b.0 < a.1)
    }

    pub(crate) fn extent(&self) -> wgpu::Extent3d {
        wgpu::Extent3d { width: self.width, height: self.height, depth_or_array_layers: 1 }
    }

    pub(crate) fn within<'a>(
        &self,
        texture: &'a wgpu::Texture,
        mip_level: u32,
    ) -> wgpu::TexelCopyTextureInfo<'a> {
        let origin = wgpu::Origin3d { x: self.x, y: self.y, z: self.layer };
        wgpu::TexelCopyTextureInfo { texture, mip_level, origin, aspect: wgpu::TextureAspect::All }
    }

    pub(crate) fn upload(&self, queue: &wgpu::Queue, texture: &wgpu::Texture, bytes: &[u8]) {
        let bytes_per_row = Some(self.width * texel_size(texture.format()));
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        queue.write_texture(self.within(texture, 0), bytes, layout, self.extent());
    }
}

/// Pixels that the platform holds, such as a browser's decoded bitmap.
pub trait ExternalPixels {
    fn upload(&self, queue: &wgpu::Queue, target: wgpu::TexelCopyTextureInfo, size: wgpu::Extent3d);
}

#[derive(Clone)]
pub enum Pixels {
    /// In the image's format, top row first, with no padding.
    Bytes(Vec<u8>),
    External(Rc<dyn ExternalPixels>),
}

impl Pixels {
    pub(crate) fn upload(&self, queue: &wgpu::Queue, texture: &wgpu::Texture, region: Region) {
        match self {
            Self::Bytes(bytes) => region.upload(queue, texture, bytes),
            Self::External(pixels) => pixels.upload(queue, region.within(texture, 0), region.extent()),
        }
    }
}

/// Writes in order. One that is covered is dropped and one inside another is merged into it, so repeated
/// writes take no more memory.
#[derive(Default)]
pub(crate) struct Patches(Vec<(Region, Pixels)>);

impl Patches {
    /// `layer` is the whole of the layer that `region` is in.
    pub fn add(&mut self, layer: Region, region: Region, pixels: Pixels, texel_size: usize) {
        self.0.retain(|(old, _)| !region.contains(old));
        if let Pixels::Bytes(bytes) = &pixels
            && region != layer
        {
            if !self.0.iter().any(|(old, _)| old.layer == layer.layer) {
                self.0.push((
                    layer,
                    Pixels::Bytes(vec![0; (layer.width * layer.height) as usize * texel_size]),
                ));
            }
            if let Some((outer, Pixels::Bytes(base))) =
                self.0.iter_mut().rfind(|(old, _)| old.overlaps(&region))
                && outer.contains(&region)
            {
                for (y, row) in (region.y - outer.y..).zip(bytes.chunks(region.width as usize * texel_size)) {
                    let start = (y * outer.width + region.x - outer.x) as usize * texel_size;
                    base[start..start + row.len()].copy_from_slice(row);
                }
                return;
            }
        }
        self.0.push((region, pixels));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn upload(&self, queue: &wgpu::Queue, texture: &wgpu::Texture) {
        self.0.iter().for_each(|(region, pixels)| pixels.upload(queue, texture, *region));
    }
}
