use rayfront_error::{Result, ensure};

use crate::{Bounds, Link, MAX_DEPTH, MAX_LEAF_SIZE, Tree};

/// Checks all that traversal and refit rely on, given the box of each primitive.
pub fn validate(tree: &Tree, boxes: &[Bounds]) -> Result<()> {
    let mut sorted = tree.order.clone();
    sorted.sort_unstable();
    ensure!(
        sorted.into_iter().eq(0..boxes.len() as u32),
        InvalidArgument,
        "a primitive is missing or repeated"
    );
    let mut walk = Walk { tree, boxes, next: 0 };
    walk.check(Link::node(0), 0)?;
    ensure!(walk.next == boxes.len(), InvalidArgument, "the leaves do not cover every primitive");
    Ok(())
}

struct Walk<'a> {
    tree: &'a Tree,
    boxes: &'a [Bounds],
    /// Where the next leaf has to start.
    next: usize,
}

impl Walk<'_> {
    /// Returns the box of the primitives below.
    fn check(&mut self, link: Link, depth: u32) -> Result<Bounds> {
        let Self { tree, boxes, .. } = *self;
        let (index, count) = (link.index() as usize, link.count() as usize);
        if count > 0 {
            // The root of a tiny tree has a child with nothing in it.
            if boxes.len() < 2 && self.next == boxes.len() {
                return Ok(Bounds::EMPTY);
            }
            let in_place =
                index == self.next && count <= MAX_LEAF_SIZE as usize && index + count <= boxes.len();
            ensure!(in_place, InvalidArgument, "the leaf at {index} is out of place");
            self.next += count;
            return Ok(tree.order[index..self.next]
                .iter()
                .fold(Bounds::EMPTY, |all, &at| all.union(boxes[at as usize])));
        }
        ensure!(depth < MAX_DEPTH, InvalidArgument, "node {index} lies too deep");
        ensure!(index < tree.nodes.len(), InvalidArgument, "node {index} does not exist");
        let node = &tree.nodes[index];
        let below = [self.check(node.left, depth + 1)?, self.check(node.right, depth + 1)?];
        let inside = node.bounds().into_iter().zip(below).all(|(stored, below)| stored.contains(below));
        ensure!(inside, InvalidArgument, "a primitive leaves a box of node {index}");
        Ok(below[0].union(below[1]))
    }
}
