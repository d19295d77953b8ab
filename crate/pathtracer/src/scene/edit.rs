//! Changes to what a scene already has. Each is checked whole before any of it applies.

use std::rc::Rc;

use rayfront_error::{Result, ensure};
use rayfront_scene::Node;

use super::material::TexturedMaterial;
use super::{Scene, Stale};

impl Scene {
    /// A copy of a node, for [`Scene::set_node`]. Its `parent` and `material` are ids.
    pub fn node(&self, id: u32) -> Result<Node> {
        let state = self.state()?;
        let node = &state.graph.nodes[state.node_index(id)?];
        Ok(Node { parent: node.parent.map(|parent| state.entries[parent as usize].id), ..node.clone() })
    }

    pub fn set_node(&self, id: u32, mut node: Node) -> Result<()> {
        let (index, layout) = {
            let state = self.state()?;
            let index = state.node_index(id)?;
            let old = &state.graph.nodes[index];
            node.parent = node.parent.map(|parent| state.node_index(parent)).transpose()?.map(|at| at as u32);
            let is_cycle = node.parent != old.parent
                && node.parent.is_some_and(|parent| state.graph.descends(parent, index as u32));
            ensure!(!is_cycle, InvalidArgument, "a node cannot be its own ancestor");
            node.material.map(|material| state.material_index(material)).transpose()?;
            let layout = |node: &Node| (node.parent, node.visible, node.material, node.instances.len());
            (index, layout(old) != layout(&node) || old.instance_colors != node.instance_colors)
        };
        let mut state = self.edit(Stale { layout, pose: true })?;
        state.claimed[0] += node.instances.len() as u64;
        state.graph.nodes[index] = node;
        Ok(())
    }

    pub fn material(&self, id: u32) -> Result<TexturedMaterial> {
        let state = self.state()?;
        Ok(state.materials[state.material_index(id)?].source.clone())
    }

    pub fn set_material(&self, id: u32, material: TexturedMaterial) -> Result<()> {
        let state = &mut *self.edit(Stale::LAYOUT)?;
        let index = state.material_index(id)?;
        state.materials[index].replace(&state.gpu, material)
    }

    pub fn variant(&self) -> Option<String> {
        self.read(|state| state.variant.clone())
    }

    /// The names of the variants of all its meshes.
    pub fn variants(&self) -> Vec<String> {
        self.read(|state| {
            let (mut names, mut last) = (Vec::new(), None);
            for part in state.entries.iter().filter_map(|entry| entry.part.as_ref()) {
                if last.replace(Rc::as_ptr(&part.variants)) != Some(Rc::as_ptr(&part.variants)) {
                    let new: Vec<_> =
                        part.variants.iter().filter(|name| !names.contains(*name)).cloned().collect();
                    names.extend(new);
                }
            }
            names
        })
    }

    pub fn set_variant(&self, variant: Option<String>) -> Result<()> {
        if let Some(name) = &variant {
            let names = self.variants();
            ensure!(
                names.contains(name),
                NotFound,
                "the scene has no variant \"{name}\"; it has [{}]",
                names.join(", ")
            );
        }
        self.edit(Stale::LAYOUT)?.variant = variant;
        Ok(())
    }

    pub fn set_program(&self, code: Option<Rc<str>>) -> Result<()> {
        self.edit(Stale::default())?.program = code;
        Ok(())
    }
}
