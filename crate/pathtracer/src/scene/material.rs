//! A material in the heap, laid out as `scene/material` reads it.

use std::rc::Rc;

use rayfront_error::Result;
use rayfront_gpu::{Gpu, Heap, Image, Sampling, Texel, Wrap};
use rayfront_scene::glow::Glow;
use rayfront_scene::material::{self, Slot};
use rayfront_scene::{AlphaMode, Material, TextureUse};

use crate::stored::Stored;
use crate::wgsl::{
    RT_MATERIAL_BLEND, RT_MATERIAL_DOUBLE_SIDED, RT_MATERIAL_MASK, RT_MATERIAL_PROGRAM,
    RT_MATERIAL_SHADOW_CATCHER, RT_MATERIAL_UNLIT, RT_ROW_TEXTURES, RT_UV0, RtMaterialTexture,
};

const TEXELS: usize = RT_ROW_TEXTURES as usize + 2 * Slot::ALL.len();

#[derive(Clone)]
pub struct MaterialImage {
    pub image: Image,
    /// Without it, the image counts as white when lights are chosen.
    pub glow: Option<Rc<Glow>>,
}

/// A material with the images that its textures number.
#[derive(Clone, Default)]
pub struct TexturedMaterial {
    pub material: Material,
    pub images: Vec<MaterialImage>,
}

impl TexturedMaterial {
    /// Keeps only the images that `material` uses.
    pub fn new(mut material: Material, all: &[MaterialImage]) -> Self {
        let mut images = Vec::new();
        for (place, texture) in (0..).zip(&mut material.textures) {
            images.push(all[std::mem::replace(&mut texture.image, place) as usize].clone());
        }
        Self { material, images }
    }

    pub(super) fn glow(&self) -> Option<(&Rc<Glow>, &TextureUse)> {
        let texture = self.material.texture(Slot::Emissive)?;
        Some((self.images[texture.image as usize].glow.as_ref()?, texture))
    }
}

struct HeapImage(Rc<Heap>, u32);

impl Drop for HeapImage {
    fn drop(&mut self) {
        let _ = self.0.free_image(self.1);
    }
}

pub(super) struct StoredMaterial {
    pub id: u32,
    pub source: TexturedMaterial,
    /// It came with a mesh, and goes when no mesh uses it.
    pub is_imported: bool,
    pub stored: Stored,
    images: Vec<HeapImage>,
}

impl StoredMaterial {
    pub fn new(gpu: &Gpu, id: u32, source: TexturedMaterial, is_imported: bool) -> Result<Self> {
        let stored = Stored::new(gpu, &[Texel::default(); TEXELS])?;
        let mut material =
            Self { id, source: TexturedMaterial::default(), is_imported, stored, images: Vec::new() };
        material.replace(gpu, source)?;
        Ok(material)
    }

    /// Keeps its address. On failure it is unchanged.
    pub fn replace(&mut self, gpu: &Gpu, source: TexturedMaterial) -> Result<()> {
        let source = TexturedMaterial::new(source.material, &source.images);
        let (heap, material) = (gpu.heap()?, &source.material);
        let mut texels = [Texel::default(); TEXELS];
        texels[0] = [flags(material), 0, self.id, 0];
        let mut factors = material.factors;
        // Shaders may assume that no number is infinite.
        factors.attenuation_distance = factors.attenuation_distance.min(1e30);
        let factors = bytemuck::bytes_of(&factors);
        bytemuck::cast_slice_mut(&mut texels[1..])[..factors.len()].copy_from_slice(factors);

        let mut images = Vec::new();
        for (texture, MaterialImage { image, .. }) in material.textures.iter().zip(&source.images) {
            let as_srgb = (!texture.slot.is_color()).then_some(false);
            let slot = heap.add_image(image, sampling(texture), as_srgb)?;
            images.push(HeapImage(heap.clone(), slot));
            let (matrix, offset, coordinates) = (texture.matrix(), texture.offset, RT_UV0 + texture.uv_set);
            let record: [Texel; 2] =
                bytemuck::cast(RtMaterialTexture { matrix, offset, image: slot, coordinates });
            texels[RT_ROW_TEXTURES as usize + 2 * texture.slot as usize..][..2].copy_from_slice(&record);
            texels[0][1] |= 1 << texture.slot as u32;
        }
        heap.data().write(self.stored.address(), &texels)?;
        (self.source, self.images) = (source, images);
        Ok(())
    }
}

fn flags(material: &Material) -> u32 {
    let flags = [
        (material.alpha_mode == AlphaMode::Mask, RT_MATERIAL_MASK),
        (material.alpha_mode == AlphaMode::Blend, RT_MATERIAL_BLEND),
        (material.double_sided, RT_MATERIAL_DOUBLE_SIDED),
        (material.unlit, RT_MATERIAL_UNLIT),
        (material.shadow_catcher, RT_MATERIAL_SHADOW_CATCHER),
        (material.factors.program > 0.0, RT_MATERIAL_PROGRAM),
    ];
    flags.iter().map(|&(is_set, flag)| u32::from(is_set) * flag).sum()
}

fn sampling(texture: &TextureUse) -> Sampling {
    let wrap = [texture.wrap_u, texture.wrap_v].map(|wrap| match wrap {
        material::Wrap::Repeat => Wrap::Repeat,
        material::Wrap::Clamp => Wrap::Clamp,
        material::Wrap::Mirror => Wrap::Mirror,
    });
    Sampling { wrap, nearest: texture.nearest }
}
