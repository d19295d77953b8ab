//! Area lights, as emissive meshes: then they show in mirrors and need no code of their own in a renderer.

use crate::{Attribute, Material, MeshData, Primitive};

const DISC_SIDES: u32 = 32;

/// A rectangle or an ellipse that faces -Z, and a black one just behind it, since emitters shine both ways.
/// They use the two [`materials`].
pub fn mesh(is_round: bool, width: f32, height: f32) -> MeshData {
    let sides = if is_round { DISC_SIDES } else { 4 };
    let step = std::f32::consts::TAU / sides as f32;
    // The polygon has the area of the shape.
    let radius = if is_round { (step / step.sin()).sqrt() / 2.0 } else { std::f32::consts::FRAC_1_SQRT_2 };
    let layer = |material: u32| {
        let mut primitive = Primitive { material, ..Primitive::default() };
        for corner in 0..sides {
            let (sin, cos) = (step * (corner as f32 + 0.5)).sin_cos();
            let depth = 1e-3 * width.min(height) * material as f32;
            primitive[Attribute::Position].extend([radius * width * cos, radius * height * sin, depth]);
        }
        (2..sides).for_each(|corner| primitive.indices.extend([0, corner, corner - 1]));
        primitive
    };
    MeshData::new(vec![layer(0), layer(1)])
}

pub fn materials() -> Vec<Material> {
    let mut black = Material::default();
    (black.factors.base_color, black.factors.metallic, black.factors.specular) = ([0.0; 3], 0.0, 0.0);
    let mut lamp = black.clone();
    lamp.factors.emissive = [1.0; 3];
    vec![lamp, black]
}
