use js_sys::{Float32Array, Promise};
use rayfront_error::{Result, ensure};
use rayfront_rt::pipeline::Film;
use wasm_bindgen::prelude::*;

use super::{RawRayPipeline, samples};
use crate::{
    bindings::RawBindings,
    options::Options,
    rows::Rows,
    task::{Task, object, promise},
};

#[wasm_bindgen]
impl RawRayPipeline {
    #[wasm_bindgen(
        unchecked_return_type = "Promise<{ width: number, height: number, data: Float32Array, outputs: Record<string, Float32Array> }>"
    )]
    pub fn render(&self, bindings: &RawBindings, options: JsValue) -> Result<Promise> {
        let (pipeline, names, options) =
            (self.pipeline.clone(), self.output_names.clone(), Options::new(options)?);
        let (whole, samples) = (options.picture_size()?, samples(&options)?);
        let (call, task) = (self.call(bindings, &options)?, Task::new(&options)?);
        let fingerprint = call.bindings.fingerprint();
        Ok(promise(async move {
            let launch = || {
                let is_same = call.bindings.fingerprint() == fingerprint;
                ensure!(is_same, SceneChanged, "the TLAS or a bound resource was changed during render()");
                call.launch()
            };
            let (gpu, size) = (pipeline.gpu(), [whole.width, whole.height]);
            let planes = (0..pipeline.outputs()).map(|_| Rows::new(whole, 16)).collect::<Result<Vec<_>>>()?;
            let in_row = f64::from(whole.width) * f64::from(samples);
            for tile in Film::tiles(gpu, whole, pipeline.outputs()) {
                let progress = |done| {
                    task.progress(in_row * f64::from(tile.y) + done as f64, in_row * f64::from(whole.height))
                };
                let render_tile = async || {
                    let film = Film::new(gpu, size, tile, pipeline.outputs())?;
                    pipeline.converge(&film, samples, &launch, &progress).await?;
                    for (output, plane) in (0..).zip(&planes) {
                        let bands = gpu.checked(|| pipeline.read(&film, &call.bindings.resolve()?, output));
                        for (band, readback) in bands.await? {
                            plane.fill(band, readback).await?;
                        }
                    }
                    Ok(())
                };
                gpu.retrying(render_tile).await?;
            }
            let planes: Vec<JsValue> = planes.iter().map(|it| Float32Array::new(&it.buffer).into()).collect();
            let outputs: Vec<_> = names.iter().map(String::as_str).zip(&planes[1..]).collect();
            let (width, height) = (whole.width.into(), whole.height.into());
            Ok(object(&[
                ("width", &width),
                ("height", &height),
                ("data", &planes[0]),
                ("outputs", &object(&outputs)),
            ]))
        }))
    }
}
