use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use bytemuck::Pod;
use rayfront_error::{Result, ensure};
use wgpu::BufferUsages;

use crate::{Gpu, PerDevice, Readback, allocation::Allocation};

/// A growing array of bytes on the GPU. Clones share it, and the last one frees it.
///
/// Sizes and offsets are in bytes, and multiples of 4.
#[derive(Clone)]
pub struct Buffer(Rc<Inner>);

struct Inner {
    gpu: Gpu,
    label: &'static str,
    size: Cell<u64>,
    /// What the CPU wrote, up to its last written byte, to refill a new device.
    mirror: Option<RefCell<Vec<u8>>>,
    allocation: PerDevice<Allocation<wgpu::Buffer>>,
    stamp: Cell<u64>,
    is_destroyed: Cell<bool>,
}

impl Buffer {
    /// Keeps a copy of what the CPU writes, and has it back after a lost device.
    pub fn mirrored<T: Pod>(gpu: &Gpu, label: &'static str, data: &[T]) -> Result<Self> {
        let buffer = Self::new(gpu, label, Some(RefCell::default()));
        buffer.write(0, data)?;
        Ok(buffer)
    }

    /// Starts as zeros, and is zeros again after a lost device.
    pub fn scratch(gpu: &Gpu, label: &'static str, size: u64) -> Result<Self> {
        let buffer = Self::new(gpu, label, None);
        buffer.resize(size)?;
        Ok(buffer)
    }

    fn new(gpu: &Gpu, label: &'static str, mirror: Option<RefCell<Vec<u8>>>) -> Self {
        let ((size, allocation, is_destroyed), stamp) = (Default::default(), gpu.0.ledger.new_id().into());
        Self(Rc::new(Inner { gpu: gpu.clone(), label, size, mirror, allocation, stamp, is_destroyed }))
    }

    pub fn gpu(&self) -> &Gpu {
        &self.0.gpu
    }

    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn size(&self) -> u64 {
        self.0.size.get()
    }

    /// Changes when the CPU writes to it, and is that of no other resource.
    pub fn stamp(&self) -> u64 {
        self.0.stamp.get()
    }

    /// Keeps the contents that fit, and adds zeros. A buffer that shrinks to a quarter returns its memory.
    pub fn resize(&self, size: u64) -> Result<()> {
        let Inner { gpu, label, .. } = &*self.0;
        let (most, old_size) = (gpu.link().limits.max_buffer_size, self.size());
        self.check_range(size.min(old_size) & !3, 0)?;
        ensure!(
            size.is_multiple_of(4),
            InvalidArgument,
            "the size of {label} is {size}, not a multiple of 4"
        );
        ensure!(
            size <= most,
            LimitExceeded,
            "{label} needs {size} bytes, and a buffer on this device holds {most}"
        );
        self.0.size.set(size);
        if let Some(mirror) = &self.0.mirror {
            let mut mirror = mirror.borrow_mut();
            mirror.truncate(size.try_into().unwrap_or(usize::MAX));
            let length = mirror.len();
            mirror.shrink_to(2 * length);
        }
        let Some(old) = self.0.allocation.peek(gpu).filter(|_| size != old_size) else { return Ok(()) };
        let capacity = old.raw.size();
        if size > capacity || capacity_for(size) < capacity / 4 {
            let roomy = if size > capacity { size.max(capacity + capacity / 2).min(most) } else { size };
            self.0.allocation.clear();
            let new = self.0.allocation.get(gpu, || Ok(self.allocate(roomy)))?;
            gpu.record(|it| {
                it.copy_buffer_to_buffer(old.for_command(), 0, new.for_command(), 0, size.min(old_size))
            });
        } else if size > old_size {
            gpu.record(|encoder| encoder.clear_buffer(old.for_command(), old_size, Some(size - old_size)));
        }
        Ok(())
    }

    /// Makes it at least `size` bytes, with no room to spare. If it has to grow, the contents are dropped.
    pub fn reserve(&self, size: u64) -> Result<()> {
        if size > self.size() { self.reset(size) } else { Ok(()) }
    }

    /// Frees the memory, and starts again as `size` bytes of zeros.
    pub fn reset(&self, size: u64) -> Result<()> {
        self.0.allocation.clear();
        self.resize(0)?;
        self.resize(size)
    }

    /// Grows the buffer if the data ends past it.
    pub fn write<T: Pod>(&self, offset: u64, data: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        let end = offset.saturating_add(bytes.len() as u64);
        ensure!(
            (offset | end).is_multiple_of(4),
            InvalidArgument,
            "a write to {} must start and end at multiples of 4 bytes",
            self.0.label
        );
        self.resize(end.max(self.size()))?;
        self.0.stamp.set(self.0.gpu.0.ledger.new_id());
        let gpu = &self.0.gpu;
        let allocation = match &self.0.mirror {
            Some(mirror) => {
                let mut mirror = mirror.borrow_mut();
                let missing = usize::try_from(end).unwrap_or(usize::MAX).saturating_sub(mirror.len());
                ensure!(
                    mirror.try_reserve(missing).is_ok(),
                    OutOfMemory,
                    "no memory for a copy of {}",
                    self.0.label
                );
                let length = mirror.len() + missing;
                mirror.resize(length, 0);
                mirror[offset as usize..end as usize].copy_from_slice(bytes);
                self.0.allocation.peek(gpu)
            }
            None => Some(self.allocation()?),
        };
        if let Some(allocation) = allocation {
            gpu.link().queue.write_buffer(allocation.for_write(gpu), offset, bytes);
        }
        Ok(())
    }

    /// Sets all of it to zero, and keeps it so after a lost device.
    pub fn zero(&self) -> Result<()> {
        if let Some(mirror) = &self.0.mirror {
            mirror.take();
        }
        self.0.stamp.set(self.0.gpu.0.ledger.new_id());
        self.clear(0, self.size())
    }

    /// Sets a range to zero on the GPU.
    pub fn clear(&self, offset: u64, size: u64) -> Result<()> {
        self.check_range(offset, size)?;
        let allocation = self.allocation()?;
        self.0.gpu.record(|encoder| encoder.clear_buffer(allocation.for_command(), offset, Some(size)));
        Ok(())
    }

    /// Copies from another buffer, on the GPU.
    pub fn copy_from(&self, offset: u64, source: &Self, source_offset: u64, size: u64) -> Result<()> {
        self.check_range(offset, size)?;
        source.check_range(source_offset, size)?;
        let (from, to) = (source.allocation()?, self.allocation()?);
        self.0.gpu.record(|it| {
            it.copy_buffer_to_buffer(from.for_command(), source_offset, to.for_command(), offset, size)
        });
        Ok(())
    }

    /// Submits what is recorded and starts to read a range.
    pub fn read(&self, offset: u64, size: u64) -> Result<Readback> {
        self.check_range(offset, size)?;
        let from = self.allocation()?;
        Ok(self
            .0
            .gpu
            .read_back(size, |it, staging| it.copy_buffer_to_buffer(&from.raw, offset, staging, 0, size)))
    }

    /// The wgpu buffer, with all recorded work submitted. It changes on growth and with the device.
    pub fn raw(&self) -> Result<wgpu::Buffer> {
        let allocation = self.allocation()?;
        self.0.gpu.flush();
        Ok(allocation.raw.clone())
    }

    /// Frees the memory now. Any later use of a clone is an error.
    pub fn destroy(&self) {
        let _ = self.reset(0);
        self.0.is_destroyed.set(true);
    }

    pub(crate) fn check_range(&self, offset: u64, size: u64) -> Result<()> {
        let (label, end, length) = (self.0.label, offset.saturating_add(size), self.size());
        ensure!(!self.0.is_destroyed.get(), Destroyed, "{label} was destroyed");
        ensure!(
            end <= length,
            OutOfRange,
            "bytes {offset} to {end} are past the end of {label}, which has {length}"
        );
        ensure!(
            (offset | size).is_multiple_of(4),
            InvalidArgument,
            "a range of {label} must be in multiples of 4 bytes"
        );
        Ok(())
    }

    pub(crate) fn allocation(&self) -> Result<Rc<Allocation<wgpu::Buffer>>> {
        self.check_range(0, 0)?;
        self.0.allocation.get(&self.0.gpu, || {
            let allocation = self.allocate(self.size());
            if let Some(mirror) = &self.0.mirror {
                self.0.gpu.link().queue.write_buffer(&allocation.raw, 0, &mirror.borrow());
            }
            Ok(allocation)
        })
    }

    fn allocate(&self, size: u64) -> Allocation<wgpu::Buffer> {
        let shaders = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT;
        let others =
            BufferUsages::COPY_SRC | BufferUsages::COPY_DST | BufferUsages::VERTEX | BufferUsages::INDEX;
        Allocation::buffer(&self.0.gpu, self.0.label, capacity_for(size) & !3, shaders | others)
    }
}

/// WebGPU cannot bind an empty buffer, so one stands in with this many bytes: an element of most arrays.
pub(crate) const EMPTY_BINDING_SIZE: u64 = 256;

fn capacity_for(size: u64) -> u64 {
    size.max(EMPTY_BINDING_SIZE)
}
