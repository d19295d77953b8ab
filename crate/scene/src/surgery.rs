//! Joining graphs and cutting them, with every index kept true.

use crate::Graph;
use rayfront_error::{Result, ensure};

/// Which of a graph's items outlived a removal, by their places before it.
pub struct Kept {
    pub nodes: Vec<bool>,
    pub animations: Vec<bool>,
}

/// The place of each kept item once the others are gone.
fn places(kept: &[bool]) -> Vec<u32> {
    kept.iter().scan(0, |next, &keep| Some(std::mem::replace(next, *next + u32::from(keep)))).collect()
}

fn retain<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut keeps = kept.iter();
    items.retain(|_| keeps.next() == Some(&true));
}

impl Graph {
    fn renumber(&mut self, node: &dyn Fn(u32) -> u32, skin: &dyn Fn(u32) -> u32) {
        for it in &mut self.nodes {
            (it.parent, it.skin) = (it.parent.map(node), it.skin.map(skin));
        }
        self.skins.iter_mut().flat_map(|it| &mut it.joints).for_each(|joint| *joint = node(*joint));
        self.animations.iter_mut().flat_map(|it| &mut it.channels).for_each(|it| it.node = node(it.node));
    }

    /// Takes over the nodes, skins and animations of another graph. Its roots go under `parent`.
    pub fn append(&mut self, mut other: Graph, parent: Option<u32>) {
        let (nodes, skins) = (self.nodes.len() as u32, self.skins.len() as u32);
        other.renumber(&|node| node + nodes, &|skin| skin + skins);
        other.nodes.iter_mut().for_each(|node| node.parent = node.parent.or(parent));
        self.nodes.append(&mut other.nodes);
        self.skins.append(&mut other.skins);
        self.animations.append(&mut other.animations);
    }

    /// For each node, whether it is `root` or lies below it.
    pub fn subtree(&self, root: usize) -> Vec<bool> {
        let mut inside = vec![false; self.nodes.len()];
        self.descend(&mut |index, parent| {
            inside[index] = index == root || parent.is_some_and(|it| inside[it])
        });
        inside
    }

    /// Removes a node with its descendants, and the skins and animations that only they used.
    pub fn remove(&mut self, root: usize) -> Result<Kept> {
        let nodes: Vec<bool> = self.subtree(root).iter().map(|inside| !inside).collect();
        let mut skins = vec![false; self.skins.len()];
        for (node, _) in self.nodes.iter().zip(&nodes).filter(|(_, keep)| **keep) {
            let Some(skin) = node.skin.filter(|&skin| !std::mem::replace(&mut skins[skin as usize], true))
            else {
                continue;
            };
            let is_whole = self.skins[skin as usize].joints.iter().all(|&joint| nodes[joint as usize]);
            ensure!(
                is_whole,
                InvalidArgument,
                "the node holds a joint of the skinned node \"{}\"",
                node.name
            );
        }
        let mut animations = Vec::new();
        for animation in &mut self.animations {
            let was_empty = animation.channels.is_empty();
            animation.channels.retain(|channel| nodes[channel.node as usize]);
            animations.push(was_empty || !animation.channels.is_empty());
        }
        retain(&mut self.nodes, &nodes);
        retain(&mut self.skins, &skins);
        retain(&mut self.animations, &animations);
        let (node_places, skin_places) = (places(&nodes), places(&skins));
        self.renumber(&|node| node_places[node as usize], &|skin| skin_places[skin as usize]);
        Ok(Kept { nodes, animations })
    }
}
