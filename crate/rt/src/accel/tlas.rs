use std::{
    cell::{RefCell, RefMut},
    rc::Rc,
};

use rayfront_bvh::MAX_PRIMITIVES;
use rayfront_error::{Code, Result, ensure, error};
use rayfront_gpu::{Bindings, Buffer, Gpu};

use super::{
    Instance, InstanceFlags, InstanceSource, Mesh, Shape,
    instances::Instances,
    store::Store,
    top_tree::{INSTANCE_SIZE, TopTree, kernels},
};

const TRANSFORM_SIZE: u64 = 64;
/// A few milliseconds of uploading.
const NODES_A_SLICE: usize = 1 << 16;

/// Instances of meshes, under a tree that the GPU builds again after any edit. An instance keeps its index
/// until it is removed. Clones share it.
#[derive(Clone)]
pub struct Tlas(Rc<Inner>);

struct Inner {
    store: Rc<Store>,
    /// Gone once the TLAS is destroyed.
    state: RefCell<Option<State>>,
}

struct State {
    instances: Instances,
    transforms: Buffer,
    tree: TopTree,
    version: u64,
    /// The version and the device of the last build.
    built: (u64, u32),
}

impl Tlas {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let store = Store::of(gpu)?;
        let state = State {
            instances: Instances::default(),
            transforms: Buffer::mirrored::<f32>(gpu, "the instances' transforms", &[])?,
            tree: TopTree::new(&store)?,
            version: store.stamp(),
            built: (0, 0),
        };
        Ok(Self(Rc::new(Inner { store, state: Some(state).into() })))
    }

    pub fn gpu(&self) -> &Gpu {
        &self.0.store.gpu
    }

    pub(super) fn store(&self) -> &Store {
        &self.0.store
    }

    fn state(&self) -> Result<RefMut<'_, State>> {
        RefMut::filter_map(self.0.state.borrow_mut(), Option::as_mut)
            .map_err(|_| error!(Destroyed, "the TLAS was destroyed"))
    }

    fn edit(&self) -> Result<RefMut<'_, State>> {
        let mut state = self.state()?;
        state.version = self.0.store.stamp();
        Ok(state)
    }

    /// The number of instances.
    pub fn count(&self) -> Result<u32> {
        Ok(self.state()?.instances.live)
    }

    /// One more than the highest index in use.
    pub fn end(&self) -> Result<u32> {
        Ok(self.state()?.instances.sources.len() as u32)
    }

    /// Replaces all instances. Each one's index is its place in the list.
    pub fn set_all(&self, instances: &[Instance]) -> Result<()> {
        let meshes: Vec<_> = instances.iter().map(|it| it.mesh.clone()).collect();
        let source = |(mesh, it): (u32, &Instance)| InstanceSource {
            mesh,
            flags: it.flags | u32::from(it.mask),
            custom_index: it.custom_index,
            hit_group: it.hit_group,
        };
        self.write_all(&meshes, &(0..).zip(instances).map(source).collect::<Vec<_>>())?;
        self.set_transforms(0, &instances.iter().map(|it| it.transform.to_cols_array()).collect::<Vec<_>>())
    }

    /// As [`Tlas::write`] from the first place on, and removes all later instances.
    pub fn write_all(&self, meshes: &[Mesh], sources: &[InstanceSource]) -> Result<()> {
        self.write(0, meshes, sources)?;
        let end = self.end()? as usize;
        self.remove_places(&mut (sources.len()..end))
    }

    /// The lowest index from which `count` more instances would fit. Fails if there would be too many.
    pub fn room_for(&self, count: u32) -> Result<u32> {
        let first = self.state()?.instances.room_for(count as usize) as u32;
        self.check_end(first.saturating_add(count))?;
        Ok(first)
    }

    fn check_end(&self, end: u32) -> Result<()> {
        let most = (self.gpu().max_binding_size() / INSTANCE_SIZE).min(MAX_PRIMITIVES as u64);
        ensure!(
            u64::from(end) <= most,
            LimitExceeded,
            "a TLAS on this device holds {most} instances, not {end}"
        );
        Ok(())
    }

    /// Adds or replaces the instances from `first` on, except for their transforms. Each source's `mesh` is an
    /// index into `meshes`, and its `flags` hold the mask in their lowest byte.
    pub fn write(&self, first: u32, meshes: &[Mesh], sources: &[InstanceSource]) -> Result<()> {
        meshes.iter().try_for_each(|mesh| self.gpu().check_owns(mesh.gpu(), "a mesh"))?;
        self.check_end(first.saturating_add(sources.len() as u32))?;
        let both = InstanceFlags::OPAQUE | InstanceFlags::NON_OPAQUE;
        let is_clear = sources.iter().all(|it| it.flags & both != both);
        ensure!(is_clear, InvalidArgument, "an instance cannot be both opaque and non-opaque");
        let mut state = self.edit()?;
        state.instances.write(first as usize, meshes, sources)?;
        state.fit_transforms()
    }

    /// An instance's mesh and its other settings, but not its transform.
    pub fn get(&self, index: u32) -> Result<(Mesh, InstanceSource)> {
        let state = self.state()?;
        Ok((state.instances.mesh(index)?, state.instances.sources[index as usize]))
    }

    /// The other instances keep their indices.
    pub fn remove(&self, indices: &[u32]) -> Result<()> {
        indices.iter().try_for_each(|&index| self.state()?.instances.check(index).map(drop))?;
        self.remove_places(&mut indices.iter().map(|&index| index as usize))
    }

    fn remove_places(&self, places: &mut dyn Iterator<Item = usize>) -> Result<()> {
        let mut state = self.edit()?;
        state.instances.remove(places);
        state.fit_transforms()
    }

    /// Column-major matrices for the instances from `first` on.
    pub fn set_transforms(&self, first: u32, transforms: &[[f32; 16]]) -> Result<()> {
        let (buffer, offset) = self.transforms(first, transforms.len() as u32)?;
        buffer.write(offset, transforms)
    }

    /// As [`Tlas::set_transforms`], from `offset` bytes into a buffer. A lost device brings back the
    /// transforms that the CPU wrote last.
    pub fn set_transforms_from(&self, first: u32, count: u32, from: &Buffer, offset: u64) -> Result<()> {
        self.gpu().check_owns(from.gpu(), "the buffer of transforms")?;
        ensure!(
            offset.is_multiple_of(4),
            InvalidArgument,
            "the offset of the transforms is not a multiple of 4"
        );
        let (buffer, to) = self.transforms(first, count)?;
        buffer.copy_from(to, from, offset, u64::from(count) * TRANSFORM_SIZE)
    }

    /// Fails unless this many transforms fit from `first` on.
    pub fn check_transforms(&self, first: u32, count: u32) -> Result<()> {
        let end = self.end()?;
        let fits = first.saturating_add(count) <= end;
        ensure!(
            fits,
            OutOfRange,
            "{count} transforms from instance {first} on do not fit in a TLAS of {end}"
        );
        Ok(())
    }

    fn transforms(&self, first: u32, count: u32) -> Result<(Buffer, u64)> {
        self.check_transforms(first, count)?;
        Ok((self.edit()?.transforms.clone(), u64::from(first) * TRANSFORM_SIZE))
    }

    /// Grows with any edit of the TLAS or of a mesh in it.
    pub fn version(&self) -> u64 {
        self.state().map_or(u64::MAX, |state| {
            state.instances.meshes().map(Mesh::version).fold(state.version, u64::max)
        })
    }

    /// Whether traversal needs `RT_PROCEDURAL`.
    pub fn has_boxes(&self) -> bool {
        self.state().is_ok_and(|state| state.instances.meshes().any(|mesh| mesh.shape() == Shape::Boxes))
    }

    /// Whether any geometry is not opaque.
    pub fn has_non_opaque(&self) -> bool {
        self.state().is_ok_and(|state| state.instances.meshes().any(Mesh::has_non_opaque))
    }

    /// Frees the memory now, and lets go of the meshes. Any later use is an error.
    pub fn destroy(&self) {
        self.0.state.take();
    }

    /// Compiles side by side what the next build would compile in turn, while the browser's GPU thread waits.
    pub async fn compile(&self) -> Result<()> {
        let entries = kernels(&self.state()?.instances)?;
        let mut all = Vec::new();
        for entry in entries {
            all.push(self.0.store.kernel(entry, false)?);
        }
        self.gpu().compile(&all.iter().collect::<Vec<_>>()).await
    }

    /// Does a slice of the uploading of trees that the next build would do all at once. True if more may be left.
    pub fn upload_some(&self) -> Result<bool> {
        let mut room = NODES_A_SLICE;
        for mesh in self.state()?.instances.meshes() {
            room -= mesh.send_nodes(room)?;
        }
        Ok(room == 0)
    }

    /// Brings the trees up to date, and adds all that the shaders in `bvh/` read.
    pub fn bind(&self, bindings: &mut Bindings) -> Result<()> {
        let (store, now) = (&*self.0.store, (self.version(), self.gpu().epoch()));
        let mut state = self.state()?;
        if state.built != now {
            state.instances.meshes().try_for_each(Mesh::update).map_err(|error| match error.code {
                Code::Destroyed => {
                    error!(Destroyed, "a mesh in the TLAS was destroyed: remove its instances first")
                }
                _ => error,
            })?;
            let State { instances, transforms, tree, .. } = &mut *state;
            tree.build(store, instances, transforms)?;
            state.built = now;
        }
        store.bind(bindings)?;
        state.tree.bind(bindings);
        Ok(())
    }
}

impl State {
    fn fit_transforms(&self) -> Result<()> {
        self.transforms.resize(self.instances.sources.len() as u64 * TRANSFORM_SIZE)
    }
}
