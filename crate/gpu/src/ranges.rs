use std::ops::Range;

use range_alloc::RangeAllocator;

/// Hands out ranges of indices, and fills freed ones before it goes higher.
pub struct Ranges(RangeAllocator<u32>);

impl Default for Ranges {
    fn default() -> Self {
        Self(RangeAllocator::new(0..u32::MAX))
    }
}

impl Ranges {
    /// Indices run out only past 2³², so callers check [`Ranges::end`] against their own limit.
    pub fn allocate(&mut self, length: u32) -> Option<Range<u32>> {
        if length == 0 { Some(0..0) } else { self.0.allocate_range(length).ok() }
    }

    pub fn free(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.0.free_range(range);
        }
    }

    /// One past the highest index in use.
    pub fn end(&self) -> u32 {
        self.0.allocated_ranges().last().map_or(0, |range| range.end)
    }
}
