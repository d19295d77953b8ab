//! A glyph as an atlas holds it.

use rayfront_error::Result;

use crate::{Bitmap, Glyph, Layout, Raster, field};

pub const MAX_SPRITE_SIDE: u32 = 1024;
/// FreeType's default LCD filter, in 256ths. It spreads each subpixel over its neighbours to tame colour fringes.
const LCD_FILTER: [u32; 5] = [8, 77, 86, 77, 8];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SpriteKind {
    /// Coverage, the same in all four channels.
    Grey,
    /// The coverage of each subpixel, and their mean in alpha.
    Lcd,
    /// The distance to the outline, with 0.5 on it and more inside.
    Field,
    /// Premultiplied sRGB. A glyph with colours of its own is this, whatever was asked for.
    Color,
}

#[derive(Clone, Copy)]
pub struct Look {
    pub kind: SpriteKind,
    /// Texels to the em.
    pub size: f32,
    /// How far right of a texel's corner the origin is.
    pub shift: f32,
}

pub struct Sprite {
    pub kind: SpriteKind,
    /// From the glyph's origin to the top left texel.
    pub corner: [i32; 2],
    pub size: [u32; 2],
    /// The outermost are empty, so filtering never reaches a neighbour in the atlas.
    pub texels: Vec<[u8; 4]>,
}

impl Layout {
    /// `None` for a glyph that leaves no ink.
    pub fn sprite(&self, glyph: &Glyph, Look { kind, size, shift }: Look) -> Result<Option<Sprite>> {
        let cluster = &self.text[glyph.bytes.start as usize..glyph.bytes.end as usize];
        let draw = |raster| self.faces[glyph.face as usize].draw(glyph.id, cluster, raster);
        let plain = Raster { size, stretch: 1.0, shift };
        let mut bitmap = draw(match kind {
            SpriteKind::Lcd => Raster { size, stretch: 3.0, shift: 3.0 * shift },
            SpriteKind::Field => Raster { size: size * field::FINENESS as f32, ..plain },
            _ => plain,
        })?;
        if bitmap.as_ref().is_some_and(Bitmap::is_color) && kind != SpriteKind::Grey {
            bitmap = draw(plain)?;
        }
        let sprite = bitmap.map(|bitmap| match kind {
            _ if bitmap.is_color() => color(&bitmap),
            SpriteKind::Lcd => lcd(&bitmap),
            SpriteKind::Field => field::from_mask(&bitmap),
            _ => Sprite::over(SpriteKind::Grey, &bitmap, [1, 1], 1).filled(|x, y| [bitmap.coverage(x, y); 4]),
        });
        Ok(sprite.filter(|sprite| sprite.size.iter().all(|side| *side <= MAX_SPRITE_SIDE)))
    }
}

impl Sprite {
    /// Without texels: one that covers a bitmap with `fineness` pixels a texel, and `margin` texels around it.
    pub(crate) fn over(kind: SpriteKind, bitmap: &Bitmap, fineness: [i32; 2], margin: i32) -> Self {
        let corner = [0, 1].map(|axis| bitmap.corner[axis].div_euclid(fineness[axis]) - margin);
        let last =
            |axis: usize| (bitmap.corner[axis] + bitmap.size[axis] as i32 - 1).div_euclid(fineness[axis]);
        let size = [0, 1].map(|axis| (last(axis) + 1 + margin - corner[axis]) as u32);
        Self { kind, corner, size, texels: Vec::new() }
    }

    /// `texel` takes coordinates counted from the glyph's origin.
    pub(crate) fn filled(mut self, texel: impl Fn(i32, i32) -> [u8; 4]) -> Self {
        let ([left, top], [width, height]) = (self.corner, self.size.map(|side| side as i32));
        self.texels.reserve_exact((width * height) as usize);
        for y in top..top + height {
            self.texels.extend((left..left + width).map(|x| texel(x, y)));
        }
        self
    }
}

fn color(bitmap: &Bitmap) -> Sprite {
    let (pixels, [width, height]) = (bitmap.pixels.as_chunks().0, bitmap.size);
    Sprite::over(SpriteKind::Color, bitmap, [1, 1], 1).filled(|x, y| {
        let (x, y) = ((x - bitmap.corner[0]) as u32, (y - bitmap.corner[1]) as u32);
        if x < width && y < height { pixels[(y * width + x) as usize] } else { [0; 4] }
    })
}

fn lcd(bitmap: &Bitmap) -> Sprite {
    Sprite::over(SpriteKind::Lcd, bitmap, [3, 1], 2).filled(|x, y| {
        let [r, g, b] = [0, 1, 2].map(|channel| {
            let taps = (3 * x + channel - 2..).zip(LCD_FILTER);
            taps.map(|(at, weight)| weight * u32::from(bitmap.coverage(at, y))).sum::<u32>() / 256
        });
        [r, g, b, (r + g + b) / 3].map(|value| value as u8)
    })
}
