//! The heap's image slots, and the records that `gpu/heap_image` reads.

use std::ops::Range;

use rayfront_error::{Result, bail, ensure};
use wgpu::TextureFormat;

use super::{Heap, Slots, atlas::Atlas};
use crate::{
    Image, Placement, Sampling, Texel,
    bindings::Bound,
    wgsl::{RT_HEAP_FLOAT, RT_HEAP_NEAREST, RT_HEAP_SRGB, RT_HEAP_WRAP_V_SHIFT},
};

pub(super) struct Images {
    slots: Slots<Slot>,
    /// For 8-bit images, and for float ones.
    atlases: [Atlas; 2],
    is_changed: bool,
    /// The records of the mip levels after the first, in the heap's data.
    mip_records: Range<u32>,
}

struct Slot {
    image: Image,
    flags: u32,
}

impl Slot {
    fn atlas(&self) -> usize {
        usize::from(self.flags & RT_HEAP_FLOAT != 0)
    }
}

impl Default for Images {
    fn default() -> Self {
        let atlases = [TextureFormat::Rgba8Unorm, TextureFormat::Rgba32Float].map(Atlas::new);
        Self { slots: Slots::default(), atlases, is_changed: false, mip_records: 0..0 }
    }
}

impl Heap {
    /// A slot that shows `image`, and follows later writes to it. Slots of one image share its pixels.
    /// `as_srgb` overrides whether an 8-bit image is decoded from sRGB, which is otherwise up to its format.
    pub fn add_image(&self, image: &Image, sampling: Sampling, as_srgb: Option<bool>) -> Result<u32> {
        let slot = self.new_slot(image, sampling, as_srgb)?;
        Ok(self.images.borrow_mut().slots.insert(slot))
    }

    pub fn replace_image(
        &self,
        slot: u32,
        image: &Image,
        sampling: Sampling,
        as_srgb: Option<bool>,
    ) -> Result<()> {
        self.images.borrow_mut().slots.get(slot, "image")?;
        let new = self.new_slot(image, sampling, as_srgb)?;
        let images = &mut *self.images.borrow_mut();
        let old = std::mem::replace(images.slots.get(slot, "image")?, new);
        images.atlases[old.atlas()].remove(&old.image);
        Ok(())
    }

    pub fn free_image(&self, slot: u32) -> Result<()> {
        let images = &mut *self.images.borrow_mut();
        let old = images.slots.remove(slot, "image")?;
        images.atlases[old.atlas()].remove(&old.image);
        images.is_changed = true;
        self.free(std::mem::take(&mut images.mip_records));
        self.directory.write(2 * slot + 1, &Texel::default())
    }

    fn new_slot(&self, image: &Image, sampling: Sampling, as_srgb: Option<bool>) -> Result<Slot> {
        let desc = image.desc();
        self.gpu.check_owns(image.gpu(), desc.label)?;
        ensure!(!image.is_destroyed(), Destroyed, "{} was destroyed", desc.label);
        let mut flags = match (desc.format, desc.layers) {
            (TextureFormat::Rgba8Unorm | TextureFormat::Rgba8UnormSrgb, 1) => {
                RT_HEAP_SRGB * u32::from(as_srgb.unwrap_or(desc.format == TextureFormat::Rgba8UnormSrgb))
            }
            (TextureFormat::Rgba32Float, 1) => RT_HEAP_FLOAT,
            _ => bail!(
                Unsupported,
                "the heap holds one-layer textures of rgba8unorm, rgba8unorm-srgb or rgba32float"
            ),
        };
        flags |= sampling.wrap[0] as u32 | (sampling.wrap[1] as u32) << RT_HEAP_WRAP_V_SHIFT;
        flags |= RT_HEAP_NEAREST * u32::from(sampling.nearest);
        let slot = Slot { image: image.clone(), flags };
        let images = &mut *self.images.borrow_mut();
        images.atlases[slot.atlas()].add(image);
        images.is_changed = true;
        Ok(slot)
    }

    /// Uploads about this many texels of the images that were added or written. True if some may be left.
    pub(super) fn copy_images(&self, texels: u32) -> Result<bool> {
        let images = &mut *self.images.borrow_mut();
        for atlas in &mut images.atlases {
            images.is_changed |= atlas.arrange(&self.gpu)?;
            if atlas.copy(&self.gpu, texels)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Uploads the images that were added or written. A dispatch does it, if nothing has before.
    pub fn prepare(&self) -> Result<()> {
        self.copy_images(u32::MAX)?;
        let images = &mut *self.images.borrow_mut();
        if !images.is_changed {
            return Ok(());
        }
        let (mut firsts, mut mips) = (Vec::new(), Vec::new());
        for (index, slot) in images.slots.iter() {
            let residents = &images.atlases[slot.atlas()].residents;
            let Some(resident) = residents.iter().find(|it| it.image.is(&slot.image)) else { continue };
            let last_level = resident.placements.len() as u32 - 1;
            let record = |Placement { region, .. }: &Placement| {
                let kind = slot.flags | last_level << 8 | region.layer << 16;
                [region.x | region.y << 16, region.width | region.height << 16, kind, 0]
            };
            firsts.push((index, record(&resident.placements[0]), mips.len() as u32));
            mips.extend(resident.placements[1..].iter().map(record));
        }
        self.free(std::mem::take(&mut images.mip_records));
        images.mip_records = self.store(&mips)?;
        let mut directory = (0..self.directory.size()).map(|at| self.directory.texel(at)).collect::<Vec<_>>();
        directory.resize(directory.len().max(2 * images.slots.entries.len()), Texel::default());
        for (index, [corner, size, kind, _], first_mip) in firsts {
            directory[2 * index as usize + 1] = [corner, size, kind, images.mip_records.start + first_mip];
        }
        self.directory.write(0, &directory)?;
        images.is_changed = false;
        Ok(())
    }

    pub(super) fn resolve_atlas(&self, name: &str) -> Result<Bound> {
        let (atlas, as_srgb) = match name {
            "rtHeapLinear" => (0, false),
            "rtHeapSrgb" => (0, true),
            "rtHeapFloat" => (1, false),
            _ => bail!(MissingBinding, "nothing is bound to `{name}`"),
        };
        let allocation = self.images.borrow().atlases[atlas].texture(&self.gpu)?;
        Ok(Bound::Texture { allocation, dimension: wgpu::TextureViewDimension::D2Array, as_srgb })
    }
}
