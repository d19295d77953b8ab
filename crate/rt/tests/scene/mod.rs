//! The check that runs both natively and under `wasm-pack test`.

use rayfront_error::Result;
use rayfront_gpu::{Bindings, Gpu, Region, Request};
use rayfront_rt::{
    accel::{Attribute, Geometry, Instance, Mesh, Shape, Tlas, Values},
    pipeline::{Film, Launch, PipelineDesc, RayPipeline, StageTable, Stages},
};
use rayfront_shader::Program;

const SIDE: u32 = 16;

async fn render(gpu: &Gpu) -> Result<Vec<[f32; 4]>> {
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let geometry = Geometry {
        attributes: vec![(Attribute::POSITION, Values::floats(&corners, 3))],
        indices: None,
        opaque: true,
    };
    let tlas = Tlas::new(gpu)?;
    tlas.set_all(&[Instance::new(Mesh::new(gpu, Shape::Triangles, &[geometry], None)?)])?;

    let program = Program::new(&[rayfront_gpu::WGSL, rayfront_rt::WGSL])
        .source("triangle.wgsl", include_str!("triangle.wgsl"))?;
    let table = StageTable::by_convention(&program);
    let pipeline = RayPipeline::new(
        gpu,
        &Stages::new(program, table)?,
        &PipelineDesc { payload_size: 16, ..Default::default() },
    )?;
    pipeline.compile().await?;

    let film = Film::new(gpu, [SIDE; 2], Region::of_size(SIDE, SIDE), 1)?;
    let mut bindings = Bindings::new();
    gpu.checked(|| tlas.bind(&mut bindings)).await?;
    let launch = || Ok(Launch { bindings: bindings.clone(), max_depth: 1, first_sample: 0 });
    pipeline.converge(&film, 1, &launch, &|_| Ok(())).await?;
    pipeline.read(&film, &bindings, 0)?.remove(0).1.values().await
}

pub async fn check_triangle() {
    let gpu = Gpu::new(Request::defaults_only()).await.expect("a GPU adapter, or a software one");
    let pixels = render(&gpu).await.unwrap();
    gpu.destroy();
    assert_eq!(pixels.len() as u32, SIDE * SIDE);
    for (at, pixel) in (0..).zip(pixels) {
        let (x, y) = (((at % SIDE) as f32 + 0.5) / SIDE as f32, ((at / SIDE) as f32 + 0.25) / SIDE as f32);
        let expected = if x + y < 1.0 { [x, y, 0.0, 1.0] } else { [0.0, 0.0, 1.0, 1.0] };
        assert!(
            pixel.iter().zip(expected).all(|(got, wanted)| (got - wanted).abs() < 1e-5),
            "{pixel:?} at {x}, {y}"
        );
    }
}
