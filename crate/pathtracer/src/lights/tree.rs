//! Builds the tree that wgsl/pathtracer/light_tree.wgsl walks.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayfront_gpu::Texel;

use super::texel;
use crate::wgsl::{RT_LEAF, RtLights};

const BINS: usize = 12;
/// Below this depth splits halve the leaves, which bounds the depth of any tree.
const DEEPEST_FREE_SPLIT: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub min: Vec3,
    pub max: Vec3,
    /// It shines along this axis and against it; zero for all directions.
    pub axis: Vec3,
    /// The cosine of the widest angle from the axis that gets light.
    pub beam: f32,
    /// Its peak intensity, as luminance.
    pub power: f32,
    pub record: u32,
}

impl Leaf {
    fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }
}

#[derive(Clone, Copy)]
struct Cluster {
    min: Vec3,
    max: Vec3,
    power: f32,
}

impl Cluster {
    const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY, power: 0.0 };

    fn with(self, min: Vec3, max: Vec3, power: f32) -> Self {
        Self { min: self.min.min(min), max: self.max.max(max), power: self.power + power }
    }

    fn of(leaves: &[Leaf]) -> Self {
        leaves.iter().fold(Self::EMPTY, |all, leaf| all.with(leaf.min, leaf.max, leaf.power))
    }

    /// The walk sees a cluster as a sphere, so its diagonal says more than its surface area.
    fn cost(bins: &[Self]) -> f32 {
        let all = bins.iter().fold(Self::EMPTY, |all, bin| all.with(bin.min, bin.max, bin.power));
        if all.power > 0.0 { all.power * all.min.distance_squared(all.max) } else { f32::INFINITY }
    }
}

/// Puts `leaves` in the tree's order. Returns the root, and the nodes by their links.
pub(super) fn build(leaves: &mut [Leaf]) -> (RtLights, Vec<[Texel; 4]>) {
    let mut nodes = vec![Default::default(); leaves.len().saturating_sub(1)];
    if leaves.is_empty() {
        return (RtLights::default(), nodes);
    }
    let [sphere, words] = branch(leaves, 0, 0, &mut nodes);
    let [x, y, z, radius] = sphere.map(f32::from_bits);
    let power = f32::from_bits(words[0]);
    (RtLights { centre: [x, y, z], radius, power, root: words[3], ..Default::default() }, nodes)
}

/// The two texels that describe `leaves`, whose ranks start at `first`, to their parent.
fn branch(leaves: &mut [Leaf], first: usize, depth: u32, nodes: &mut [[Texel; 4]]) -> [Texel; 2] {
    let all = Cluster::of(leaves);
    let link = if let [leaf] = leaves {
        RT_LEAF | leaf.record
    } else {
        let split =
            (depth < DEEPEST_FREE_SPLIT).then(|| partition(leaves)).flatten().unwrap_or(leaves.len() / 2);
        let (left, right) = leaves.split_at_mut(split);
        let [a, b] = branch(left, first, depth + 1, nodes);
        let [c, d] = branch(right, first + split, depth + 1, nodes);
        nodes[first + split - 1] = [a, b, c, d];
        (first + split) as u32
    };

    let reference = leaves[0].axis;
    let aligned = leaves.iter().map(|leaf| leaf.axis * leaf.power.copysign(leaf.axis.dot(reference)));
    let axis = (aligned.sum::<Vec3>() / all.power).normalize_or(Vec3::Z);
    let cone =
        leaves.iter().fold(Vec2::ONE, |cone, leaf| cone.min(Vec2::new(leaf.axis.dot(axis).abs(), leaf.beam)));
    // Rounds the cosines down, so the cone only widens.
    let cone = (cone - 1.5 / 32767.0).max(Vec2::ZERO);
    let sphere = ((all.min + all.max) / 2.0).extend(all.min.distance(all.max) / 2.0);
    [texel(sphere), [all.power.to_bits(), snorm16(octahedral(axis)), snorm16(cone), link]]
}

/// Moves the left side of the cheapest binned split to the front. `None` if the centres coincide.
fn partition(leaves: &mut [Leaf]) -> Option<usize> {
    let centres = leaves.iter().fold(Cluster::EMPTY, |all, leaf| all.with(leaf.centre(), leaf.centre(), 0.0));
    let extent = centres.max - centres.min;
    let axis = extent.max_position();
    let bin = |leaf: &Leaf| {
        (((leaf.centre() - centres.min)[axis] / extent[axis] * BINS as f32) as usize).min(BINS - 1)
    };
    if leaves.len() == 2 {
        return Some(1);
    }
    let mut bins = [Cluster::EMPTY; BINS];
    for leaf in &*leaves {
        let at = bin(leaf);
        bins[at] = bins[at].with(leaf.min, leaf.max, leaf.power);
    }
    let (mut best, mut lowest) = (None, f32::INFINITY);
    for boundary in (1..BINS).filter(|&at| bins[at].power > 0.0) {
        let cost = Cluster::cost(&bins[..boundary]) + Cluster::cost(&bins[boundary..]);
        if cost < lowest {
            (best, lowest) = (Some(boundary), cost);
        }
    }
    let (boundary, mut split) = (best?, 0);
    for at in 0..leaves.len() {
        if bin(&leaves[at]) < boundary {
            leaves.swap(at, split);
            split += 1;
        }
    }
    Some(split)
}

/// For a double cone, whose axis can always be turned to the upper half.
fn octahedral(axis: Vec3) -> Vec2 {
    axis.xy() / axis.abs().element_sum().copysign(axis.z)
}

fn snorm16(values: Vec2) -> u32 {
    bytemuck::cast((values * 32767.0).round().to_array().map(|value| value as i16))
}
