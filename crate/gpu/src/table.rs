use std::{cell::RefCell, ops::Range, rc::Rc};

use bytemuck::Pod;
use rayfront_error::{Result, ensure};

use crate::{
    Gpu, PerDevice, Region, allocation::Allocation, image::texture_descriptor, wgsl::RT_TABLE_WIDTH,
};

pub type Texel = [u32; 4];

/// A growing array of 16-byte texels in an `rgba32uint` texture, so that it costs no storage buffer and is not
/// bound by their size. Kernels read it with `rtTableLoad` of `gpu/table`, and may store to it.
///
/// What the CPU wrote comes back after a lost device. Clones share it.
#[derive(Clone)]
pub struct Table(Rc<Inner>);

struct Inner {
    gpu: Gpu,
    label: &'static str,
    mirror: RefCell<Vec<Texel>>,
    allocation: PerDevice<Allocation<wgpu::Texture>>,
    /// What the allocation still lacks. Large writes wait here for the next use, or for `upload_some`.
    pending: RefCell<Vec<Range<u32>>>,
}

impl Table {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        Self(Rc::new(Inner {
            gpu: gpu.clone(),
            label,
            mirror: RefCell::default(),
            allocation: PerDevice::default(),
            pending: RefCell::default(),
        }))
    }

    /// In texels.
    pub fn size(&self) -> u32 {
        self.0.mirror.borrow().len() as u32
    }

    /// Keeps the texels that fit. New ones hold anything until they are written.
    pub fn resize(&self, size: u32) -> Result<()> {
        let Inner { gpu, label, .. } = &*self.0;
        let (rows, most_rows) = (rows_for(size), gpu.link().limits.max_texture_dimension_2d);
        let megabytes = |rows: u32| rows / 8;
        ensure!(
            rows <= most_rows,
            LimitExceeded,
            "{label} needs {} MiB, and this device holds {}",
            megabytes(rows),
            megabytes(most_rows)
        );
        {
            let mut mirror = self.0.mirror.borrow_mut();
            let missing = (size as usize).saturating_sub(mirror.len());
            ensure!(mirror.try_reserve(missing).is_ok(), OutOfMemory, "no memory for a copy of {label}");
            mirror.resize(size as usize, Texel::default());
            mirror.shrink_to(4 * size as usize);
        }
        let Some(old) = self.0.allocation.peek(gpu) else { return Ok(()) };
        let capacity = old.raw.height();
        if rows > capacity || rows <= capacity / 4 {
            let roomy = if rows > capacity { rows.max(capacity + capacity / 2).min(most_rows) } else { rows };
            self.0.allocation.clear();
            let new = self.0.allocation.get(gpu, || Ok(self.allocate(roomy)))?;
            let kept = Region::of_size(RT_TABLE_WIDTH, rows.min(capacity));
            gpu.record(|it| {
                it.copy_texture_to_texture(
                    kept.within(old.for_command(), 0),
                    kept.within(new.for_command(), 0),
                    kept.extent(),
                )
            });
        }
        Ok(())
    }

    /// Writes from the texel at `address` on, padding the last with zeros, and grows the table to fit.
    pub fn write<T: Pod>(&self, address: u32, data: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        let end = address.saturating_add(bytes.len().div_ceil(16) as u32);
        self.resize(end.max(self.size()))?;
        {
            let mut mirror = self.0.mirror.borrow_mut();
            let target: &mut [u8] = bytemuck::cast_slice_mut(&mut mirror[address as usize..end as usize]);
            target[..bytes.len()].copy_from_slice(bytes);
            target[bytes.len()..].fill(0);
        }
        let Some(allocation) = self.0.allocation.peek(&self.0.gpu) else { return Ok(()) };
        let mut pending = self.0.pending.borrow_mut();
        if end - address < RT_TABLE_WIDTH {
            self.upload(allocation.for_write(&self.0.gpu), address..end);
        } else if !pending.contains(&(address..end)) {
            pending.push(address..end);
        }
        Ok(())
    }

    /// Lends what the CPU wrote.
    pub fn with_mirror<R>(&self, read: impl FnOnce(&[Texel]) -> R) -> R {
        read(&self.0.mirror.borrow())
    }

    pub(crate) fn allocation(&self) -> Result<Rc<Allocation<wgpu::Texture>>> {
        self.catch_up(u32::MAX)
    }

    /// Uploads at most this many of the texels that the next use would. True if some are left.
    pub(crate) fn upload_some(&self, texels: u32) -> Result<bool> {
        self.catch_up(texels).map(|_| !self.0.pending.borrow().is_empty())
    }

    fn catch_up(&self, mut texels: u32) -> Result<Rc<Allocation<wgpu::Texture>>> {
        let mut pending = self.0.pending.borrow_mut();
        let allocation = self.0.allocation.get(&self.0.gpu, || {
            pending.clear();
            pending.push(0..self.size());
            Ok(self.allocate(rows_for(self.size())))
        })?;
        while let Some(Range { start, end }) = pending.pop_if(|_| texels > 0) {
            let end = end.min(self.size()).max(start);
            let stop = end.min(start.saturating_add(texels));
            self.upload(allocation.for_write(&self.0.gpu), start..stop);
            texels -= stop - start;
            pending.extend((stop < end).then_some(stop..end));
        }
        Ok(allocation)
    }

    fn allocate(&self, rows: u32) -> Allocation<wgpu::Texture> {
        let (size, format) =
            (Region::of_size(RT_TABLE_WIDTH, rows).extent(), wgpu::TextureFormat::Rgba32Uint);
        Allocation::texture(
            &self.0.gpu,
            &texture_descriptor(self.0.label, size, format, wgpu::TextureUsages::STORAGE_BINDING),
        )
    }

    /// A partial row, whole rows, and a partial row.
    fn upload(&self, texture: &wgpu::Texture, Range { mut start, end }: Range<u32>) {
        let mirror = self.0.mirror.borrow();
        while start < end {
            let (x, y) = (start % RT_TABLE_WIDTH, start / RT_TABLE_WIDTH);
            let width = (end - start).min(RT_TABLE_WIDTH - x);
            let height =
                if width == RT_TABLE_WIDTH { ((end - start) / width).min(MAX_ROWS_A_WRITE) } else { 1 };
            let texels = &mirror[start as usize..][..(width * height) as usize];
            Region { x, y, layer: 0, width, height }.upload(
                &self.0.gpu.link().queue,
                texture,
                bytemuck::cast_slice(texels),
            );
            start += width * height;
        }
    }
}

/// 64 MiB: the browser stages each write in one buffer.
const MAX_ROWS_A_WRITE: u32 = 512;

fn rows_for(size: u32) -> u32 {
    size.div_ceil(RT_TABLE_WIDTH).max(1)
}
