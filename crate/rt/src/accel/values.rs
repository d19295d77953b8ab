//! Vertex data in any format. It becomes floats on its way to the heap, so shaders have one fast path.

use half::f16;

/// The type of one component, as in WebGPU's vertex formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Float32,
    Float16,
    Uint8,
    Uint16,
    Uint32,
    Sint8,
    Sint16,
    Sint32,
    Unorm8,
    Unorm16,
    Snorm8,
    Snorm16,
    /// Four components in one word: 10, 10, 10 and 2 bits.
    Unorm1010102,
    Unorm8Bgra,
}

impl Scalar {
    /// A name such as `snorm16x2`, as a scalar and a number of components.
    pub fn parse(format: &str) -> Option<(Self, u32)> {
        use Scalar::*;
        const NAMES: [(&str, Scalar); 12] = [
            ("float32", Float32),
            ("float16", Float16),
            ("uint8", Uint8),
            ("uint16", Uint16),
            ("uint32", Uint32),
            ("sint8", Sint8),
            ("sint16", Sint16),
            ("sint32", Sint32),
            ("unorm8", Unorm8),
            ("unorm16", Unorm16),
            ("snorm8", Snorm8),
            ("snorm16", Snorm16),
        ];
        match format {
            "unorm10-10-10-2" => Some((Unorm1010102, 4)),
            "unorm8x4-bgra" => Some((Unorm8Bgra, 4)),
            _ => NAMES.iter().find_map(|&(name, scalar)| {
                let suffix = format.strip_prefix(name)?;
                Some((scalar, ["", "x2", "x3", "x4"].iter().position(|it| *it == suffix)? as u32 + 1))
            }),
        }
    }

    /// In bytes.
    pub fn size(self) -> usize {
        match self {
            Self::Float32 | Self::Uint32 | Self::Sint32 => 4,
            Self::Float16 | Self::Uint16 | Self::Sint16 | Self::Unorm16 | Self::Snorm16 => 2,
            _ => 1,
        }
    }

    fn decode(self, vertex: &[u8], component: usize) -> f32 {
        let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| vertex[at + byte]));
        let byte = || vertex[component];
        let short = || u16::from_le_bytes([vertex[2 * component], vertex[2 * component + 1]]);
        match self {
            Self::Float32 => f32::from_bits(word(4 * component)),
            Self::Float16 => f16::from_bits(short()).to_f32(),
            Self::Uint8 => byte().into(),
            Self::Uint16 => short().into(),
            Self::Uint32 => word(4 * component) as f32,
            Self::Sint8 => (byte() as i8).into(),
            Self::Sint16 => (short() as i16).into(),
            Self::Sint32 => word(4 * component) as i32 as f32,
            Self::Unorm8 => f32::from(byte()) / 255.0,
            Self::Unorm16 => f32::from(short()) / 65535.0,
            Self::Snorm8 => (f32::from(byte() as i8) / 127.0).max(-1.0),
            Self::Snorm16 => (f32::from(short() as i16) / 32767.0).max(-1.0),
            Self::Unorm1010102 => (word(0) >> (10 * component) & 1023) as f32 / [1023.0, 3.0][component / 3],
            Self::Unorm8Bgra => f32::from(vertex[[2, 1, 0, 3][component]]) / 255.0,
        }
    }
}

/// One attribute of each vertex of a geometry.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    bytes: &'a [u8],
    scalar: Scalar,
    stride: usize,
    pub(super) components: u32,
    pub(super) count: u32,
}

impl<'a> Values<'a> {
    /// Tightly packed floats, 1 to 4 a vertex.
    pub fn floats(floats: &'a [f32], components: usize) -> Self {
        let (bytes, components) = (bytemuck::cast_slice(floats), components.clamp(1, 4));
        let count = (floats.len() / components) as u32;
        Self { bytes, scalar: Scalar::Float32, stride: 4 * components, components: components as u32, count }
    }

    /// For an attribute that will be written later.
    pub fn zeros(count: u32, components: u32) -> Self {
        Self { stride: 0, count, ..Self::floats(&[0.0; 4], components as usize) }
    }

    /// Values `stride` bytes apart, for as far as `bytes` goes.
    pub fn new(bytes: &'a [u8], (scalar, components): (Scalar, u32), stride: usize) -> Self {
        let size = scalar.size() * components as usize;
        let count = bytes.len().checked_sub(size).map_or(0, |rest| rest / stride.max(1) + 1) as u32;
        Self { bytes, scalar, stride, components, count }
    }

    /// Missing components are as in (0, 0, 0, 1).
    fn get(&self, vertex: u32) -> [f32; 4] {
        let bytes = &self.bytes[vertex as usize * self.stride..];
        let mut value = [0.0, 0.0, 0.0, 1.0];
        if self.scalar == Scalar::Float32 {
            for (out, word) in value[..self.components as usize].iter_mut().zip(bytes.as_chunks().0) {
                *out = f32::from_le_bytes(*word);
            }
        } else {
            (0..self.components as usize).for_each(|at| value[at] = self.scalar.decode(bytes, at));
        }
        value
    }

    /// A texel of the layout in wgsl/bvh/mesh.wgsl.
    pub(super) fn texel(&self, index: u32) -> [f32; 4] {
        if self.components > 2 {
            return self.get(index);
        }
        let (even, odd) = (self.get(2 * index), self.get((2 * index + 1).min(self.count - 1)));
        [even[0], even[1], odd[0], odd[1]]
    }
}

pub(super) fn texels_for(vertices: u32, components: u32) -> u32 {
    if components > 2 { vertices } else { vertices.div_ceil(2) }
}
