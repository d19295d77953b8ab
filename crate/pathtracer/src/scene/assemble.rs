//! Adding to a scene and taking from it.

use std::rc::Rc;

use rayfront_error::{Result, ensure, error};
use rayfront_scene::{Graph, Node, limits};

use super::asset::{Asset, Form};
use super::material::{MaterialImage, StoredMaterial, TexturedMaterial};
use super::part::{Entry, Part};
use super::{Scene, Stale, State};

/// Nodes and materials on their way into a scene. Ids and indices count from zero.
pub struct Import {
    graph: Graph,
    parts: Vec<Option<Part>>,
    materials: Vec<(u32, TexturedMaterial)>,
}

impl Import {
    /// `meshes` and `images` are what the graph's nodes and textures number.
    pub fn new(mut graph: Graph, meshes: &[Rc<Asset>], images: &[MaterialImage]) -> Self {
        let variants = Rc::new(std::mem::take(&mut graph.variants));
        let part = |mesh: u32| Part {
            asset: meshes[mesh as usize].clone(),
            first_material: 0,
            variants: variants.clone(),
            is_light: false,
        };
        let parts = graph.nodes.iter().map(|node| node.mesh.map(part)).collect();
        let materials =
            std::mem::take(&mut graph.materials).into_iter().map(|it| TexturedMaterial::new(it, images));
        Self { parts, materials: (0..).zip(materials).collect(), graph }
    }

    /// Marks its meshes as area lights.
    pub fn into_lights(mut self) -> Self {
        self.parts.iter_mut().flatten().for_each(|part| part.is_light = true);
        self
    }

    /// Gives its meshes a material that the scene already has. It must have none of its own.
    pub fn with_material(mut self, id: u32) -> Self {
        self.parts.iter_mut().flatten().for_each(|part| part.first_material = id);
        self
    }

    /// Puts its roots under one new node, which comes first.
    pub fn under_root(mut self) -> Self {
        let mut graph = Graph { nodes: vec![Node::default()], ..Graph::default() };
        graph.append(self.graph, Some(0));
        self.parts.insert(0, None);
        Self { graph, ..self }
    }
}

impl Scene {
    /// The scene as it is now, to add to any scene of the same `Gpu`. Meshes and images are shared.
    pub fn copy(&self, into: &Scene) -> Result<Import> {
        into.gpu().check_owns(self.gpu(), "the scene to add")?;
        into.state()?.shares_meshes |= !self.is(into);
        let mut state = self.state()?;
        state.shares_meshes |= !self.is(into);
        Ok(Import {
            graph: state.graph.clone(),
            parts: state.entries.iter().map(|entry| entry.part.clone()).collect(),
            materials: state.materials.iter().map(|it| (it.id, it.source.clone())).collect(),
        })
    }

    /// Returns the id of the first node; the others follow it. On failure, nothing is added.
    pub fn add(&self, import: Import) -> Result<u32> {
        let Import { mut graph, mut parts, materials } = import;
        let state = &mut *self.edit(Stale::ALL)?;
        state.check_room(&graph, &parts)?;
        let (first_node, first_material) = (state.next_node_id, state.next_material_id);
        let shift = if materials.is_empty() { 0 } else { first_material };
        let next_node = after(first_node, parts.len() as u32)?;
        let next_material = after(first_material, materials.last().map_or(0, |(id, _)| id + 1))?;

        parts.iter_mut().flatten().for_each(|part| part.first_material += shift);
        graph.nodes.iter_mut().filter_map(|node| node.material.as_mut()).for_each(|id| *id += shift);
        let (mut entries, mut stored) = (Vec::new(), Vec::new());
        for (id, part) in (first_node..).zip(parts) {
            entries.push(Entry::new(&state.gpu, id, part)?);
        }
        for (id, material) in materials {
            stored.push(StoredMaterial::new(&state.gpu, first_material + id, material, true)?);
        }
        state.entries.append(&mut entries);
        state.materials.append(&mut stored);
        state.graph.append(graph, None);
        (state.next_node_id, state.next_material_id) = (next_node, next_material);
        Ok(first_node)
    }

    pub fn add_material(&self, material: TexturedMaterial) -> Result<u32> {
        let state = &mut *self.state()?;
        let (id, next) = (state.next_material_id, after(state.next_material_id, 1)?);
        state.materials.push(StoredMaterial::new(&state.gpu, id, material, false)?);
        state.next_material_id = next;
        Ok(id)
    }

    /// Removes a node with its descendants, and the meshes, animations and imported materials that only they used.
    pub fn remove_node(&self, id: u32) -> Result<()> {
        let state = &mut *self.edit(Stale::ALL)?;
        let kept = state.graph.remove(state.node_index(id)?)?;
        let before = state.used_materials();
        let mut keeps = kept.nodes.iter();
        state.entries.retain(|_| keeps.next() == Some(&true));
        state.player.keep_animations(&kept.animations);
        (state.layout, state.numbering) = (Default::default(), state.numbering + 1);

        let mut now = state.used_materials().into_iter().zip(before);
        state.materials.retain(|material| !(now.next() == Some((false, true)) && material.is_imported));
        Ok(())
    }

    pub fn remove_material(&self, id: u32) -> Result<()> {
        let mut state = self.state()?;
        let index = state.material_index(id)?;
        ensure!(!state.used_materials()[index], InvalidArgument, "the material is in use");
        state.materials.remove(index);
        Ok(())
    }
}

fn after(first: u32, count: u32) -> Result<u32> {
    first.checked_add(count).ok_or_else(|| error!(LimitExceeded, "the scene has run out of ids"))
}

impl State {
    fn check_room(&mut self, graph: &Graph, parts: &[Option<Part>]) -> Result<()> {
        let added = graph.nodes.iter().zip(parts).fold([0; 2], |sum, (node, part)| claim(sum, node, part));
        let mut total = [0, 1].map(|kind| self.claimed[kind] + added[kind]);
        if total[0] > limits::INSTANCES || total[1] > limits::TRIANGLES {
            let held = self.graph.nodes.iter().zip(&self.entries);
            total = held.fold(added, |sum, (node, entry)| claim(sum, node, &entry.part));
        }
        self.claimed = total;
        let [nodes, deformed] = total;
        let (most_nodes, most_triangles) = (limits::INSTANCES, limits::TRIANGLES);
        ensure!(nodes <= most_nodes, LimitExceeded, "a scene holds {most_nodes} nodes and instances at most");
        ensure!(
            deformed <= most_triangles,
            LimitExceeded,
            "a scene deforms {most_triangles} triangles at most"
        );
        Ok(())
    }

    /// For each material, whether a node has it or a variant would give it one.
    fn used_materials(&self) -> Vec<bool> {
        let mut used = vec![false; self.materials.len()];
        let mut mark = |id| self.material_index(id).into_iter().for_each(|index| used[index] = true);
        self.entries
            .iter()
            .filter_map(|entry| entry.part.as_ref())
            .for_each(|part| part.all_materials(&mut mark));
        self.graph.nodes.iter().filter_map(|node| node.material).for_each(mark);
        used
    }
}

/// Adds a node to a count of instances and of deformed triangles.
fn claim([nodes, deformed]: [u64; 2], node: &rayfront_scene::Node, part: &Option<Part>) -> [u64; 2] {
    let deformable = part.as_ref().filter(|part| matches!(part.asset.form, Form::Deformable(_)));
    [
        nodes + node.instances.len().max(1) as u64,
        deformed + deformable.map_or(0, |part| part.asset.triangle_count()),
    ]
}
