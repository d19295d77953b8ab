//! The tracer's ray pipelines: one for each set of features that scenes have needed.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use rayfront_error::Result;
use rayfront_gpu::Gpu;
use rayfront_rt::pipeline::{HitGroup, MaxEmits, PipelineDesc, RayPipeline, StageTable, Stages};
use rayfront_scene::Lobes;
use rayfront_shader::Program;

use crate::{
    Spawn, darkroom,
    wgsl::{RT_OUTPUT_NORMAL, RtPathPayload, WGSL},
};

/// Enough that a page which flips between a few scenes compiles each once.
const KEPT: usize = 8;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Variant {
    pub lobes: Lobes,
    pub has_lights: bool,
    pub has_alpha: bool,
    pub has_ground: bool,
    /// The user's material code.
    pub code: Option<Rc<str>>,
}

/// The most recently used first, each without and with the denoiser's guides.
type Cache = RefCell<Vec<(Variant, [Rc<Compiled>; 2])>>;

/// A pipeline, and how far its shaders are.
pub(crate) struct Compiled {
    pub pipeline: RayPipeline,
    /// The epochs of the devices that it last began and ended a compilation for.
    begun: Cell<u32>,
    ended: Cell<u32>,
}

impl Compiled {
    /// With the kernels that develop its pictures, all side by side.
    pub async fn compile(&self) -> Result<()> {
        let gpu = self.pipeline.gpu();
        gpu.retrying(async || {
            let epoch = gpu.epoch();
            self.begun.set(epoch);
            let darkroom = darkroom::compile(gpu, self.pipeline.outputs() > 1)?;
            let outcome = self.pipeline.compile().await.and(darkroom.await);
            self.ended.set(epoch);
            outcome
        })
        .await
    }

    pub fn has_begun(&self) -> bool {
        self.begun.get() == self.pipeline.gpu().epoch()
    }

    /// Never waits: it compiles in the background, so that a new lobe freezes no frame.
    pub fn is_ready(self: &Rc<Self>, spawn: Spawn) -> bool {
        let (this, epoch) = (self.clone(), self.pipeline.gpu().epoch());
        if self.begun.replace(epoch) != epoch {
            spawn(Box::pin(async move {
                if let Err(error) = this.compile().await {
                    this.pipeline.gpu().report(error);
                }
            }));
        }
        self.ended.get() == epoch
    }
}

pub(crate) fn program() -> Program {
    Program::new(&[rayfront_gpu::WGSL, rayfront_rt::WGSL, WGSL])
}

impl Variant {
    /// Features are only ever added, so that turning one off and on again compiles nothing.
    pub fn include(&mut self, needed: Self) {
        self.lobes.0 |= needed.lobes.0;
        self.has_lights |= needed.has_lights;
        self.has_alpha |= needed.has_alpha;
        self.has_ground |= needed.has_ground;
        self.code = needed.code;
    }

    pub fn compiled(&self, gpu: &Gpu, has_guides: bool) -> Result<Rc<Compiled>> {
        let cache = gpu.shared(|_| Ok(Cache::default()))?;
        let mut cache = cache.borrow_mut();
        let entry = match cache.iter().position(|(variant, _)| variant == self) {
            Some(at) => cache.remove(at),
            None => {
                let plain = self.link(gpu)?;
                let guided = plain.with_extra_outputs(RT_OUTPUT_NORMAL)?;
                let compiled =
                    |pipeline| Rc::new(Compiled { pipeline, begun: Cell::new(0), ended: Cell::new(0) });
                (self.clone(), [plain, guided].map(compiled))
            }
        };
        cache.truncate(KEPT - 1);
        cache.insert(0, entry);
        Ok(cache[0].1[usize::from(has_guides)].clone())
    }

    fn link(&self, gpu: &Gpu) -> Result<RayPipeline> {
        let own = [("RT_USE_LIGHTS", self.has_lights), ("RT_USE_GROUND", self.has_ground)];
        let (mut constants, mut off) = (Vec::new(), Vec::new());
        for (name, value) in self.lobes.constants().chain(own.map(|(name, is_on)| (name, is_on.into()))) {
            constants.push((name.into(), value));
            if value == 0.0 {
                off.push(name);
            }
        }
        if off.contains(&"RT_USE_SHADOW_CATCHER") && !self.has_ground {
            off.push("RT_USE_CATCHERS");
        }
        let mut program = program().without(off).import("pathtracer/stages")?;
        if let Some(code) = &self.code {
            program = program.source("material.wgsl", code)?;
        }
        let any_hit = self.has_alpha.then(|| "rtAnyHit".into());
        let table = StageTable {
            raygen: "rtRaygen".into(),
            miss: vec!["rtMiss".into()],
            hit_groups: vec![HitGroup {
                closest_hit: Some("rtClosestHit".into()),
                any_hit,
                intersection: None,
            }],
            ..Default::default()
        };
        let desc = PipelineDesc {
            payload_size: size_of::<RtPathPayload>() as u32,
            max_emits: Some(MaxEmits::ONE),
            constants,
            ..Default::default()
        };
        RayPipeline::new(gpu, &Stages::new(program, table)?, &desc)
    }
}
