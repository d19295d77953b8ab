use std::cell::RefCell;

use js_sys::Promise;
use rayfront_error::Result;
use rayfront_rt::pipeline::{HitGroup, MaxEmits, PipelineDesc, RayPipeline, Scheduling, StageTable, Stages};
use rayfront_shader::Program;
use wasm_bindgen::prelude::*;

use super::RawRayPipeline;
use crate::{gpu::RawGpu, options::Options, shader::RawShader, task::promise};

/// Deep enough for a few mirrors. A pipeline whose hit stages emit no ray stops after one, whatever this is.
const DEFAULT_DEPTH: u32 = 8;

/// The first step of making a pipeline. Its shader is then checked and reflected.
#[wasm_bindgen]
pub struct RawStages(Stages);

#[wasm_bindgen]
impl RawStages {
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue) -> Result<Self> {
        let options = Options::new(options)?;
        let program = options.program()?;
        let table = table(&options, &program)?;
        // A table that is given may leave functions out on purpose.
        let is_given = options.value("hitGroups").or(options.value("miss")).is_some();
        table.check_slips(&program, is_given)?;
        Stages::new(program, table).map(Self)
    }

    pub fn shader(&self) -> RawShader {
        RawShader { program: self.0.program().clone(), types: vec!["RtPayloadSize", "RtShadowPayloadSize"] }
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<RawRayPipeline>")]
    pub fn build(
        &self,
        gpu: &RawGpu,
        payload_size: u32,
        shadow_payload_size: u32,
        options: JsValue,
    ) -> Result<Promise> {
        let options = Options::new(options)?;
        let output_names = options.strings("outputs")?.unwrap_or_default();
        let schedulings = [("direct", Scheduling::Direct), ("indirect", Scheduling::Indirect)];
        let desc = PipelineDesc {
            payload_size,
            shadow_payload_size,
            max_emits: max_emits(&options)?,
            extra_outputs: output_names.len() as u32,
            constants: options.constants(self.0.program())?,
            scheduling: options.choice("scheduling", &schedulings)?.unwrap_or_default(),
            queue_bytes: options.size("queueBytes")?,
        };
        let pipeline = RayPipeline::new(&gpu.0, &self.0, &desc)?;
        let max_depth = options.count("maxDepth")?.unwrap_or(DEFAULT_DEPTH);
        pipeline.check_depth(max_depth)?;
        Ok(promise(async move {
            pipeline.compile().await?;
            Ok(RawRayPipeline { pipeline, max_depth, output_names, view: RefCell::default() })
        }))
    }
}

/// The stages that the options name, and for the rest the functions that are named after their stages.
fn table(options: &Options, program: &Program) -> Result<StageTable> {
    let usual = StageTable::by_convention(program);
    let group = |group: &Options| {
        let (closest_hit, any_hit) = (group.string("closestHit")?, group.string("anyHit")?);
        Ok(HitGroup { closest_hit, any_hit, intersection: group.string("intersection")? })
    };
    let hit_groups =
        options.objects("hitGroups")?.map(|groups| groups.iter().map(group).collect::<Result<_>>());
    Ok(StageTable {
        raygen: options.string("raygen")?.unwrap_or(usual.raygen),
        miss: options.strings("miss")?.unwrap_or(usual.miss),
        hit_groups: hit_groups.transpose()?.unwrap_or(usual.hit_groups),
        unoccluded: options.string("unoccluded")?.or(usual.unoccluded),
        resolve: options.string("resolve")?.or(usual.resolve),
    })
}

fn max_emits(options: &Options) -> Result<Option<MaxEmits>> {
    let Ok(Some(each)) = options.object("maxEmits") else {
        return Ok(options.count("maxEmits")?.map(MaxEmits::each));
    };
    let most = |name| each.count(name).map(|count| count.unwrap_or(1));
    Ok(Some(MaxEmits {
        primary_rays: most("primaryRays")?,
        rays: most("rays")?,
        shadow_rays: most("shadowRays")?,
    }))
}
