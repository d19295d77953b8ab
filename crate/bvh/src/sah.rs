//! A top-down binned SAH build (Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies",
//! 2007). obvhs's own PLOC merges one pair a round where costs tie or grow steadily, which takes quadratic
//! time on strips, duplicates and nested shells.

use glam::Vec3A;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::node::Bvh2Node;

const BINS: usize = 16;
/// Shorter runs try only their longest axis.
const ALL_AXES_FROM: usize = 32;
/// Deeper runs are halved, which bounds the time that lopsided splits can take.
const SAH_DEPTH: u32 = 48;

/// Added to a small whole number, this leaves it in the lowest bits: much faster than a cast in wasm.
const WHOLE: f32 = (1 << 23) as f32;

#[derive(Clone, Copy)]
pub struct Item {
    pub aabb: Aabb,
    pub primitive: u32,
}

impl Item {
    /// Twice the centre, which sorts the same.
    fn centre(&self) -> Vec3A {
        self.aabb.min + self.aabb.max
    }
}

/// One item a leaf, with nodes in breadth-first order: reinsertion looks at the first ones.
pub fn build(mut items: Vec<Item>) -> Bvh2 {
    let mut bvh = Bvh2::default();
    if items.is_empty() {
        return bvh;
    }
    let nodes = &mut bvh.nodes;
    nodes.reserve_exact(items.len() * 2);
    nodes.push(Bvh2Node::new(Aabb::INVALID, items.len() as u32, 0));
    let (mut index, mut level_end, mut depth) = (0, 1, 0);
    while index < nodes.len() {
        if index == level_end {
            (level_end, depth) = (nodes.len(), depth + 1);
        }
        let (first, count) = (nodes[index].first_index, nodes[index].prim_count);
        let run = &mut items[first as usize..][..count as usize];
        let (aabb, centres) = measure(run);
        nodes[index] = if count == 1 {
            Bvh2Node::new(aabb, 1, first)
        } else {
            let split = if count > 2 && depth < SAH_DEPTH { split(run, centres) } else { None };
            let left = split.unwrap_or(count / 2);
            nodes.push(Bvh2Node::new(aabb, left, first));
            nodes.push(Bvh2Node::new(aabb, count - left, first + left));
            Bvh2Node::new(aabb, 0, nodes.len() as u32 - 2)
        };
        index += 1;
    }
    bvh.primitive_indices = items.iter().map(|item| item.primitive).collect();
    bvh
}

/// The box of the items, and that of their centres.
#[inline(never)]
fn measure(run: &[Item]) -> (Aabb, Aabb) {
    let (mut aabb, mut centres) = (Aabb::INVALID, Aabb::INVALID);
    for item in run {
        grow(&mut aabb, item.aabb.min, item.aabb.max);
        grow(&mut centres, item.centre(), item.centre());
    }
    (aabb, centres)
}

#[inline(always)]
fn grow(aabb: &mut Aabb, min: Vec3A, max: Vec3A) {
    aabb.min = aabb.min.min(min);
    aabb.max = aabb.max.max(max);
}

/// Partitions the run at its cheapest plane and returns the size of the left part.
// A browser speeds a wasm function up only for its next call, and `build` is called once.
#[inline(never)]
fn split(run: &mut [Item], centres: Aabb) -> Option<u32> {
    let bins = if run.len() < BINS { BINS / 4 } else { BINS };
    let longest = centres.largest_axis();
    let axes = if run.len() < ALL_AXES_FROM { longest..longest + 1 } else { 0..3 };
    let scale = bins as f32 / (centres.max - centres.min);
    // An axis with no extent puts all items in one bin.
    let scale = Vec3A::select(scale.is_finite_mask(), scale, Vec3A::ZERO);
    let last = Vec3A::splat(bins as f32 - 0.5);
    let bins_of = |item: &Item| {
        let place = ((item.centre() - centres.min) * scale).min(last).floor() + WHOLE;
        [place.x, place.y, place.z].map(|it| it.to_bits() as usize % BINS)
    };

    let mut all = [[(Aabb::INVALID, 0); BINS]; 3];
    for item in &*run {
        for (contents, bin) in all.iter_mut().zip(bins_of(item)) {
            let (aabb, count) = &mut contents[bin];
            grow(aabb, item.aabb.min, item.aabb.max);
            *count += 1;
        }
    }

    let (mut best, mut best_cost) = (None, f32::INFINITY);
    for axis in axes {
        let contents = &all[axis];
        let mut right_areas = [0.0; BINS];
        let mut right = Aabb::INVALID;
        for bin in (1..bins).rev() {
            grow(&mut right, contents[bin].0.min, contents[bin].0.max);
            right_areas[bin] = right.half_area();
        }
        let (mut left, mut count) = (Aabb::INVALID, 0);
        for bin in 1..bins {
            let (aabb, added) = contents[bin - 1];
            grow(&mut left, aabb.min, aabb.max);
            count += added;
            let share = count as f32 / run.len() as f32;
            let cost = left.half_area() * share + right_areas[bin] * (1.0 - share);
            if count > 0 && count < run.len() && cost < best_cost {
                (best, best_cost) = (Some((axis, bin)), cost);
            }
        }
    }

    let (axis, bin) = best?;
    let mut left = 0;
    for index in 0..run.len() {
        // Which side an item goes to cannot be predicted, so this has no branch.
        let item = run[index];
        (run[index], run[left]) = (run[left], item);
        left += usize::from(bins_of(&item)[axis] < bin);
    }
    Some(left as u32)
}
