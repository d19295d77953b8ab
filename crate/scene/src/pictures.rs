//! Environments from pixels that a program already has.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec2, vec3};
use rayfront_error::{Result, ensure};

use crate::environment::{EnvironmentPixels, Reducer};

/// One equirectangular picture, or six square faces one after another.
pub struct Pictures<'a> {
    /// Linear RGBA. Empty where `bytes` is not.
    pub floats: &'a [f32],
    /// sRGB RGBA.
    pub bytes: &'a [u8],
    pub width: usize,
    pub height: usize,
    /// The faces are what a camera sees toward -X, +X, +Y, -Y, +Z and -Z. The top of the third is at -Z, and
    /// that of the fourth at +Z.
    pub is_cube: bool,
    pub flip_y: bool,
}

impl Pictures<'_> {
    pub fn to_environment(&self, max_side: u32) -> Result<EnvironmentPixels> {
        let &Self { width, height, is_cube, .. } = self;
        Reducer::check_size(width, height)?;
        ensure!(!is_cube || width == height, InvalidArgument, "the faces of a cube must be square");
        let expected = 4 * width as u64 * height as u64 * if is_cube { 6 } else { 1 };
        let given = (self.floats.len() + self.bytes.len()) as u64;
        ensure!(given == expected, InvalidArgument, "`data` must be 4 numbers for each pixel");

        let linear: [f32; 256] = std::array::from_fn(|byte| match byte as f32 / 255.0 {
            encoded @ ..=0.04045 => encoded / 12.92,
            encoded => (2.4 * ((encoded + 0.055) / 1.055).log2()).exp2(),
        });
        let texel = |face: usize, x: usize, y: usize| {
            let at = 4 * ((face * height + if self.flip_y { height - 1 - y } else { y }) * width + x);
            match self.bytes.get(at..at + 3) {
                Some(bytes) => Vec3::from([0, 1, 2].map(|channel| linear[usize::from(bytes[channel])])),
                None => Vec3::from_slice(&self.floats[at..]),
            }
        };
        let (columns, rows) = if is_cube { (4 * width, 2 * width) } else { (width, height) };
        let mut reducer = Reducer::new(columns, rows, max_side);
        for y in 0..rows {
            let (ring, up) = ((y as f32 + 0.5) / rows as f32 * PI).sin_cos();
            for x in 0..columns {
                let rgb = if is_cube {
                    let (sin, cos) = (((x as f32 + 0.5) / columns as f32 - 0.5) * TAU).sin_cos();
                    sample_cube(vec3(cos * ring, up, sin * ring), width, &texel)
                } else {
                    texel(0, x, y)
                };
                reducer.add(x, y, rgb);
            }
        }
        Ok(reducer.finish())
    }
}

/// Bilinear within one face.
fn sample_cube(direction: Vec3, side: usize, texel: &dyn Fn(usize, usize, usize) -> Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    let Vec3 { x, y, z } = direction / direction[axis].abs();
    let (face, right, down) = match axis {
        0 => (usize::from(x > 0.0), z * x, -y),
        1 => (2 + usize::from(y < 0.0), -x, z * y),
        _ => (4 + usize::from(z < 0.0), -x * z, -y),
    };
    let point = ((vec2(right, down) + 1.0) * side as f32 / 2.0 - 0.5).max(vec2(0.0, 0.0));
    let at = |dx: usize, dy: usize| {
        texel(face, (point.x as usize + dx).min(side - 1), (point.y as usize + dy).min(side - 1))
    };
    let row = |dy| at(0, dy).lerp(at(1, dy), point.x.fract());
    row(0).lerp(row(1), point.y.fract())
}
