use std::{ops::Range, rc::Rc};

use bytemuck::Pod;
use rayfront_error::Result;
use rayfront_gpu::{Gpu, Heap};

/// Texels of the heap, which are freed on drop.
pub(crate) struct Stored {
    heap: Rc<Heap>,
    range: Range<u32>,
}

impl Stored {
    pub fn new<T: Pod>(gpu: &Gpu, data: &[T]) -> Result<Self> {
        let heap = gpu.heap()?;
        Ok(Self { range: heap.store(data)?, heap })
    }

    pub fn address(&self) -> u32 {
        self.range.start
    }
}

impl Drop for Stored {
    fn drop(&mut self) {
        self.heap.free(self.range.clone());
    }
}
