//! Our tangents beside those of a port of the original MikkTSpace.

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec3, Vec4};
use rayfront_scene::{Attribute, Primitive, tangents};

struct Original<'a>(&'a Primitive, Vec<[f32; 4]>);

fn at_corner(primitive: &Primitive, attribute: Attribute, corner: usize) -> &[f32] {
    primitive.vertex(attribute, primitive.indices[corner] as usize)
}

impl Geometry for Original<'_> {
    fn num_faces(&self) -> usize {
        self.0.triangle_count()
    }
    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }
    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        at_corner(self.0, Attribute::Position, 3 * face + corner).try_into().unwrap()
    }
    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        at_corner(self.0, Attribute::Normal, 3 * face + corner).try_into().unwrap()
    }
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = at_corner(self.0, Attribute::Uv0, 3 * face + corner);
        [uv[0], -uv[1]]
    }
    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.1[3 * face + corner] = space.unwrap_or_default().tangent_encoded();
    }
}

/// A crumpled sheet with holes, whose texture folds over itself. Half of them share no vertices.
fn sheet(seed: u64) -> Primitive {
    const SIDE: u32 = 12;
    let (mut random, mut sheet) = (fastrand::Rng::with_seed(seed), Primitive::default());
    for vertex in 0..SIDE * SIDE {
        let (x, y) = ((vertex % SIDE) as f32, (vertex / SIDE) as f32);
        let mut noise = || random.f32() - 0.5;
        sheet[Attribute::Position].extend([x + noise() / 2.0, y + noise() / 2.0, noise()]);
        sheet[Attribute::Normal].extend(Vec3::new(noise(), noise(), 1.0).normalize().to_array());
        sheet[Attribute::Uv0].extend([(x - 5.0).abs() + noise(), y + 2.0 * noise()]);
        if vertex % SIDE > 0 && vertex / SIDE > 0 {
            let halves =
                [[vertex, vertex - 1, vertex - SIDE], [vertex - 1, vertex - SIDE - 1, vertex - SIDE]];
            sheet.indices.extend(halves.iter().filter(|_| random.u8(..5) > 0).flatten());
        }
    }
    if seed.is_multiple_of(2) {
        let corners = std::mem::take(&mut sheet.indices);
        sheet.select_vertices(&corners);
        sheet.indices = (0..corners.len() as u32).collect();
    }
    sheet
}

#[test]
fn they_match_at_every_corner() {
    for before in (0..20).map(sheet) {
        let mut original = Original(&before, vec![[0.0; 4]; before.indices.len()]);
        bevy_mikktspace::generate_tangents(&mut original).unwrap();
        let mut after = before.clone();
        tangents::generate(&mut after, Attribute::Uv0);
        for (corner, expected) in original.1.into_iter().enumerate() {
            let ours = Vec4::from_slice(at_corner(&after, Attribute::Tangent, corner));
            assert!(ours.abs_diff_eq(expected.into(), 1e-3), "corner {corner} has {ours}, not {expected:?}");
            assert_eq!(
                at_corner(&after, Attribute::Position, corner),
                at_corner(&before, Attribute::Position, corner)
            );
        }
    }
}
