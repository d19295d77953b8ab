//! Nodes with their lights, cameras, skins and instances, and the animations that move them.

use super::json::{Json, Within};
use super::{Allowance, Gltf, Renumbering};
use crate::graph::unit_rotation;
use crate::{
    Animation, Camera, Channel, Graph, Interpolation, Keyframes, Light, LightKind, Node, Property, Skin,
    limits,
};
use glam::{DAffine3, DMat4, Mat4, Vec3, Vec4};
use rayfront_error::{Result, ensure, error};

impl Gltf {
    /// Everything of the scene but its meshes and images. The buffers must have been set.
    pub fn graph(&self) -> Result<Graph> {
        let root = self.root();
        let mut graph = Graph { materials: self.materials.list.clone(), ..Graph::default() };
        let mut skins = Renumbering::default();
        let instances = Allowance::new(limits::INSTANCES, "instances");
        for &index in &self.hierarchy.kept.originals {
            graph.nodes.push(self.node(index, &mut skins, &instances).within("node", index)?);
        }
        for &index in &skins.originals {
            graph.skins.push(self.skin(root.get("skins").at(index)).within("skin", index)?);
        }
        for (index, json) in root.get("animations").items()?.enumerate() {
            graph.animations.push(self.animation(json).within("animation", index)?);
        }
        for variant in root.extension("KHR_materials_variants").get("variants").items()? {
            graph.variants.push(variant.get("name").text().to_owned());
        }
        Ok(graph)
    }

    fn node(&self, index: usize, skins: &mut Renumbering, instances: &Allowance) -> Result<Node> {
        let root = self.root();
        let json = root.get("nodes").at(index);
        let mut node = Node {
            name: json.get("name").text().to_owned(),
            parent: self.hierarchy.parents[index].and_then(|parent| self.hierarchy.kept.find(parent)),
            visible: json.extension("KHR_node_visibility").get("visible").flag(true),
            ..Node::default()
        };
        if let Some(matrix) = json.get("matrix").vector(16)? {
            node.set_matrix(DAffine3::from_mat4(DMat4::from_cols_slice(&matrix)));
        }
        for (property, width) in [(Property::Translation, 3), (Property::Rotation, 4), (Property::Scale, 3)] {
            if let Some(values) = json.get(property.name()).vector(width)? {
                node.set(property, &values);
            }
        }
        if !self.hierarchy.shown[index] {
            return Ok(node);
        }

        let (meshes, cameras) = (root.get("meshes"), root.get("cameras"));
        let lights = root.extension("KHR_lights_punctual").get("lights");
        if let Some(index) = json.extension("KHR_lights_punctual").get("light").optional_index_in(lights)? {
            node.light = Some(light(lights.at(index)).within("light", index)?);
        }
        if let Some(index) = json.get("camera").optional_index_in(cameras)? {
            node.camera = Some(camera(cameras.at(index)).within("camera", index)?);
        }
        if let Some(mesh) = json.get("mesh").optional_index_in(meshes)? {
            node.mesh = self.meshes.find(mesh);
            node.skin = json.get("skin").optional_index_in(root.get("skins"))?.map(|skin| skins.number(skin));
            let weights = if json.get("weights").exists() { json } else { meshes.at(mesh) }.get("weights");
            self.numbers.spend(weights.len() as u64)?;
            node.set(Property::Weights, &weights.numbers()?);
            node.instances =
                self.instances(json.extension("EXT_mesh_gpu_instancing").get("attributes"), instances)?;
        }
        Ok(node)
    }

    fn instances(&self, attributes: Json, allowance: &Allowance) -> Result<Vec<DAffine3>> {
        let mut parts = [Vec::new(), Vec::new(), Vec::new()];
        let mut count = None;
        for (part, (name, width)) in parts.iter_mut().zip([("TRANSLATION", 3), ("ROTATION", 4), ("SCALE", 3)])
        {
            if attributes.get(name).exists() {
                let accessor = self.accessor(attributes.get(name))?.expect_width(&[width], name)?;
                if count.is_none() {
                    allowance.spend(accessor.count as u64)?;
                }
                let same = *count.get_or_insert(accessor.count) == accessor.count;
                ensure!(same, InvalidFile, "its instance attributes differ in length");
                *part = accessor.floats()?;
            }
        }
        let [translations, rotations, scales] = &parts;
        let vector =
            |all: &[f32], i: usize, default| all.get(i * 3..i * 3 + 3).map_or(default, Vec3::from_slice);
        let transform = |i: usize| {
            DAffine3::from_scale_rotation_translation(
                vector(scales, i, Vec3::ONE).as_dvec3(),
                unit_rotation(rotations.get(i * 4..i * 4 + 4).map_or(Vec4::W, Vec4::from_slice).as_dvec4()),
                vector(translations, i, Vec3::ZERO).as_dvec3(),
            )
        };
        Ok((0..count.unwrap_or(0)).map(transform).collect())
    }

    /// The node that `reference` names, if it is in the scene.
    fn kept_node(&self, reference: Json) -> Result<Option<u32>> {
        let index = reference.optional_index_in(self.root().get("nodes"))?;
        Ok(index.and_then(|index| self.hierarchy.kept.find(index)))
    }

    fn skin(&self, json: Json) -> Result<Skin> {
        let mut joints = Vec::new();
        for joint in json.get("joints").items()? {
            joints.extend(self.kept_node(joint)?);
        }
        ensure!(!joints.is_empty(), InvalidFile, "it has no joints");
        let mut joint_from_mesh = vec![DAffine3::IDENTITY; joints.len()];
        let reference = json.get("inverseBindMatrices");
        if reference.exists() {
            let accessor = self.accessor(reference)?.expect_width(&[16], "inverse bind matrices")?;
            ensure!(
                accessor.count >= joints.len(),
                InvalidFile,
                "it has fewer inverse bind matrices than joints"
            );
            for (matrix, numbers) in joint_from_mesh.iter_mut().zip(accessor.floats()?.chunks(16)) {
                *matrix = DAffine3::from_mat4(Mat4::from_cols_slice(numbers).as_dmat4());
            }
        }
        Ok(Skin { joints, joint_from_mesh })
    }

    fn animation(&self, json: Json) -> Result<Animation> {
        let mut channels = Vec::new();
        for (index, channel) in json.get("channels").items()?.enumerate() {
            channels.extend(self.channel(channel, json.get("samplers")).within("channel", index)?);
        }
        Ok(Animation { name: json.get("name").text().to_owned(), channels })
    }

    /// Nothing for a channel that targets another scene's node, or what only an extension defines.
    fn channel(&self, json: Json, samplers: Json) -> Result<Option<Channel>> {
        let target = json.get("target");
        let found = (self.kept_node(target.get("node"))?, Property::from_name(target.get("path").text()));
        let (Some(node), Some(property)) = found else { return Ok(None) };
        let sampler = samplers.at(json.get("sampler").index_in(samplers)?);
        let keyframes = Keyframes {
            times: self.accessor(sampler.get("input"))?.expect_width(&[1], "key times")?.floats()?,
            values: self.accessor(sampler.get("output"))?.floats()?,
            interpolation: match sampler.get("interpolation").text() {
                "STEP" => Interpolation::Step,
                "CUBICSPLINE" => Interpolation::Cubic,
                _ => Interpolation::Linear,
            },
            rotation: property == Property::Rotation,
        };
        let channel = Channel { node, property, keyframes };
        channel.validate()?;
        Ok(Some(channel))
    }
}

fn light(json: Json) -> Result<Light> {
    let kind = json.get("type").text();
    let kind =
        LightKind::from_name(kind).ok_or_else(|| error!(InvalidFile, "\"{kind}\" is not a type of light"))?;
    let mut light = Light::new(kind);
    let amount = |number: f64| number.clamp(0.0, 1e15) as f32;
    if let Some(color) = json.get("color").vector(3)? {
        light.color = [0, 1, 2].map(|channel| amount(color[channel]));
    }
    light.intensity = amount(json.get("intensity").number(1.0)?);
    light.range =
        Some(json.get("range").number(0.0)? as f32).filter(|&range| range > 0.0).unwrap_or(light.range);
    let spot = json.get("spot");
    light.outer_cone =
        amount(spot.get("outerConeAngle").number(light.outer_cone.into())?).min(std::f32::consts::FRAC_PI_2);
    light.inner_cone = amount(spot.get("innerConeAngle").number(0.0)?).min(light.outer_cone);
    Ok(light)
}

fn camera(json: Json) -> Result<Camera> {
    let orthographic = json.get("type").text() == "orthographic";
    let (extent, aspect) = if orthographic {
        let half = |key| json.get("orthographic").get(key).number(1.0).map(f64::abs);
        (2.0 * half("ymag")?, half("xmag")? / half("ymag")?)
    } else {
        let lens = json.get("perspective");
        (lens.get("yfov").number(0.8)?.to_degrees(), lens.get("aspectRatio").number(0.0)?)
    };
    let aspect = Some(aspect as f32).filter(|&aspect| aspect > 0.0 && aspect.is_finite());
    Ok(Camera { name: json.get("name").text().to_owned(), orthographic, extent: extent as f32, aspect })
}
