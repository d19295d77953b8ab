//! The array texture that holds the heap's images of one format, each at its own size and with no border.

use std::rc::Rc;

use rayfront_error::{Result, error};
use wgpu::TextureFormat;

use crate::{
    Gpu, Image, Packer, PerDevice, Placement, Region, allocation::Allocation, image::texture_descriptor,
};

/// Larger layers pack better, and smaller ones waste less in the last layer.
const USUAL_SIDE: u32 = 2048;
/// Copying an image needs a texture of its own until the copy is submitted, so submit this often.
const TEXELS_A_SUBMIT: u32 = 1 << 24;

pub(super) struct Atlas {
    format: TextureFormat,
    packer: Packer,
    layers: u32,
    pub residents: Vec<Resident>,
    texture: PerDevice<Allocation<wgpu::Texture>>,
}

pub(super) struct Resident {
    pub image: Image,
    /// How many slots show it.
    users: u32,
    /// One for each mip level, or none until it is placed.
    pub placements: Vec<Placement>,
    /// The version of the image that the atlas holds.
    copied: Option<u64>,
}

impl Atlas {
    pub fn new(format: TextureFormat) -> Self {
        Self {
            format,
            packer: Packer::new(1),
            layers: 1,
            residents: Vec::new(),
            texture: PerDevice::default(),
        }
    }

    pub fn add(&mut self, image: &Image) {
        match self.residents.iter_mut().find(|resident| resident.image.is(image)) {
            Some(resident) => resident.users += 1,
            None => self.residents.push(Resident {
                image: image.clone(),
                users: 1,
                placements: Vec::new(),
                copied: None,
            }),
        }
    }

    pub fn remove(&mut self, image: &Image) {
        let Some(at) = self.residents.iter().position(|resident| resident.image.is(image)) else { return };
        self.residents[at].users -= 1;
        if self.residents[at].users == 0 {
            self.residents.swap_remove(at).placements.into_iter().for_each(|it| self.packer.free(it));
        }
        if self.residents.is_empty() {
            *self = Self::new(self.format);
        }
    }

    /// Places what is new. True if there was any.
    pub fn arrange(&mut self, gpu: &Gpu) -> Result<bool> {
        let has_new = self.residents.iter().any(|resident| resident.placements.is_empty());
        if has_new && !self.place(self.layers) {
            self.repack(gpu)?;
        }
        Ok(has_new)
    }

    /// Copies the arranged images that are new or have changed. True if it stopped after `most` texels.
    pub fn copy(&mut self, gpu: &Gpu, most: u32) -> Result<bool> {
        if self.texture.peek(gpu).is_none() {
            self.residents.iter_mut().for_each(|resident| resident.copied = None);
        }
        let atlas = self.texture(gpu)?;
        let mut texels = 0;
        for Resident { image, placements, copied, .. } in &mut self.residents {
            if *copied == Some(image.version()) || image.is_destroyed() {
                continue;
            }
            image.visit(|source| {
                for (level, Placement { region, .. }) in (0..).zip(placements.iter()) {
                    let from = Region::default().within(source.for_command(), level);
                    gpu.record(|it| {
                        it.copy_texture_to_texture(
                            from,
                            region.within(atlas.for_command(), 0),
                            region.extent(),
                        )
                    });
                }
            })?;
            *copied = Some(image.version());
            texels += image.desc().width * image.desc().height;
            if texels >= most {
                return Ok(true);
            }
            if texels >= TEXELS_A_SUBMIT {
                texels = 0;
                gpu.flush();
            }
        }
        Ok(false)
    }

    pub fn texture(&self, gpu: &Gpu) -> Result<Rc<Allocation<wgpu::Texture>>> {
        self.texture.get(gpu, || {
            let side = self.packer.side();
            let size = wgpu::Extent3d { width: side, height: side, depth_or_array_layers: self.layers };
            let mut descriptor =
                texture_descriptor("the heap's images", size, self.format, wgpu::TextureUsages::empty());
            if self.format == TextureFormat::Rgba8Unorm {
                descriptor.view_formats = &[TextureFormat::Rgba8UnormSrgb];
            }
            Ok(Allocation::texture(gpu, &descriptor))
        })
    }

    /// Places the residents that have no place, tallest first. False if one did not fit.
    fn place(&mut self, max_layers: u32) -> bool {
        for height_bits in (0..u32::BITS).rev() {
            for Resident { image, placements, .. } in &mut self.residents {
                let desc = image.desc();
                if desc.height.ilog2() != height_bits {
                    continue;
                }
                for level in placements.len() as u32..desc.levels() {
                    match self.packer.place(desc.level(level).width, desc.level(level).height, max_layers) {
                        Some(placement) => placements.push(placement),
                        None => return false,
                    }
                }
            }
        }
        true
    }

    /// Starts again with layers that are large and many enough. An atlas that is growing gets room to spare.
    fn repack(&mut self, gpu: &Gpu) -> Result<()> {
        let limits = gpu.limits();
        let (most_side, most_layers) =
            (limits.max_texture_dimension_2d.min(1 << 14), limits.max_texture_array_layers);
        let sizes = || self.residents.iter().map(|resident| resident.image.desc());
        let area: u64 = sizes().map(|desc| u64::from(desc.width * desc.height)).sum();
        let longest = sizes().map(|desc| desc.width.max(desc.height)).max().unwrap_or(1);
        let square = (area.isqrt() as u32).next_power_of_two().clamp(64, USUAL_SIDE);
        let mut side = longest.next_multiple_of(64).max(square).min(most_side);
        let spare = if self.packer.side() > 1 { self.layers / 2 } else { 0 };
        self.texture.clear();
        loop {
            self.packer = Packer::new(side);
            self.residents.iter_mut().for_each(|resident| resident.placements.clear());
            if self.place(most_layers) {
                self.layers = (self.packer.layers() + spare).min(most_layers);
                return Ok(());
            }
            if side == most_side {
                return Err(error!(
                    LimitExceeded,
                    "the heap's images need more than {most_layers} layers of {side}×{side}"
                ));
            }
            side = (2 * side).min(most_side);
        }
    }
}
