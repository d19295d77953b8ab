use glam::Vec3;
use obvhs::aabb::Aabb;
use obvhs::bvh2::reinsertion::ReinsertionOptimizer;
use rayfront_error::{Result, ensure};

use crate::flatten::flatten;
use crate::sah::{self, Item};
use crate::{Bounds, MAX_PRIMITIVES, Tree};

/// Reinsertion tries to move this share of the nodes, from the top down. Its gain is in the top levels, so
/// a large tree stops at a fixed number.
const REINSERTED_SHARE: f32 = 0.1;
const MOST_REINSERTED: f32 = 65536.0;

/// One geometry of a mesh.
#[derive(Clone, Copy)]
pub struct Triangles<'a> {
    pub positions: &'a [[f32; 3]],
    /// Three a triangle. Without them, the positions are taken three at a time.
    pub indices: Option<&'a [u32]>,
}

impl Triangles<'_> {
    fn count(&self) -> usize {
        self.indices.map_or(self.positions.len(), <[u32]>::len) / 3
    }
}

/// Builds one tree over all the geometries of a mesh.
pub fn build_triangles(geometries: &[Triangles]) -> Result<Tree> {
    build_boxes(&triangle_bounds(geometries)?)
}

/// The box of each triangle; empty for one that can never be hit.
pub fn triangle_bounds(geometries: &[Triangles]) -> Result<Vec<Bounds>> {
    let count = geometries.iter().map(Triangles::count).fold(0, usize::saturating_add);
    check_count(count)?;
    let mut boxes = Vec::with_capacity(count);
    for geometry @ Triangles { positions, indices } in geometries {
        for triangle in 0..geometry.count() {
            let mut corners = [Vec3::ZERO; 3];
            for (corner, at) in corners.iter_mut().zip(triangle * 3..) {
                let (index, count) = (indices.map_or(at, |indices| indices[at] as usize), positions.len());
                ensure!(
                    index < count,
                    OutOfRange,
                    "indices[{at}] is {index}, but there are {count} vertices"
                );
                *corner = positions[index].into();
            }
            boxes.push(Bounds::of_points(&corners));
        }
    }
    Ok(boxes)
}

/// Builds a tree over boxes, each either empty or within [`crate::MAX_COORDINATE`].
pub fn build_boxes(boxes: &[Bounds]) -> Result<Tree> {
    check_count(boxes.len())?;
    let live = (0..).zip(boxes).filter(|(_, bounds)| !bounds.is_empty());
    let items = live
        .map(|(primitive, bounds)| Item { aabb: Aabb::new(bounds.min.into(), bounds.max.into()), primitive });
    let mut all = Vec::with_capacity(boxes.len());
    all.extend(items);
    let mut bvh = sah::build(all);
    let share = REINSERTED_SHARE.min(MOST_REINSERTED / bvh.nodes.len() as f32);
    ReinsertionOptimizer::default().run(&mut bvh, share, None);
    Ok(flatten(&bvh, boxes))
}

fn check_count(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_PRIMITIVES,
        LimitExceeded,
        "a mesh holds {MAX_PRIMITIVES} primitives at most, not {count}"
    );
    Ok(())
}
