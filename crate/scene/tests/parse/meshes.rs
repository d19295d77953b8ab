use crate::file::*;
use glam::{Affine3A, Vec3};
use rayfront_scene::{Attribute, Primitive};
use serde_json::json;

fn first(file: &File) -> Primitive {
    file.load().meshes.remove(0).primitives.remove(0)
}

#[test]
fn strips_and_fans_keep_their_winding_and_lines_are_reported() {
    let mut file = File::triangle();
    file.set_floats("POSITION", "VEC3", &[0.5; 15]);
    file.primitive()["mode"] = 5.into();
    assert_eq!(first(&file).indices, [0, 1, 2, 1, 3, 2, 2, 3, 4]);
    file.primitive()["mode"] = 6.into();
    assert_eq!(first(&file).indices, [1, 2, 0, 2, 3, 0, 3, 4, 0]);
    file.primitive()["mode"] = 1.into();
    let loaded = file.load();
    assert_eq!((loaded.meshes.len(), loaded.graph.nodes[0].mesh), (0, None));
    assert!(loaded.warnings[0].contains("points, lines"));
}

#[test]
fn interleaved_quantized_attributes_and_both_kinds_of_colour() {
    let mut file = File::triangle();
    let view = file.view::<u8>(&[127, 0, 128, 9, 255, 51, 0, 102].repeat(3));
    file.json["bufferViews"][view]["byteStride"] = 8.into();
    let mut add = |kind: &str, component: u32, offset: u32| {
        let accessor = json!({ "bufferView": view, "byteOffset": offset, "type": kind, "componentType": component, "count": 3, "normalized": true });
        file.push("accessors", accessor)
    };
    let (normal, rgb, rgba) = (add("VEC3", I8, 0), add("VEC3", U8, 4), add("VEC4", U8, 4));
    let whole = file.accessor::<u16>("VEC3", U16, &[0, 0, 0, 900, 0, 0, 0, 900, 0]);
    file.json["meshes"][0]["primitives"] = json!([
        { "attributes": { "POSITION": whole, "NORMAL": normal, "COLOR_0": rgb } },
        { "attributes": { "POSITION": 0, "COLOR_0": rgba } },
    ]);
    let [a, b] = &file.load().meshes[0].primitives[..] else { panic!() };
    assert_near(a.vertex(Attribute::Position, 1), &[900.0, 0.0, 0.0]);
    assert_near(a.vertex(Attribute::Normal, 2), &[1.0, 0.0, -1.0]);
    assert_near(a.vertex(Attribute::Color, 2), &[1.0, 0.2, 0.0]);
    assert_near(b.vertex(Attribute::Color, 2), &[1.0, 0.2, 0.0, 0.4]);
}

#[test]
fn a_primitive_takes_only_its_own_part_of_shared_sparse_vertices() {
    let mut file = File::triangle();
    file.set_floats("POSITION", "VEC3", &(0..300u16).map(f32::from).collect::<Vec<_>>());
    let (indices, values) = (file.view::<u8>(&[3, 50]), file.view::<f32>(&[9.0, 9.0, 9.0, -1.0, -2.0, -3.0]));
    file.json["accessors"][1]["sparse"] = json!({
        "count": 2, "indices": { "bufferView": indices, "componentType": U8 }, "values": { "bufferView": values },
    });
    file.primitive()["indices"] = file.accessor::<u8>("SCALAR", U8, &[50, 10, 70]).into();
    let primitive = first(&file);
    assert_eq!(primitive.indices, [1, 0, 2]);
    assert_eq!(primitive[Attribute::Position], [30.0, 31.0, 32.0, -1.0, -2.0, -3.0, 210.0, 211.0, 212.0]);
}

#[test]
fn generated_tangents_split_the_seam_of_a_mirrored_texture() {
    let mut file = File::triangle();
    file.set_floats("POSITION", "VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, -1.0, 0.0, 0.0]);
    file.set_floats("NORMAL", "VEC3", &[0.0, 0.0, 1.0].repeat(4));
    file.set_floats("TEXCOORD_0", "VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0]);
    file.primitive()["indices"] = file.accessor::<u8>("SCALAR", U8, &[0, 1, 2, 0, 2, 3]).into();
    assert!(first(&file)[Attribute::Tangent].is_empty(), "only some materials need tangents");

    file.json["materials"] =
        json!([{ "extensions": { "KHR_materials_anisotropy": { "anisotropyStrength": 1 } } }]);
    file.primitive()["material"] = 0.into();
    let primitive = first(&file);
    assert_eq!(primitive.indices, [0, 1, 2, 3, 4, 5]);
    // On both sides, cross(normal, tangent) * w points up the image.
    assert_near(&primitive[Attribute::Tangent][..12], &[1.0, 0.0, 0.0, 1.0].repeat(3));
    assert_near(&primitive[Attribute::Tangent][12..], &[-1.0, 0.0, 0.0, -1.0].repeat(3));
}

#[test]
fn morphs_apply_before_joints_and_weights_are_normalised() {
    let mut file = File::triangle();
    file.primitive()["targets"] =
        json!([{}, { "POSITION": file.floats("VEC3", &[0.0, 0.0, 2.0].repeat(3)) }]);
    for (set, joint) in [(0, 0), (1, 1)] {
        let joints = file.accessor::<u8>("VEC4", U8, &[joint, 0, 0, 0].repeat(3));
        file.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
        file.set_floats(&format!("WEIGHTS_{set}"), "VEC4", &[2.0, 0.0, 0.0, 0.0].repeat(3));
    }
    let joints = [Affine3A::IDENTITY, Affine3A::from_scale(Vec3::splat(3.0))];
    assert_eq!(first(&file).posed_position(1, &[7.0, 0.5], &joints), Vec3::new(2.0, 0.0, 2.0));
}

#[test]
fn a_mesh_far_from_its_origin_is_moved_to_it() {
    let mut file = File::triangle();
    file.set_floats("POSITION", "VEC3", &[4e6, 0.0, 0.0, 4e6 + 2.0, 0.0, 0.0, 4e6, 2.0, 0.0]);
    let mesh = file.load().meshes.remove(0);
    assert_eq!(mesh.offset.to_array(), [4e6 + 1.0, 1.0, 0.0]);
    assert_eq!(mesh.primitives[0].vertex(Attribute::Position, 1), [1.0, -1.0, 0.0]);
}
