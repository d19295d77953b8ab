use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// A primitive with a coordinate past this, or one that is not a number, is never hit. Areas and
/// slab distances stay finite below it.
pub const MAX_COORDINATE: f32 = 1e18;

/// An axis-aligned box.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::splat(3e38), max: Vec3::splat(-3e38) };

    /// Empty if any point is out of range.
    pub fn of_points(points: &[Vec3]) -> Self {
        if !points.iter().all(|point| point.abs().cmplt(Vec3::splat(MAX_COORDINATE)).all()) {
            return Self::EMPTY;
        }
        points.iter().fold(Self::EMPTY, |bounds, &point| bounds.union(Self { min: point, max: point }))
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn contains(self, other: Self) -> bool {
        other.is_empty() || self.union(other) == self
    }

    pub fn half_area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3::ZERO);
        size.x * (size.y + size.z) + size.y * size.z
    }
}
