//! How much of an emissive texture's light falls on a triangle. Most such textures are nearly all black, and
//! a light tree that took them for white would waste its samples.

use crate::material::Wrap;
use crate::{Attribute, Primitive, TextureUse};
use glam::{Mat2, Vec2, Vec3A, Vec3Swizzles};

/// The most samples along one edge of a triangle.
const MAX_STEPS: f32 = 12.0;

/// A small, square copy of an image's brightness.
pub struct Glow {
    side: usize,
    brightness: Vec<f32>,
    /// What a large triangle counts as at least: its few samples cannot prove it dark.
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

    /// For each triangle: about 1 for a white texture, and 0 for a small one where the texture is black.
    pub fn over_triangles(&self, texture: &TextureUse, primitive: &Primitive) -> Vec<f32> {
        let stored =
            primitive[if texture.uv_set == 0 { Attribute::Uv0 } else { Attribute::Uv1 }].as_chunks().0;
        let (matrix, offset) = (Mat2::from_cols_array(&texture.matrix()), Vec2::from(texture.offset));
        let mut vertices = Vec::with_capacity(primitive.vertex_count());
        for vertex in 0..primitive.vertex_count() {
            let uv = matrix * Vec2::from(*stored.get(vertex).unwrap_or(&[0.0; 2])) + offset;
            vertices.push(Vec3A::new(uv.x, uv.y, self.at(texture, uv)));
        }
        let over = |&[a, b, c]: &[u32; 3]| {
            let [a, b, c] = [vertices[a as usize], vertices[b as usize], vertices[c as usize]];
            let extent = (b - a).abs().max((c - a).abs());
            let steps = (extent.x.max(extent.y) * self.side as f32).min(MAX_STEPS) as u32 + 1;
            let mut sum = 0.0;
            if steps == 1 {
                sum = (a + b + c).z;
                return if sum > 0.0 { self.floor + sum / 3.0 } else { 0.0 };
            }
            for i in 0..steps {
                for j in 0..steps - i {
                    let weights = (Vec2::new(i as f32, j as f32) + 1.0 / 3.0) / steps as f32;
                    sum += self.at(texture, (a + (b - a) * weights.x + (c - a) * weights.y).xy());
                }
            }
            self.floor + sum / (steps * (steps + 1) / 2) as f32
        };
        primitive.indices.as_chunks().0.iter().map(over).collect()
    }

    fn at(&self, texture: &TextureUse, uv: Vec2) -> f32 {
        self.brightness[self.cell(uv.y, texture.wrap_v) * self.side + self.cell(uv.x, texture.wrap_u)]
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
