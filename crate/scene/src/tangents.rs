//! MikkTSpace tangents (Mikkelsen 2008, "Simulation of Wrinkled Surfaces Revisited"), the ones that normal
//! maps are baked against.
//!
//! The corners at a vertex fall into fans: triangles that share edges and are mirrored alike in the texture.
//! A fan's tangent is the mean of its triangles', weighted by their angles. For indexed triangles that takes
//! linear time, where ports of the general algorithm take three times as long as a BVH build; a test holds
//! the two to the same results.

use crate::material::Slot;
use crate::{Attribute, Material, Primitive, limits};
use bytemuck::cast_slice;
use glam::{Vec2, Vec3};
use std::collections::HashMap;

const NONE: u32 = u32::MAX;

/// The texture coordinates that a material's tangents follow, if it needs tangents at all.
pub fn coordinates_for(material: &Material) -> Option<Attribute> {
    let slots = [Slot::Normal, Slot::ClearcoatNormal, Slot::Anisotropy];
    let set = slots.iter().find_map(|&slot| material.texture(slot)).map(|texture| texture.uv_set);
    let set = set.or((material.factors.anisotropy > 0.0).then_some(0))?;
    Some(if set == 0 { Attribute::Uv0 } else { Attribute::Uv1 })
}

/// Adds tangents, splitting the vertices whose corners disagree. Where a tangent comes out as zero, or the
/// primitive is left without any, the shader takes each triangle's from its coordinates.
pub fn generate(primitive: &mut Primitive, coordinates: Attribute) {
    if primitive[Attribute::Normal].is_empty() || primitive[coordinates].is_empty() {
        return;
    }
    let corners = Corners::new(primitive, coordinates);
    let fans = corners.fans();

    // A new vertex for each fan that an old one is in.
    let mut latest = vec![[NONE; 2]; primitive.vertex_count()];
    let (mut sources, mut tangents) = (Vec::new(), Vec::new());
    let mut indices = vec![0; primitive.indices.len()];
    for (number, fan) in (0..).zip(fans.chunk_by(|a, b| a.first == b.first)) {
        let sum: Vec3 = fan.iter().map(|member| corners.weighted_tangent(member.corner as usize)).sum();
        let tangent = sum.normalize_or_zero().extend(corners.faces[fan[0].first as usize / 3].sign);
        for &Member { corner, .. } in fan {
            let vertex = primitive.indices[corner as usize];
            let [its_fan, copy] = &mut latest[vertex as usize];
            if std::mem::replace(its_fan, number) != number {
                *copy = sources.len() as u32;
                sources.push(vertex);
                tangents.push(tangent.to_array());
            }
            indices[corner as usize] = *copy;
        }
    }
    let width: usize = Attribute::ALL.iter().map(|&attribute| primitive.width(attribute)).sum();
    if sources.len() as u64 * width as u64 <= limits::NUMBERS {
        primitive.select_vertices(&sources);
        primitive.indices = indices;
        primitive[Attribute::Tangent] = tangents.into_flattened();
    }
}

#[derive(Clone, Copy)]
struct Face {
    /// The direction in which u grows.
    tangent: Vec3,
    /// -1 where the texture is mirrored; 0 where the triangle covers none of it, and so joins any fan.
    sign: f32,
}

impl Face {
    fn new([a, b, c]: [Vec3; 3], [s, t, r]: [Vec2; 3]) -> Self {
        // In glTF v grows downward, while a normal map's green points up.
        let area = -(t - s).perp_dot(r - s);
        let tangent =
            ((c - a) * (t.y - s.y) - (b - a) * (r.y - s.y)).as_dvec3().normalize_or_zero().as_vec3();
        let is_sound = area.abs() > f32::MIN_POSITIVE && tangent != Vec3::ZERO && a != b && b != c && c != a;
        let sign = if is_sound { area.signum() } else { 0.0 };
        Self { tangent: tangent * sign, sign }
    }
}

#[derive(Clone, Copy)]
struct Member {
    corner: u32,
    /// The corner that its fan grew from.
    first: u32,
}

struct Corners<'a> {
    /// The vertex at each corner. Of vertices that are alike, all corners name the first.
    vertices: Vec<u32>,
    positions: &'a [Vec3],
    normals: &'a [Vec3],
    faces: Vec<Face>,
}

/// The corner `steps` further around the same triangle.
fn turn(corner: usize, steps: usize) -> usize {
    corner - corner % 3 + (corner + steps) % 3
}

impl<'a> Corners<'a> {
    fn new(primitive: &'a Primitive, coordinates: Attribute) -> Self {
        let positions: &[Vec3] = cast_slice(&primitive[Attribute::Position]);
        let normals: &[Vec3] = cast_slice(&primitive[Attribute::Normal]);
        let uvs: &[Vec2] = cast_slice(&primitive[coordinates]);
        let mut firsts = HashMap::with_capacity(positions.len());
        let mut welded = Vec::with_capacity(positions.len());
        for ((p, n), uv) in positions.iter().zip(normals).zip(uvs) {
            // Adding zero gives -0 the bits of 0.
            let bits = [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y].map(|number| (number + 0.0).to_bits());
            welded.push(*firsts.entry(bits).or_insert(welded.len() as u32));
        }
        let vertices: Vec<u32> = primitive.indices.iter().map(|&index| welded[index as usize]).collect();
        let face = |at: &[u32; 3]| Face::new(at.map(|i| positions[i as usize]), at.map(|i| uvs[i as usize]));
        Self { faces: vertices.as_chunks().0.iter().map(face).collect(), vertices, positions, normals }
    }

    /// For each corner, those at the same vertex across its two edges.
    fn neighbours(&self) -> Vec<[u32; 2]> {
        let vertex = |corner: usize, steps| self.vertices[turn(corner, steps)] as usize;
        let mut newest = vec![NONE; self.positions.len()];
        let older: Vec<u32> = (0..)
            .zip(&self.vertices)
            .map(|(corner, &at)| std::mem::replace(&mut newest[at as usize], corner))
            .collect();

        let mut neighbours = vec![[NONE; 2]; self.vertices.len()];
        // For the vertex in hand: by the far end of an edge that arrives at it, the corner that has that edge.
        let mut arriving = vec![NONE; self.positions.len()];
        for (here, &head) in newest.iter().enumerate() {
            let listed = |corner: u32| (corner != NONE).then_some(corner as usize);
            let around = std::iter::successors(listed(head), |&corner| listed(older[corner]));
            around.clone().for_each(|corner| arriving[vertex(corner, 2)] = corner as u32);
            for corner in around {
                let other = std::mem::replace(&mut arriving[vertex(corner, 1)], NONE);
                if let Some(other) = listed(other).filter(|&other| vertex(other, 0) == here) {
                    (neighbours[corner][0], neighbours[other][1]) = (other as u32, corner as u32);
                }
            }
        }
        neighbours
    }

    /// Every corner, fan by fan.
    fn fans(&self) -> Vec<Member> {
        let neighbours = self.neighbours();
        let sign = |corner: u32| self.faces[corner as usize / 3].sign;
        let mut is_free = vec![true; neighbours.len()];
        let mut members = Vec::with_capacity(neighbours.len());
        let all = 0..neighbours.len() as u32;
        for first in all.clone().filter(|&corner| sign(corner) != 0.0).chain(all) {
            if !std::mem::take(&mut is_free[first as usize]) {
                continue;
            }
            members.push(Member { corner: first, first });
            for (side, mut corner) in neighbours[first as usize].into_iter().enumerate() {
                while corner != NONE
                    && sign(corner) * sign(first) >= 0.0
                    && std::mem::take(&mut is_free[corner as usize])
                {
                    members.push(Member { corner, first });
                    corner = neighbours[corner as usize][side];
                }
            }
        }
        members
    }

    /// The triangle's tangent times its angle at the corner, both as seen along the normal.
    fn weighted_tangent(&self, corner: usize) -> Vec3 {
        let position = |steps| self.positions[self.vertices[turn(corner, steps)] as usize];
        let normal = self.normals[self.vertices[corner] as usize].normalize_or_zero();
        let flat = |vector: Vec3| (vector - normal * normal.dot(vector)).normalize_or_zero();
        let cosine = flat(position(1) - position(0)).dot(flat(position(2) - position(0)));
        flat(self.faces[corner / 3].tangent) * cosine.clamp(-1.0, 1.0).acos()
    }
}
