//! A scene's lights and emissive triangles, for the light tree.

use std::cell::RefMut;
use std::rc::Rc;

use glam::{DVec3, Vec3A};
use rayfront_error::Result;
use rayfront_scene::{EmissiveTriangle, PlacedLight};

use super::layout::Shown;
use super::{Scene, State};

impl Scene {
    /// Changes when [`Scene::lights`] or [`Scene::emissive_triangles`] do. As of the last update.
    pub fn lights_version(&self) -> u64 {
        self.read(|state| state.lights_version)
    }

    pub fn lights(&self) -> Vec<PlacedLight> {
        self.read(State::lights)
    }

    /// In the order that `rtSceneEmitter` numbers them.
    pub fn emissive_triangles(&self) -> Vec<EmissiveTriangle> {
        let current = |mut state: RefMut<State>| state.update().and_then(|()| state.emissive_triangles());
        self.state().and_then(current).unwrap_or_default()
    }
}

impl State {
    fn lights(&self) -> Vec<PlacedLight> {
        let mut lights = Vec::new();
        for (node, placement) in self.graph.nodes.iter().zip(&self.placements) {
            let Some(light) = node.light.filter(|_| placement.visible) else { continue };
            let transform = self.relative(placement.world_from_node);
            let direction = (-transform.matrix3.z_axis).normalize_or(DVec3::NEG_Z).as_vec3();
            let position = transform.translation.as_vec3();
            if position.is_finite() {
                lights.push(PlacedLight { light, position, direction });
            }
        }
        lights
    }

    /// Calls `visit` with each geometry that is sampled as a light.
    fn visit_emitters(&self, visit: &mut dyn FnMut(&Shown, usize) -> Result<()>) -> Result<()> {
        for shown in &self.layout.shown {
            for geometry in 0..self.part(shown).asset.data.primitives.len() {
                if self.layout.records[shown.first_record as usize + geometry][2] > 0 {
                    visit(shown, geometry)?;
                }
            }
        }
        Ok(())
    }

    fn emissive_triangles(&self) -> Result<Vec<EmissiveTriangle>> {
        let mut triangles = Vec::new();
        self.visit_emitters(&mut |shown, geometry| {
            let (pose, source) = (self.pose(shown), &self.part(shown).asset.data.primitives[geometry]);
            let material = self.material_of(shown, geometry)?;
            let luminance = material.material.luminance();
            let glows = material.glow().map(|(glow, texture)| glow.over_triangles(texture, source));
            let mut placed = vec![Vec3A::ZERO; source.vertex_count()];
            for (instance, transform) in (shown.first_instance..).zip(pose.transforms()) {
                let transform = self.relative(transform);
                for (vertex, place) in placed.iter_mut().enumerate() {
                    let posed = source.posed_position(vertex, pose.weights, &pose.joints);
                    *place = transform.transform_point3(posed.as_dvec3()).as_vec3a();
                }
                for (primitive, &[a, b, c]) in (0..).zip(source.indices.as_chunks().0) {
                    triangles.push(EmissiveTriangle {
                        corners: [placed[a as usize], placed[b as usize], placed[c as usize]],
                        luminance: luminance * glows.as_ref().map_or(1.0, |all| all[primitive as usize]),
                        instance,
                        geometry: geometry as u32,
                        primitive,
                    });
                }
            }
            Ok(())
        })?;
        Ok(triangles)
    }

    /// Moves the lights' version on only if something that they depend on has changed, so that an animation
    /// under steady lights builds no light tree.
    pub(super) fn note_lights(&mut self) -> Result<()> {
        let mut numbers: Vec<f64> = Vec::new();
        self.visit_emitters(&mut |shown, geometry| {
            let deformed = self.entries[shown.node].deformed.as_ref().map_or(0, |deformed| deformed.version);
            let material = self.material_of(shown, geometry)?;
            let luminance = material.material.luminance().to_bits();
            if let Some((glow, texture)) = material.glow() {
                numbers.push(Rc::as_ptr(glow).addr() as f64);
                numbers.extend(texture.matrix().into_iter().chain(texture.offset).map(f64::from));
            }
            numbers.extend(
                [shown.id, shown.first_instance, geometry as u32, deformed, luminance].map(f64::from),
            );
            self.pose(shown).transforms().for_each(|it| numbers.extend(self.relative(it).to_cols_array()));
            Ok(())
        })?;
        let now = (self.lights(), numbers);
        if now != self.lights_noted {
            self.lights_noted = now;
            self.lights_version += 1;
        }
        Ok(())
    }
}
