use crate::file::*;
use glam::DVec3;
use rayfront_scene::gltf::SceneChoice;
use serde_json::json;

#[test]
fn a_scene_is_chosen_by_default_index_or_name() {
    let mut file = File::triangle();
    file.json["nodes"] = json!([{ "name": "a" }, { "name": "b", "mesh": 0 }]);
    file.json["scenes"] = json!([{ "name": "first", "nodes": [0] }, { "nodes": [1] }]);
    file.json["scene"] = 1.into();
    let shown = |choice| {
        let loaded = load(&file.glb(), choice).unwrap();
        (loaded.graph.nodes.iter().map(|node| node.name.as_str()).collect::<String>(), loaded.meshes.len())
    };
    assert_eq!(shown(SceneChoice::Default), ("b".into(), 1));
    assert_eq!(shown(SceneChoice::Index(0)), ("a".into(), 0));
    assert_eq!(shown(SceneChoice::Name("first")), ("a".into(), 0));
}

#[test]
fn deep_hierarchies_keep_double_precision() {
    const DEPTH: usize = 20_000;
    let mut file = File::triangle();
    let link = |i: usize| json!({ "children": [i - 1], "translation": [1000.125, 0, 0] });
    (1..=DEPTH).for_each(|i| _ = file.push("nodes", link(i)));
    let placed = file.load().graph.placements()[0].world_from_node;
    assert_eq!(placed.translation, DVec3::X * 1000.125 * DEPTH as f64);
}

#[test]
fn a_sheared_matrix_and_instances_are_kept() {
    let mut file = File::triangle();
    let translations = file.floats("VEC3", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    file.json["nodes"][0]["matrix"] = json!([1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    file.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": translations } } });
    let node = file.load().graph.nodes.remove(0);
    assert_eq!((node.parent_from_node() * node.instances[1]).translation, DVec3::new(14.0, 5.0, 6.0));
}

#[test]
fn untidy_text_loads_like_clean_text() {
    let mut file = File::triangle();
    let clean = file.load();
    let escaped: String = file.binary.iter().map(|byte| format!("%{byte:02X}")).collect();
    file.json["buffers"][0]["uri"] = format!("DATA:application/gltf-buffer,{escaped}").into();
    file.json["accessors"][0]["count"] = 3.0.into();
    let text = format!("\u{feff}\n{:#}\n\0\0", file.json).replace('\n', "\r\n");
    assert_eq!(load(text.as_bytes(), SceneChoice::Default).unwrap(), clean);
}
