//! Builds the tree that wgsl/pathtracer/light_tree.wgsl walks.
//!
//! It runs on the page's thread whenever an emitter moves. The crate is compiled for size, which inlines only the
//! smallest calls, so the work for each leaf is in plain loops of SIMD operations.

use glam::{Vec2, Vec3A, Vec3Swizzles};
use rayfront_gpu::Texel;

use super::texel;
use crate::wgsl::{RT_LEAF, RtLights};

const BINS: usize = 12;
/// Below this depth splits halve the leaves, which bounds the depth of any tree.
const DEEPEST_FREE_SPLIT: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub cluster: Cluster,
    /// It shines along this axis and against it; zero for all directions.
    pub axis: Vec3A,
    /// The cosine of the widest angle from the axis that gets light.
    pub beam: f32,
    pub record: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Cluster {
    pub min: Vec3A,
    pub max: Vec3A,
    /// Its peak intensity, as luminance.
    pub power: f32,
}

impl Cluster {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY, power: 0.0 };

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
        self.power += other.power;
    }

    /// The walk sees a cluster as a sphere, so its diagonal says more than its surface area.
    fn cost(&self) -> f32 {
        if self.power > 0.0 { self.power * self.min.distance_squared(self.max) } else { f32::INFINITY }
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
    // Twice the centres, as are those that `partition` compares with them.
    let (mut all, mut centres, mut axis) = (Cluster::EMPTY, Cluster::EMPTY, Vec3A::ZERO);
    let reference = leaves[0].axis;
    for Leaf { cluster, axis: own, .. } in &*leaves {
        let centre = cluster.min + cluster.max;
        all.add(cluster);
        centres.add(&Cluster { min: centre, max: centre, power: 0.0 });
        axis += *own * cluster.power.copysign(own.dot(reference));
    }
    let (axis, mut cone) = ((axis / all.power).normalize_or(Vec3A::Z), Vec3A::ONE);
    for leaf in &*leaves {
        cone = cone.min(Vec3A::new(leaf.axis.dot(axis).abs(), leaf.beam, 0.0));
    }

    let link = if let [leaf] = leaves {
        RT_LEAF | leaf.record
    } else {
        let is_free = depth < DEEPEST_FREE_SPLIT && leaves.len() > 2;
        let split = is_free.then(|| partition(leaves, &centres)).flatten().unwrap_or(leaves.len() / 2);
        let (left, right) = leaves.split_at_mut(split);
        let [a, b] = branch(left, first, depth + 1, nodes);
        let [c, d] = branch(right, first + split, depth + 1, nodes);
        nodes[first + split - 1] = [a, b, c, d];
        (first + split) as u32
    };
    // Rounds the cosines down, so the cone only widens.
    let cone = (cone - 1.5 / 32767.0).max(Vec3A::ZERO).xy();
    let sphere = ((all.min + all.max) / 2.0).extend(all.min.distance(all.max) / 2.0);
    [texel(sphere), [all.power.to_bits(), snorm16(octahedral(axis)), snorm16(cone), link]]
}

/// Moves the left side of the cheapest binned split to the front. `None` if the centres coincide.
fn partition(leaves: &mut [Leaf], centres: &Cluster) -> Option<usize> {
    let extent = centres.max - centres.min;
    let axis = extent.max_position();
    let mut scale = Vec3A::ZERO;
    scale[axis] = BINS as f32 / extent[axis];
    let place = |Leaf { cluster, .. }: &Leaf| (cluster.min + cluster.max - centres.min).dot(scale) as usize;
    let mut bins = [Cluster::EMPTY; BINS];
    for leaf in &*leaves {
        bins[place(leaf).min(BINS - 1)].add(&leaf.cluster);
    }

    let (mut costs, mut left, mut right) = ([0.0; BINS], Cluster::EMPTY, Cluster::EMPTY);
    for at in 1..BINS {
        left.add(&bins[at - 1]);
        right.add(&bins[BINS - at]);
        costs[at] += left.cost();
        costs[BINS - at] += right.cost();
    }
    let (mut best, mut lowest) = (None, f32::INFINITY);
    for (boundary, &cost) in (1..).zip(&costs[1..BINS]) {
        if cost < lowest {
            (best, lowest) = (Some(boundary), cost);
        }
    }
    let (boundary, mut split, mut end) = (best?, 0, leaves.len());
    while split < end {
        if place(&leaves[split]) < boundary {
            split += 1;
        } else {
            end -= 1;
            if place(&leaves[end]) < boundary {
                (leaves[split], leaves[end]) = (leaves[end], leaves[split]);
            }
        }
    }
    Some(split)
}

/// For a double cone, whose axis can always be turned to the upper half.
fn octahedral(axis: Vec3A) -> Vec2 {
    axis.xy() / axis.abs().element_sum().copysign(axis.z)
}

fn snorm16(values: Vec2) -> u32 {
    let Vec2 { x, y } = values * 32767.0;
    bytemuck::cast([x.round_ties_even() as i16, y.round_ties_even() as i16])
}
