//! The GPU's side of a TLAS: the placed instances and the tree over them.

use std::rc::Rc;

use rayfront_error::Result;
use rayfront_gpu::{Bindings, Buffer};

use super::{
    InstanceSource, Mesh,
    builder::{BUILD_NODES, CLUSTER_NODES, Job, MAKE_KEYS, MERGE, REDUCE, Scratch, fit, nodes_for},
    instances::Instances,
    mesh::{GATHER, STORE_ORDER},
    store::{Entry, NODE_SIZE, Pool, Span, Store},
};
use crate::wgsl::{RT_LINK_DONE, RT_LINK_INSTANCE, RT_LINK_PART, RT_TLAS_DEPTH, RtInstance, RtTlas, RtTree};

const PLACE_INSTANCES: Entry = ("bvh/kernel/instances", "rtPlaceInstances", "tlas instances");
const BOX_INSTANCES: Entry = ("bvh/kernel/instances", "rtBoxInstances", "tlas boxes");
const WEIGH_INSTANCES: Entry = ("bvh/kernel/parts", "rtWeighInstances", "tlas parts");
const OPEN_INSTANCES: Entry = ("bvh/kernel/parts", "rtOpenInstances", "tlas parts");

pub const INSTANCE_SIZE: u64 = size_of::<RtInstance>() as u64;
const SOURCE_SIZE: u64 = size_of::<InstanceSource>() as u64;
const PART_SIZE: u64 = 16;

/// The most instances that are clustered. One workgroup does it, so it takes time in proportion.
const MOST_CLUSTERED: u32 = 8192;
/// The most instances that are opened into parts. Each is compared with every other.
const MOST_OPENED: u32 = 2048;
/// A part costs a ray about as much as two or three nodes, so small ones do not pay.
const PRIMITIVES_IN_PART: u32 = 8;
const PARTS_FOR_INSTANCE: u32 = 256;
const MOST_PARTS: u32 = 32768;

pub struct TopTree {
    sources: Buffer,
    placed: Buffer,
    /// The nodes, and then the parts.
    nodes: Span,
    scratch: Scratch,
    /// The device that holds the sources.
    epoch: u32,
}

impl TopTree {
    pub fn new(store: &Rc<Store>) -> Result<Self> {
        Ok(Self {
            sources: Buffer::scratch(&store.gpu, "the instances' settings", 0)?,
            placed: Buffer::scratch(&store.gpu, "the instances", 0)?,
            nodes: store.allocate(Pool::Nodes, 0)?,
            scratch: Scratch::new(&store.gpu)?,
            epoch: 0,
        })
    }

    pub fn bind(&self, bindings: &mut Bindings) {
        bindings.set("rtInstances", &self.placed);
        let root = match self.sources.size() / SOURCE_SIZE {
            0 => RT_LINK_DONE,
            1 => RT_LINK_INSTANCE,
            _ => self.nodes.range.start,
        };
        bindings.set_uniform("rtTlas", &RtTlas { root });
    }

    fn upload(&mut self, instances: &mut Instances, epoch: u32) -> Result<()> {
        let Instances { sources, dirty, .. } = instances;
        let stale =
            if self.epoch == epoch { dirty.start..dirty.end.min(sources.len()) } else { 0..sources.len() };
        self.sources.resize(sources.len() as u64 * SOURCE_SIZE)?;
        if !stale.is_empty() {
            self.sources.write(stale.start as u64 * SOURCE_SIZE, &sources[stale])?;
        }
        (*dirty, self.epoch) = (0..0, epoch);
        Ok(())
    }

    /// The meshes must be up to date.
    pub fn build(&mut self, store: &Store, instances: &mut Instances, transforms: &Buffer) -> Result<()> {
        self.upload(instances, store.gpu.epoch())?;
        let count = instances.sources.len() as u32;
        let parts = part_count(instances)?;
        let nodes = nodes_for(parts.unwrap_or(count));
        self.nodes.reallocate(nodes + parts.unwrap_or(0).div_ceil((NODE_SIZE / PART_SIZE) as u32))?;
        let nodes = self.nodes.range.start..self.nodes.range.start + nodes;
        fit(&self.placed, u64::from(count.max(1)) * INSTANCE_SIZE)?;

        let tree =
            RtTree { count, first_leaf: RT_LINK_INSTANCE, max_depth: RT_TLAS_DEPTH, ..Default::default() };
        let mut job = Job::new(store, &self.scratch, &nodes, tree)?;
        job.bindings.set("rtSources", &self.sources);
        job.bindings.set("rtTransforms", transforms);
        job.bindings.set("rtInstancesOut", &self.placed);
        self.bind(&mut job.bindings);
        job.run(PLACE_INSTANCES, count)?;
        if count < 2 {
            return Ok(());
        }
        job.measure(BOX_INSTANCES)?;
        if let Some(parts) = parts {
            open(&mut job, parts, u64::from(nodes.end) * NODE_SIZE)?;
        }
        job.sort()?;
        if count <= MOST_CLUSTERED {
            return job.cluster_nodes();
        }
        job.measure(BOX_INSTANCES)?;
        job.build_nodes()
    }
}

/// The kernels that [`TopTree::build`] runs, and those that its meshes need first.
pub fn kernels(instances: &Instances) -> Result<Vec<Entry>> {
    let count = instances.sources.len() as u32;
    let mut entries = vec![GATHER, PLACE_INSTANCES];
    if instances.meshes().any(Mesh::lacks_tree) {
        entries.extend_from_slice(&[REDUCE, MAKE_KEYS, MERGE, STORE_ORDER, BUILD_NODES]);
    }
    if count > 1 {
        let nodes = if count <= MOST_CLUSTERED { CLUSTER_NODES } else { BUILD_NODES };
        entries.extend_from_slice(&[BOX_INSTANCES, REDUCE, MAKE_KEYS, MERGE, nodes]);
    }
    if part_count(instances)?.is_some() {
        entries.extend_from_slice(&[WEIGH_INSTANCES, OPEN_INSTANCES]);
    }
    Ok(entries)
}

/// How many parts to make room for, if any. Only the GPU knows whether the instances overlap.
fn part_count(instances: &Instances) -> Result<Option<u32>> {
    let count = instances.sources.len() as u32;
    if instances.live < 2 || count > MOST_OPENED {
        return Ok(None);
    }
    let largest =
        instances.meshes().try_fold(0, |most, mesh| mesh.primitive_count().map(|it| it.max(most)))?;
    let each = (largest / PRIMITIVES_IN_PART).min(PARTS_FOR_INSTANCE);
    Ok((each > 1).then_some(MOST_PARTS.min(count * each)))
}

/// Makes parts the job's items, in place of the instances that it measured. They go `offset` bytes into the nodes.
fn open(job: &mut Job, count: u32, offset: u64) -> Result<()> {
    let Scratch { weights, parts, .. } = job.scratch;
    fit(weights, 4 * u64::from(job.tree.count))?;
    fit(parts, PART_SIZE * u64::from(count))?;
    job.bindings.set("rtWeights", weights);
    job.bindings.set("rtPartsOut", parts);
    job.run(WEIGH_INSTANCES, job.tree.count)?;
    (job.tree.count, job.tree.first_leaf) = (count, RT_LINK_PART + (offset / PART_SIZE) as u32);
    job.measure(OPEN_INSTANCES)?;
    job.store.nodes.copy_from(offset, parts, 0, parts.size())
}
