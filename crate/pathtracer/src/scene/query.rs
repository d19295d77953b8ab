//! Questions about a scene that the CPU can answer.

use glam::DAffine3;
use rayfront_error::Result;
use rayfront_scene::{Bounds, Camera};

use super::part::Pose;
use super::{Scene, State};

impl Scene {
    /// Around all that is visible, in world space. An animation that is playing does not move them.
    pub fn bounds(&self) -> Bounds {
        let Ok(mut state) = self.state() else { return Bounds::default() };
        let bounds = state.bounds.unwrap_or_else(|| state.measure(None));
        *state.bounds.insert(bounds)
    }

    /// Around the visible meshes in their present pose: all, or those of a node and its descendants.
    pub fn exact_bounds(&self, id: Option<u32>) -> Result<Bounds> {
        let mut state = self.state()?;
        let subtree = id.map(|id| state.node_index(id)).transpose()?.map(|index| state.graph.subtree(index));
        Ok(state.measure(subtree.as_deref()))
    }

    /// Of a sphere around all that is visible, about the middle of its bounds.
    pub fn radius(&self) -> Result<f64> {
        let state = &mut *self.state()?;
        let (bounds, mut radius) = (state.measure(None), 0f64);
        for (index, entry) in state.entries.iter().enumerate() {
            let Some(part) = entry.part.as_ref().filter(|_| state.placements[index].visible) else {
                continue;
            };
            let data = &part.asset.data;
            let own = if entry.deformed.is_some() { f64::INFINITY } else { data.radius };
            for transform in Pose::new(&state.graph, &state.placements, index, &part.asset).transforms() {
                let stretch = (0..3).map(|axis| transform.matrix3.col(axis).length()).fold(0.0, f64::max);
                let middle = transform.transform_point3(data.bounds.center());
                radius = radius.max(middle.distance(bounds.center()) + own * stretch);
            }
        }
        Ok(radius.min(bounds.diagonal() / 2.0))
    }

    pub fn world_from_node(&self, id: u32) -> Result<DAffine3> {
        let mut state = self.state()?;
        state.place();
        Ok(state.placements[state.node_index(id)?].world_from_node)
    }

    /// The id of each primitive's material.
    pub fn node_materials(&self, id: u32) -> Result<Vec<u32>> {
        let state = self.state()?;
        let index = state.node_index(id)?;
        let Some(part) = &state.entries[index].part else { return Ok(Vec::new()) };
        Ok(part.asset.data.primitives.iter().map(|it| state.material_id(index, part, it)).collect())
    }

    /// For an area light, the id of the material that shines.
    pub fn lamp(&self, id: u32) -> Result<Option<u32>> {
        let state = self.state()?;
        Ok(state.entries[state.node_index(id)?]
            .part
            .as_ref()
            .filter(|it| it.is_light)
            .map(|it| it.first_material))
    }

    /// The ids of all nodes, or of the children of one.
    pub fn node_ids(&self, parent: Option<u32>) -> Result<Vec<u32>> {
        let state = self.state()?;
        let parent = parent.map(|id| state.node_index(id)).transpose()?.map(|index| index as u32);
        let nodes = state.entries.iter().zip(&state.graph.nodes);
        Ok(nodes
            .filter(|(_, node)| parent.is_none() || node.parent == parent)
            .map(|(entry, _)| entry.id)
            .collect())
    }

    pub fn find_node(&self, name: &str) -> Option<u32> {
        self.read(|state| {
            Some(state.entries[state.graph.nodes.iter().position(|node| node.name == name)?].id)
        })
    }

    pub fn material_ids(&self) -> Vec<u32> {
        self.read(|state| state.materials.iter().map(|material| material.id).collect())
    }

    pub fn find_material(&self, name: &str) -> Option<u32> {
        self.read(|state| Some(state.materials.iter().find(|it| it.source.material.name == name)?.id))
    }

    /// Each with its transform to world space. One without a name takes its node's.
    pub fn cameras(&self) -> Result<Vec<(Camera, DAffine3)>> {
        let mut state = self.state()?;
        state.place();
        let mut cameras = Vec::new();
        for (node, placement) in state.graph.nodes.iter().zip(&state.placements) {
            let Some(camera) = &node.camera else { continue };
            let name = if camera.name.is_empty() { &node.name } else { &camera.name }.clone();
            cameras.push((Camera { name, ..*camera }, placement.world_from_node));
        }
        Ok(cameras)
    }

    /// The visible triangles, counting every instance. As of the last update.
    pub fn triangle_count(&self) -> u64 {
        self.read(|state| {
            state
                .layout
                .shown
                .iter()
                .map(|it| state.part(it).asset.triangle_count() * u64::from(it.instances))
                .sum()
        })
    }

    /// While it stays the same, [`Scene::describe_hit`] gives the same nodes.
    pub fn numbering(&self) -> u32 {
        self.read(|state| state.numbering)
    }

    /// The ids of the node and the material that a ray hit, as of the last update.
    pub fn describe_hit(&self, instance: u32, geometry: u32) -> Option<(u32, u32)> {
        self.read(|state| {
            let all = &state.layout.shown;
            let shown = all.get(all.partition_point(|it| it.first_instance + it.instances <= instance))?;
            state.part(shown).asset.data.primitives.get(geometry as usize)?;
            Some((shown.id, state.layout.material_ids[(shown.first_record + geometry) as usize]))
        })
    }
}

impl State {
    fn measure(&mut self, only: Option<&[bool]>) -> Bounds {
        self.place();
        let mut bounds = Bounds::default();
        for (index, entry) in self.entries.iter().enumerate() {
            let is_wanted = self.placements[index].visible && only.is_none_or(|only| only[index]);
            let Some(part) = entry.part.as_ref().filter(|_| is_wanted) else { continue };
            let (data, pose) =
                (&part.asset.data, Pose::new(&self.graph, &self.placements, index, &part.asset));
            let mut own = if entry.deformed.is_some() { Bounds::default() } else { data.bounds };
            for primitive in data.primitives.iter().filter(|_| entry.deformed.is_some()) {
                for vertex in 0..primitive.vertex_count() {
                    own.include(primitive.posed_position(vertex, pose.weights, &pose.joints).as_dvec3());
                }
            }
            pose.transforms().for_each(|transform| bounds.include_box(&own, &transform));
        }
        bounds
    }
}
