//! Meshes and images on their way into a scene.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use js_sys::Promise;
use rayfront_bvh::Tree;
use rayfront_error::Result;
use rayfront_gpu::{Gpu, Image, ImageDesc, wgpu};
use rayfront_pathtracer::Tracer;
use rayfront_pathtracer::scene::{Asset, Import, MaterialImage, Storing};
use rayfront_scene::arrival::Arrival;
use rayfront_scene::glow::Glow;
use rayfront_scene::wire::Wire;
use rayfront_scene::{Forecast, Graph, MeshData, Node, area_light};
use wasm_bindgen::prelude::*;
use web_sys::ImageBitmap;

use super::RawScene;
use crate::gpu::RawGpu;
use crate::task::promise;
use crate::texture::{RawTexture, bitmap_pixels};

/// Each kind is numbered in the order of adding.
#[wasm_bindgen]
pub struct RawParts {
    gpu: Gpu,
    meshes: RefCell<Vec<Rc<Asset>>>,
    /// The large mesh and the tree that are under way.
    arrival: RefCell<Arrival>,
    storing: RefCell<Option<Storing>>,
    tree: RefCell<Vec<u32>>,
    /// Their trees may come after the load, or after their scene is gone.
    treeless: RefCell<Vec<Weak<Asset>>>,
    pub(super) images: RefCell<Vec<MaterialImage>>,
}

#[wasm_bindgen]
impl RawParts {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &RawGpu) -> Self {
        let (meshes, arrival, storing, tree, treeless, images) = Default::default();
        Self { gpu: gpu.0.clone(), meshes, arrival, storing, tree, treeless, images }
    }

    /// From the worker: a mesh, and then its tree.
    #[wasm_bindgen(js_name = addMesh)]
    pub fn add_mesh(&self, bytes: &[u8]) -> Result<()> {
        let mut rest = bytes;
        let data = MeshData::take(&mut rest);
        self.push(data, Some(Tree::from_bytes(rest)?))
    }

    /// A large mesh takes many short steps: this, `receiveMesh` for each slice of its words, and `storeSome`.
    #[wasm_bindgen(js_name = expectMesh)]
    pub fn expect_mesh(&self, bytes: &[u8]) {
        self.arrival.replace(Arrival::from_wire(bytes));
    }

    #[wasm_bindgen(js_name = receiveMesh)]
    pub fn receive_mesh(&self, words: &[u32]) {
        self.arrival.borrow_mut().receive(words);
    }

    /// The last call returns the mesh's number, for `setTree`.
    #[wasm_bindgen(js_name = storeSome)]
    pub fn store_some(&self) -> Result<Option<usize>> {
        self.gpu.check_alive()?;
        self.gpu.isolated(|| {
            let storing = self.storing.take();
            let storing = storing.map_or_else(|| Storing::new(&self.gpu, self.arrival.take().mesh), Ok)?;
            if storing.store_some()? {
                self.storing.replace(Some(storing));
                return Ok(None);
            }
            let (asset, mut treeless) = (Rc::new(storing.finish()), self.treeless.borrow_mut());
            treeless.push(Rc::downgrade(&asset));
            self.meshes.borrow_mut().push(asset);
            Ok(Some(treeless.len() - 1))
        })
    }

    /// Takes the next slice of a tree of `total` words.
    #[wasm_bindgen(js_name = receiveTree)]
    pub fn receive_tree(&self, words: &[u32], total: usize) {
        let mut tree = self.tree.borrow_mut();
        let missing = total - tree.len();
        tree.reserve_exact(missing);
        tree.extend_from_slice(words);
    }

    #[wasm_bindgen(js_name = setTree)]
    pub fn set_tree(&self, mesh: usize) -> Result<()> {
        let words = self.tree.take();
        self.gpu.check_alive()?;
        let Some(asset) = self.treeless.borrow()[mesh].upgrade() else { return Ok(()) };
        self.gpu.isolated(|| asset.set_tree(Tree::from_words(words)?))
    }

    /// Lets go of its meshes and images. `setTree` still works.
    pub fn release(&self) {
        self.meshes.take();
        self.arrival.take();
        self.storing.take();
        self.images.take();
    }

    /// Starts on the path tracer's shaders, from the bytes of a `Forecast`.
    #[wasm_bindgen(js_name = compileTracer, unchecked_return_type = "Promise<void>")]
    pub fn compile_tracer(&self, forecast: &[u8]) -> Promise {
        let (gpu, forecast) = (self.gpu.clone(), Forecast::from_wire(forecast));
        promise(async move { Tracer::compile_for(&gpu, forecast).await.map(|()| JsValue::UNDEFINED) })
    }

    fn push(&self, data: MeshData, tree: Option<Tree>) -> Result<()> {
        self.gpu.check_alive()?;
        let asset = self.gpu.isolated(|| Asset::new(&self.gpu, data, tree))?;
        self.meshes.borrow_mut().push(asset.into());
        Ok(())
    }

    /// Takes the bitmap over. An emissive image comes with a small square copy.
    #[wasm_bindgen(js_name = addBitmap)]
    pub fn add_bitmap(&self, bitmap: ImageBitmap, thumbnail: Option<Vec<u8>>) -> Result<()> {
        let desc = ImageDesc::new(
            "a scene's image",
            bitmap.width(),
            bitmap.height(),
            wgpu::TextureFormat::Rgba8UnormSrgb,
        );
        let image = Image::with_pixels(&self.gpu, desc, bitmap_pixels(bitmap))?;
        self.images
            .borrow_mut()
            .push(MaterialImage { image, glow: thumbnail.map(|rgba| Glow::new(&rgba).into()) });
        Ok(())
    }

    #[wasm_bindgen(js_name = addTexture)]
    pub fn add_texture(&self, texture: &RawTexture, thumbnail: Option<Vec<u8>>) -> usize {
        let mut images = self.images.borrow_mut();
        images.push(MaterialImage {
            image: texture.0.clone(),
            glow: thumbnail.map(|rgba| Glow::new(&rgba).into()),
        });
        images.len() - 1
    }

    fn import(&self, graph: Graph) -> Import {
        Import::new(graph, &self.meshes.borrow(), &self.images.borrow())
    }

    /// One node, which shows the first mesh if there is one.
    fn lone_node(&self) -> Graph {
        let mesh = (!self.meshes.borrow().is_empty()).then_some(0);
        Graph { nodes: vec![Node { mesh, ..Node::default() }], ..Graph::default() }
    }
}

/// Each returns the id of the first node that it adds.
#[wasm_bindgen]
impl RawScene {
    #[wasm_bindgen(js_name = addGraph)]
    pub fn add_graph(&self, graph: &[u8], parts: &RawParts) -> Result<u32> {
        self.add(parts.import(Graph::from_wire(graph)))
    }

    /// Without a material, a mesh gets a plain one of its own.
    #[wasm_bindgen(js_name = addNode)]
    pub fn add_node(&self, parts: &RawParts, material: Option<u32>) -> Result<u32> {
        let mut graph = parts.lone_node();
        match material {
            Some(id) => drop(self.0.material(id)?),
            None => graph.materials.extend(graph.nodes[0].mesh.map(|_| super::material::plain())),
        }
        self.add(parts.import(graph).with_material(material.unwrap_or(0)))
    }

    #[wasm_bindgen(js_name = addAreaLight)]
    pub fn add_area_light(&self, parts: &RawParts, is_round: bool, width: f32, height: f32) -> Result<u32> {
        parts.push(area_light::mesh(is_round, width, height), None)?;
        self.add(
            parts.import(Graph { materials: area_light::materials(), ..parts.lone_node() }).into_lights(),
        )
    }

    #[wasm_bindgen(js_name = addScene)]
    pub fn add_scene(&self, other: &RawScene) -> Result<u32> {
        self.add(other.0.copy(&self.0)?.under_root())
    }

    fn add(&self, import: Import) -> Result<u32> {
        self.0.gpu().isolated(|| self.0.add(import))
    }
}
