use crate::file::*;
use rayfront_error::Code::{self, *};
use rayfront_scene::gltf::SceneChoice;
use serde_json::{Value, json};

#[track_caller]
fn assert_refused(bytes: &[u8], code: Code, words: &str) {
    let error = load(bytes, SceneChoice::Default).unwrap_err();
    assert!(error.code == code && error.message.contains(words), "{error}");
}

fn with(key: &str, value: Value) -> Vec<u8> {
    let mut file = File::triangle();
    file.json[key] = value;
    file.glb()
}

#[test]
fn every_truncation_is_named() {
    let glb = File::triangle().glb();
    (4..glb.len()).for_each(|length| assert_refused(&glb[..length], InvalidFile, "truncated"));
    assert_refused(br#"{ "asset": { "version""#, InvalidFile, "truncated");
    assert_refused(
        &with("bufferViews", json!([{ "buffer": 0, "byteLength": 99 }])),
        InvalidFile,
        "truncated",
    );
}

#[test]
fn other_formats_are_named() {
    assert_refused(b"", InvalidFile, "empty");
    assert_refused(b"solid cube", InvalidFile, "not glTF");
    assert_refused(b"{}", InvalidFile, "not glTF");
    assert_refused(&with("asset", json!({ "version": "1.0" })), Unsupported, "glTF 1.0");
    assert_refused(&with("extensionsRequired", json!(["ACME_voxels"])), Unsupported, "ACME_voxels");
}

#[test]
fn bad_references_are_named() {
    assert_refused(
        &with("nodes", json!([{ "mesh": 4 }])),
        InvalidFile,
        r#"node 0: "mesh" is 4, but there are 1 meshes"#,
    );
    assert_refused(&with("nodes", json!([{ "children": [1] }, { "children": [0] }])), InvalidFile, "cycle");
    assert_refused(&with("nodes", json!([{ "children": [0] }])), InvalidFile, "cycle");
    let mut file = File::triangle();
    file.primitive()["indices"] = file.accessor::<u8>("SCALAR", U8, &[0, 1, 3]).into();
    assert_refused(&file.glb(), InvalidFile, "mesh 0: primitive 0: index 3 is out of range");
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let zeros = |count: u64| json!([{ "type": "VEC3", "componentType": F32, "count": count }]);
    assert_refused(&with("accessors", zeros(1_000_000_000)), LimitExceeded, "1000000000");

    let mut file = File::triangle();
    file.json["accessors"] = zeros(3_000_000);
    file.json["meshes"][0]["primitives"] = vec![file.primitive().clone(); 100].into();
    assert_refused(&file.glb(), LimitExceeded, "100000000 triangles");

    let mut file = File::triangle();
    file.json["accessors"] = zeros(3_000);
    file.primitive()["targets"] = vec![json!({}); 20_000].into();
    assert_refused(&file.glb(), LimitExceeded, "numbers");
    assert_refused(
        &with("buffers", json!([{ "uri": "a.bin", "byteLength": 1e12 }])),
        LimitExceeded,
        "buffers",
    );
}
