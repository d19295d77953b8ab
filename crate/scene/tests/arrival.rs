use rayfront_scene::{Attribute, MeshData, Primitive, arrival::Arrival, wire::Wire};

fn primitive(vertices: u32, second: Attribute) -> Primitive {
    let mut primitive =
        Primitive { indices: (0..vertices).rev().collect(), material: vertices, ..Primitive::default() };
    primitive[Attribute::Position] = (0..3 * vertices).map(|at| at as f32).collect();
    primitive[second] = (0..2 * vertices).map(|at| -(at as f32)).collect();
    primitive
}

#[test]
fn a_mesh_arrives_whole_in_slices_of_any_length() {
    let mesh = MeshData::new(vec![primitive(6, Attribute::Uv0), primitive(9, Attribute::Uv1)]);
    let (bytes, words) = Arrival::send(mesh.clone());
    for length in 1..=words.len() {
        let mut arrival = Arrival::from_wire(&bytes);
        words.chunks(length).for_each(|slice| arrival.receive(slice));
        assert_eq!(arrival.mesh, mesh);
    }
}
