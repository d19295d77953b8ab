//! Skinning and morphing on the GPU. The BLAS is refitted, not built again.

use glam::Affine3A;
use rayfront_bvh::Tree;
use rayfront_error::Result;
use rayfront_gpu::{Bindings, Buffer, Gpu, Kernel, grid};
use rayfront_rt::accel::Mesh;
use rayfront_scene::{Attribute, MeshData};
use rayfront_shader::Program;

use super::asset::{SHADED, upload};
use crate::stored::Stored;
use crate::wgsl::{RT_DEFORM_GROUP, RT_DEFORMED_WIDTH, RtDeform, WGSL};

const STRIDE: u64 = 4 * RT_DEFORMED_WIDTH as u64;

struct DeformKernel(Kernel);

/// What the copies of a deformable mesh share.
pub(super) struct RestPose {
    tree: Option<Tree>,
    /// For each primitive.
    sources: Vec<RtDeform>,
    _stored: Vec<Stored>,
}

impl RestPose {
    pub fn new(gpu: &Gpu, data: &MeshData, tree: Option<Tree>) -> Result<Self> {
        let (mut sources, mut stored) = (Vec::new(), Vec::new());
        for primitive in &data.primitives {
            let mut store = |attribute: Attribute| -> Result<_> {
                let floats = Stored::new(gpu, &primitive[attribute])?;
                let source = [floats.address(), primitive.width(attribute) as u32];
                stored.push(floats);
                Ok(source)
            };
            sources.push(RtDeform {
                positions: store(Attribute::Position)?,
                normals: store(Attribute::Normal)?,
                tangents: store(Attribute::Tangent)?,
                influences: store(Attribute::Influences)?,
                morphs: store(Attribute::Morphs)?,
                vertices: primitive.vertex_count() as u32,
                ..Default::default()
            });
        }
        Ok(Self { tree, sources, _stored: stored })
    }
}

/// One node's copy of a deformable mesh.
pub(super) struct Deformed {
    pub mesh: Mesh,
    pose: Buffer,
    vertices: Buffer,
    /// The pose that the mesh is in, and the device that holds it.
    shown: (Vec<[f32; 4]>, u32),
    /// Grows with each new pose.
    pub version: u32,
}

impl Deformed {
    pub fn new(gpu: &Gpu, data: &MeshData, rest: &RestPose) -> Result<Self> {
        let most = rest.sources.iter().map(|source| source.vertices).max().unwrap_or(0);
        Ok(Self {
            mesh: upload(gpu, data, rest.tree.as_ref())?,
            pose: Buffer::scratch(gpu, "a pose", 16)?,
            vertices: Buffer::scratch(gpu, "deformed vertices", u64::from(most) * STRIDE)?,
            shown: (Vec::new(), gpu.epoch()),
            version: 0,
        })
    }

    pub fn set_pose(&mut self, rest: &RestPose, joints: &[Affine3A], weights: &[f32]) -> Result<()> {
        let gpu = self.mesh.gpu();
        let mut pose = Vec::new();
        for joint in joints {
            pose.extend(&glam::Mat4::from(*joint).transpose().to_cols_array_2d()[..3]);
        }
        let targets = (0..).zip(weights).filter(|(_, weight)| **weight != 0.0);
        pose.extend(targets.map(|(target, &weight): (u32, _)| [target as f32, weight, 0.0, 0.0]));
        if self.shown.0 == pose && self.shown.1 == gpu.epoch() {
            return Ok(());
        }

        let kernel = gpu.shared(|gpu| {
            let program = Program::new(&[rayfront_gpu::WGSL, WGSL]).import("scene/deform")?;
            Ok(DeformKernel(Kernel::new(gpu, "deform", program.link(&["rtDeformVertices"])?, &[])))
        })?;
        self.pose.write(0, &pose)?;
        let mut bindings = Bindings::new().with("rtPose", &self.pose).with("rtDeformed", &self.vertices);
        let (joints, targets) = (joints.len() as u32, (pose.len() - 3 * joints.len()) as u32);
        for (geometry, source) in (0..).zip(&rest.sources) {
            bindings.set_uniform("rtDeform", &RtDeform { joints, targets, ..*source });
            kernel.0.dispatch(&bindings, grid(source.vertices.div_ceil(RT_DEFORM_GROUP)))?;
            for (part, [_, width]) in
                [source.positions, source.normals, source.tangents].into_iter().enumerate()
            {
                if width > 0 {
                    self.mesh.write_from(
                        geometry,
                        SHADED[part].1,
                        &self.vertices,
                        12 * part as u64,
                        STRIDE,
                    )?;
                }
            }
        }
        self.shown = (pose, gpu.epoch());
        self.version = self.version.wrapping_add(1);
        Ok(())
    }
}
