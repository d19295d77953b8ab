//! Triangle meshes, with what skins and morphs them.

use crate::wire::wire;
use crate::{Bounds, limits};
use glam::{Affine3A, DVec3, Vec3};
use rayfront_error::{Result, bail, ensure};

wire! {
    pub enum Attribute {
        Position = "positions",
        Normal = "normals",
        /// Four numbers: w is the sign of the bitangent.
        Tangent = "tangents",
        Uv0 = "uvs",
        Uv1 = "uvs1",
        /// Three or four numbers.
        Color = "colors",
        /// Pairs of a joint's index and its weight. The weights of a vertex sum to 1.
        Influences = "influences",
        /// For each morph target, the offsets of the position, the normal and the tangent.
        Morphs = "morphs",
    }
}

/// Numbers that one morph target has for one vertex.
pub const MORPH_WIDTH: usize = 9;

/// Makes the weights in one vertex's pairs sum to 1.
pub(crate) fn normalize_influences(pairs: &mut [f32]) {
    match pairs.chunks(2).map(|pair| pair[1]).sum() {
        0.0 => pairs[1] = 1.0,
        total => pairs.chunks_mut(2).for_each(|pair| pair[1] /= total),
    }
}

wire! {
    /// Triangles of one material.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Primitive {
        /// Indexed by [`Attribute`]: the same count of numbers for each vertex, or none.
        pub attributes: Vec<Vec<f32>>,
        pub indices: Vec<u32>,
        pub material: u32,
        /// Pairs of a variant and the material that it picks.
        pub variants: Vec<[u32; 2]>,
    }
}

impl Default for Primitive {
    fn default() -> Self {
        let attributes = vec![Vec::new(); Attribute::ALL.len()];
        Self { attributes, indices: Vec::new(), material: 0, variants: Vec::new() }
    }
}

impl std::ops::Index<Attribute> for Primitive {
    type Output = Vec<f32>;
    fn index(&self, attribute: Attribute) -> &Vec<f32> {
        &self.attributes[attribute as usize]
    }
}

impl std::ops::IndexMut<Attribute> for Primitive {
    fn index_mut(&mut self, attribute: Attribute) -> &mut Vec<f32> {
        &mut self.attributes[attribute as usize]
    }
}

impl Primitive {
    pub fn vertex_count(&self) -> usize {
        self[Attribute::Position].len() / 3
    }

    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// Numbers for each vertex; 0 where the attribute is absent.
    pub fn width(&self, attribute: Attribute) -> usize {
        self[attribute].len() / self.vertex_count().max(1)
    }

    pub fn vertex(&self, attribute: Attribute, vertex: usize) -> &[f32] {
        let width = self.width(attribute);
        &self[attribute][vertex * width..][..width]
    }

    /// Checks triangles that a program supplied.
    pub fn validate(&self) -> Result<()> {
        let (vertices, corners) = (self.vertex_count(), self.indices.len());
        ensure!(vertices > 0, InvalidArgument, "a mesh needs `positions`");
        for (&attribute, widths) in Attribute::ALL.iter().zip([3..=3, 3..=3, 4..=4, 2..=2, 2..=2, 3..=4]) {
            let (name, values) = (attribute.name(), &self[attribute]);
            let fits = values.len().is_multiple_of(vertices) && widths.contains(&self.width(attribute));
            let (count, width) = (values.len(), widths.start());
            ensure!(
                fits || count == 0,
                InvalidArgument,
                "`{name}` has {count} numbers, not {width} for each of {vertices} vertices"
            );
            let is_finite = attribute == Attribute::Position || values.iter().all(|value| value.is_finite());
            ensure!(is_finite, InvalidArgument, "`{name}` has a number that is not finite");
        }
        ensure!(
            corners > 0 && corners.is_multiple_of(3),
            InvalidArgument,
            "{corners} corners do not make triangles"
        );
        if let Some(index) = self.indices.iter().find(|&&index| index as usize >= vertices) {
            bail!(OutOfRange, "index {index} is out of range: there are {vertices} vertices");
        }
        Ok(())
    }

    /// Takes four joints and their weights for each vertex, from a program.
    pub fn set_skin(&mut self, joints: &[f32], weights: &[f32]) -> Result<()> {
        let expected = 4 * self.vertex_count();
        let is_valid = |all: &[f32]| all.len() == expected && all.iter().all(|it| (0.0..1e9).contains(it));
        ensure!(
            is_valid(joints) && is_valid(weights),
            InvalidArgument,
            "`joints` and `jointWeights` must each be 4 numbers for each vertex, none negative"
        );
        let mut pairs: Vec<f32> = joints.iter().zip(weights).flat_map(|(&a, &b)| [a, b]).collect();
        pairs.chunks_mut(8).for_each(normalize_influences);
        self[Attribute::Influences] = pairs;
        Ok(())
    }

    /// Takes the offsets of one part (position, normal or tangent) of one of `targets` morph targets.
    pub fn set_morph(&mut self, target: usize, targets: usize, part: usize, offsets: &[f32]) -> Result<()> {
        let vertices = self.vertex_count();
        let is_valid = offsets.len() == 3 * vertices && offsets.iter().all(|offset| offset.is_finite());
        ensure!(
            is_valid,
            InvalidArgument,
            "morph target {target} must have 3 finite numbers for each vertex"
        );
        let (numbers, most) = (vertices as u64 * targets as u64 * MORPH_WIDTH as u64, limits::NUMBERS);
        ensure!(numbers <= most, LimitExceeded, "a mesh's morph targets hold {most} numbers at most");
        let morphs = &mut self[Attribute::Morphs];
        morphs.resize(numbers as usize, 0.0);
        for (vertex, offset) in morphs.chunks_mut(targets * MORPH_WIDTH).zip(offsets.chunks(3)) {
            vertex[target * MORPH_WIDTH + part * 3..][..3].copy_from_slice(offset);
        }
        Ok(())
    }

    /// Replaces the vertices by those listed, which may repeat. The indices are left alone.
    pub fn select_vertices(&mut self, vertices: &[u32]) {
        let pick = |&attribute: &Attribute| {
            let mut values = Vec::with_capacity(vertices.len() * self.width(attribute));
            for &vertex in vertices.iter().take_while(|_| !self[attribute].is_empty()) {
                values.extend_from_slice(self.vertex(attribute, vertex as usize));
            }
            values
        };
        self.attributes = Attribute::ALL.iter().map(pick).collect();
    }

    /// Where a vertex is in a pose. Rendering deforms on the GPU; this serves bounds and lights.
    pub fn posed_position(&self, vertex: usize, weights: &[f32], joints: &[Affine3A]) -> Vec3 {
        let mut position = Vec3::from_slice(self.vertex(Attribute::Position, vertex));
        for (offsets, weight) in self.vertex(Attribute::Morphs, vertex).chunks(MORPH_WIDTH).zip(weights) {
            position += Vec3::from_slice(offsets) * *weight;
        }
        let influences = self.vertex(Attribute::Influences, vertex);
        match joints.len().checked_sub(1) {
            Some(last) if !influences.is_empty() => influences
                .chunks(2)
                .map(|pair| joints[last.min(pair[0] as usize)].transform_point3(position) * pair[1])
                .sum(),
            _ => position,
        }
    }
}

wire! {
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct MeshData {
        pub primitives: Vec<Primitive>,
        /// What was subtracted from every position, to keep a far-away mesh precise.
        pub offset: DVec3,
        /// Of the positions as they are stored.
        pub bounds: Bounds,
        /// How far the farthest of them is from the middle of `bounds`.
        pub radius: f64,
    }
}

impl MeshData {
    pub fn new(mut primitives: Vec<Primitive>) -> Self {
        let mut bounds = Bounds::default();
        for position in primitives.iter().flat_map(|primitive| primitive[Attribute::Position].chunks(3)) {
            bounds.include(Vec3::from_slice(position).as_dvec3());
        }
        let skinned = primitives.iter().any(|primitive| !primitive[Attribute::Influences].is_empty());
        let mut offset = DVec3::ZERO;
        if !skinned && bounds.is_far(1024.0) {
            offset = bounds.center().as_vec3().as_dvec3();
            for position in primitives.iter_mut().flat_map(|p| p[Attribute::Position].chunks_mut(3)) {
                (Vec3::from_slice(position) - offset.as_vec3()).write_to_slice(position);
            }
            bounds = Bounds { min: bounds.min - offset, max: bounds.max - offset };
        }
        let positions = primitives.iter().flat_map(|primitive| primitive[Attribute::Position].chunks(3));
        let squares = positions.map(|it| Vec3::from_slice(it).as_dvec3().distance_squared(bounds.center()));
        let radius = squares.fold(0.0, f64::max).sqrt();
        Self { primitives, offset, bounds, radius }
    }

    pub fn is_deformable(&self) -> bool {
        self.has(Attribute::Influences) || self.has(Attribute::Morphs)
    }

    pub fn has(&self, attribute: Attribute) -> bool {
        self.primitives.iter().any(|primitive| !primitive[attribute].is_empty())
    }
}

wire! {
    /// One attribute of a Draco stream. Integers are widened, not normalised.
    pub struct DracoAttribute {
        pub id: u32,
        pub width: u32,
        pub values: Vec<f32>,
    }
}

wire! {
    /// What the Draco module hands to the glTF parser.
    pub struct DracoMesh {
        pub indices: Vec<u32>,
        pub attributes: Vec<DracoAttribute>,
    }
}
