use rayfront_error::{Result, ensure};

use crate::{Bounds, Child, MAX_DEPTH, MAX_LEAF_SIZE, Tree};

/// Checks all that traversal and refit rely on, given the box of each primitive.
pub fn validate(tree: &Tree, boxes: &[Bounds]) -> Result<()> {
    let mut sorted = tree.order.clone();
    sorted.sort_unstable();
    ensure!(
        sorted.into_iter().eq(0..boxes.len() as u32),
        InvalidArgument,
        "a primitive is missing or repeated"
    );
    ensure!(
        tree.root.size as usize == boxes.len(),
        InvalidArgument,
        "the root does not cover every primitive"
    );
    if boxes.is_empty() {
        return Ok(());
    }
    check(tree, boxes, &tree.root, 0, 0)
}

fn check(tree: &Tree, boxes: &[Bounds], child: &Child, first: u32, depth: u32) -> Result<()> {
    let (index, count) = (child.link.index(), child.link.count());
    if count > 0 {
        let consecutive = index == first && count == child.size && count <= MAX_LEAF_SIZE;
        ensure!(consecutive, InvalidArgument, "the leaf at {first} is out of place");
        for &primitive in &tree.order[first as usize..][..count as usize] {
            let inside = child.bounds().contains(boxes[primitive as usize].padded());
            ensure!(inside, InvalidArgument, "primitive {primitive} leaves its box");
        }
        return Ok(());
    }
    ensure!(depth < MAX_DEPTH, InvalidArgument, "node {index} lies too deep");
    ensure!((index as usize) < tree.nodes.len(), InvalidArgument, "node {index} does not exist");
    let [left, right] = &tree.nodes[index as usize];
    ensure!(
        left.size.checked_add(right.size) == Some(child.size),
        InvalidArgument,
        "node {index} is miscounted"
    );
    ensure!(
        child.bounds().contains(left.bounds().union(right.bounds())),
        InvalidArgument,
        "node {index} leaves its box"
    );
    check(tree, boxes, left, first, depth + 1)?;
    check(tree, boxes, right, first + left.size, depth + 1)
}
