use bytemuck::{Pod, Zeroable, cast_slice, cast_vec, pod_collect_to_vec};
use glam::Vec3;
use rayfront_error::{Result, ensure};

use crate::{Bounds, MAX_COORDINATE};

/// The most inner nodes on a path through a mesh's tree. The traversal stack is sized by it.
pub const MAX_DEPTH: u32 = 34;
pub const MAX_LEAF_SIZE: u32 = 4;
pub const MAX_PRIMITIVES: usize = 1 << 24;

/// What a child is: an inner node, or a run of primitives in [`Tree::order`].
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Link(pub u32);

impl Link {
    const COUNT_SHIFT: u32 = 28;

    pub fn node(index: u32) -> Self {
        Self(index)
    }

    pub const fn leaf(first: u32, count: u32) -> Self {
        Self(count << Self::COUNT_SHIFT | first)
    }

    /// The number of primitives; zero for an inner node.
    pub fn count(self) -> u32 {
        self.0 >> Self::COUNT_SHIFT
    }

    /// The node, or the first primitive.
    pub fn index(self) -> u32 {
        self.0 & ((1 << Self::COUNT_SHIFT) - 1)
    }
}

/// An inner node holds the boxes of both its children, so one fetch decides where to go next. It is
/// `RtNode` in wgsl/bvh/node.wgsl, which says why it has this form.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Node {
    pub left_centre: Vec3,
    pub left: Link,
    pub right_centre: Vec3,
    pub right: Link,
    /// Half extents, as the upper halves of two floats: the left child's above the right child's.
    pub extents: [u32; 3],
    pub padding: u32,
}

impl Node {
    pub fn new(links: [Link; 2], bounds: [Bounds; 2]) -> Self {
        let [(left_centre, left_extent), (right_centre, right_extent)] = bounds.map(centre_and_extent);
        let round_up = |extent: f32| (extent.to_bits() + 0xffff) >> 16;
        let extents = [0, 1, 2].map(|axis| round_up(left_extent[axis]) << 16 | round_up(right_extent[axis]));
        Self { left_centre, left: links[0], right_centre, right: links[1], extents, padding: 0 }
    }

    /// The boxes that traversal tests.
    pub fn bounds(&self) -> [Bounds; 2] {
        [(self.left_centre, 0), (self.right_centre, 16)].map(|(centre, shift)| {
            let extent = Vec3::from(self.extents.map(|pair| f32::from_bits(pair << shift)));
            Bounds { min: centre - extent, max: centre + extent }
        })
    }

    /// The same node in a tree that starts at these places of the GPU's arrays.
    pub fn moved(mut self, first_node: u32, first_primitive: u32) -> Self {
        for link in [&mut self.left, &mut self.right] {
            link.0 += if link.count() == 0 { first_node } else { first_primitive };
        }
        self
    }
}

/// As `rtCentreAndExtent` in wgsl/bvh/node.wgsl.
fn centre_and_extent(bounds: Bounds) -> (Vec3, Vec3) {
    if bounds.is_empty() {
        return (Vec3::ZERO, Vec3::splat(-MAX_COORDINATE));
    }
    let (centre, extent) = ((bounds.max + bounds.min) * 0.5, (bounds.max - bounds.min) * 0.5);
    (centre, extent + (centre.abs() + 8.0 * extent.max_element()) * (2.0 * f32::EPSILON))
}

/// A hierarchy over the primitives of one mesh, numbered through all its geometries in turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    /// The root comes first, and is there even for fewer than two primitives.
    pub nodes: Vec<Node>,
    /// The primitive at each place of the leaves, left to right. Every subtree covers consecutive places,
    /// so a refit needs no pass for each level.
    pub order: Vec<u32>,
}

impl Tree {
    /// The form in which a tree leaves a worker.
    pub fn to_bytes(&self) -> Vec<u8> {
        let count = (self.order.len() as u32).to_le_bytes();
        [cast_slice::<_, u8>(&self.nodes), cast_slice(&self.order), &count].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len().is_multiple_of(4), InvalidArgument, "the BVH is cut short");
        Self::from_words(pod_collect_to_vec(bytes))
    }

    /// The same bytes as words, whose memory the nodes take over.
    pub fn from_words(mut words: Vec<u32>) -> Result<Self> {
        let count = words.pop().unwrap_or(0);
        let rest = words.len().saturating_sub(count as usize);
        let is_whole = rest > 0 && rest.is_multiple_of(size_of::<Node>() / 4);
        ensure!(is_whole, InvalidArgument, "the BVH is cut short");
        let order = words.split_off(rest);
        Ok(Self { nodes: cast_vec(words.into_boxed_slice().into_vec()), order })
    }
}
