//! Nodes and their lights, to and from JavaScript objects.

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};
use js_sys::Object;
use rayfront_error::{Result, bail, ensure};
use rayfront_scene::{Light, LightKind, Material, Node, Property};
use wasm_bindgen::prelude::*;

use super::{RawScene, array, widen};
use crate::options::Options;
use crate::task::object;

#[wasm_bindgen]
impl RawScene {
    /// All of them, or the children of one.
    #[wasm_bindgen(js_name = nodeIds)]
    pub fn node_ids(&self, parent: Option<u32>) -> Result<Vec<u32>> {
        self.0.node_ids(parent)
    }

    #[wasm_bindgen(js_name = findNode)]
    pub fn find_node(&self, name: &str) -> Option<u32> {
        self.0.find_node(name)
    }

    /// `parent` and `material` are ids, or null. The long lists come on their own.
    #[wasm_bindgen(js_name = setNode)]
    pub fn set_node(
        &self,
        id: u32,
        options: JsValue,
        instances: Option<Vec<f64>>,
        instance_colors: Option<Vec<f32>>,
        joint_matrices: Option<Vec<f64>>,
    ) -> Result<()> {
        let (options, mut node) = (Options::new(options)?, self.0.node(id)?);
        let mut lamp = None;
        if let Some(matrix) = options.array::<16>("matrix")? {
            node.set_matrix(affine(&matrix));
        }
        for key in options.keys().iter().filter(|key| options.value(key).is_some()) {
            let is_null = options.value(key).is_some_and(|value| value.is_null());
            match key.as_str() {
                "name" => node.name = options.required(key, Options::string)?,
                "visible" => node.visible = options.required(key, Options::boolean)?,
                "parent" => node.parent = if is_null { None } else { options.count(key)? },
                "material" => node.material = if is_null { None } else { options.count(key)? },
                "light" if is_null => node.light = None,
                "light" => {
                    let given = options.required(key, Options::object)?;
                    match self.0.lamp(id)? {
                        Some(id) => {
                            lamp =
                                Some((id, light(&given, Some(lamp_light(&self.0.material(id)?.material)))?))
                        }
                        None => node.light = Some(light(&given, node.light)?),
                    }
                }
                "matrix" | "lookAt" => {}
                _ => set_property(&mut node, &options, key)?,
            }
        }
        if let Some(target) = options.array::<3>("lookAt")? {
            let rotation = facing(DVec3::from(target) - node.translation);
            node.set(Property::Rotation, &rotation.to_array());
        }
        for (name, field, given) in [
            ("instances", &mut node.instances, instances),
            ("jointMatrices", &mut node.joint_matrices, joint_matrices),
        ] {
            let Some(numbers) = given else { continue };
            let is_valid =
                numbers.len().is_multiple_of(16) && numbers.iter().all(|number| number.is_finite());
            ensure!(is_valid, InvalidArgument, "`{name}` must be 16 finite numbers for each matrix");
            *field = numbers.chunks(16).map(affine).collect();
        }
        if let Some(colors) = instance_colors {
            let is_valid = colors.len().is_multiple_of(3) && colors.iter().all(|number| number.is_finite());
            ensure!(is_valid, InvalidArgument, "`instanceColors` must be 3 finite numbers for each instance");
            node.instance_colors = colors;
        }
        self.0.set_node(id, node)?;
        let Some((id, light)) = lamp else { return Ok(()) };
        let mut lamp = self.0.material(id)?;
        (lamp.material.factors.emissive, lamp.material.factors.emissive_strength) =
            (light.color, light.intensity);
        self.0.set_material(id, lamp)
    }

    /// All but what needs the whole graph. `parent` and `materials` are ids.
    #[wasm_bindgen(js_name = getNode)]
    pub fn get_node(&self, id: u32) -> Result<Object> {
        let node = self.0.node(id)?;
        let light = match (self.0.lamp(id)?, node.light) {
            (Some(id), _) => describe_light(&lamp_light(&self.0.material(id)?.material), "area"),
            (_, Some(light)) => describe_light(&light, light.kind.name()),
            _ => JsValue::NULL,
        };
        let materials: Vec<f64> = self.0.node_materials(id)?.into_iter().map(f64::from).collect();
        Ok(object(&[
            ("name", &node.name.as_str().into()),
            ("parent", &node.parent.into()),
            ("visible", &node.visible.into()),
            ("translation", &array(&node.get(Property::Translation))),
            ("rotation", &array(&node.get(Property::Rotation))),
            ("scale", &array(&node.get(Property::Scale))),
            ("weights", &array(&node.get(Property::Weights))),
            ("matrix", &matrix(node.parent_from_node())),
            ("materials", &array(&materials)),
            ("light", &light),
        ])
        .unchecked_into())
    }

    #[wasm_bindgen(js_name = worldMatrix, unchecked_return_type = "number[]")]
    pub fn world_matrix(&self, id: u32) -> Result<JsValue> {
        self.0.world_from_node(id).map(matrix)
    }

    #[wasm_bindgen(js_name = removeNode)]
    pub fn remove_node(&self, id: u32) -> Result<()> {
        self.0.remove_node(id)
    }
}

pub fn matrix(transform: DAffine3) -> JsValue {
    array(&DMat4::from(transform).to_cols_array())
}

fn affine(numbers: &[f64]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_slice(numbers))
}

fn set_property(node: &mut Node, options: &Options, key: &str) -> Result<()> {
    let Some(property) = Property::from_name(key) else { bail!(InvalidArgument, "a node has no `{key}`") };
    let numbers = match options.number(key) {
        Ok(Some(uniform)) if property == Property::Scale => vec![uniform; 3],
        _ => options.required(key, Options::numbers)?,
    };
    match (property, &numbers[..]) {
        (Property::Rotation, [_, _, _]) => {
            let turns = DVec3::AXES
                .iter()
                .zip(&numbers)
                .map(|(&axis, angle)| DQuat::from_axis_angle(axis, angle.to_radians()));
            node.set(property, &turns.product::<DQuat>().to_array());
        }
        (Property::Rotation, [_, _, _, _]) | (Property::Weights, _) | (_, [_, _, _]) => {
            node.set(property, &numbers)
        }
        (Property::Rotation, _) => return Err(options.invalid(key, "3 angles or a quaternion")),
        _ => return Err(options.invalid(key, "3 numbers")),
    }
    Ok(())
}

/// Turns -Z to a direction, keeping +Y as near to up as it can be.
fn facing(direction: DVec3) -> DQuat {
    let back = (-direction).normalize_or(DVec3::Z);
    let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
    DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back))
}

fn lamp_light(material: &Material) -> Light {
    Light {
        color: material.factors.emissive,
        intensity: material.factors.emissive_strength,
        ..Light::new(LightKind::Point)
    }
}

fn light(options: &Options, old: Option<Light>) -> Result<Light> {
    let mut light = old.unwrap_or(Light::new(LightKind::Point));
    light.kind = options.position("type", LightKind::NAMES)?.map_or(light.kind, |at| LightKind::ALL[at]);
    if let Some([r, g, b, _]) = options.color("color")? {
        light.color = [r, g, b].map(|channel| channel.clamp(0.0, 1e15));
    }
    let degrees = 1f32.to_radians();
    for (name, field, unit, most, expected) in [
        ("intensity", &mut light.intensity, 1.0, 1e15, "a number, not negative"),
        ("range", &mut light.range, 1.0, f64::INFINITY, "a number, not negative"),
        ("innerAngle", &mut light.inner_cone, degrees, 90.0, "from 0 to 90"),
        ("outerAngle", &mut light.outer_cone, degrees, 90.0, "from 0 to 90"),
    ] {
        let given =
            options.get(name, expected, |value| value.as_f64().filter(|it| (0.0..=most).contains(it)))?;
        *field = given.map_or(*field, |number| number as f32 * unit);
    }
    light.inner_cone = light.inner_cone.min(light.outer_cone);
    Ok(light)
}

fn describe_light(light: &Light, kind: &str) -> JsValue {
    object(&[
        ("type", &kind.into()),
        ("color", &array(&widen(&light.color))),
        ("intensity", &light.intensity.into()),
        ("range", &light.range.into()),
        ("innerAngle", &light.inner_cone.to_degrees().into()),
        ("outerAngle", &light.outer_cone.to_degrees().into()),
    ])
}
