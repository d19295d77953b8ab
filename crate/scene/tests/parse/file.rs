//! Writes small glTF files and loads them as the worker does.

use bytemuck::Pod;
use rayfront_error::{Result, error};
use rayfront_scene::gltf::{Codecs, Gltf, MeshoptView, SceneChoice};
use rayfront_scene::mesh::DracoMesh;
use rayfront_scene::wire::Wire;
use rayfront_scene::{Graph, MeshData};
use serde_json::{Value, json};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    /// One node with one triangle, whose positions are accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "buffers": [{}], "bufferViews": [], "accessors": [],
            "nodes": [{ "mesh": 0 }], "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.floats("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view<T: Pod>(&mut self, data: &[T]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(data) });
        self.binary.extend(bytemuck::cast_slice(data));
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod>(&mut self, kind: &str, component: u32, data: &[T]) -> usize {
        let width = if kind == "MAT4" { 16 } else { kind[3..].parse().unwrap_or(1) };
        let (view, count) = (self.view(data), data.len() / width);
        self.push(
            "accessors",
            json!({ "bufferView": view, "type": kind, "componentType": component, "count": count }),
        )
    }

    pub fn floats(&mut self, kind: &str, data: &[f32]) -> usize {
        self.accessor(kind, F32, data)
    }

    pub fn set_floats(&mut self, attribute: &str, kind: &str, data: &[f32]) {
        self.primitive()["attributes"][attribute] = self.floats(kind, data).into();
    }

    pub fn glb(&self) -> Vec<u8> {
        let text = self.json.to_string();
        let word = |number: usize| (number as u32).to_le_bytes();
        let total = 28 + text.len() + self.binary.len();
        let json = [&word(text.len()), &b"JSON"[..], text.as_bytes()].concat();
        [&b"glTF"[..], &word(2), &word(total), &json, &word(self.binary.len()), b"BIN\0", &self.binary]
            .concat()
    }

    pub fn load(&self) -> Loaded {
        load(&self.glb(), SceneChoice::Default).unwrap()
    }
}

#[derive(Debug, PartialEq)]
pub struct Loaded {
    pub graph: Graph,
    pub meshes: Vec<MeshData>,
    pub images: Vec<usize>,
    pub warnings: Vec<String>,
}

struct NoCodecs;

impl Codecs for NoCodecs {
    fn draco(&self, _: &[u8]) -> Result<DracoMesh> {
        Err(error!(Unsupported, "the browser tests cover Draco"))
    }
    fn meshopt(&self, _: MeshoptView) -> Result<Vec<u8>> {
        Err(error!(Unsupported, "the browser tests cover meshopt"))
    }
}

pub fn load(bytes: &[u8], scene: SceneChoice) -> Result<Loaded> {
    let mut gltf = Gltf::open(bytes.to_vec(), scene, Box::new(NoCodecs))?;
    gltf.missing_buffers()?;
    for &image in gltf.images().iter().filter(|&&image| gltf.image_uri(image).is_none()) {
        gltf.image_bytes(image)?;
    }
    let meshes = (0..gltf.mesh_count()).map(|mesh| Ok(MeshData::from_wire(&gltf.mesh(mesh)?.to_wire())));
    Ok(Loaded {
        meshes: meshes.collect::<Result<_>>()?,
        graph: Graph::from_wire(&gltf.graph()?.to_wire()),
        images: gltf.images().to_vec(),
        warnings: gltf.warnings,
    })
}

#[track_caller]
pub fn assert_near(actual: &[f32], expected: &[f32]) {
    let near =
        actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5);
    assert!(near, "{actual:?} is not {expected:?}");
}
