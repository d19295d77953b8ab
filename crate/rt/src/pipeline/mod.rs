//! The programmable wavefront ray tracer: `GENERATE → (PREP → TRACE → SHADE)* → RESOLVE`.

mod converge;
mod film;
mod pacer;
mod queues;
mod resolve;
mod room;
mod stages;
mod wave;

use std::{cell::Cell, rc::Rc};

pub use film::{Film, MAX_OUTPUTS};
use rayfront_error::{Result, ensure};
use rayfront_gpu::{Bindings, Gpu, Kernel};
use rayfront_shader::Linked;
pub use room::MaxEmits;
pub use stages::{HitGroup, StageTable, Stages};

use self::{queues::Queues, room::Room};

/// The most generations of rays. Each costs three dispatches, whether or not any ray is left.
pub const MAX_DEPTH: u32 = 1024;

/// How TRACE and SHADE learn the size of their queue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scheduling {
    /// Enough threads for a full queue, of which the spare ones end at once. Browsers check indirect arguments
    /// with a pass of their own, which costs more than the spare threads do.
    #[default]
    Direct,
    /// PREP's counts size the dispatches.
    Indirect,
}

#[derive(Clone, Debug, Default)]
pub struct PipelineDesc {
    pub payload_size: u32,
    pub shadow_payload_size: u32,
    /// Without it, stages may emit any number of rays, unless they write to resources: then one of each kind.
    pub max_emits: Option<MaxEmits>,
    /// Accumulators besides the picture.
    pub extra_outputs: u32,
    /// Values of `override` declarations.
    pub constants: Vec<(String, f64)>,
    pub scheduling: Scheduling,
    /// The most memory for the queues. The default suits the device's memory budget.
    pub queue_bytes: Option<u64>,
}

/// What may change from one call to the next.
#[derive(Clone)]
pub struct Launch {
    /// The TLAS's and the stages' own.
    pub bindings: Bindings,
    /// Generations of rays, the primary one included.
    pub max_depth: u32,
    /// `rtSampleIndex()` of the film's first sample.
    pub first_sample: u32,
}

/// Clones share it.
#[derive(Clone)]
pub struct RayPipeline(Rc<Inner>);

#[derive(Clone)]
struct Inner {
    gpu: Gpu,
    generate: Kernel,
    trace: Kernel,
    shade: Kernel,
    resolve: Kernel,
    uses: Uses,
    room: Room,
    scheduling: Scheduling,
    queues: Rc<Queues>,
    /// The launches in a step of the last offline render, from which the next one starts.
    pace: Cell<u64>,
}

/// What the linked stages call, which decides the records, the kernels and the room that they need.
#[derive(Clone, Copy)]
struct Uses {
    primary_rays: bool,
    further_rays: bool,
    ray_options: bool,
    shadows: bool,
    primary_shadows: bool,
    shadow_options: bool,
    queries: bool,
    shadow_payload: bool,
    procedurals: bool,
    side_effects: bool,
}

impl Uses {
    fn new(stages: &Stages, generate: &Linked, shade: &Linked) -> Self {
        let calls = |name| generate.contains(name) || shade.contains(name);
        let bindings = || generate.bindings.iter().chain(&shade.bindings);
        Self {
            primary_rays: generate.contains("rtQueueNextRay"),
            further_rays: shade.contains("rtQueueNextRay"),
            ray_options: calls("rtEmitRayWith") || calls("rtEmitShadowQueryWith"),
            shadows: calls("rtQueueShadow"),
            primary_shadows: generate.contains("rtQueueShadow"),
            shadow_options: calls("rtEmitShadowRayWith"),
            queries: calls("rtEmitShadowQueryWith"),
            shadow_payload: stages.table.unoccluded.is_some(),
            procedurals: stages.table.hit_groups.iter().any(|group| group.intersection.is_some()),
            side_effects: calls("rtSums") || bindings().any(|it| it.is_users && it.kind.is_writable()),
        }
    }
}

impl RayPipeline {
    /// Links the kernels. They compile on first use, or at [`RayPipeline::compile`].
    pub fn new(gpu: &Gpu, stages: &Stages, desc: &PipelineDesc) -> Result<Self> {
        let (checked, table) = (stages.program(), &stages.table);
        let uses = Uses::new(stages, &checked.link(&["rtCallRaygen"])?, &checked.link(&["rtShadeKernel"])?);
        let room = Room::new(gpu, desc, uses);
        let program = stages.with_sums(room.is_exclusive())?;

        let switches = [
            ("RT_ANY_HIT", table.hit_groups.iter().any(|group| group.any_hit.is_some())),
            ("RT_PROCEDURAL", uses.procedurals),
            ("RT_RAY_OPTIONS", uses.ray_options),
            ("RT_SHADOWS", uses.shadows),
            ("RT_SHADOW_OPTIONS", uses.shadow_options),
        ];
        let counts =
            [("RT_HIT_GROUPS", table.hit_groups.len() as f64), ("RT_MISS_STAGES", table.miss.len() as f64)];
        let mut constants: Vec<_> =
            desc.constants.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        constants.extend(switches.map(|(name, is_on)| (name, f64::from(is_on))).into_iter().chain(counts));
        let kernel =
            |label, entry| -> Result<_> { Ok(Kernel::new(gpu, label, program.link(&[entry])?, &constants)) };
        let pipeline = Self(Rc::new(Inner {
            gpu: gpu.clone(),
            generate: kernel("generate", "rtGenerateKernel")?,
            trace: kernel("trace", "rtTraceKernel")?,
            shade: kernel("shade", "rtShadeKernel")?,
            resolve: kernel("resolve", "rtResolveKernel")?,
            uses,
            room,
            scheduling: desc.scheduling,
            queues: Queues::of(gpu)?,
            pace: Cell::new(0),
        }));
        pipeline.with_extra_outputs(desc.extra_outputs)
    }

    /// A pipeline with the same kernels, and this many accumulators besides the picture.
    pub fn with_extra_outputs(&self, count: u32) -> Result<Self> {
        ensure!(
            count < MAX_OUTPUTS,
            LimitExceeded,
            "a pipeline has at most {MAX_OUTPUTS} outputs, with the picture"
        );
        let mut inner = (*self.0).clone();
        inner.room.outputs = count + 1;
        Ok(Self(Rc::new(inner)))
    }

    pub fn gpu(&self) -> &Gpu {
        &self.0.gpu
    }

    /// With the picture.
    pub fn outputs(&self) -> u32 {
        self.0.room.outputs
    }

    /// Compiles the kernels side by side, and gives the first error.
    pub async fn compile(&self) -> Result<()> {
        let Inner { gpu, generate, trace, shade, resolve, queues, .. } = &*self.0;
        gpu.compile(&[generate, trace, shade, resolve, &queues.prep, &queues.commit]).await
    }

    /// Returns the queues' memory, for a caller that needs much of its own next. The next wave takes it again.
    pub fn release_queues(&self) -> Result<()> {
        self.0.queues.release()
    }

    /// Fails if these stages could not run to this depth with their rays reserved.
    pub fn check_depth(&self, max_depth: u32) -> Result<()> {
        ensure!(
            (1..=MAX_DEPTH).contains(&max_depth),
            InvalidArgument,
            "`maxDepth` must be from 1 to {MAX_DEPTH}"
        );
        self.0.room.plan(max_depth, 1).map(drop)
    }
}
