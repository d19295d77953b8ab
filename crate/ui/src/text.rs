//! Text in a list. Its items are made at the draw, when the pixel ratio and the state of the atlas are known.

use std::rc::Rc;

use glam::{Affine2, Vec2};
use rayfront_error::Result;
use rayfront_text::{FIELD_SPREAD, Layout, Look, SpriteKind};

use crate::{
    Backend, Color, List,
    atlas::Atlas,
    geometry::FARTHEST,
    wgsl::{RT_UI_FIELD_SPREAD, RtUiItem},
};

const _: () = assert!(FIELD_SPREAD == RT_UI_FIELD_SPREAD);

/// Places across a pixel that a glyph is drawn for.
const SHIFTS: i32 = 4;
/// In device pixels to the em. Larger bitmaps would crowd the atlas.
const LARGEST_BITMAP: f32 = 512.0;

/// Bitmaps need an upright, evenly scaled transform outside a group. Elsewhere every mode is `Field`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum GlyphMode {
    #[default]
    Grey,
    /// For panels with red, green and blue stripes from left to right.
    Lcd,
    /// One sprite serves every size.
    Field,
}

pub(crate) struct Label {
    layout: Rc<Layout>,
    corner: Vec2,
    color: Color,
    mode: GlyphMode,
    state_bits: u32,
    /// The scale and offset of its transform, which only bitmaps need.
    scale: f32,
    offset: Vec2,
    first_item: usize,
}

impl List {
    /// `corner` is the top left.
    pub fn text(&mut self, layout: &Rc<Layout>, corner: [f32; 2], color: Color, mode: GlyphMode) {
        if !corner.iter().all(|it| it.abs() < FARTHEST) || !self.has_room(layout.glyphs.len()) {
            return;
        }
        let Affine2 { matrix2, translation: offset } = self.list_from_local();
        let [scale, skew_y, skew_x, scale_y] = matrix2.to_cols_array();
        let is_upright = scale > 0.0 && scale == scale_y && skew_x == 0.0 && skew_y == 0.0;
        let mode = if is_upright && !self.is_group { mode } else { GlyphMode::Field };
        let (corner, state_bits, first_item) = (corner.into(), self.state_bits(), self.items.len());
        self.labels.push(Label {
            layout: layout.clone(),
            corner,
            color,
            mode,
            state_bits,
            scale,
            offset,
            first_item,
        });
        self.items.skip(layout.glyphs.len());
        self.glyphs_for = None;
    }

    /// Makes the items of all glyphs, unless they are still right.
    pub(crate) fn place_glyphs(
        &mut self,
        ratio: f32,
        atlas: &mut Atlas,
        backend: &dyn Backend,
    ) -> Result<()> {
        let wanted = Some((if self.is_group { 1.0 } else { ratio }, atlas.generation()));
        if self.glyphs_for == wanted {
            return Ok(());
        }
        for Label { layout, corner, color, mode, state_bits, scale, offset, first_item } in &self.labels {
            let (scale, offset) = (scale * ratio, *offset * ratio);
            let pixel = 1.0 / scale;
            // Sizes that no eye tells apart share their sprites.
            let size = (layout.size * scale * 32.0).round() / 32.0;
            let kind = if *mode == GlyphMode::Lcd { SpriteKind::Lcd } else { SpriteKind::Grey };
            let wants_bitmaps = *mode != GlyphMode::Field && (1.0..=LARGEST_BITMAP).contains(&size);
            let field_size: f32 = if layout.size > 48.0 { 128.0 } else { 64.0 };
            for (index, glyph) in (*first_item..).zip(&layout.glyphs) {
                let origin = *corner + Vec2::from(glyph.origin);
                let (look, origin, texel) = if wants_bitmaps && size <= glyph.largest_size {
                    let device = origin * scale + offset;
                    let steps = (device.x * SHIFTS as f32 + 0.5).floor() as i32;
                    let snapped = Vec2::new(steps.div_euclid(SHIFTS) as f32, (device.y + 0.5).floor());
                    let shift = steps.rem_euclid(SHIFTS) as f32 / SHIFTS as f32;
                    (Look { kind, size, shift }, (snapped - offset) * pixel, pixel)
                } else {
                    let size = field_size.min(glyph.largest_size);
                    (Look { kind: SpriteKind::Field, size, shift: 0.0 }, origin, layout.size / size)
                };
                let entry = atlas.entry(layout, glyph, look, backend)?;
                let [low, high] = entry.corners.map(|corner| origin + corner * texel);
                let item = RtUiItem {
                    rect: [low.x, low.y, high.x, high.y],
                    color: *color,
                    head: entry.kind | state_bits,
                    value: entry.place,
                    detail: entry.size,
                };
                self.items.set(index, if low.cmplt(high).all() { item } else { RtUiItem::default() });
            }
        }
        self.glyphs_for = wanted;
        Ok(())
    }
}
