//! Buffers and images that shaders pick by number at run time, which WebGPU has no binding for.

mod atlas;
mod images;

use std::{cell::RefCell, ops::Range, rc::Rc};

use bytemuck::Pod;
use rayfront_error::{Error, Result, error};
use rayfront_shader::Binding;

use crate::{
    Gpu, Ranges, Resource, Sampling, Table, Texel,
    bindings::{Bound, resolve},
};

/// A few milliseconds of uploading.
const BYTES_A_SLICE: u32 = 4 << 20;

/// One for each [`Gpu`]. Kernels that import `gpu/heap` have it bound for them.
///
/// Buffer slots and image slots are numbered separately, and a new one takes the lowest free number.
pub struct Heap {
    gpu: Gpu,
    data: Table,
    ranges: RefCell<Ranges>,
    /// A texel for each slot: buffers at even indices, images at odd ones.
    directory: Table,
    buffers: RefCell<Slots<Range<u32>>>,
    images: RefCell<images::Images>,
}

impl Gpu {
    pub fn heap(&self) -> Result<Rc<Heap>> {
        self.shared(|gpu| {
            let (data, directory) = (Table::new(gpu, "the heap"), Table::new(gpu, "the heap's slots"));
            let (ranges, buffers, images) = Default::default();
            Ok(Heap { gpu: gpu.clone(), data, ranges, directory, buffers, images })
        })
    }
}

impl Heap {
    /// The table that `rtHeapTexel` reads.
    pub fn data(&self) -> &Table {
        &self.data
    }

    /// Does a slice of the uploading that the next dispatch would do all at once. True if more may be left.
    ///
    /// Images go last: the browser copies them long after the call, and a large write behind them blocks the page.
    pub fn upload_some(&self) -> Result<bool> {
        Ok(self.data.upload_some(BYTES_A_SLICE / 16)? || self.copy_images(BYTES_A_SLICE / 4)?)
    }

    /// Reserves texels of [`Heap::data`], without a slot.
    pub fn allocate(&self, texels: u32) -> Result<Range<u32>> {
        let range = self.ranges.borrow_mut().allocate(texels);
        let range = range.ok_or_else(|| error!(LimitExceeded, "the heap is full"))?;
        self.data.resize(range.end.max(self.data.size())).inspect_err(|_| self.free(range.clone()))?;
        Ok(range)
    }

    /// Reserves texels of [`Heap::data`] and fills them.
    pub fn store<T: Pod>(&self, data: &[T]) -> Result<Range<u32>> {
        let range = self.allocate(size_of_val(data).div_ceil(size_of::<Texel>()) as u32)?;
        self.data.write(range.start, data)?;
        Ok(range)
    }

    pub fn free(&self, range: Range<u32>) {
        let mut ranges = self.ranges.borrow_mut();
        let was_last = range.end >= self.data.size();
        ranges.free(range);
        if was_last {
            let _ = self.data.resize(ranges.end());
        }
    }

    pub fn add_buffer(&self, bytes: &[u8]) -> Result<u32> {
        let slot = self.buffers.borrow_mut().insert(0..0);
        self.replace_buffer(slot, bytes).inspect_err(|_| drop(self.free_buffer(slot)))?;
        Ok(slot)
    }

    pub fn replace_buffer(&self, slot: u32, bytes: &[u8]) -> Result<()> {
        let mut buffers = self.buffers.borrow_mut();
        let held = buffers.get(slot, "buffer")?;
        let range = self.store(bytes)?;
        self.directory.write(2 * slot, &[range.start, bytes.len().div_ceil(4) as u32, 0, 0])?;
        self.free(std::mem::replace(held, range));
        Ok(())
    }

    pub fn free_buffer(&self, slot: u32) -> Result<()> {
        self.free(self.buffers.borrow_mut().remove(slot, "buffer")?);
        self.directory.write(2 * slot, &Texel::default())
    }

    pub(crate) fn resolve(&self, binding: &Binding) -> Result<Bound> {
        let resource: Resource = match binding.name.as_str() {
            "rtHeapData" => (&self.data).into(),
            "rtHeapSlots" => (&self.directory).into(),
            "rtHeapSampler" => Sampling::CLAMPED.into(),
            name => return self.resolve_atlas(name),
        };
        resolve(&self.gpu, binding, &resource)
    }
}

struct Slots<T> {
    entries: Vec<Option<T>>,
    /// No slot below this one is free.
    first_free: usize,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), first_free: 0 }
    }
}

impl<T> Slots<T> {
    fn insert(&mut self, value: T) -> u32 {
        let slot =
            self.first_free + self.entries[self.first_free..].iter().take_while(|it| it.is_some()).count();
        if slot == self.entries.len() {
            self.entries.push(None);
        }
        self.entries[slot] = Some(value);
        self.first_free = slot + 1;
        slot as u32
    }

    fn get(&mut self, slot: u32, kind: &str) -> Result<&mut T> {
        let entry = self.entries.get_mut(slot as usize).and_then(Option::as_mut);
        entry.ok_or_else(|| empty_slot(slot, kind))
    }

    fn remove(&mut self, slot: u32, kind: &str) -> Result<T> {
        self.first_free = self.first_free.min(slot as usize);
        self.entries.get_mut(slot as usize).and_then(Option::take).ok_or_else(|| empty_slot(slot, kind))
    }

    fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.entries).filter_map(|(slot, entry)| Some((slot, entry.as_ref()?)))
    }
}

fn empty_slot(slot: u32, kind: &str) -> Error {
    error!(OutOfRange, "the heap has no {kind} in slot {slot}")
}
