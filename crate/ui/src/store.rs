//! An array with a copy on the GPU. Filling it again with the same values uploads nothing.

use std::{cell::RefCell, ops::Range, rc::Rc};

use bytemuck::Pod;
use rayfront_error::{Result, error};
use rayfront_gpu::Ranges;

/// Bytes in the unit of allocation. The size of every stored type divides it.
pub const BLOCK: usize = 64;

/// The blocks of the one buffer that holds all lists.
pub type Blocks = Rc<RefCell<Ranges>>;

pub type Write<'a> = dyn FnMut(u32, &[u8]) -> Result<()> + 'a;

struct Room {
    blocks: Blocks,
    range: Range<u32>,
}

impl Drop for Room {
    fn drop(&mut self) {
        self.blocks.borrow_mut().free(self.range.clone());
    }
}

#[derive(Default)]
pub struct Store<T> {
    /// Past `length` lies what the array held before it was cleared, to compare with.
    values: Vec<T>,
    length: usize,
    changed: Range<usize>,
    room: Option<Room>,
}

impl<T: Pod + PartialEq> Store<T> {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn values(&self) -> &[T] {
        &self.values[..self.length]
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    pub fn reserve(&mut self, more: usize) {
        self.values.reserve((self.length + more).saturating_sub(self.values.len()));
    }

    /// Returns its index.
    #[inline(always)]
    pub fn push(&mut self, value: T) -> u32 {
        let index = self.length;
        if index == self.values.len() {
            self.values.push(value);
            self.mark(index);
        } else {
            self.set(index, value);
        }
        self.length += 1;
        index as u32
    }

    /// Leaves room for values that are [`Store::set`] later.
    pub fn skip(&mut self, count: usize) {
        self.length += count;
        if self.length > self.values.len() {
            self.mark(self.values.len());
            self.mark(self.length - 1);
            self.values.resize(self.length, T::zeroed());
        }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, value: T) {
        if self.values[index] != value {
            self.values[index] = value;
            self.mark(index);
        }
    }

    #[inline(always)]
    fn mark(&mut self, index: usize) {
        let Range { start, end } = self.changed;
        self.changed = if end == 0 { index..index + 1 } else { start.min(index)..end.max(index + 1) };
    }

    /// Writes what the GPU lacks, and returns the address of the first value, counted in values.
    pub fn upload(&mut self, blocks: &Blocks, write: &mut Write) -> Result<u32> {
        self.values.truncate(self.length);
        if self.values.capacity() > 4 * self.length + 1024 {
            self.values.shrink_to_fit();
        }
        let needed = size_of_val(self.values()).div_ceil(BLOCK);
        let fits = |room: &Room| {
            Rc::ptr_eq(&room.blocks, blocks) && (needed..=4 * needed + 1024).contains(&room.range.len())
        };
        let room = match self.room.take().filter(fits) {
            Some(room) => room,
            None => {
                let range = blocks.borrow_mut().allocate((needed + needed / 4) as u32);
                self.changed = 0..self.length;
                Room {
                    blocks: blocks.clone(),
                    range: range.ok_or_else(|| error!(OutOfMemory, "the lists are too long"))?,
                }
            }
        };
        let address = self.room.insert(room).range.start as usize * (BLOCK / size_of::<T>());
        let changed = self.changed.start..self.changed.end.min(self.length);
        if !changed.is_empty() {
            let offset = (address + changed.start).saturating_mul(size_of::<T>());
            write(offset as u32, bytemuck::cast_slice(&self.values[changed]))?;
        }
        self.changed = 0..0;
        Ok(address as u32)
    }
}
