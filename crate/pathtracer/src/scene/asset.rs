//! A mesh as scenes share it.

use std::cell::RefCell;

use rayfront_bvh::Tree;
use rayfront_error::{Result, bail};
use rayfront_gpu::Gpu;
use rayfront_rt::accel::{self, Geometry, Mesh, Shape, Values};
use rayfront_scene::{Attribute, MeshData, Primitive};

use super::deform::RestPose;

/// The attributes that hit stages read, by their names here and in the TLAS.
pub(super) const SHADED: [(Attribute, accel::Attribute); 6] = [
    (Attribute::Position, accel::Attribute::POSITION),
    (Attribute::Normal, accel::Attribute::NORMAL),
    (Attribute::Tangent, accel::Attribute::TANGENT),
    (Attribute::Uv0, accel::Attribute::UV0),
    (Attribute::Uv1, accel::Attribute::UV1),
    (Attribute::Color, accel::Attribute::COLOR),
];

const TEXELS_A_STEP: u32 = 1 << 17;

pub struct Asset {
    pub(super) data: MeshData,
    pub(super) form: Form,
    /// For each primitive, whether it needs any-hit and its back: working space of the scene being updated.
    pub(super) needs: RefCell<Vec<[bool; 2]>>,
}

pub(super) enum Form {
    Rigid(Mesh),
    /// Each node that shows it has a BLAS of its own.
    Deformable(RestPose),
}

impl Asset {
    /// Without a tree, the GPU builds one.
    pub fn new(gpu: &Gpu, data: MeshData, tree: Option<Tree>) -> Result<Self> {
        let form = match data.is_deformable() {
            true => Form::Deformable(RestPose::new(gpu, &data, tree)?),
            false => Form::Rigid(upload(gpu, &data, tree.as_ref())?),
        };
        Ok(Self::with_form(data, form))
    }

    fn with_form(mut data: MeshData, form: Form) -> Self {
        // Any material may become emissive, and lights are found from positions and texture coordinates.
        for primitive in data.primitives.iter_mut().filter(|_| matches!(form, Form::Rigid(_))) {
            for attribute in [Attribute::Normal, Attribute::Tangent, Attribute::Color] {
                primitive[attribute] = Vec::new();
            }
        }
        Self { needs: vec![[false; 2]; data.primitives.len()].into(), data, form }
    }

    /// For a rigid mesh that was made without a tree. Pictures stay as they are, so this is no edit.
    pub fn set_tree(&self, tree: Tree) -> Result<()> {
        match &self.form {
            Form::Rigid(mesh) => mesh.set_tree(tree),
            Form::Deformable(_) => bail!(InvalidArgument, "a deformable mesh comes with its tree"),
        }
    }

    pub(super) fn triangle_count(&self) -> u64 {
        self.data.primitives.iter().map(|primitive| primitive.triangle_count() as u64).sum()
    }
}

/// A large rigid mesh that becomes an asset in short steps.
pub struct Storing {
    data: MeshData,
    mesh: Mesh,
}

impl Storing {
    pub fn new(gpu: &Gpu, data: MeshData) -> Result<Self> {
        Ok(Self { mesh: Mesh::unfilled(gpu, Shape::Triangles, &geometries(&data))?, data })
    }

    /// True if more is left.
    pub fn store_some(&self) -> Result<bool> {
        self.mesh.fill_some(&geometries(&self.data), TEXELS_A_STEP)
    }

    pub fn finish(self) -> Asset {
        Asset::with_form(self.data, Form::Rigid(self.mesh))
    }
}

pub(super) fn upload(gpu: &Gpu, data: &MeshData, tree: Option<&Tree>) -> Result<Mesh> {
    Mesh::new(gpu, Shape::Triangles, &geometries(data), tree)
}

fn geometries(data: &MeshData) -> Vec<Geometry<'_>> {
    data.primitives.iter().map(geometry).collect()
}

fn geometry(primitive: &Primitive) -> Geometry<'_> {
    let present =
        SHADED.iter().filter(|&&(ours, _)| ours == Attribute::Position || !primitive[ours].is_empty());
    let attributes =
        present.map(|&(ours, theirs)| (theirs, Values::floats(&primitive[ours], primitive.width(ours))));
    Geometry { attributes: attributes.collect(), indices: Some(&primitive.indices), opaque: true }
}
