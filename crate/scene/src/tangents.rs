//! MikkTSpace tangents, the ones that normal maps are baked against.

use crate::material::Slot;
use crate::{Attribute, Material, Primitive, limits};
use bevy_mikktspace::{Geometry, TangentSpace};
use bytemuck::cast_slice;

/// The texture coordinates that a material's tangents follow, if it needs tangents at all.
pub fn coordinates_for(material: &Material) -> Option<Attribute> {
    let slots = [Slot::Normal, Slot::ClearcoatNormal, Slot::Anisotropy];
    let set = slots.iter().find_map(|&slot| material.texture(slot)).map(|texture| texture.uv_set);
    let set = set.or((material.factors.anisotropy > 0.0).then_some(0))?;
    Some(if set == 0 { Attribute::Uv0 } else { Attribute::Uv1 })
}

struct Corners<'a> {
    indices: &'a [u32],
    positions: &'a [[f32; 3]],
    normals: &'a [[f32; 3]],
    uvs: &'a [[f32; 2]],
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.indices[face * 3 + corner] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.positions[self.vertex(face, corner)]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.normals[self.vertex(face, corner)]
    }

    /// In glTF v grows downward, while a normal map's green points up.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.uvs[self.vertex(face, corner)];
        [u, -v]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map(|space| space.tangent_encoded()).filter(|t| t.iter().all(|x| x.is_finite()));
        self.tangents[face * 3 + corner] = tangent.unwrap_or_default();
    }
}

/// Adds tangents, splitting the vertices whose corners disagree. Where that cannot be done, the
/// primitive is left as it is, and the shader takes each triangle's tangent from its coordinates.
pub fn generate(primitive: &mut Primitive, coordinates: Attribute) {
    let positions = &primitive[Attribute::Position];
    let usable = !primitive[Attribute::Normal].is_empty() && !primitive[coordinates].is_empty();
    if !usable || !positions.iter().all(|x| x.abs() < 1e18) {
        return;
    }
    let mut corners = Corners {
        indices: &primitive.indices,
        positions: cast_slice(positions),
        normals: cast_slice(&primitive[Attribute::Normal]),
        uvs: cast_slice(&primitive[coordinates]),
        tangents: vec![[0.0; 4]; primitive.indices.len()],
    };
    if bevy_mikktspace::generate_tangents(&mut corners).is_err() {
        return;
    }

    // The copies of a vertex form a list, newest first. Searching only its head bounds the time.
    const END: u32 = u32::MAX;
    const SEARCH: usize = 8;
    let mut newest = vec![END; primitive.vertex_count()];
    let (mut sources, mut older, mut tangents) = (Vec::new(), Vec::new(), Vec::new());
    let mut indices = Vec::with_capacity(primitive.indices.len());
    for (&vertex, tangent) in primitive.indices.iter().zip(corners.tangents) {
        let head = &mut newest[vertex as usize];
        let copies = std::iter::successors(Some(*head), |&copy| older.get(copy as usize).copied());
        let same = copies.take(SEARCH).find(|&copy| tangents.get(copy as usize) == Some(&tangent));
        indices.push(same.unwrap_or_else(|| {
            older.push(std::mem::replace(head, sources.len() as u32));
            sources.push(vertex);
            tangents.push(tangent);
            *head
        }));
    }
    let width: usize = Attribute::ALL.iter().map(|&attribute| primitive.width(attribute)).sum();
    if sources.len() as u64 * width as u64 <= limits::NUMBERS {
        primitive.select_vertices(&sources);
        primitive.indices = indices;
        primitive[Attribute::Tangent] = tangents.into_flattened();
    }
}
