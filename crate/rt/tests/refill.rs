//! Waves that refill their queues are given enough turns, wherever in the picture the long paths are.

#![cfg(not(target_arch = "wasm32"))]

use rayfront_error::Result;
use rayfront_gpu::{Bindings, Gpu, Region, Request};
use rayfront_rt::{
    accel::Tlas,
    pipeline::{Film, Launch, MaxEmits, PipelineDesc, RayPipeline, StageTable, Stages},
};
use rayfront_shader::Program;

const STAGES: &str = "
    fn raygen(id: vec3u) { rtEmitPrimaryRay(RtRay(vec3f(), 0, vec3f(0, 0, 1), 9), 0); }
    fn miss(ray: RtRay, payload: u32) {
        if rtLaunchId().y < 16 { rtEmitRay(ray, 0); }
    }";

/// For each of many waves that cover a quarter of the picture, whether it was whole.
async fn outcomes(gpu: &Gpu) -> Result<Vec<bool>> {
    let program = Program::new(&[rayfront_gpu::WGSL, rayfront_rt::WGSL]).source("stages.wgsl", STAGES)?;
    let table = StageTable::by_convention(&program);
    let desc =
        PipelineDesc { max_emits: Some(MaxEmits::ONE), queue_bytes: Some(135_000), ..Default::default() };
    let pipeline = RayPipeline::new(gpu, &Stages::new(program, table)?, &desc)?;
    let (film, tlas) = (Film::new(gpu, [64; 2], Region::of_size(64, 64), 1)?, Tlas::new(gpu)?);
    let mut launch = Launch { bindings: Bindings::new(), max_depth: 8, first_sample: 0 };
    tlas.bind(&mut launch.bindings)?;

    let mut outcomes = Vec::new();
    for launches in [2 * 64 * 64].into_iter().chain([1100; 12]) {
        pipeline.trace(&film, &launch, launches)?;
        outcomes.push(pipeline.settle(&film).await?);
    }
    Ok(outcomes)
}

#[test]
fn no_wave_is_done_twice_when_the_long_paths_lie_together() {
    let gpu =
        pollster::block_on(Gpu::new(Request::defaults_only())).expect("a GPU adapter, or a software one");
    assert_eq!(pollster::block_on(outcomes(&gpu)).unwrap(), [true; 13]);
}
