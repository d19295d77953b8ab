//! A mesh's vertices and primitives in the heap. wgsl/bvh/mesh.wgsl describes the layout.

use std::{ops::Range, rc::Rc};

use glam::Vec3;
use rayfront_bvh::{Bounds, MAX_PRIMITIVES};
use rayfront_error::{Result, bail, ensure, error};
use rayfront_gpu::{Heap, Texel};

use super::values::{Values, texels_for};
use crate::wgsl::{RT_COLOR, RT_GEOMETRY_TEXELS, RT_NORMAL, RT_POSITION, RT_TANGENT, RT_UV0, RT_UV1};

/// Texels converted between writes to the heap, which bounds the temporary memory.
const CHUNK: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Triangles,
    /// Axis-aligned boxes for an intersection stage. The positions are each one's minimum and maximum.
    Boxes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute(u32);

impl Attribute {
    pub const POSITION: Self = Self(RT_POSITION);
    pub const NORMAL: Self = Self(RT_NORMAL);
    pub const TANGENT: Self = Self(RT_TANGENT);
    pub const UV0: Self = Self(RT_UV0);
    pub const UV1: Self = Self(RT_UV1);
    pub const COLOR: Self = Self(RT_COLOR);

    const NAMES: [&str; RT_GEOMETRY_TEXELS as usize - 1] = [
        "positions",
        "normals",
        "tangents",
        "uvs",
        "uvs1",
        "colors",
        "custom0",
        "custom1",
        "custom2",
        "custom3",
        "custom4",
        "custom5",
        "custom6",
        "custom7",
        "custom8",
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::NAMES.len() as u32).map(Self)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self.0 as usize]
    }
}

/// Primitives that share their vertices and their opacity.
#[derive(Clone)]
pub struct Geometry<'a> {
    /// Must include the positions.
    pub attributes: Vec<(Attribute, Values<'a>)>,
    /// Three a triangle. Without them, the vertices are taken in turn.
    pub indices: Option<&'a [u32]>,
    /// Whether hits skip the any-hit stage.
    pub opaque: bool,
}

impl Geometry<'_> {
    /// The number of primitives, if all is in order.
    pub fn check(&self, shape: Shape) -> Result<u32> {
        let Some((_, positions)) = self.attributes.iter().find(|(it, _)| *it == Attribute::POSITION) else {
            bail!(InvalidArgument, "a geometry needs positions");
        };
        ensure!(positions.components >= 3, InvalidArgument, "positions need three components");
        let vertices = positions.count;
        for (attribute, Values { count, .. }) in &self.attributes {
            let name = attribute.name();
            ensure!(*count == vertices, InvalidArgument, "{name} has {count} values for {vertices} vertices");
        }
        let corners = self.indices.map_or(vertices as usize, <[u32]>::len);
        let (each, unit) = if shape == Shape::Boxes { (2, "boxes") } else { (3, "triangles") };
        ensure!(corners.is_multiple_of(each), InvalidArgument, "{corners} corners do not make whole {unit}");
        for (at, &index) in self.indices.unwrap_or_default().iter().enumerate() {
            ensure!(
                index < vertices,
                OutOfRange,
                "indices[{at}] is {index}, but there are {vertices} vertices"
            );
        }
        Ok((corners / each) as u32)
    }

    fn corners(&self, shape: Shape, primitive: u32) -> [u32; 3] {
        let at = match shape {
            Shape::Triangles => [3 * primitive, 3 * primitive + 1, 3 * primitive + 2],
            Shape::Boxes => [2 * primitive, 2 * primitive + 1, 2 * primitive + 1],
        };
        self.indices.map_or(at, |all| [all[at[0] as usize], all[at[1] as usize], all[at[2] as usize]])
    }
}

/// Where an attribute lies in the heap.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub address: u32,
    pub components: u32,
    pub vertices: u32,
}

/// The heap memory of one mesh, which is freed when this is dropped.
pub(super) struct Stored {
    pub heap: Rc<Heap>,
    pub range: Range<u32>,
    /// A copy of the texels that describe the mesh and its geometries.
    header: Vec<Texel>,
    pub primitives: u32,
    /// The address of the order of the leaves.
    pub order: u32,
    /// The address up to which the primitives and their values are written.
    filled: u32,
}

impl Drop for Stored {
    fn drop(&mut self) {
        self.heap.free(self.range.clone());
    }
}

impl Stored {
    /// The number of primitives in each geometry.
    pub fn count(shape: Shape, geometries: &[Geometry]) -> Result<Vec<u32>> {
        let counts: Vec<_> = geometries.iter().map(|it| it.check(shape)).collect::<Result<_>>()?;
        let total = counts.iter().fold(0_u32, |sum, &count| sum.saturating_add(count));
        let fits = total as usize <= MAX_PRIMITIVES;
        ensure!(fits, LimitExceeded, "a mesh holds {MAX_PRIMITIVES} primitives at most, not {total}");
        Ok(counts)
    }

    /// Writes only the header: see [`Stored::fill_some`].
    pub fn new(heap: Rc<Heap>, geometries: &[Geometry], counts: &[u32]) -> Result<Self> {
        let primitives: u32 = counts.iter().sum();
        let header_size = 1 + geometries.len() as u32 * RT_GEOMETRY_TEXELS;
        let values = geometries
            .iter()
            .flat_map(|it| &it.attributes)
            .map(|(_, it)| texels_for(it.count, it.components));
        let range = heap
            .allocate(values.fold(header_size + primitives + primitives.div_ceil(4), u32::saturating_add))?;
        let mut first = range.start + header_size;
        let order = first + primitives;
        let mut stored =
            Self { heap, range, header: vec![[0, first, 0, 0]], primitives, order, filled: first };

        let mut address = order + primitives.div_ceil(4);
        for (geometry, &count) in geometries.iter().zip(counts) {
            let mut texels = [Texel::default(); RT_GEOMETRY_TEXELS as usize];
            texels[0] = [first, geometry.opaque.into(), 0, 0];
            for (attribute, values) in &geometry.attributes {
                texels[1 + attribute.0 as usize] = [address, values.components, values.count, 0];
                address += texels_for(values.count, values.components);
            }
            stored.header.extend(texels);
            first += count;
        }
        stored.heap.data().write(stored.range.start, &stored.header)?;
        Ok(stored)
    }

    /// Writes at most this many more texels of the geometries that it was made for. True if some are left.
    pub fn fill_some(&mut self, shape: Shape, geometries: &[Geometry], texels: u32) -> Result<bool> {
        let window = self.filled..self.filled.saturating_add(texels).min(self.range.end);
        let mut end = self.order;
        for (number, geometry) in geometries.iter().enumerate().rev() {
            let header = &self.header[self.geometry(number as u32)?..];
            self.fill(header[0][0]..end, &window, &|primitive| {
                let [a, b, c] = geometry.corners(shape, primitive);
                [a, b, c, number as u32]
            })?;
            end = header[0][0];
            for (attribute, values) in &geometry.attributes {
                self.write_values(header[1 + attribute.0 as usize][0], values, &window)?;
            }
        }
        self.filled = window.end;
        Ok(window.end < self.range.end)
    }

    /// Writes those of `addresses` that are in `window`.
    fn fill(&self, addresses: Range<u32>, window: &Range<u32>, texel: &dyn Fn(u32) -> Texel) -> Result<()> {
        let end = addresses.end.min(window.end);
        (addresses.start.max(window.start)..end).step_by(CHUNK as usize).try_for_each(|first| {
            let indices = first - addresses.start..end.min(first + CHUNK) - addresses.start;
            self.heap.data().write(first, &indices.map(texel).collect::<Vec<_>>())
        })
    }

    pub fn write_values(&self, address: u32, values: &Values, window: &Range<u32>) -> Result<()> {
        let addresses = address..address + texels_for(values.count, values.components);
        self.fill(addresses, window, &|at| bytemuck::cast(values.texel(at)))
    }

    pub fn boxes(&self, shape: Shape, each_chunk: &mut dyn FnMut(&[Bounds])) {
        let (data, first) = (self.heap.data(), self.header[0][1]);
        let bounds = |at: u32| {
            let [a, b, c, geometry] = data.texel(at);
            let address = self.header[(2 + geometry * RT_GEOMETRY_TEXELS + RT_POSITION) as usize][0];
            let corner = |vertex: u32| Vec3::from_slice(bytemuck::cast_slice(&data.texel(address + vertex)));
            let corners = [corner(a), corner(b), corner(c)];
            let is_inverted = shape == Shape::Boxes && corners[0].cmpgt(corners[1]).any();
            if is_inverted { Bounds::EMPTY } else { Bounds::of_points(&corners) }
        };
        for start in (first..self.order).step_by(CHUNK as usize) {
            each_chunk(&(start..self.order.min(start + CHUNK)).map(bounds).collect::<Vec<_>>());
        }
    }

    fn geometry(&self, geometry: u32) -> Result<usize> {
        let count = self.header.len() as u32 / RT_GEOMETRY_TEXELS;
        ensure!(geometry < count, OutOfRange, "the mesh has no geometry {geometry}: it has {count}");
        Ok((1 + geometry * RT_GEOMETRY_TEXELS) as usize)
    }

    pub fn place(&self, geometry: u32, attribute: Attribute) -> Result<Place> {
        let [address, components, vertices, _] =
            self.header[self.geometry(geometry)? + 1 + attribute.0 as usize];
        let place = (components > 0).then_some(Place { address, components, vertices });
        place.ok_or_else(|| error!(NotFound, "geometry {geometry} was created without {}", attribute.name()))
    }

    /// Returns whether that changed it.
    fn set_word(&mut self, texel: usize, word: usize, value: u32) -> Result<bool> {
        let is_new = std::mem::replace(&mut self.header[texel][word], value) != value;
        if is_new {
            self.heap.data().write(self.range.start + texel as u32, &self.header[texel])?;
        }
        Ok(is_new)
    }

    pub fn set_root(&mut self, node: u32) -> Result<bool> {
        self.set_word(0, 0, node)
    }

    pub fn set_opaque(&mut self, geometry: u32, is_opaque: bool) -> Result<bool> {
        self.set_word(self.geometry(geometry)?, 1, is_opaque.into())
    }

    pub fn set_two_sided(&mut self, geometry: u32, is_two_sided: bool) -> Result<bool> {
        self.set_word(self.geometry(geometry)?, 2, is_two_sided.into())
    }

    pub fn has_non_opaque(&self) -> bool {
        self.header[1..].iter().step_by(RT_GEOMETRY_TEXELS as usize).any(|texel| texel[1] == 0)
    }
}
