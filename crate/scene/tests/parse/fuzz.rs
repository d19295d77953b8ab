//! Seeded damage to valid files. Any outcome will do but a panic.

use crate::file::*;
use crate::materials::{every_factor, with_material};
use rayfront_scene::gltf::SceneChoice;
use serde_json::{Value, json};

fn rounds() -> u64 {
    if std::env::var_os("FULL").is_some() { 100_000 } else { 4000 }
}

fn rich_file() -> File {
    let mut file = with_material(every_factor());
    file.set_floats("NORMAL", "VEC3", &[0.0, 0.0, 1.0].repeat(3));
    file.set_floats("TEXCOORD_0", "VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    file.set_floats("JOINTS_0", "VEC4", &[0.0; 12]);
    file.set_floats("WEIGHTS_0", "VEC4", &[0.25; 12]);
    file.primitive()["indices"] = file.accessor::<u8>("SCALAR", U8, &[0, 1, 2, 2, 1, 0]).into();
    file.primitive()["mode"] = 4.into();
    file.primitive()["targets"] = json!([{ "POSITION": 0, "NORMAL": 1 }]);
    let (times, matrices) = (file.floats("SCALAR", &[0.0, 1.0, 2.0]), file.floats("MAT4", &[1.0; 16]));
    file.json["bufferViews"][0]["byteStride"] = 12.into();
    file.json["accessors"][1]["sparse"] = json!({
        "count": 1, "indices": { "bufferView": 5, "componentType": U8 }, "values": { "bufferView": 0, "byteOffset": 0 },
    });
    file.json["images"][1] = json!({ "bufferView": 0 });
    file.json["skins"] = json!([{ "joints": [1], "inverseBindMatrices": matrices }]);
    file.json["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 1 } }]);
    file.json["extensions"] =
        json!({ "KHR_lights_punctual": { "lights": [{ "type": "spot", "color": [1, 1, 1] }] } });
    file.json["scenes"] = json!([{ "nodes": [0] }]);
    file.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "weights": [1], "children": [1], "rotation": [0, 0, 0, 1], "extensions": {
            "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0, "ROTATION": 4 } } } },
        { "camera": 0, "matrix": vec![0; 16], "extensions": { "KHR_lights_punctual": { "light": 0 } } },
    ]);
    file.json["animations"] = json!([{
        "samplers": [{ "input": times, "output": 0, "interpolation": "LINEAR" }, { "input": times, "output": 4 }],
        "channels": [{ "sampler": 0, "target": { "node": 1, "path": "scale" } }, { "sampler": 1, "target": { "node": 0, "path": "rotation" } }],
    }]);
    file
}

fn damage(value: &mut Value, random: &mut fastrand::Rng) {
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    match random.choice(children).filter(|_| random.u8(..16) > 0) {
        Some(child) => damage(child, random),
        None => {
            let odd = json!([
                null,
                -1,
                0,
                1,
                2,
                3,
                4,
                5,
                6,
                0.5,
                5121,
                5125,
                4294967295u32,
                1e300,
                "",
                "VEC4",
                "SCALAR",
                "CUBICSPLINE",
                "weights",
                [],
                {},
                [0],
                true
            ]);
            *value = odd[random.usize(..odd.as_array().unwrap().len())].clone();
        }
    }
}

#[test]
fn damaged_models_load_and_pose_or_are_refused() {
    let original = rich_file();
    original.load();
    let mut loads = 0;
    for seed in 0..rounds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut file = File { json: original.json.clone(), binary: original.binary.clone() };
        (0..random.u8(1..4)).for_each(|_| damage(&mut file.json, &mut random));
        let mut bytes = file.glb();
        let at =
            bytes.len() - 1 - random.usize(..if seed % 4 == 0 { bytes.len() } else { file.binary.len() });
        bytes[at] = random.choice([0, 127, 255, bytes[at]]).unwrap();
        if let Ok(mut loaded) = load(&bytes, SceneChoice::Default) {
            (0..loaded.graph.animations.len()).for_each(|animation| loaded.graph.pose(animation, 0.5));
            assert_eq!(loaded.graph.placements().len(), loaded.graph.nodes.len());
            for primitive in loaded.meshes.iter().flat_map(|mesh| &mesh.primitives) {
                assert!(primitive.indices.iter().all(|&index| (index as usize) < primitive.vertex_count()));
                assert!((primitive.material as usize) < loaded.graph.materials.len());
                primitive.posed_position(0, &[1.0], &[glam::Affine3A::IDENTITY]);
            }
            loads += 1;
        }
    }
    assert!(
        loads > rounds() / 10 && loads < rounds() * 9 / 10,
        "{loads} loaded: the damage misses the parser"
    );
}

#[test]
fn damaged_pictures_decode_or_are_refused() {
    for seed in 0..rounds() {
        let (mut random, mut file) = (fastrand::Rng::with_seed(seed), crate::hdr::coded());
        for _ in 0..random.u8(1..4) {
            let at = file.len() - 1 - random.usize(..if seed % 2 == 0 { 32 } else { file.len() });
            match random.u8(..4) {
                0 => file.insert(at, random.choice(*b"0123456789 \n").unwrap()),
                _ => file[at] = random.u8(..),
            }
        }
        if let Ok(pixels) = rayfront_scene::hdr::decode(&file, 8) {
            assert!(pixels.rgba.iter().all(|value| value.is_finite() && *value >= 0.0));
        }
    }
}
