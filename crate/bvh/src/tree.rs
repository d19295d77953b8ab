use bytemuck::{Pod, Zeroable, cast_slice, pod_collect_to_vec, pod_read_unaligned};
use glam::Vec3;
use rayfront_error::{Result, ensure};

use crate::Bounds;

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

    pub fn leaf(first: u32, count: u32) -> Self {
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

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Child {
    pub min: Vec3,
    pub link: Link,
    pub max: Vec3,
    /// How many primitives lie below. They are consecutive, so a refit needs no pass per level.
    pub size: u32,
}

impl Child {
    /// The slab test cannot tell an inverted box from its mirror image, so an empty box is stored as
    /// a point out of reach.
    pub fn new(bounds: Bounds, link: Link, size: u32) -> Self {
        let max = if bounds.is_empty() { Bounds::EMPTY.min } else { bounds.max };
        Self { min: bounds.min, link, max, size }
    }

    pub fn bounds(&self) -> Bounds {
        if self.min == Bounds::EMPTY.min { Bounds::EMPTY } else { Bounds { min: self.min, max: self.max } }
    }
}

/// An inner node holds the boxes of both its children, so one fetch decides where to go next.
pub type Node = [Child; 2];

/// A hierarchy over the primitives of one mesh, numbered through all its geometries in turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    pub root: Child,
    pub nodes: Vec<Node>,
    /// The primitive at each place of the leaves, left to right.
    pub order: Vec<u32>,
}

impl Tree {
    /// The form in which a tree leaves a worker.
    pub fn to_bytes(&self) -> Vec<u8> {
        [cast_slice(&[self.root]), cast_slice(&self.order), cast_slice::<_, u8>(&self.nodes)].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() >= size_of::<Child>(), InvalidArgument, "the BVH is cut short");
        let (root, rest) = bytes.split_at(size_of::<Child>());
        let root: Child = pod_read_unaligned(root);
        ensure!(rest.len() / 4 >= root.size as usize, InvalidArgument, "the BVH is cut short");
        let (order, nodes) = rest.split_at(root.size as usize * 4);
        ensure!(nodes.len() % size_of::<Node>() == 0, InvalidArgument, "the BVH is cut short");
        Ok(Self { root, nodes: pod_collect_to_vec(nodes), order: pod_collect_to_vec(order) })
    }
}
