//! GPU memory that counts itself and is freed on drop, which wgpu leaves to the garbage collector.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use crate::Gpu;

#[derive(Default)]
pub(crate) struct Ledger {
    pub bytes: Cell<u64>,
    last_id: Cell<u64>,
    /// Counts submissions.
    batch: Cell<u64>,
    /// Dropped while commands that use it are still being recorded.
    doomed: RefCell<Vec<Box<dyn Memory>>>,
}

impl Ledger {
    /// Unique among everything that can be bound.
    pub fn new_id(&self) -> u64 {
        self.last_id.update(|id| id + 1);
        self.last_id.get()
    }

    pub fn end_batch(&self) {
        self.batch.update(|batch| batch + 1);
        self.doomed.take().iter().for_each(|memory| memory.free());
    }
}

pub(crate) trait Memory: 'static {
    fn free(&self);
}

impl Memory for wgpu::Buffer {
    fn free(&self) {
        self.destroy();
    }
}

impl Memory for wgpu::Texture {
    fn free(&self) {
        self.destroy();
    }
}

pub(crate) struct Allocation<T: Memory + Clone> {
    pub raw: T,
    pub id: u64,
    bytes: u64,
    ledger: Rc<Ledger>,
    last_batch: Cell<Option<u64>>,
}

impl<T: Memory + Clone> Allocation<T> {
    fn new(gpu: &Gpu, raw: T, bytes: u64) -> Self {
        let ledger = gpu.0.ledger.clone();
        ledger.bytes.update(|held| held + bytes);
        Self { raw, id: ledger.new_id(), bytes, ledger, last_batch: Cell::new(None) }
    }

    /// For a command that is about to be recorded.
    pub fn for_command(&self) -> &T {
        self.last_batch.set(Some(self.ledger.batch.get()));
        &self.raw
    }

    /// For a queue write, which would otherwise overtake the recorded commands.
    pub fn for_write(&self, gpu: &Gpu) -> &T {
        if self.is_in_recording() {
            gpu.flush();
        }
        &self.raw
    }

    fn is_in_recording(&self) -> bool {
        self.last_batch.get() == Some(self.ledger.batch.get())
    }
}

impl Allocation<wgpu::Buffer> {
    pub fn buffer(gpu: &Gpu, label: &str, size: u64, usage: wgpu::BufferUsages) -> Self {
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        Self::new(gpu, gpu.allocate(|device| device.create_buffer(&descriptor)), size)
    }
}

impl Allocation<wgpu::Texture> {
    pub fn texture(gpu: &Gpu, descriptor: &wgpu::TextureDescriptor) -> Self {
        let levels = (0..descriptor.mip_level_count).filter_map(|level| descriptor.mip_level_size(level));
        let texels: u64 =
            levels.map(|it| u64::from(it.width * it.height) * u64::from(it.depth_or_array_layers)).sum();
        let bytes = texels * u64::from(texel_size(descriptor.format));
        Self::new(gpu, gpu.allocate(|device| device.create_texture(descriptor)), bytes)
    }
}

impl<T: Memory + Clone> Drop for Allocation<T> {
    fn drop(&mut self) {
        self.ledger.bytes.update(|held| held - self.bytes);
        match self.is_in_recording() {
            true => self.ledger.doomed.borrow_mut().push(Box::new(self.raw.clone())),
            false => self.raw.free(),
        }
    }
}

pub(crate) fn texel_size(format: wgpu::TextureFormat) -> u32 {
    format.block_copy_size(None).unwrap_or(0)
}
