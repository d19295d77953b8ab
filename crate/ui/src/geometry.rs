use glam::{Affine2, Vec2};

/// `0xRRGGBBAA`: sRGB with straight alpha, as CSS writes it.
pub type Color = u32;

/// Coordinates and transforms are kept within these, so that no product of them overflows in a shader.
pub(crate) const FARTHEST: f32 = 1e12;
const LARGEST_SCALE: f32 = 1e8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// Smaller by this much on each side.
    pub fn inset(self, x: f32, y: f32) -> Self {
        Self::new(self.x + x, self.y + y, self.width - 2.0 * x, self.height - 2.0 * y)
    }

    pub fn rounded(self, radius: f32) -> Rounded {
        Rounded { rect: self, radii: [radius; 4] }
    }

    /// Left, top, right and bottom. `None` if it is empty or has a NaN.
    #[inline]
    pub(crate) fn edges(self) -> Option<[f32; 4]> {
        let Self { x, y, width, height } = self;
        let edges = [bound(x), bound(y), bound(x + width), bound(y + height)];
        (edges[0] < edges[2] && edges[1] < edges[3]).then_some(edges)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rounded {
    pub rect: Rect,
    /// Clockwise from the top left.
    pub radii: [f32; 4],
}

impl Rounded {
    /// Its edges and radii. Radii that do not fit shrink together, as in CSS.
    pub(crate) fn resolve(self) -> Option<([f32; 4], [f32; 4])> {
        let edges @ [left, top, right, bottom] = self.rect.edges()?;
        let radii @ [a, b, c, d] = self.radii.map(length);
        let excess = ((a + b).max(c + d) / (right - left)).max((a + d).max(b + c) / (bottom - top));
        Some((edges, radii.map(|radius| radius / excess.max(1.0))))
    }
}

/// NaN stays NaN.
#[inline]
pub(crate) fn bound(value: f32) -> f32 {
    value.clamp(-FARTHEST, FARTHEST)
}

/// Zero for what is negative or NaN.
#[inline]
pub(crate) fn length(value: f32) -> f32 {
    if value > 0.0 { bound(value) } else { 0.0 }
}

/// Zero for NaN.
pub(crate) fn number(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { bound(value) }
}

/// As a shader takes it. One that is out of bounds becomes zero, under which nothing is drawn.
pub(crate) fn columns(transform: Affine2) -> [[f32; 2]; 3] {
    let columns = transform.to_cols_array_2d();
    let limits = [LARGEST_SCALE, LARGEST_SCALE, FARTHEST];
    let is_fine = columns.iter().zip(limits).all(|([x, y], limit)| x.abs() <= limit && y.abs() <= limit);
    if is_fine { columns } else { [[0.0; 2]; 3] }
}

/// The most that it stretches either axis.
pub(crate) fn scale_of(transform: Affine2) -> f32 {
    transform.x_axis.length().max(transform.y_axis.length())
}

/// The upright box around transformed edges.
pub(crate) fn bounds(transform: Affine2, [left, top, right, bottom]: [f32; 4]) -> [Vec2; 2] {
    let corners = [[left, top], [right, top], [left, bottom], [right, bottom]];
    let corners = corners.map(|corner| transform.transform_point2(corner.into()));
    corners.iter().fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[low, high], it| [low.min(*it), high.max(*it)])
}
