//! The glTF 2.0 parser. The caller fetches files and decodes images, so a load goes in steps:
//! [`Gltf::open`], then [`Gltf::missing_buffers`] and [`Gltf::set_buffer`], then in any order
//! [`Gltf::graph`], each of [`Gltf::images`] and each [`Gltf::mesh`].

mod accessor;
mod buffer;
mod container;
mod hierarchy;
mod json;
mod material;
mod mesh;
mod nodes;

pub use buffer::MeshoptView;

use crate::limits;
use crate::material::{Forecast, Slot};
use crate::mesh::DracoMesh;
use hierarchy::Hierarchy;
use json::{Json, Within};
use material::Materials;
use rayfront_error::{Result, ensure};
use std::cell::{Cell, OnceCell};
use std::ops::Range;

/// The decoders that are too large to be part of every download.
pub trait Codecs {
    fn draco(&self, bytes: &[u8]) -> Result<DracoMesh>;
    fn meshopt(&self, view: MeshoptView) -> Result<Vec<u8>>;
}

#[derive(Clone, Copy)]
pub enum SceneChoice<'a> {
    Default,
    Index(usize),
    Name(&'a str),
}

pub struct Gltf {
    document: serde_json::Value,
    /// Kept only for the sake of its binary chunk.
    file: Vec<u8>,
    binary: Option<Range<usize>>,
    buffers: Vec<Option<Vec<u8>>>,
    /// The compressed buffer views that have been expanded.
    views: Vec<OnceCell<Vec<u8>>>,
    codecs: Box<dyn Codecs>,
    hierarchy: Hierarchy,
    materials: Materials,
    meshes: Renumbering,
    numbers: Allowance,
    expanded: Allowance,
    pub needs_draco: bool,
    pub forecast: Forecast,
    /// What the file has and the scene will lack.
    pub warnings: Vec<String>,
}

impl Gltf {
    /// Reads a .gltf or .glb file as far as it can without its buffers.
    pub fn open(file: Vec<u8>, scene: SceneChoice, codecs: Box<dyn Codecs>) -> Result<Self> {
        let (document, binary) = container::open(&file)?;
        let root = Json::new(&document);
        let ignored = container::ignored_extensions(root)?;
        let mut warnings = ignored.map(|name| format!("ignored the extension {name}")).collect();
        let mut gltf = Self {
            file: if binary.is_some() { file } else { Vec::new() },
            binary,
            buffers: vec![None; root.get("buffers").len()],
            views: vec![OnceCell::new(); root.get("bufferViews").len()],
            codecs,
            hierarchy: Hierarchy::read(root, scene)?,
            materials: Materials::read(root, &mut warnings)?,
            meshes: Renumbering::default(),
            numbers: Allowance::new(limits::NUMBERS, "numbers in its vertices and keyframes"),
            expanded: Allowance::new(limits::FILE_BYTES, "bytes after decompression"),
            needs_draco: false,
            forecast: Forecast::default(),
            warnings,
            document,
        };
        gltf.survey_meshes()?;
        Ok(gltf)
    }

    fn root(&self) -> Json<'_> {
        Json::new(&self.document)
    }

    pub fn needs_meshopt(&self) -> bool {
        let views = self.root().get("bufferViews");
        (0..views.len()).any(|index| buffer::meshopt_extension(views.at(index)).exists())
    }

    pub fn scene_names(&self) -> Vec<String> {
        let scenes = self.root().get("scenes");
        (0..scenes.len()).map(|index| scenes.at(index).get("name").text().to_owned()).collect()
    }

    pub fn mesh_count(&self) -> usize {
        self.meshes.originals.len()
    }

    /// The file's index of each image that a material uses. Materials refer to places in this list.
    pub fn images(&self) -> &[usize] {
        &self.materials.images.originals
    }

    /// By the file's index.
    pub fn is_emissive(&self, image: usize) -> bool {
        let mut textures = self.materials.list.iter().filter_map(|material| material.texture(Slot::Emissive));
        textures.any(|texture| self.images()[texture.image as usize] == image)
    }

    /// Where to fetch an image from; nothing if it is inside the model. By the file's index.
    pub fn image_uri(&self, index: usize) -> Option<&str> {
        let uri = self.root().get("images").at(index).get("uri").text();
        (!uri.is_empty() && data_url::DataUrl::process(uri).is_err()).then_some(uri)
    }

    /// An image that is inside the model.
    pub fn image_bytes(&self, index: usize) -> Result<Vec<u8>> {
        let json = self.root().get("images").at(index);
        let from_view = || Ok(self.view(json.get("bufferView"))?.0.to_vec());
        buffer::embedded(json.get("uri").text()).transpose().unwrap_or_else(from_view).within("image", index)
    }
}

/// Numbers the items of a list that are in use, in the order of their first use.
#[derive(Default)]
struct Renumbering {
    numbers: Vec<Option<u32>>,
    originals: Vec<usize>,
}

impl Renumbering {
    fn number(&mut self, original: usize) -> u32 {
        self.numbers.resize(self.numbers.len().max(original + 1), None);
        *self.numbers[original].get_or_insert_with(|| {
            self.originals.push(original);
            self.originals.len() as u32 - 1
        })
    }

    fn find(&self, original: usize) -> Option<u32> {
        *self.numbers.get(original)?
    }
}

/// A running total with a limit. A small file can name the same data any number of times.
struct Allowance {
    spent: Cell<u64>,
    limit: u64,
    unit: &'static str,
}

impl Allowance {
    fn new(limit: u64, unit: &'static str) -> Self {
        Self { spent: Cell::new(0), limit, unit }
    }

    fn spend(&self, amount: u64) -> Result<()> {
        let Self { spent, limit, unit } = self;
        spent.set(spent.get().saturating_add(amount));
        ensure!(spent.get() <= *limit, LimitExceeded, "the model has more than the limit of {limit} {unit}");
        Ok(())
    }

    fn refund(&self, amount: u64) {
        self.spent.set(self.spent.get() - amount);
    }
}
