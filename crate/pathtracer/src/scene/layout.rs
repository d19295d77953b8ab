//! From the graph to the TLAS: which instances there are, where, and of which materials.

use glam::{DAffine3, DMat4, DVec3};
use rayfront_error::{Result, ensure};
use rayfront_gpu::Texel;
use rayfront_rt::accel::InstanceSource;
use rayfront_scene::{Bounds, Lobes, Primitive, limits};

use super::asset::Form;
use super::material::TexturedMaterial;
use super::part::{Part, Pose};
use super::{Stale, State};
use crate::stored::Stored;
use crate::wgsl::RT_MATERIAL_TINTED;

/// Emissive triangles past this many still shine, but only paths that hit them find them.
const MAX_EMITTERS: u64 = 1 << 20;
/// How many times its own size a scene may be from the origin of its TLAS.
const MAX_DISTANCE: f64 = 64.0;
/// Bounds the temporary memory, whose first touch takes longer than filling it.
const TRANSFORMS_A_WRITE: u32 = 4096;

/// A visible node with a mesh. Its instances are consecutive, and so are its geometries' records.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shown {
    pub node: usize,
    pub id: u32,
    pub first_instance: u32,
    pub instances: u32,
    pub first_record: u32,
}

#[derive(Default)]
pub(super) struct Layout {
    pub shown: Vec<Shown>,
    /// As `scene/material` describes them.
    pub records: Vec<Texel>,
    /// For each record.
    pub material_ids: Vec<u32>,
    pub lobes: Lobes,
    pub has_alpha: bool,
    stored: Option<Stored>,
}

impl Layout {
    /// Returns the flag for the records that follow.
    fn push_colors(&mut self, colors: &[f32], first_instance: u32, instances: u32) -> u32 {
        if colors.is_empty() {
            return 0;
        }
        for instance in (0..instances as usize).rev() {
            let [r, g, b] = colors.as_chunks().0.get(instance).unwrap_or(&[1.0; 3]).map(f32::to_bits);
            self.records.push([r, g, b, 0]);
        }
        self.records.push([first_instance, 0, 0, 0]);
        self.material_ids.resize(self.records.len(), 0);
        RT_MATERIAL_TINTED
    }
}

impl State {
    pub(super) fn part(&self, shown: &Shown) -> &Part {
        self.entries[shown.node].part.as_ref().expect("only nodes with meshes are shown")
    }

    pub(super) fn pose(&self, shown: &Shown) -> Pose<'_> {
        Pose::new(&self.graph, &self.placements, shown.node, &self.part(shown).asset)
    }

    /// The id of the material that a primitive of a node has now.
    pub(super) fn material_id(&self, node: usize, part: &Part, primitive: &Primitive) -> u32 {
        self.graph.nodes[node].material.unwrap_or_else(|| part.material(primitive, self.variant.as_deref()))
    }

    pub(super) fn material_of(&self, shown: &Shown, geometry: usize) -> Result<&TexturedMaterial> {
        let id = self.layout.material_ids[shown.first_record as usize + geometry];
        Ok(&self.materials[self.material_index(id)?].source)
    }

    /// Does what the edits so far call for, and no more: none builds a BLAS.
    pub(super) fn update(&mut self) -> Result<()> {
        let is_new_device = self.epoch != self.gpu.epoch();
        if self.stale != Stale::default() || is_new_device {
            self.place();
            let has_new_instances = self.stale.layout && self.lay_out()?;
            // Noted at once, in case a later step fails.
            self.stale.pose |= has_new_instances || is_new_device;
            if self.stale.pose {
                self.apply_poses()?;
            }
            self.note_lights()?;
        }
        if self.stale.layout || self.shares_meshes {
            self.apply_opacity()?;
        }
        (self.stale, self.epoch) = (Stale::default(), self.gpu.epoch());
        Ok(())
    }

    /// True if the TLAS has new instances, which still need their transforms.
    fn lay_out(&mut self) -> Result<bool> {
        let mut layout = Layout::default();
        let (mut first_instance, mut emitters) = (0, 0);
        for (node, entry) in
            self.entries.iter().enumerate().filter(|&(node, _)| self.placements[node].visible)
        {
            let Some(part) = &entry.part else { continue };
            let instances = self.graph.nodes[node].instances.len().max(1) as u32;
            let tinted =
                layout.push_colors(&self.graph.nodes[node].instance_colors, first_instance, instances);
            let first_record = layout.records.len() as u32;
            layout.shown.push(Shown { node, id: entry.id, first_instance, instances, first_record });
            for primitive in &part.asset.data.primitives {
                let stored = &self.materials[self.material_index(self.material_id(node, part, primitive))?];
                let (material, triangles) = (&stored.source.material, primitive.triangle_count() as u32);
                let mut record = [stored.stored.address() | tinted, 0, 0, entry.id];
                let with_these = emitters + u64::from(triangles) * u64::from(instances);
                if material.luminance() > 0.0 && with_these <= MAX_EMITTERS {
                    record[1] = (emitters as u32).wrapping_sub(first_instance.wrapping_mul(triangles));
                    (record[2], emitters) = (triangles, with_these);
                }
                layout.records.push(record);
                layout.material_ids.push(stored.id);
                layout.lobes.0 |= material.lobes().0;
                layout.has_alpha |= material.lets_rays_through();
            }
            first_instance += instances;
            let (count, limit) = (first_instance.max(layout.records.len() as u32), limits::INSTANCES);
            ensure!(
                u64::from(count) <= limit,
                LimitExceeded,
                "a scene holds {limit} placed primitives at most"
            );
        }

        let is_same = layout.shown == self.layout.shown;
        match self.layout.stored.take().filter(|_| is_same) {
            Some(stored) => {
                self.gpu.heap()?.data().write(stored.address(), &layout.records)?;
                layout.stored = Some(stored);
                self.layout = layout;
                Ok(false)
            }
            None => {
                let stored = Stored::new(&self.gpu, &layout.records)?;
                let (mut meshes, mut sources) = (Vec::new(), Vec::new());
                for shown in &layout.shown {
                    let Some(mesh) = self.entries[shown.node].mesh() else { continue };
                    let source = InstanceSource {
                        mesh: meshes.len() as u32,
                        flags: u8::MAX.into(),
                        custom_index: stored.address() + shown.first_record,
                        hit_group: 0,
                    };
                    meshes.push(mesh.clone());
                    sources.resize(sources.len() + shown.instances as usize, source);
                }
                self.tlas.write_all(&meshes, &sources)?;
                self.layout = Layout { stored: Some(stored), ..layout };
                self.numbering += 1;
                Ok(true)
            }
        }
    }

    /// A geometry needs any-hit, or both sides, if any of the nodes that show it does. Another scene may have
    /// had its own say since the last time.
    fn apply_opacity(&self) -> Result<()> {
        for shown in &self.layout.shown {
            self.part(shown).asset.needs.borrow_mut().fill([false; 2]);
        }
        for shown in &self.layout.shown {
            for (geometry, [any_hit, back]) in
                self.part(shown).asset.needs.borrow_mut().iter_mut().enumerate()
            {
                let material = &self.material_of(shown, geometry)?.material;
                *any_hit |= material.lets_rays_through();
                *back |= material.double_sided || material.factors.thickness > 0.0;
            }
        }
        for shown in &self.layout.shown {
            let Some(mesh) = self.entries[shown.node].mesh() else { continue };
            for (geometry, &[any_hit, back]) in (0..).zip(self.part(shown).asset.needs.borrow().iter()) {
                mesh.set_opaque(geometry, !any_hit)?;
                mesh.set_two_sided(geometry, back)?;
            }
        }
        Ok(())
    }

    fn apply_poses(&mut self) -> Result<()> {
        let rough = self.write_poses()?;
        // It stays put for as long as it will do, since rays from outside have to follow it.
        if !rough.is_empty() && rough.center().distance(self.origin) > MAX_DISTANCE * rough.diagonal() {
            self.origin = if rough.is_far(MAX_DISTANCE) { rough.center() } else { DVec3::ZERO };
            self.write_poses()?;
        }
        Ok(())
    }

    /// Returns rough bounds of all that it placed.
    fn write_poses(&mut self) -> Result<Bounds> {
        let mut rough = Bounds::default();
        let (mut written, mut transforms) = (0, Vec::new());
        for shown in &self.layout.shown {
            let entry = &mut self.entries[shown.node];
            let Some(Part { asset, .. }) = &entry.part else { continue };
            let pose = Pose::new(&self.graph, &self.placements, shown.node, asset);
            if let (Some(deformed), Form::Deformable(rest)) = (&mut entry.deformed, &asset.form) {
                deformed.set_pose(rest, &pose.joints, pose.weights)?;
            }
            let bend =
                pose.joints.first().map(|joint| DAffine3::from_mat4(glam::Mat4::from(*joint).as_dmat4()));
            for transform in pose.transforms() {
                rough.include_box(&asset.data.bounds, &bend.map_or(transform, |bend| transform * bend));
                let relative = DAffine3 { translation: transform.translation - self.origin, ..transform };
                transforms.push(DMat4::from(relative).as_mat4().to_cols_array());
                if transforms.len() == TRANSFORMS_A_WRITE as usize {
                    self.tlas.set_transforms(written, &transforms)?;
                    written += TRANSFORMS_A_WRITE;
                    transforms.clear();
                }
            }
        }
        self.tlas.set_transforms(written, &transforms).map(|()| rough)
    }

    /// The same transform in the space of the TLAS.
    pub(super) fn relative(&self, world_from_any: DAffine3) -> DAffine3 {
        DAffine3 { translation: world_from_any.translation - self.origin, ..world_from_any }
    }
}
