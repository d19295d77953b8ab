use std::{
    cell::{Cell, RefCell, RefMut},
    rc::Rc,
};

use rayfront_bvh::{Bounds, Link, Node, Tree};
use rayfront_error::{Result, ensure, error};
use rayfront_gpu::{Bindings, Buffer, Gpu};

use super::{
    builder::{Job, Scratch, nodes_for},
    geometry::{Attribute, Geometry, Place, Shape, Stored},
    store::{Entry, Pool, Span, Store},
    values::{Values, texels_for},
};
use crate::wgsl::{RT_MESH_DEPTH, RtCopy, RtGather, RtTree};

pub(super) const GATHER: Entry = ("bvh/kernel/primitives", "rtGatherPrimitives", "mesh primitives");
pub(super) const STORE_ORDER: Entry = ("bvh/kernel/primitives", "rtStoreOrder", "mesh order");
const COPY_ATTRIBUTE: Entry = ("bvh/kernel/primitives", "rtCopyAttribute", "mesh copy");

/// Bounds the temporary memory of an upload.
const NODES_A_WRITE: usize = 1 << 16;

/// One tree (a BLAS) over one or more geometries. Clones share it, and the last one frees it.
#[derive(Clone)]
pub struct Mesh(Rc<Inner>);

struct Inner {
    store: Rc<Store>,
    shape: Shape,
    /// Unique among the meshes of a `Gpu`.
    id: u64,
    version: Cell<u64>,
    /// Gone once the mesh is destroyed.
    state: RefCell<Option<State>>,
}

struct State {
    stored: Stored,
    nodes: Span,
    records: Span,
    /// The CPU's tree, for a new device. A build on the GPU replaces it.
    built: Option<Vec<Node>>,
    /// How many of its nodes a device has, and that device's epoch.
    sent: (usize, u32),
    /// Whether positions have changed since that tree was built.
    is_deformed: bool,
    stale: Stale,
    /// The device that holds the nodes and records.
    epoch: u32,
    scratch: Scratch,
}

/// Each includes the ones before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stale {
    Nothing,
    Records,
    Boxes,
    Tree,
}

impl Mesh {
    /// Without a `tree` from `rayfront_bvh`, the GPU builds one: far sooner, but slower to trace.
    pub fn new(gpu: &Gpu, shape: Shape, geometries: &[Geometry], tree: Option<&Tree>) -> Result<Self> {
        let mesh = Self::unfilled(gpu, shape, geometries)?;
        mesh.fill_some(geometries, u32::MAX)?;
        tree.map_or(Ok(()), |tree| mesh.set_tree(tree.clone()))?;
        Ok(mesh)
    }

    /// A mesh that is of no use until [`Mesh::fill_some`] has nothing left, for a caller that must not block.
    pub fn unfilled(gpu: &Gpu, shape: Shape, geometries: &[Geometry]) -> Result<Self> {
        let store = Store::of(gpu)?;
        let counts = Stored::count(shape, geometries)?;
        let state = State {
            records: store.allocate(Pool::Records, counts.iter().sum::<u32>().max(1))?,
            nodes: store.allocate(Pool::Nodes, 0)?,
            stored: Stored::new(gpu.heap()?, geometries, &counts)?,
            built: None,
            sent: (0, 0),
            is_deformed: false,
            stale: Stale::Nothing,
            epoch: 0,
            scratch: Scratch::new(gpu)?,
        };
        let id = store.stamp();
        Ok(Self(Rc::new(Inner { store, shape, id, version: id.into(), state: Some(state).into() })))
    }

    /// Stores at most this many more texels of the same geometries. True if some are left.
    pub fn fill_some(&self, geometries: &[Geometry], texels: u32) -> Result<bool> {
        self.state()?.stored.fill_some(self.0.shape, geometries, texels)
    }

    /// What `rayfront_bvh::build_boxes` needs to make a tree for [`Mesh::set_tree`]: the box of each
    /// primitive, as the CPU wrote it last.
    pub fn primitive_boxes(&self, each_chunk: &mut dyn FnMut(&[Bounds])) -> Result<()> {
        self.state()?.stored.boxes(self.0.shape, each_chunk);
        Ok(())
    }

    /// Takes a tree that the CPU built, for the present positions or for earlier ones.
    pub fn set_tree(&self, tree: Tree) -> Result<()> {
        {
            let state = &mut *self.state()?;
            let matches = tree.order.len() == state.stored.primitives as usize;
            ensure!(matches, InvalidArgument, "the tree was built for another mesh");
            state.resize_nodes(&self.0.store, tree.nodes.len() as u32)?;
            state.stored.heap.data().write(state.stored.order, &tree.order)?;
            (state.built, state.epoch, state.scratch) = (Some(tree.nodes), 0, Scratch::new(self.gpu())?);
            state.sent = (0, 0);
        }
        self.touch(Stale::Nothing)
    }

    pub fn gpu(&self) -> &Gpu {
        &self.0.store.gpu
    }

    pub fn shape(&self) -> Shape {
        self.0.shape
    }

    pub fn primitive_count(&self) -> Result<u32> {
        Ok(self.state()?.stored.primitives)
    }

    /// The number of components that an attribute was created with.
    pub fn components(&self, geometry: u32, attribute: Attribute) -> Result<u32> {
        Ok(self.state()?.stored.place(geometry, attribute)?.components)
    }

    /// The tree stays as it is.
    pub fn set_opaque(&self, geometry: u32, is_opaque: bool) -> Result<()> {
        let is_changed = self.state()?.stored.set_opaque(geometry, is_opaque)?;
        if is_changed { self.touch(Stale::Records) } else { Ok(()) }
    }

    /// Rays that cull faces still hit both sides of such a geometry.
    pub fn set_two_sided(&self, geometry: u32, is_two_sided: bool) -> Result<()> {
        let is_changed = self.state()?.stored.set_two_sided(geometry, is_two_sided)?;
        if is_changed { self.touch(Stale::Records) } else { Ok(()) }
    }

    /// Replaces an attribute's values. New positions bring a refit.
    pub fn write(&self, geometry: u32, attribute: Attribute, values: &Values) -> Result<()> {
        let Place { address, components, vertices } = self.state()?.stored.place(geometry, attribute)?;
        ensure!(
            (values.count, values.components) == (vertices, components),
            InvalidArgument,
            "{} needs {vertices} values of {components} components, not {} of {}",
            attribute.name(),
            values.count,
            values.components
        );
        self.state()?.stored.write_values(address, values, &(0..u32::MAX))?;
        self.wrote(attribute)
    }

    /// As [`Mesh::write`], from floats in a buffer; `offset` and `stride` are in bytes. A lost device brings
    /// back the values that the CPU wrote last.
    pub fn write_from(
        &self,
        geometry: u32,
        attribute: Attribute,
        from: &Buffer,
        offset: u64,
        stride: u64,
    ) -> Result<()> {
        let Place { address, components, vertices } = self.state()?.stored.place(geometry, attribute)?;
        self.gpu().check_owns(from.gpu(), "the buffer")?;
        let (name, size, held) = (attribute.name(), 4 * u64::from(components), from.size());
        let is_aligned = (offset | stride).is_multiple_of(4) && stride >= size;
        ensure!(
            is_aligned,
            InvalidArgument,
            "{name} needs an offset and a stride in whole floats, {size} bytes or more apart"
        );
        let Some(last) = vertices.checked_sub(1) else { return Ok(()) };
        let end = stride.saturating_mul(last.into()).saturating_add(offset).saturating_add(size);
        ensure!(end <= held, OutOfRange, "{name} ends at byte {end} of a buffer of {held}");
        let copy = RtCopy {
            offset: (offset / 4) as u32,
            stride: (stride / 4) as u32,
            components,
            vertices,
            address,
        };
        let heap = self.gpu().heap()?;
        let bindings =
            Bindings::new().uniform("rtCopy", &copy).with("rtValues", from).with("rtTableOut", heap.data());
        self.0.store.run(COPY_ATTRIBUTE, &bindings, texels_for(vertices, components))?;
        self.wrote(attribute)
    }

    /// Has the GPU build a new tree, which pays once refits have moved the primitives far.
    pub fn rebuild(&self) -> Result<()> {
        {
            let state = &mut *self.state()?;
            state.resize_nodes(&self.0.store, nodes_for(state.stored.primitives))?;
            state.built = None;
        }
        self.touch(Stale::Tree)
    }

    /// Frees the memory now. Any later use, also through a TLAS, is an error.
    pub fn destroy(&self) {
        self.0.state.take();
        self.0.version.set(self.0.store.stamp());
    }

    fn state(&self) -> Result<RefMut<'_, State>> {
        RefMut::filter_map(self.0.state.borrow_mut(), Option::as_mut)
            .map_err(|_| error!(Destroyed, "the mesh was destroyed"))
    }

    fn wrote(&self, attribute: Attribute) -> Result<()> {
        self.touch(if attribute == Attribute::POSITION { Stale::Boxes } else { Stale::Nothing })
    }

    fn touch(&self, stale: Stale) -> Result<()> {
        let mut state = self.state()?;
        state.stale = state.stale.max(stale);
        state.is_deformed |= stale >= Stale::Boxes;
        self.0.version.set(self.0.store.stamp());
        Ok(())
    }

    /// Whether its tree is the GPU's to build.
    pub(super) fn lacks_tree(&self) -> bool {
        self.state().is_ok_and(|state| state.built.is_none())
    }

    pub(super) fn id(&self) -> u64 {
        self.0.id
    }

    pub(super) fn version(&self) -> u64 {
        self.0.version.get()
    }

    pub(super) fn address(&self) -> Result<u32> {
        Ok(self.state()?.stored.range.start)
    }

    pub(super) fn has_non_opaque(&self) -> bool {
        self.state().is_ok_and(|state| state.stored.has_non_opaque())
    }

    /// Uploads at most this many of the nodes that the next update would, and gives their number.
    pub(super) fn send_nodes(&self, most: usize) -> Result<usize> {
        self.state()?.send_nodes(&self.0.store, most)
    }

    /// Brings the nodes and records up to date.
    pub(super) fn update(&self) -> Result<()> {
        let (store, state) = (&self.0.store, &mut *self.state()?);
        let is_new_device = state.epoch != store.gpu.epoch();
        let stale = match (is_new_device, &state.built) {
            (false, _) => state.stale,
            (true, None) => Stale::Tree,
            (true, Some(_)) if state.is_deformed => Stale::Boxes,
            (true, Some(_)) => Stale::Records,
        };
        if stale == Stale::Nothing {
            return Ok(());
        }

        state.send_nodes(store, usize::MAX)?;
        if stale == Stale::Tree {
            state.resize_nodes(store, nodes_for(state.stored.primitives))?;
        }
        let Stored { heap, range, primitives, order, .. } = &state.stored;
        let tree = RtTree {
            count: *primitives,
            first_leaf: Link::leaf(state.records.range.start, 1).0,
            is_sorted: (stale < Stale::Tree).into(),
            max_depth: RT_MESH_DEPTH,
            ..Default::default()
        };
        let mut job = Job::new(store, &state.scratch, &state.nodes.range, tree)?;
        let (is_boxes, writes_boxes) =
            ((self.0.shape == Shape::Boxes).into(), (stale > Stale::Records).into());
        job.bindings
            .set_uniform("rtGather", &RtGather { mesh: range.start, order: *order, is_boxes, writes_boxes });
        job.bindings.set("rtTableOut", heap.data());

        if stale == Stale::Records {
            job.run(GATHER, *primitives)?;
        } else if stale == Stale::Boxes {
            job.measure(GATHER)?;
            job.refit_nodes()?;
        } else {
            job.measure(GATHER)?;
            job.sort()?;
            job.run(STORE_ORDER, primitives.div_ceil(4))?;
            job.measure(GATHER)?;
            job.build_nodes()?;
        }
        (state.stale, state.epoch) = (Stale::Nothing, store.gpu.epoch());
        Ok(())
    }
}

impl State {
    fn send_nodes(&mut self, store: &Store, most: usize) -> Result<usize> {
        let first = if self.sent.1 == store.gpu.epoch() { self.sent.0 } else { 0 };
        let rest = self.built.as_ref().map_or(&[][..], |nodes| &nodes[first..]);
        let count = rest.len().min(most);
        let (root, records) = (self.nodes.range.start, self.records.range.start);
        for (at, nodes) in (first..).step_by(NODES_A_WRITE).zip(rest[..count].chunks(NODES_A_WRITE)) {
            let moved: Vec<_> = nodes.iter().map(|node| node.moved(root, records)).collect();
            store.write_nodes(root + at as u32, &moved)?;
            self.sent = (at + nodes.len(), store.gpu.epoch());
        }
        Ok(count)
    }

    fn resize_nodes(&mut self, store: &Rc<Store>, count: u32) -> Result<()> {
        if self.nodes.range.len() != count as usize {
            // A smaller tree can take the old one's place, which lets the buffer shrink.
            if (count as usize) < self.nodes.range.len() {
                self.nodes.reallocate(count)?;
            } else {
                self.nodes = store.allocate(Pool::Nodes, count)?;
            }
            self.stored.set_root(self.nodes.range.start)?;
        }
        Ok(())
    }
}
