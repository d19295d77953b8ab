//! Turns obvhs's tree into ours: bounded depth, consecutive leaves, and small subtrees made leaves.

use std::ops::Range;

use bytemuck::Zeroable;
use obvhs::bvh2::Bvh2;

use crate::{Bounds, Link, MAX_DEPTH, MAX_LEAF_SIZE, Node, Tree};

/// What visiting a node costs, in primitive tests.
const NODE_COST: f32 = 0.8;

pub fn flatten(bvh: &Bvh2, boxes: &[Bounds]) -> Tree {
    let (mut order, starts) = leaf_order(bvh);
    let live = order.len() as u32;
    // Primitives that cannot be hit keep a place, since a refit may bring them back.
    order.extend((0..).zip(boxes).filter(|(_, bounds)| bounds.is_empty()).map(|(index, _)| index));
    let all = order.len() as u32;

    let mut writer = Writer { bvh, boxes, order: &order, starts, live, nodes: Vec::new() };
    let source = match live {
        0 => Source::Balanced,
        _ if live == all => Source::Node(0),
        _ => Source::LiveThenDead,
    };
    if all > 1 {
        writer.write(source, 0..all, 0);
    } else {
        let only = boxes.first().copied().unwrap_or(Bounds::EMPTY);
        writer.nodes.push(Node::new([Link::leaf(0, 1); 2], [only, Bounds::EMPTY]));
    }
    Tree { nodes: writer.nodes, order }
}

/// The primitives from left to right, and for each node the place of its first one.
fn leaf_order(bvh: &Bvh2) -> (Vec<u32>, Vec<u32>) {
    let mut order = Vec::with_capacity(bvh.primitive_indices.len());
    let mut starts = vec![0; bvh.nodes.len()];
    let mut stack = Vec::from_iter((!bvh.primitive_indices.is_empty()).then_some(0));
    while let Some(index) = stack.pop() {
        starts[index] = order.len() as u32;
        let node = &bvh.nodes[index];
        let first = node.first_index as usize;
        match node.is_leaf() {
            true => order.push(bvh.primitive_indices[first]),
            false => stack.extend([first + 1, first]),
        }
    }
    (order, starts)
}

/// What decides where a run of primitives splits.
#[derive(Clone, Copy)]
enum Source {
    Node(usize),
    LiveThenDead,
    Balanced,
}

struct Writer<'a> {
    bvh: &'a Bvh2,
    boxes: &'a [Bounds],
    order: &'a [u32],
    starts: Vec<u32>,
    live: u32,
    nodes: Vec<Node>,
}

impl Writer<'_> {
    /// Writes the subtree over a run, and returns it with its box and its surface-area cost.
    fn write(&mut self, source: Source, run: Range<u32>, depth: u32) -> (Link, Bounds, f32) {
        let size = run.end - run.start;
        if size == 1 {
            let bounds = self.boxes[self.order[run.start as usize] as usize];
            return (Link::leaf(run.start, 1), bounds, bounds.half_area());
        }
        let balanced_depth = size.next_power_of_two().ilog2();
        let (middle, sources) = match source {
            Source::LiveThenDead => (self.live, [Source::Node(0), Source::Balanced]),
            Source::Node(index) if depth + balanced_depth < MAX_DEPTH => {
                let left = self.bvh.nodes[index].first_index as usize;
                (self.starts[left + 1], [Source::Node(left), Source::Node(left + 1)])
            }
            _ => (run.start + size / 2, [Source::Balanced; 2]),
        };

        let index = self.nodes.len();
        self.nodes.push(Node::zeroed());
        let (left, left_bounds, left_cost) = self.write(sources[0], run.start..middle, depth + 1);
        let (right, right_bounds, right_cost) = self.write(sources[1], middle..run.end, depth + 1);
        self.nodes[index] = Node::new([left, right], [left_bounds, right_bounds]);

        let bounds = left_bounds.union(right_bounds);
        let node_cost = bounds.half_area() * NODE_COST + left_cost + right_cost;
        let leaf_cost = bounds.half_area() * size as f32;
        if depth > 0 && size <= MAX_LEAF_SIZE && leaf_cost <= node_cost {
            self.nodes.truncate(index);
            return (Link::leaf(run.start, size), bounds, leaf_cost);
        }
        (Link::node(index as u32), bounds, node_cost)
    }
}
