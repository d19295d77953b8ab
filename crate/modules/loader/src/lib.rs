//! What the worker runs for every load. Results leave as flat bytes for the main module.
#![cfg(target_arch = "wasm32")]

use bytemuck::cast_slice;
use rayfront_bvh::{Bounds, Triangles};
use rayfront_error::{Error, Result, error};
use rayfront_scene::arrival::Arrival;
use rayfront_scene::gltf::{Codecs, Gltf, MeshoptView, SceneChoice};
use rayfront_scene::mesh::DracoMesh;
use rayfront_scene::wire::Wire;
use rayfront_scene::{Attribute, MeshData, Primitive, Sky, hdr, tangents};
use wasm_bindgen::prelude::*;

/// From here on, a tree takes longer to build than another worker does to start.
const TRIANGLES_FOR_A_JOB: usize = 1 << 15;

#[wasm_bindgen(typescript_custom_section)]
const DECODERS: &str = "export interface Decoders {
  draco(bytes: Uint8Array): Uint8Array;
  meshopt(bytes: Uint8Array, count: number, stride: number, mode: string, filter: string): Uint8Array;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Decoders")]
    pub type Decoders;
    #[wasm_bindgen(method, catch)]
    fn draco(this: &Decoders, bytes: &[u8]) -> Result<Vec<u8>, Thrown>;
    #[wasm_bindgen(method, catch)]
    fn meshopt(
        this: &Decoders,
        bytes: &[u8],
        count: usize,
        stride: usize,
        mode: &str,
        filter: &str,
    ) -> Result<Vec<u8>, Thrown>;

    type Thrown;
    #[wasm_bindgen(method, getter)]
    fn message(this: &Thrown) -> String;
}

fn corrupt(codec: &str, thrown: Thrown) -> Error {
    error!(InvalidFile, "its {codec} data does not decode ({})", thrown.message())
}

impl Codecs for Decoders {
    fn draco(&self, bytes: &[u8]) -> Result<DracoMesh> {
        let decoded = Decoders::draco(self, bytes).map_err(|thrown| corrupt("Draco", thrown))?;
        Ok(DracoMesh::from_wire(&decoded))
    }

    fn meshopt(&self, MeshoptView { bytes, count, stride, mode, filter }: MeshoptView) -> Result<Vec<u8>> {
        Decoders::meshopt(self, bytes, count, stride, mode, filter)
            .map_err(|thrown| corrupt("meshopt", thrown))
    }
}

/// A glTF file part of the way through loading.
#[wasm_bindgen]
pub struct Model {
    gltf: Gltf,
    missing: Vec<(usize, String)>,
    words: Option<Vec<u32>>,
    boxes: Option<Vec<Bounds>>,
}

#[wasm_bindgen]
impl Model {
    #[wasm_bindgen(constructor)]
    pub fn new(
        file: Vec<u8>,
        index: Option<usize>,
        name: Option<String>,
        decoders: Decoders,
    ) -> Result<Model> {
        let scene = index.map(SceneChoice::Index).or(name.as_deref().map(SceneChoice::Name));
        let mut gltf = Gltf::open(file, scene.unwrap_or(SceneChoice::Default), Box::new(decoders))?;
        Ok(Self { missing: gltf.missing_buffers()?, gltf, words: None, boxes: None })
    }

    #[wasm_bindgen(js_name = bufferUris)]
    pub fn buffer_uris(&self) -> Vec<String> {
        self.missing.iter().map(|(_, uri)| uri.clone()).collect()
    }

    /// By its place in `bufferUris`.
    #[wasm_bindgen(js_name = setBuffer)]
    pub fn set_buffer(&mut self, place: usize, bytes: Vec<u8>) {
        self.gltf.set_buffer(self.missing[place].0, bytes);
    }

    #[wasm_bindgen(js_name = needsDraco)]
    pub fn needs_draco(&self) -> bool {
        self.gltf.needs_draco
    }

    #[wasm_bindgen(js_name = needsMeshopt)]
    pub fn needs_meshopt(&self) -> bool {
        self.gltf.needs_meshopt()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.gltf.warnings.clone()
    }

    #[wasm_bindgen(js_name = sceneNames)]
    pub fn scene_names(&self) -> Vec<String> {
        self.gltf.scene_names()
    }

    pub fn images(&self) -> Vec<usize> {
        self.gltf.images().to_vec()
    }

    #[wasm_bindgen(js_name = isEmissive)]
    pub fn is_emissive(&self, index: usize) -> bool {
        self.gltf.is_emissive(index)
    }

    /// Nothing for an image inside the model.
    #[wasm_bindgen(js_name = imageUri)]
    pub fn image_uri(&self, index: usize) -> Option<String> {
        self.gltf.image_uri(index).map(str::to_owned)
    }

    #[wasm_bindgen(js_name = imageBytes)]
    pub fn image_bytes(&self, index: usize) -> Result<Vec<u8>> {
        self.gltf.image_bytes(index)
    }

    pub fn graph(&self) -> Result<Vec<u8>> {
        Ok(self.gltf.graph()?.to_wire())
    }

    #[wasm_bindgen(js_name = meshCount)]
    pub fn mesh_count(&self) -> usize {
        self.gltf.mesh_count()
    }

    pub fn forecast(&self) -> Vec<u8> {
        self.gltf.forecast.to_wire()
    }

    /// A large mesh comes as an `Arrival`, and leaves the rest for `takeWords` and `takeBoxes`.
    pub fn mesh(&mut self, number: usize) -> Result<Vec<u8>> {
        let mesh = self.gltf.mesh(number)?;
        let boxes = boxes(&mesh)?;
        if boxes.len() < TRIANGLES_FOR_A_JOB || mesh.is_deformable() {
            return with_tree(&mesh, &boxes);
        }
        let (bytes, words) = Arrival::send(mesh);
        (self.words, self.boxes) = (Some(words), Some(boxes));
        Ok(bytes)
    }

    #[wasm_bindgen(js_name = takeWords)]
    pub fn take_words(&mut self) -> Option<Vec<u32>> {
        self.words.take()
    }

    /// For `buildTree`, if the last mesh needs it.
    #[wasm_bindgen(js_name = takeBoxes)]
    pub fn take_boxes(&mut self) -> Option<Vec<f32>> {
        self.boxes.take().map(bytemuck::cast_vec)
    }
}

fn boxes(mesh: &MeshData) -> Result<Vec<Bounds>> {
    let geometries = mesh.primitives.iter().map(|primitive| Triangles {
        positions: cast_slice(&primitive[Attribute::Position]),
        indices: Some(&primitive.indices),
    });
    rayfront_bvh::triangle_bounds(&geometries.collect::<Vec<_>>())
}

/// A mesh and then its tree, as a scene takes them.
fn with_tree(mesh: &MeshData, boxes: &[Bounds]) -> Result<Vec<u8>> {
    Ok([mesh.to_wire(), rayfront_bvh::build_boxes(boxes)?.to_bytes()].concat())
}

/// A scene's mesh that a program supplies.
#[wasm_bindgen]
#[derive(Default)]
pub struct MeshDraft(Primitive);

#[wasm_bindgen]
impl MeshDraft {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn set(&mut self, name: &str, values: Vec<f32>) {
        if let Some(attribute) = Attribute::from_name(name) {
            self.0[attribute] = values;
        }
    }

    #[wasm_bindgen(js_name = setSkin)]
    pub fn set_skin(&mut self, joints: &[f32], weights: &[f32]) -> Result<()> {
        self.0.set_skin(joints, weights)
    }

    #[wasm_bindgen(js_name = setMorph)]
    pub fn set_morph(&mut self, target: usize, targets: usize, part: usize, offsets: &[f32]) -> Result<()> {
        self.0.set_morph(target, targets, part, offsets)
    }

    /// `tangents_from` names the texture coordinates that generated tangents follow.
    pub fn finish(mut self, indices: Option<Vec<u32>>, tangents_from: Option<String>) -> Result<Vec<u8>> {
        self.0.indices = indices.unwrap_or_else(|| (0..self.0.vertex_count() as u32).collect());
        self.0.validate()?;
        if let Some(name) = tangents_from {
            tangents::generate(&mut self.0, if name == "uvs1" { Attribute::Uv1 } else { Attribute::Uv0 });
        }
        let mesh = MeshData::new(vec![self.0]);
        with_tree(&mesh, &boxes(&mesh)?)
    }
}

#[wasm_bindgen(js_name = decodeHdr)]
pub fn decode_hdr(file: &[u8], max_side: u32) -> Result<Vec<u8>> {
    Ok(Sky::new(&hdr::decode(file, max_side)?).to_wire())
}

#[wasm_bindgen(js_name = buildTree)]
pub fn build_tree(boxes: Vec<f32>) -> Result<Vec<u8>> {
    Ok(rayfront_bvh::build_boxes(cast_slice(&boxes))?.to_bytes())
}
