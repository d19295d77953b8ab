//! Builds and refits trees on the GPU, over anything that has boxes.

use std::ops::Range;

use rayfront_error::Result;
use rayfront_gpu::{Bindings, Buffer, Gpu};

use super::store::{Entry, Store};
use crate::wgsl::{RT_FAN_IN, RT_MERGE_WAYS, RtBox, RtCluster, RtLevel, RtTree};

pub const REDUCE: Entry = ("bvh/kernel/pyramid", "rtReduce", "bvh boxes");
pub const MAKE_KEYS: Entry = ("bvh/kernel/sort", "rtMakeKeys", "bvh keys");
pub const MERGE: Entry = ("bvh/kernel/sort", "rtMerge", "bvh sort");
pub const BUILD_NODES: Entry = ("bvh/kernel/tree", "rtBuildNodes", "bvh nodes");
pub const CLUSTER_NODES: Entry = ("bvh/kernel/cluster", "rtClusterNodes", "bvh clusters");
const REFIT_NODES: Entry = ("bvh/kernel/tree", "rtRefitNodes", "bvh refit");

const KEY_SIZE: u64 = 16;

/// How many nodes a build on the GPU makes over this many items.
pub fn nodes_for(items: u32) -> u32 {
    items.max(2) - 1
}

/// Working memory. It is kept, because what is built once is usually built every frame.
pub struct Scratch {
    boxes: Buffer,
    keys: [Buffer; 2],
    clusters: Buffer,
    pub weights: Buffer,
    pub parts: Buffer,
}

impl Scratch {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let buffer = || Buffer::scratch(gpu, "the BVH builder's memory", 0);
        Ok(Self {
            boxes: buffer()?,
            keys: [buffer()?, buffer()?],
            clusters: buffer()?,
            weights: buffer()?,
            parts: buffer()?,
        })
    }
}

/// One build or refit.
pub struct Job<'a> {
    pub store: &'a Store,
    pub scratch: &'a Scratch,
    pub bindings: Bindings,
    pub tree: RtTree,
}

impl<'a> Job<'a> {
    pub fn new(store: &'a Store, scratch: &'a Scratch, nodes: &Range<u32>, tree: RtTree) -> Result<Self> {
        let mut bindings = Bindings::new()
            .with("rtNodesOut", &store.nodes)
            .with("rtBoxes", &scratch.boxes)
            .with("rtKeys", &scratch.keys[0]);
        store.bind(&mut bindings)?;
        let tree = RtTree { first_node: nodes.start, node_count: nodes.len() as u32, ..tree };
        Ok(Self { store, scratch, bindings, tree })
    }

    pub fn run(&mut self, entry: Entry, items: u32) -> Result<()> {
        self.bindings.set_uniform("rtTree", &self.tree);
        self.store.run(entry, &self.bindings, items)
    }

    /// Has `source` write the box of each item, and stacks the pyramid on them.
    pub fn measure(&mut self, source: Entry) -> Result<()> {
        let mut level = RtLevel { first: 0, count: self.tree.count };
        // The levels above add a fifteenth, and each rounds up by under one box.
        fit(
            &self.scratch.boxes,
            u64::from(level.count + level.count / (RT_FAN_IN - 1) + 8) * size_of::<RtBox>() as u64,
        )?;
        self.run(source, level.count)?;
        while level.count > RT_FAN_IN {
            self.bindings.set_uniform("rtLevel", &level);
            level = RtLevel { first: level.first + level.count, count: level.count.div_ceil(RT_FAN_IN) };
            self.run(REDUCE, level.count)?;
        }
        Ok(())
    }

    /// Orders the items that were measured, into `rtKeys`.
    pub fn sort(&mut self) -> Result<()> {
        let (count, [mut from, mut to]) = (self.tree.count, self.scratch.keys.each_ref());
        fit(from, u64::from(count) * KEY_SIZE)?;
        fit(to, u64::from(count) * KEY_SIZE)?;
        self.bindings.set("rtKeysOut", from);
        self.run(MAKE_KEYS, count)?;
        let mut run_length = 1;
        while run_length < count {
            self.bindings.set("rtKeys", from);
            self.bindings.set("rtKeysOut", to);
            self.bindings.set_uniform("rtRunLength", &run_length);
            self.run(MERGE, count)?;
            (from, to, run_length) = (to, from, run_length * RT_MERGE_WAYS);
        }
        self.bindings.set("rtKeys", from);
        self.tree.is_sorted = 1;
        Ok(())
    }

    /// The sorted items must have been measured again, in their new order.
    pub fn build_nodes(&mut self) -> Result<()> {
        self.run(BUILD_NODES, self.tree.node_count)
    }

    /// A better tree than [`Job::build_nodes`] makes, over two or more sorted items, in one workgroup.
    /// It needs no second measuring, and cannot be refitted.
    pub fn cluster_nodes(&mut self) -> Result<()> {
        fit(&self.scratch.clusters, 2 * u64::from(self.tree.count) * size_of::<RtCluster>() as u64)?;
        self.bindings.set("rtClusters", &self.scratch.clusters);
        self.run(CLUSTER_NODES, 1)
    }

    pub fn refit_nodes(&mut self) -> Result<()> {
        self.run(REFIT_NODES, self.tree.node_count)
    }
}

/// Sizes a buffer whose contents do not matter, without reallocating for small changes.
pub fn fit(buffer: &Buffer, size: u64) -> Result<()> {
    if size > 2 * buffer.size() { buffer.reset(size) } else { buffer.resize(size) }
}
