//! What all trees of one `Gpu` share: the node buffer, the record texture and the kernels.

use std::{
    cell::{Cell, RefCell},
    mem::offset_of,
    ops::Range,
    rc::Rc,
};

use rayfront_bvh::{Link, MAX_DEPTH, Node};
use rayfront_error::{Result, bail};
use rayfront_gpu::{
    Bindings, Buffer, Gpu, Image, ImageDesc, Kernel, Ranges, Region, grid, wgpu::TextureFormat,
};
use rayfront_shader::Program;

use crate::wgsl::{RT_BUILD_GROUP, RT_LINK_LEAF, RT_MESH_DEPTH, RT_RECORDS_IN_ROW, RtNode, WGSL};

// The CPU builder has no access to the shaders, so its format is checked against theirs.
const _: () = assert!(
    size_of::<Node>() == size_of::<RtNode>()
        && offset_of!(Node, left) == offset_of!(RtNode, left)
        && offset_of!(Node, right_centre) == offset_of!(RtNode, right_centre)
        && offset_of!(Node, right) == offset_of!(RtNode, right)
        && offset_of!(Node, extents) == offset_of!(RtNode, extents)
        && Link::leaf(0, 1).0 == RT_LINK_LEAF
        && MAX_DEPTH == RT_MESH_DEPTH
);

pub const NODE_SIZE: u64 = size_of::<Node>() as u64;

/// A library file, an entry point in it, and what timers know it as.
pub type Entry = (&'static str, &'static str, &'static str);

pub struct Store {
    pub gpu: Gpu,
    pub nodes: Buffer,
    /// A texture, so that it takes no storage buffer and is not bound by their size.
    records: RefCell<Option<Image>>,
    ranges: [RefCell<Ranges>; 2],
    kernels: RefCell<Vec<(&'static str, bool, Kernel)>>,
    clock: Cell<u64>,
}

#[derive(Clone, Copy)]
pub enum Pool {
    Nodes,
    Records,
}

/// A range of nodes or records, which is freed when it is dropped.
pub struct Span {
    store: Rc<Store>,
    pool: Pool,
    pub range: Range<u32>,
}

impl Span {
    /// Moves to a range of another length. On failure the old one may be gone.
    pub fn reallocate(&mut self, length: u32) -> Result<()> {
        self.store.ranges[self.pool as usize].borrow_mut().free(std::mem::take(&mut self.range));
        *self = self.store.allocate(self.pool, length)?;
        Ok(())
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        if !self.range.is_empty() {
            self.store.ranges[self.pool as usize].borrow_mut().free(self.range.clone());
            // Shrinking fails only once the device is destroyed, when there is no memory left to return.
            let _ = self.store.trim();
        }
    }
}

impl Store {
    pub fn of(gpu: &Gpu) -> Result<Rc<Self>> {
        gpu.shared(|gpu| {
            let (records, ranges, kernels, clock) = Default::default();
            let nodes = Buffer::scratch(gpu, "the BVH nodes", 0)?;
            Ok(Self { gpu: gpu.clone(), nodes, records, ranges, kernels, clock })
        })
    }

    /// A number greater than any given before.
    pub fn stamp(&self) -> u64 {
        self.clock.update(|clock| clock + 1);
        self.clock.get()
    }

    fn capacity(&self, pool: Pool) -> u32 {
        match pool {
            // Traversal addresses nodes by the vector, within the bits of a link.
            Pool::Nodes => (self.gpu.max_binding_size() / NODE_SIZE).min(u64::from(RT_LINK_LEAF / 3)) as u32,
            Pool::Records => self.gpu.limits().max_texture_dimension_2d * RT_RECORDS_IN_ROW,
        }
    }

    pub fn allocate(self: &Rc<Self>, pool: Pool, length: u32) -> Result<Span> {
        let range = self.ranges[pool as usize].borrow_mut().allocate(length);
        let most = self.capacity(pool);
        match range.map(|range| Span { store: self.clone(), pool, range }) {
            Some(span) if span.range.end <= most => Ok(span),
            _ => bail!(
                LimitExceeded,
                "there is no room for {length} more {}: this device holds {most} in all",
                ["BVH nodes", "primitives"][pool as usize]
            ),
        }
    }

    /// Grows the buffer and the texture to hold all spans, and adds them to `bindings`.
    pub fn bind(&self, bindings: &mut Bindings) -> Result<()> {
        self.nodes.resize(self.node_bytes())?;
        let (rows, held) = (self.rows().max(1), self.rows_held());
        if rows > held {
            self.move_records(
                rows.max(held + held / 2).min(self.capacity(Pool::Records) / RT_RECORDS_IN_ROW),
            )?;
        }
        bindings.set("rtNodes", &self.nodes);
        if let Some(records) = &*self.records.borrow() {
            bindings.set("rtRecords", records);
            bindings.set("rtRecordsOut", records);
        }
        Ok(())
    }

    pub fn write_nodes(&self, first: u32, nodes: &[Node]) -> Result<()> {
        self.nodes.resize(self.node_bytes())?;
        self.nodes.write(u64::from(first) * NODE_SIZE, nodes)
    }

    fn node_bytes(&self) -> u64 {
        u64::from(self.ranges[Pool::Nodes as usize].borrow().end()) * NODE_SIZE
    }

    fn rows(&self) -> u32 {
        self.ranges[Pool::Records as usize].borrow().end().div_ceil(RT_RECORDS_IN_ROW)
    }

    fn rows_held(&self) -> u32 {
        self.records.borrow().as_ref().map_or(0, |image| image.desc().height)
    }

    fn trim(&self) -> Result<()> {
        self.nodes.resize(self.node_bytes().min(self.nodes.size()))?;
        match self.rows() {
            0 => drop(self.records.take()),
            rows if rows <= self.rows_held() / 4 => self.move_records(rows)?,
            _ => {}
        }
        Ok(())
    }

    fn move_records(&self, rows: u32) -> Result<()> {
        let width = 3 * RT_RECORDS_IN_ROW;
        let new =
            Image::new(&self.gpu, ImageDesc::new("the primitives", width, rows, TextureFormat::Rgba32Uint))?;
        if let Some(old) = &*self.records.borrow() {
            let kept = Region::of_size(width, rows.min(old.desc().height));
            new.copy_from(kept, old, kept)?;
        }
        self.records.replace(Some(new));
        Ok(())
    }

    /// Runs a kernel with one thread an item.
    pub fn run(&self, entry: Entry, bindings: &Bindings, items: u32) -> Result<()> {
        self.kernel(entry, false)?.dispatch(bindings, threads(items))
    }

    pub fn kernel(&self, (file, name, label): Entry, is_procedural: bool) -> Result<Kernel> {
        let mut kernels = self.kernels.borrow_mut();
        if let Some((.., known)) = kernels.iter().find(|it| (it.0, it.1) == (name, is_procedural)) {
            return Ok(known.clone());
        }
        let linked = Program::new(&[WGSL, rayfront_gpu::WGSL]).import(file)?.link(&[name])?;
        let kernel =
            Kernel::new(&self.gpu, label, linked, &[("RT_PROCEDURAL", u8::from(is_procedural).into())]);
        kernels.push((name, is_procedural, kernel.clone()));
        Ok(kernel)
    }
}

pub fn threads(items: u32) -> [u32; 3] {
    grid(items.div_ceil(RT_BUILD_GROUP))
}
