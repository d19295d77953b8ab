//! The CPU's list of a TLAS's instances, and of the meshes that they keep alive.

use std::ops::Range;

use glam::Mat4;
use rayfront_error::{Result, ensure, error};

use super::{InstanceSource, Mesh, Shape};
use crate::wgsl::{
    RT_INSTANCE_BOXES, RT_INSTANCE_FLIP_FACING, RT_INSTANCE_NO_CULL, RT_INSTANCE_NON_OPAQUE,
    RT_INSTANCE_OPAQUE,
};

#[derive(Clone)]
pub struct Instance {
    pub mesh: Mesh,
    /// World from object. The last row is ignored.
    pub transform: Mat4,
    /// A ray sees the instance if its own mask shares a bit with this.
    pub mask: u8,
    pub custom_index: u32,
    /// Added to a ray's own offset to pick the hit group.
    pub hit_group: u32,
    /// A union of [`InstanceFlags`].
    pub flags: u32,
}

impl Instance {
    pub fn new(mesh: Mesh) -> Self {
        Self { mesh, transform: Mat4::IDENTITY, mask: 0xff, custom_index: 0, hit_group: 0, flags: 0 }
    }
}

pub struct InstanceFlags;

impl InstanceFlags {
    pub const NO_CULL: u32 = RT_INSTANCE_NO_CULL;
    pub const FLIP_FACING: u32 = RT_INSTANCE_FLIP_FACING;
    pub const OPAQUE: u32 = RT_INSTANCE_OPAQUE;
    pub const NON_OPAQUE: u32 = RT_INSTANCE_NON_OPAQUE;
}

const FREE: u32 = u32::MAX;

pub(super) struct Held {
    pub mesh: Mesh,
    address: u32,
    users: u32,
}

#[derive(Default)]
pub(super) struct Instances {
    /// As the GPU has them, with the heap address of the mesh.
    pub sources: Vec<InstanceSource>,
    /// For each place, its entry in `meshes`, or `FREE`.
    entries: Vec<u32>,
    meshes: Vec<Option<Held>>,
    /// Pairs of a mesh's id and its entry, in order.
    by_id: Vec<(u64, u32)>,
    spare_entries: Vec<u32>,
    pub live: u32,
    /// No place below this one is free.
    first_free: usize,
    /// The places that have changed since the GPU last had them.
    pub dirty: Range<usize>,
}

impl Instances {
    pub fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.meshes.iter().flatten().map(|held| &held.mesh)
    }

    /// The lowest place from which `count` are free.
    pub fn room_for(&mut self, count: usize) -> usize {
        self.first_free += self.entries[self.first_free..].iter().take_while(|&&it| it != FREE).count();
        let mut start = self.first_free;
        for (at, &entry) in self.entries.iter().enumerate().skip(start) {
            if at - start >= count {
                break;
            } else if entry != FREE {
                start = at + 1;
            }
        }
        start
    }

    pub fn check(&self, index: u32) -> Result<usize> {
        let is_live = self.entries.get(index as usize).is_some_and(|&entry| entry != FREE);
        ensure!(is_live, OutOfRange, "the TLAS has no instance {index}");
        Ok(index as usize)
    }

    pub fn mesh(&self, index: u32) -> Result<Mesh> {
        let held = self.meshes[self.entries[self.check(index)?] as usize].as_ref();
        held.map(|held| held.mesh.clone())
            .ok_or_else(|| error!(OutOfRange, "the TLAS has no instance {index}"))
    }

    /// Fills the places from `first` on. Each source's `mesh` is an index into `meshes`.
    pub fn write(&mut self, first: usize, meshes: &[Mesh], sources: &[InstanceSource]) -> Result<()> {
        let addresses: Vec<_> = meshes.iter().map(Mesh::address).collect::<Result<_>>()?;
        let are_known = sources.iter().all(|it| (it.mesh as usize) < meshes.len());
        ensure!(are_known, OutOfRange, "an instance names a mesh that was not given");
        // Each mesh has one user too many until the end, so that it outlives the instances being replaced.
        let entries: Vec<_> =
            meshes.iter().zip(addresses).map(|(mesh, address)| self.hold(mesh, address)).collect();
        let end = first + sources.len();
        self.resize(end.max(self.entries.len()));
        for (at, source) in (first..).zip(sources) {
            self.vacate(at);
            let entry = entries[source.mesh as usize];
            if let Some(held) = &mut self.meshes[entry as usize] {
                held.users += 1;
                let shape = if held.mesh.shape() == Shape::Boxes { RT_INSTANCE_BOXES } else { 0 };
                let flags = source.flags & (RT_INSTANCE_BOXES - 1) | shape;
                (self.entries[at], self.sources[at]) =
                    (entry, InstanceSource { mesh: held.address, flags, ..*source });
                self.live += 1;
            }
        }
        entries.into_iter().for_each(|entry| self.release(entry));
        self.mark(first..end);
        Ok(())
    }

    pub fn remove(&mut self, places: &mut dyn Iterator<Item = usize>) {
        for at in places {
            self.vacate(at);
            self.first_free = self.first_free.min(at);
            self.mark(at..at + 1);
        }
        self.resize(self.entries.iter().rposition(|&entry| entry != FREE).map_or(0, |last| last + 1));
    }

    fn resize(&mut self, length: usize) {
        self.entries.resize(length, FREE);
        self.sources.resize(length, InstanceSource::default());
        self.first_free = self.first_free.min(length);
    }

    fn mark(&mut self, places: Range<usize>) {
        let old = if self.dirty.is_empty() { &places } else { &self.dirty };
        self.dirty = old.start.min(places.start)..old.end.max(places.end);
    }

    fn vacate(&mut self, at: usize) {
        let entry = std::mem::replace(&mut self.entries[at], FREE);
        if entry != FREE {
            self.sources[at] = InstanceSource::default();
            self.live -= 1;
            self.release(entry);
        }
    }

    fn hold(&mut self, mesh: &Mesh, address: u32) -> u32 {
        let at = self.by_id.partition_point(|(id, _)| *id < mesh.id());
        if self.by_id.get(at).is_none_or(|(id, _)| *id != mesh.id()) {
            let entry = self.spare_entries.pop().unwrap_or_else(|| {
                self.meshes.push(None);
                self.meshes.len() as u32 - 1
            });
            self.by_id.insert(at, (mesh.id(), entry));
        }
        let entry = self.by_id[at].1;
        self.meshes[entry as usize]
            .get_or_insert_with(|| Held { mesh: mesh.clone(), address, users: 0 })
            .users += 1;
        entry
    }

    fn release(&mut self, entry: u32) {
        let unused = self.meshes[entry as usize].take_if(|held| {
            held.users -= 1;
            held.users == 0
        });
        if let Some(held) = unused {
            self.by_id.remove(self.by_id.partition_point(|(id, _)| *id < held.mesh.id()));
            self.spare_entries.push(entry);
        }
    }
}
