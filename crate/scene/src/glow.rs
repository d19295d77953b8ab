//! How much of an emissive texture's light falls on a triangle. Most such textures are nearly all black, and
//! a light tree that took them for white would waste its samples.

use crate::material::Wrap;
use crate::{Attribute, Primitive, TextureUse};
use glam::{Mat2, Vec2};

/// The most samples along one edge of a triangle.
const MAX_STEPS: f32 = 12.0;

/// A small, square copy of an image's brightness.
pub struct Glow {
    side: usize,
    brightness: Vec<f32>,
    /// What every triangle counts as at least: the copy is too coarse to prove one dark.
    floor: f32,
}

impl Glow {
    /// From sRGB pixels of four bytes.
    pub fn new(rgba: &[u8]) -> Self {
        // The copy was averaged in sRGB, so decoding it would understate small bright spots.
        let brightest = |pixel: &[u8]| f32::from(pixel[0].max(pixel[1]).max(pixel[2])) / 255.0;
        let brightness: Vec<f32> = rgba.chunks_exact(4).map(brightest).collect();
        let floor = 0.02 * brightness.iter().sum::<f32>() / brightness.len() as f32 + 1e-5;
        Self { side: brightness.len().isqrt(), brightness, floor }
    }

    /// Never zero, and about 1 for a white texture.
    pub fn over_triangle(&self, texture: &TextureUse, primitive: &Primitive, vertices: [u32; 3]) -> f32 {
        let set = if texture.uv_set == 0 { Attribute::Uv0 } else { Attribute::Uv1 };
        let [a, b, c] = vertices.map(|vertex| {
            let stored = primitive.vertex(set, vertex as usize);
            let uv = if stored.is_empty() { Vec2::ZERO } else { Vec2::from_slice(stored) };
            Mat2::from_cols_array(&texture.matrix()) * uv + Vec2::from(texture.offset)
        });
        let texels = (b - a).abs().max((c - a).abs()).max_element() * self.side as f32;
        let steps = (texels.min(MAX_STEPS) as u32) + 1;
        let mut sum = 0.0;
        for i in 0..steps {
            for j in 0..steps - i {
                let weights = (Vec2::new(i as f32, j as f32) + 1.0 / 3.0) / steps as f32;
                let uv = a + (b - a) * weights.x + (c - a) * weights.y;
                sum += self.brightness
                    [self.cell(uv.y, texture.wrap_v) * self.side + self.cell(uv.x, texture.wrap_u)];
            }
        }
        self.floor + sum / (steps * (steps + 1) / 2) as f32
    }

    fn cell(&self, at: f32, wrap: Wrap) -> usize {
        let inside = match wrap {
            Wrap::Repeat => at - at.floor(),
            Wrap::Clamp => at,
            Wrap::Mirror => (at - 2.0 * (at / 2.0 + 0.5).floor()).abs(),
        };
        ((inside * self.side as f32) as usize).min(self.side - 1)
    }
}
