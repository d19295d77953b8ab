//! The node hierarchy and everything that hangs on it. Transforms keep double precision.

use crate::wire::wire;
use crate::{Animation, Light, Material, Property};
use glam::{DAffine3, DQuat, DVec3, DVec4};

wire! {
    /// An axis-aligned box; empty by default.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Bounds {
        pub min: DVec3,
        pub max: DVec3,
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY }
    }
}

impl Bounds {
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn center(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { (self.min + self.max) / 2.0 }
    }

    pub fn diagonal(&self) -> f64 {
        if self.is_empty() { 0.0 } else { self.min.distance(self.max) }
    }

    /// Whether it lies more than `ratio` times its own size from the origin.
    pub fn is_far(&self, ratio: f64) -> bool {
        self.center().length() > ratio * self.diagonal()
    }

    /// Grows to hold a point, unless the point is not finite.
    pub fn include(&mut self, point: DVec3) {
        if point.is_finite() {
            (self.min, self.max) = (self.min.min(point), self.max.max(point));
        }
    }

    /// Grows to hold another box after a transform.
    pub fn include_box(&mut self, other: &Bounds, transform: &DAffine3) {
        let half = (other.max - other.min) / 2.0;
        let (center, reach) = (transform.transform_point3(other.center()), transform.matrix3.abs() * half);
        self.include(center - reach);
        self.include(center + reach);
    }
}

wire! {
    /// Looks along the -Z axis of its node, with +Y up.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Camera {
        pub name: String,
        pub orthographic: bool,
        /// The full vertical angle in degrees, or the full height of an orthographic view.
        pub extent: f32,
        /// Width over height, where the file fixes it.
        pub aspect: Option<f32>,
    }
}

wire! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Skin {
        pub joints: Vec<u32>,
        pub joint_from_mesh: Vec<DAffine3>,
    }
}

wire! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Node {
        pub name: String,
        pub parent: Option<u32>,
        pub translation: DVec3,
        pub rotation: DQuat,
        pub scale: DVec3,
        /// The transform as it was given, which may shear; it stands in for the three parts above.
        pub matrix: Option<DAffine3>,
        /// A hidden node hides its descendants too.
        pub visible: bool,
        pub mesh: Option<u32>,
        /// Replaces the material of every primitive of the mesh.
        pub material: Option<u32>,
        pub skin: Option<u32>,
        /// Poses a skinned mesh that has no `skin`: node from mesh, for each joint.
        pub joint_matrices: Vec<DAffine3>,
        pub weights: Vec<f32>,
        /// Copies of the mesh, in the node's space. With none, it is placed once.
        pub instances: Vec<DAffine3>,
        /// Three numbers for each instance, which multiply its base colour. Those past the end are white.
        pub instance_colors: Vec<f32>,
        pub light: Option<Light>,
        pub camera: Option<Camera>,
    }
}

impl Default for Node {
    fn default() -> Self {
        Self {
            name: String::new(),
            parent: None,
            translation: DVec3::ZERO,
            rotation: DQuat::IDENTITY,
            scale: DVec3::ONE,
            matrix: None,
            visible: true,
            mesh: None,
            material: None,
            skin: None,
            joint_matrices: Vec::new(),
            weights: Vec::new(),
            instances: Vec::new(),
            instance_colors: Vec::new(),
            light: None,
            camera: None,
        }
    }
}

impl Node {
    pub fn parent_from_node(&self) -> DAffine3 {
        self.matrix.unwrap_or_else(|| {
            DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
        })
    }

    pub fn set_matrix(&mut self, matrix: DAffine3) {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        (self.scale, self.translation) = (scale, translation);
        self.rotation = unit_rotation(rotation.into());
        self.matrix = Some(matrix);
    }

    pub fn get(&self, property: Property) -> Vec<f64> {
        match property {
            Property::Translation => self.translation.to_array().to_vec(),
            Property::Rotation => self.rotation.to_array().to_vec(),
            Property::Scale => self.scale.to_array().to_vec(),
            Property::Weights => self.weights.iter().map(|&weight| weight.into()).collect(),
        }
    }

    /// `values` has the property's width.
    pub fn set(&mut self, property: Property, values: &[f64]) {
        match property {
            Property::Translation => self.translation = DVec3::from_slice(values),
            Property::Rotation => self.rotation = unit_rotation(DVec4::from_slice(values)),
            Property::Scale => self.scale = DVec3::from_slice(values),
            Property::Weights => self.weights = values.iter().map(|&weight| weight as f32).collect(),
        }
        match (property, &mut self.matrix) {
            (Property::Translation, Some(matrix)) => matrix.translation = self.translation,
            (Property::Rotation | Property::Scale, matrix) => *matrix = None,
            _ => {}
        }
    }
}

pub(crate) fn unit_rotation(quaternion: DVec4) -> DQuat {
    DQuat::from_vec4(quaternion.normalize_or(DVec4::W))
}

/// A node after its ancestors have had their say.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub world_from_node: DAffine3,
    pub visible: bool,
}

wire! {
    /// A scene without its meshes and images, which are large and travel on their own.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Graph {
        /// In any order, and free of cycles.
        pub nodes: Vec<Node>,
        pub materials: Vec<Material>,
        pub skins: Vec<Skin>,
        pub animations: Vec<Animation>,
        pub variants: Vec<String>,
    }
}

impl Graph {
    /// Visits each node with its parent, parents first. The walk is iterative, so depth is no limit.
    pub(crate) fn descend(&self, visit: &mut dyn FnMut(usize, Option<usize>)) {
        let mut seen = vec![false; self.nodes.len()];
        let mut chain = Vec::new();
        for start in 0..self.nodes.len() {
            let mut above = Some(start);
            while let Some(index) = above.filter(|&index| !std::mem::replace(&mut seen[index], true)) {
                chain.push(index);
                above = self.nodes[index].parent.map(|parent| parent as usize);
            }
            while let Some(index) = chain.pop() {
                visit(index, above.replace(index));
            }
        }
    }

    pub fn placements(&self) -> Vec<Placement> {
        let root = Placement { world_from_node: DAffine3::IDENTITY, visible: true };
        let mut placements = vec![root; self.nodes.len()];
        self.descend(&mut |index, parent| {
            let (node, above) = (&self.nodes[index], parent.map_or(root, |parent| placements[parent]));
            let world_from_node = above.world_from_node * node.parent_from_node();
            placements[index] = Placement { world_from_node, visible: above.visible && node.visible };
        });
        placements
    }

    /// Whether `node` is `ancestor` or lies below it.
    pub fn descends(&self, node: u32, ancestor: u32) -> bool {
        std::iter::successors(Some(node), |&index| self.nodes[index as usize].parent).any(|at| at == ancestor)
    }

    /// Moves the nodes of an animation to where they are at a time.
    pub fn pose(&mut self, animation: usize, time: f32) {
        for channel in &self.animations[animation].channels {
            let values: Vec<f64> = channel.keyframes.sample(time).into_iter().map(f64::from).collect();
            self.nodes[channel.node as usize].set(channel.property, &values);
        }
    }
}
