//! The bindings of the ray pipeline.

mod create;
mod live;
mod render;

use std::cell::RefCell;

use js_sys::Promise;
use rayfront_error::Result;
use rayfront_rt::pipeline::{Film, Launch, RayPipeline};
use wasm_bindgen::prelude::*;

use crate::{bindings::RawBindings, options::Options, task::promise};

#[wasm_bindgen]
pub struct RawRayPipeline {
    pipeline: RayPipeline,
    max_depth: u32,
    output_names: Vec<String>,
    view: RefCell<Option<live::View>>,
}

#[wasm_bindgen]
impl RawRayPipeline {
    /// Submits all the work before it returns.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn dispatch(&self, bindings: &RawBindings, options: JsValue) -> Result<Promise> {
        let (pipeline, options) = (self.pipeline.clone(), Options::new(options)?);
        let film = Film::none(pipeline.gpu(), options.required("size", Options::extent)?)?;
        let (call, samples) = (self.call(bindings, &options)?, samples(&options)?);
        let verdict = pipeline
            .gpu()
            .checked(|| pipeline.trace(&film, &call.launch()?, film.pixels() * u64::from(samples)));
        Ok(promise(async move {
            verdict.await?;
            pipeline.settle(&film).await.map(|_| JsValue::UNDEFINED)
        }))
    }

    fn call(&self, bindings: &RawBindings, options: &Options) -> Result<Call> {
        let max_depth = options.count("maxDepth")?.unwrap_or(self.max_depth);
        self.pipeline.check_depth(max_depth)?;
        Ok(Call {
            bindings: bindings.clone(),
            max_depth,
            first_sample: options.count("firstSample")?.unwrap_or(0),
        })
    }
}

/// What `render`, `draw` and `dispatch` all take.
struct Call {
    bindings: RawBindings,
    max_depth: u32,
    first_sample: u32,
}

impl Call {
    fn launch(&self) -> Result<Launch> {
        Ok(Launch {
            bindings: self.bindings.resolve()?,
            max_depth: self.max_depth,
            first_sample: self.first_sample,
        })
    }
}

/// A float counts no further in steps of one.
const MAX_SAMPLES: u32 = 1 << 24;

fn samples(options: &Options) -> Result<u32> {
    Ok(options.count_in("samples", 1, MAX_SAMPLES)?.unwrap_or(1))
}
