use std::{
    cell::{Cell, RefCell},
    ops::Range,
    rc::Rc,
};

use bytemuck::Pod;
use rayfront_error::{Result, ensure};

use crate::{
    Gpu, PerDevice, Region, allocation::Allocation, image::texture_descriptor, wgsl::RT_TABLE_WIDTH,
};

pub type Texel = [u32; 4];

/// Texels in a page of the CPU's copy: whole rows, and 1 MiB.
const PAGE: u32 = 8 * RT_TABLE_WIDTH;

/// A growing array of 16-byte texels in an `rgba32uint` texture, so that it costs no storage buffer and is not
/// bound by their size. Kernels read it with `rtTableLoad` of `gpu/table`, and may store to it.
///
/// What the CPU wrote comes back after a lost device. Clones share it.
#[derive(Clone)]
pub struct Table(Rc<Inner>);

struct Inner {
    gpu: Gpu,
    label: &'static str,
    size: Cell<u32>,
    /// Empty until it is written. One array would have to be copied whole as it grew, and block the page.
    pages: RefCell<Vec<Vec<Texel>>>,
    allocation: PerDevice<Allocation<wgpu::Texture>>,
    /// What the allocation still lacks. Large writes wait here for the next use, or for `upload_some`.
    pending: RefCell<Vec<Range<u32>>>,
}

impl Table {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        Self(Rc::new(Inner {
            gpu: gpu.clone(),
            label,
            size: Cell::new(0),
            pages: RefCell::default(),
            allocation: PerDevice::default(),
            pending: RefCell::default(),
        }))
    }

    /// In texels.
    pub fn size(&self) -> u32 {
        self.0.size.get()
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
        self.0.size.set(size);
        // The first page stays: taken anew for each small scene, it would fragment wasm memory, which only grows.
        self.0.pages.borrow_mut().resize_with(size.div_ceil(PAGE).max(1) as usize, Vec::new);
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
        self.keep(address, bytes)?;
        let Some(allocation) = self.0.allocation.peek(&self.0.gpu) else { return Ok(()) };
        let mut pending = self.0.pending.borrow_mut();
        if end - address < RT_TABLE_WIDTH {
            self.upload(allocation.for_write(&self.0.gpu), address..end);
        } else if !pending.contains(&(address..end)) {
            pending.push(address..end);
        }
        Ok(())
    }

    fn keep(&self, mut address: u32, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            let page = &mut self.0.pages.borrow_mut()[(address / PAGE) as usize];
            let has_room = page.try_reserve_exact(PAGE as usize - page.len()).is_ok();
            ensure!(has_room, OutOfMemory, "no memory for a copy of {}", self.0.label);
            let start = (address % PAGE) as usize;
            let (now, later) = bytes.split_at(bytes.len().min(16 * (PAGE as usize - start)));
            let end = start + now.len().div_ceil(16);
            page.resize(end.max(page.len()), Texel::default());
            page[end - 1] = Texel::default();
            bytemuck::cast_slice_mut(&mut page[start..])[..now.len()].copy_from_slice(now);
            (address, bytes) = (address + (end - start) as u32, later);
        }
        Ok(())
    }

    /// As the CPU wrote it.
    pub fn texel(&self, address: u32) -> Texel {
        let page = &self.0.pages.borrow()[(address / PAGE) as usize];
        page.get((address % PAGE) as usize).copied().unwrap_or_default()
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

    /// A rectangle at a time. What the CPU never wrote is left out.
    fn upload(&self, texture: &wgpu::Texture, Range { mut start, end }: Range<u32>) {
        while start < end {
            let page = &self.0.pages.borrow()[(start / PAGE) as usize];
            let texels = page.get((start % PAGE) as usize..).unwrap_or_default();
            let length = (end - start).min(texels.len() as u32);
            if length == 0 {
                start = (start + 1).next_multiple_of(PAGE);
                continue;
            }
            let (x, y) = (start % RT_TABLE_WIDTH, start / RT_TABLE_WIDTH);
            let width = length.min(RT_TABLE_WIDTH - x);
            let height = if width == RT_TABLE_WIDTH { length / width } else { 1 };
            let bytes = bytemuck::cast_slice(&texels[..(width * height) as usize]);
            Region { x, y, layer: 0, width, height }.upload(&self.0.gpu.link().queue, texture, bytes);
            start += width * height;
        }
    }
}

fn rows_for(size: u32) -> u32 {
    size.div_ceil(RT_TABLE_WIDTH).max(1)
}
