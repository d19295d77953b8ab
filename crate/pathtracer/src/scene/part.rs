//! What a node shows: a mesh with its materials.

use std::rc::Rc;

use glam::{Affine3A, DAffine3};
use rayfront_error::Result;
use rayfront_gpu::Gpu;
use rayfront_rt::accel::Mesh;
use rayfront_scene::graph::Placement;
use rayfront_scene::{Attribute, Graph, Primitive};

use super::asset::{Asset, Form};
use super::deform::Deformed;

#[derive(Clone)]
pub(super) struct Part {
    pub asset: Rc<Asset>,
    /// Turns the primitives' material numbers into ids of the scene.
    pub first_material: u32,
    /// The names that the primitives' variant numbers stand for.
    pub variants: Rc<Vec<String>>,
    /// Its first material's emission is edited as a light's.
    pub is_light: bool,
}

impl Part {
    pub fn material(&self, primitive: &Primitive, variant: Option<&str>) -> u32 {
        let chosen =
            primitive.variants.iter().find(|[number, _]| Some(&*self.variants[*number as usize]) == variant);
        self.first_material + chosen.map_or(primitive.material, |[_, material]| *material)
    }

    /// Those of every variant.
    pub fn all_materials(&self, visit: &mut dyn FnMut(u32)) {
        for primitive in &self.asset.data.primitives {
            visit(self.first_material + primitive.material);
            primitive.variants.iter().for_each(|[_, material]| visit(self.first_material + material));
        }
    }
}

/// What the scene keeps beside each node of its graph.
pub(super) struct Entry {
    /// Never used again, and rising along the list.
    pub id: u32,
    pub part: Option<Part>,
    pub deformed: Option<Deformed>,
}

impl Entry {
    pub fn new(gpu: &Gpu, id: u32, part: Option<Part>) -> Result<Self> {
        let deformed = match part.as_ref().map(|part| &*part.asset) {
            Some(Asset { data, form: Form::Deformable(rest), .. }) => Some(Deformed::new(gpu, data, rest)?),
            _ => None,
        };
        Ok(Self { id, part, deformed })
    }

    pub fn mesh(&self) -> Option<&Mesh> {
        match &self.part.as_ref()?.asset.form {
            Form::Rigid(mesh) => Some(mesh),
            Form::Deformable(_) => Some(&self.deformed.as_ref()?.mesh),
        }
    }
}

/// Where a node's mesh is, and how it is bent.
pub(super) struct Pose<'a> {
    /// Empty without a skin.
    pub joints: Vec<Affine3A>,
    pub weights: &'a [f32],
    world_from_node: DAffine3,
    instances: &'a [DAffine3],
    instance_from_mesh: DAffine3,
}

impl<'a> Pose<'a> {
    pub fn new(graph: &'a Graph, placements: &[Placement], index: usize, asset: &Asset) -> Self {
        let node = &graph.nodes[index];
        let mut world_from_node = placements[index].world_from_node;
        let mut joints = Vec::new();
        let single = |matrix: DAffine3| Affine3A::from_mat4(glam::DMat4::from(matrix).as_mat4());
        if let Some(skin) = node.skin.filter(|_| asset.data.has(Attribute::Influences)) {
            // Joints alone place a skinned mesh. Taking out where the first one is keeps the rest precise.
            let skin = &graph.skins[skin as usize];
            let anchor = placements[skin.joints[0] as usize].world_from_node.translation;
            world_from_node = DAffine3::from_translation(anchor);
            for (&joint, joint_from_mesh) in skin.joints.iter().zip(&skin.joint_from_mesh) {
                let mut matrix = placements[joint as usize].world_from_node * *joint_from_mesh;
                matrix.translation -= anchor;
                joints.push(single(matrix));
            }
        } else if asset.data.has(Attribute::Influences) {
            joints.extend(node.joint_matrices.iter().copied().map(single));
        }
        let instances = if node.instances.is_empty() { &[DAffine3::IDENTITY] } else { &*node.instances };
        let instance_from_mesh = DAffine3::from_translation(asset.data.offset);
        Self { joints, weights: &node.weights, world_from_node, instances, instance_from_mesh }
    }

    /// World from mesh, for each instance.
    pub fn transforms(&self) -> impl Iterator<Item = DAffine3> {
        self.instances.iter().map(|instance| self.world_from_node * *instance * self.instance_from_mesh)
    }
}
