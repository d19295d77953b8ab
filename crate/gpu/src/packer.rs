use etagere::{AllocId, AtlasAllocator, size2};

use crate::Region;

/// Packs rectangles into the square layers of an array texture.
pub struct Packer {
    side: u32,
    layers: Vec<AtlasAllocator>,
}

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub region: Region,
    id: AllocId,
}

impl Packer {
    pub fn new(side: u32) -> Self {
        Self { side, layers: Vec::new() }
    }

    pub fn side(&self) -> u32 {
        self.side
    }

    /// How many layers have been used.
    pub fn layers(&self) -> u32 {
        self.layers.len() as u32
    }

    /// `None` if the rectangle is empty, or fits in none of the first `max_layers` layers.
    pub fn place(&mut self, width: u32, height: u32, max_layers: u32) -> Option<Placement> {
        if width.min(height) == 0 || width.max(height) > self.side {
            return None;
        }
        (0..max_layers).find_map(|layer| {
            if layer == self.layers() {
                self.layers.push(AtlasAllocator::new(size2(self.side as i32, self.side as i32)));
            }
            let found = self.layers[layer as usize].allocate(size2(width as i32, height as i32))?;
            let corner = found.rectangle.min;
            Some(Placement {
                region: Region { x: corner.x as u32, y: corner.y as u32, layer, width, height },
                id: found.id,
            })
        })
    }

    pub fn free(&mut self, placement: Placement) {
        self.layers[placement.region.layer as usize].deallocate(placement.id);
    }
}
