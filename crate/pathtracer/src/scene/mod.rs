//! A scene on the GPU: a TLAS over its meshes, with its materials in the heap.
//!
//! Edits change the graph at once and note what they made stale; [`Scene::update`] catches the GPU up. Nodes
//! and materials are named by ids, which survive the removal of others.

mod assemble;
mod asset;
mod deform;
mod edit;
mod layout;
mod lights;
mod material;
mod part;
mod playback;
mod query;

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use glam::DVec3;
use rayfront_error::{Result, error};
use rayfront_gpu::{Bindings, Gpu};
use rayfront_rt::accel::Tlas;
use rayfront_scene::graph::Placement;
use rayfront_scene::{Bounds, Graph, Lobes, PlacedLight};

pub use assemble::Import;
pub use asset::{Asset, Storing};
pub use material::{MaterialImage, TexturedMaterial};
pub use playback::Playback;

/// Clones share it.
#[derive(Clone)]
pub struct Scene(Rc<Inner>);

struct Inner {
    tlas: Tlas,
    version: Cell<u64>,
    /// Gone once the scene is destroyed.
    state: RefCell<Option<State>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Stale {
    /// Which instances there are, or their materials.
    layout: bool,
    /// Where they are, or how they are bent.
    pose: bool,
}

impl Stale {
    const LAYOUT: Self = Self { layout: true, pose: false };
    const POSE: Self = Self { layout: false, pose: true };
    const ALL: Self = Self { layout: true, pose: true };
}

struct State {
    gpu: Gpu,
    tlas: Tlas,
    /// Its materials are in `materials`, and a node's `material` is an id.
    graph: Graph,
    entries: Vec<part::Entry>,
    /// In the order of their ids.
    materials: Vec<material::StoredMaterial>,
    next_node_id: u32,
    next_material_id: u32,
    /// At least the instances and the deformed triangles, so that adding a node need not count them all.
    claimed: [u64; 2],
    variant: Option<String>,
    program: Option<Rc<str>>,
    player: playback::Player,
    shares_meshes: bool,

    stale: Stale,
    /// The device of the last update.
    epoch: u32,
    /// Empty when nodes have moved since they were found.
    placements: Vec<Placement>,
    layout: layout::Layout,
    /// Grows when instances get new numbers.
    numbering: u32,
    origin: DVec3,
    bounds: Option<Bounds>,
    lights_noted: (Vec<PlacedLight>, Vec<f64>),
    lights_version: u64,
}

impl Scene {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let tlas = Tlas::new(gpu)?;
        let state = State {
            gpu: gpu.clone(),
            tlas: tlas.clone(),
            graph: Graph::default(),
            entries: Vec::new(),
            materials: Vec::new(),
            next_node_id: 0,
            next_material_id: 0,
            claimed: [0; 2],
            variant: None,
            program: None,
            player: Default::default(),
            shares_meshes: false,
            stale: Stale::ALL,
            epoch: 0,
            placements: Vec::new(),
            layout: Default::default(),
            numbering: 0,
            origin: DVec3::ZERO,
            bounds: None,
            lights_noted: Default::default(),
            lights_version: 1,
        };
        Ok(Self(Rc::new(Inner { tlas, version: 1.into(), state: Some(state).into() })))
    }

    pub fn gpu(&self) -> &Gpu {
        self.0.tlas.gpu()
    }

    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Grows with every edit.
    pub fn version(&self) -> u64 {
        self.0.version.get()
    }

    /// Applies the edits since the last call, and deforms what has a new pose.
    pub fn update(&self) -> Result<()> {
        self.state()?.update()
    }

    /// Current after [`Scene::update`]. Its space is the world's, less [`Scene::origin`].
    pub fn tlas(&self) -> Tlas {
        self.0.tlas.clone()
    }

    /// Updates, and adds all that `scene/surface` and traversal read.
    pub fn bind(&self, bindings: &mut Bindings) -> Result<()> {
        self.update()?;
        self.0.tlas.bind(bindings)
    }

    /// Zero, unless the scene is so far away that single precision would spoil it. As of the last update.
    pub fn origin(&self) -> DVec3 {
        self.read(|state| state.origin)
    }

    /// Of the visible materials, as of the last update.
    pub fn lobes(&self) -> Lobes {
        self.read(|state| state.layout.lobes)
    }

    /// Whether a visible material needs an any-hit stage, as of the last update.
    pub fn has_alpha(&self) -> bool {
        self.read(|state| state.layout.has_alpha)
    }

    /// The user's WGSL that defines `rtMaterial`.
    pub fn program(&self) -> Option<Rc<str>> {
        self.read(|state| state.program.clone())
    }

    /// Frees the memory now. Any later use is an error.
    pub fn destroy(&self) {
        self.0.state.take();
        self.0.tlas.destroy();
        self.0.version.set(self.version() + 1);
    }

    fn state(&self) -> Result<RefMut<'_, State>> {
        RefMut::filter_map(self.0.state.borrow_mut(), Option::as_mut)
            .map_err(|_| error!(Destroyed, "the scene was destroyed"))
    }

    /// The default, for a scene that was destroyed.
    fn read<T: Default>(&self, read: impl FnOnce(&State) -> T) -> T {
        self.0.state.borrow().as_ref().map(read).unwrap_or_default()
    }

    fn edit(&self, stale: Stale) -> Result<RefMut<'_, State>> {
        let mut state = self.state()?;
        self.0.version.set(self.version() + 1);
        state.stale.layout |= stale.layout;
        state.stale.pose |= stale.pose;
        if stale.pose {
            state.placements.clear();
            state.bounds = None;
        }
        Ok(state)
    }
}

impl State {
    fn place(&mut self) {
        if self.placements.is_empty() {
            self.placements = self.graph.placements();
        }
    }

    fn node_index(&self, id: u32) -> Result<usize> {
        self.entries
            .binary_search_by_key(&id, |entry| entry.id)
            .map_err(|_| error!(Destroyed, "the node was removed"))
    }

    fn material_index(&self, id: u32) -> Result<usize> {
        let found = self.materials.binary_search_by_key(&id, |material| material.id);
        found.map_err(|_| error!(Destroyed, "the material was removed"))
    }
}
