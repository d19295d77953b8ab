//! Where each glyph's sprite lies on the GPU. The atlas grows during a draw, and is swept between draws.

use std::collections::hash_map;

use glam::Vec2;
use rayfront_error::{Result, error};
use rayfront_gpu::{Packer, Placement};
use rayfront_text::{Glyph, Layout, Look, MAX_SPRITE_SIDE, SpriteKind};
use rustc_hash::FxHashMap;

use crate::{Backend, wgsl::*};

pub const PAGE_SIDE: u32 = 1 << RT_UI_PAGE_BITS;
const _: () = assert!(MAX_SPRITE_SIDE <= PAGE_SIDE);

/// 256 MiB.
pub const MAX_PAGES: u32 = 64;
/// Nothing is evicted until the sprites cover this many texels.
const LEAST_BUDGET: u32 = 2 * PAGE_SIDE * PAGE_SIDE;
/// What a glyph with no sprite counts as, so that those are swept too.
const LEAST_TEXELS: u32 = 64;

/// The fields of a glyph's item.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub kind: u32,
    pub place: u32,
    pub size: u32,
    /// In texels from the glyph's origin. They are equal if it leaves no ink.
    pub corners: [Vec2; 2],
}

struct Resident {
    entry: Entry,
    placement: Option<Placement>,
    used_in: u64,
}

impl Resident {
    fn texels(&self) -> u32 {
        self.placement.map_or(0, |it| it.region.width * it.region.height).max(LEAST_TEXELS)
    }
}

pub struct Atlas {
    packer: Packer,
    /// By the glyph's key, and its size, kind and shift.
    residents: FxHashMap<(u64, u64), Resident>,
    generation: u64,
    texels: u32,
    budget: u32,
    pub uploads: u64,
}

impl Atlas {
    pub fn new(generation: u64) -> Self {
        let (packer, residents) = (Packer::new(PAGE_SIDE), FxHashMap::default());
        Self { packer, residents, generation, texels: 0, budget: LEAST_BUDGET, uploads: 0 }
    }

    /// Items that were made in another generation may point at sprites that are gone.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn pages(&self) -> u32 {
        self.packer.layers()
    }

    pub fn glyphs(&self) -> usize {
        self.residents.len()
    }

    #[inline]
    pub fn entry(
        &mut self,
        layout: &Layout,
        glyph: &Glyph,
        look: Look,
        backend: &dyn Backend,
    ) -> Result<Entry> {
        // A shift is a multiple of a quarter, so the low bits of its float are free.
        let variant =
            u64::from(look.size.to_bits()) << 32 | u64::from(look.shift.to_bits() | look.kind as u32);
        let resident = match self.residents.entry((glyph.key, variant)) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(free) => {
                let resident = upload(&mut self.packer, layout, glyph, look, backend)?;
                self.texels += resident.texels();
                self.uploads += resident.placement.map_or(0, |_| 4 * u64::from(resident.texels()));
                free.insert(resident)
            }
        };
        resident.used_in = self.generation;
        Ok(resident.entry)
    }

    /// If it has outgrown its budget, starts a generation. Ask for the glyphs in use again, then [`Atlas::sweep`].
    pub fn begin_sweep(&mut self) -> bool {
        let is_due = self.texels > self.budget;
        self.generation += u64::from(is_due);
        is_due
    }

    /// Evicts what this generation has not asked for. The next sweep comes when the rest has doubled.
    pub fn sweep(&mut self) {
        for (_, gone) in self.residents.extract_if(|_, it| it.used_in != self.generation) {
            self.texels -= gone.texels();
            gone.placement.into_iter().for_each(|placement| self.packer.free(placement));
        }
        let half = MAX_PAGES * PAGE_SIDE * PAGE_SIDE / 2;
        self.budget = (2 * self.texels).clamp(LEAST_BUDGET, half);
    }
}

#[cold]
fn upload(
    packer: &mut Packer,
    layout: &Layout,
    glyph: &Glyph,
    look: Look,
    backend: &dyn Backend,
) -> Result<Resident> {
    let Some(sprite) = layout.sprite(glyph, look)? else {
        return Ok(Resident { entry: Entry::default(), placement: None, used_in: 0 });
    };
    let [width, height] = sprite.size;
    let placement = packer.place(width, height, MAX_PAGES).ok_or_else(|| {
        error!(
            LimitExceeded,
            "the glyphs of one draw need over {MAX_PAGES} pages of {PAGE_SIDE}×{PAGE_SIDE} texels"
        )
    })?;
    let region = placement.region;
    backend.write_sprite(region, sprite.texels.as_flattened()).inspect_err(|_| packer.free(placement))?;
    let corner = Vec2::from(sprite.corner.map(|it| it as f32));
    let entry = Entry {
        kind: match sprite.kind {
            SpriteKind::Grey | SpriteKind::Lcd => RT_UI_MASK_GLYPH,
            SpriteKind::Field => RT_UI_FIELD_GLYPH,
            SpriteKind::Color => RT_UI_COLOR_GLYPH,
        },
        place: region.x | (region.y | region.layer << RT_UI_PAGE_BITS) << RT_UI_PAGE_BITS,
        size: width | height << 16,
        corners: [corner, corner + Vec2::new(width as f32, height as f32)],
    };
    Ok(Resident { entry, placement: Some(placement), used_in: 0 })
}
