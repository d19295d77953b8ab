//! Distance fields from coverage, so that they work for any face, also one that gives no outlines.

use crate::{Bitmap, Sprite, SpriteKind};

/// Texels from the outline to where a field's value reaches 0 or 1.
pub const FIELD_SPREAD: f32 = 4.0;
/// Pixels of the mask across a texel of the field. It is odd, so a texel's centre is a pixel's.
pub(crate) const FINENESS: i32 = 3;

type Point = [f32; 2];

pub(crate) fn from_mask(mask: &Bitmap) -> Sprite {
    let sprite = Sprite::over(SpriteKind::Field, mask, [FINENESS; 2], FIELD_SPREAD as i32 + 1);
    let ([left, top], width) = (sprite.corner, sprite.size[0] as i32);
    let index = |x: i32, y: i32| ((y - top) * width + x - left) as usize;
    let mut squares = vec![FIELD_SPREAD.powi(2); (sprite.size[0] * sprite.size[1]) as usize];
    trace(mask, |from, to| {
        let near =
            |at: f32| (at - 0.5 - FIELD_SPREAD).ceil() as i32..=(at - 0.5 + FIELD_SPREAD).floor() as i32;
        for y in near(from[1]) {
            for x in near(from[0]) {
                let known = &mut squares[index(x, y)];
                *known = known.min(square_distance([x as f32 + 0.5, y as f32 + 0.5], from, to));
            }
        }
    });
    sprite.filled(|x, y| {
        let is_inside = mask.coverage(FINENESS * x + FINENESS / 2, FINENESS * y + FINENESS / 2) > 127;
        let distance = squares[index(x, y)].sqrt() * if is_inside { 1.0 } else { -1.0 };
        [(127.5 * (1.0 + distance / FIELD_SPREAD)).round() as u8; 4]
    })
}

/// Marching squares: gives each piece of the line of half coverage, in texels.
fn trace(mask: &Bitmap, mut piece: impl FnMut(Point, Point)) {
    let ([left, top], [width, height]) = (mask.corner, mask.size.map(|side| side as i32));
    for y in top - 1..top + height {
        for x in left - 1..left + width {
            let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
            let values = corners.map(|[x, y]| f32::from(mask.coverage(x, y)) - 127.5);
            let mut start = None;
            for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                if values[a] * values[b] > 0.0 {
                    continue;
                }
                let share = values[a] / (values[a] - values[b]);
                let crossing = [0, 1].map(|axis| {
                    let (from, to) = (corners[a][axis] as f32, corners[b][axis] as f32);
                    (from + share * (to - from) + 0.5) / FINENESS as f32
                });
                match start.take() {
                    Some(start) => piece(start, crossing),
                    None => start = Some(crossing),
                }
            }
        }
    }
}

fn square_distance(point: Point, from: Point, to: Point) -> f32 {
    let [[x, y], [dx, dy]] = [point, to].map(|it| [it[0] - from[0], it[1] - from[1]]);
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1e-12)).clamp(0.0, 1.0);
    (x - along * dx).powi(2) + (y - along * dy).powi(2)
}
