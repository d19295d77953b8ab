//! Batches of ray queries, from one buffer to another.

use rayfront_error::{Result, ensure};
use rayfront_gpu::{Bindings, Buffer};

use super::{Tlas, store::threads};
use crate::wgsl::{RT_RAY_CULL_BACK, RT_RAY_CULL_FRONT, RtBatch, RtQueryHit, RtRay};

/// Rays in one dispatch, so that a slow GPU stays clear of the browser's watchdog.
const SLICE: u32 = 1 << 20;

/// What a query writes for each ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// An `RtQueryHit` of wgsl/bvh/kernel/batch.wgsl.
    Structs,
    /// One array after another: t, instance, primitive, geometry, u, v and, if asked for, three floats of normal.
    Arrays { normals: bool },
    /// A word: 1 if anything is hit.
    Occlusion,
}

impl Answer {
    /// In bytes, for one ray.
    pub fn size(self) -> u64 {
        match self {
            Self::Structs => size_of::<RtQueryHit>() as u64,
            Self::Arrays { normals } => 24 + 12 * u64::from(normals),
            Self::Occlusion => 4,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub answer: Answer,
    pub mask: u8,
    pub culls_back: bool,
    pub culls_front: bool,
}

impl Query {
    /// Origin, tMin, direction, tMax.
    pub const RAY_SIZE: u64 = size_of::<RtRay>() as u64;
}

impl Tlas {
    /// Traces the first `count` rays, and grows `results` to hold the answers. Every geometry is opaque to
    /// these rays, and boxes are solid.
    pub fn query(&self, query: Query, rays: &Buffer, count: u32, results: &Buffer) -> Result<()> {
        let held = rays.size() / Query::RAY_SIZE;
        ensure!(u64::from(count) <= held, OutOfRange, "the buffer holds {held} rays, not {count}");
        ensure!(!rays.is(results), InvalidArgument, "the rays and their results need separate buffers");
        let mut bindings =
            Bindings::new().with("rtRays", rays).with("rtHitsOut", results).with("rtWordsOut", results);
        self.bind(&mut bindings)?;
        let (size, most) = (u64::from(count) * query.answer.size(), self.gpu().max_binding_size());
        ensure!(
            size <= most,
            LimitExceeded,
            "the results need {size} bytes, and a binding on this device holds {most}"
        );
        results.resize(size.max(results.size()))?;

        let name = match query.answer {
            Answer::Structs => "rtQueryToStructs",
            Answer::Arrays { .. } => "rtQueryToArrays",
            Answer::Occlusion => "rtQueryOcclusion",
        };
        let kernel = self.store().kernel(("bvh/kernel/batch", name, "query"), self.has_boxes())?;
        let flags =
            u32::from(query.culls_back) * RT_RAY_CULL_BACK + u32::from(query.culls_front) * RT_RAY_CULL_FRONT;
        let writes_normals = (query.answer == Answer::Arrays { normals: true }).into();
        for first in (0..count).step_by(SLICE as usize) {
            bindings.set_uniform(
                "rtBatch",
                &RtBatch { first, count, flags, mask: query.mask.into(), writes_normals },
            );
            kernel.dispatch(&bindings, threads(SLICE.min(count - first)))?;
            self.gpu().flush();
        }
        Ok(())
    }
}
