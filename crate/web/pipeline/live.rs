use rayfront_error::Result;
use rayfront_gpu::Region;
use rayfront_rt::pipeline::Film;
use wasm_bindgen::prelude::*;

use super::{MAX_SAMPLES, RawRayPipeline, samples};
use crate::{bindings::RawBindings, options::Options, window::RawFrame};

/// What a pipeline keeps from one frame to the next.
pub(super) struct View {
    film: Film,
    /// The fingerprint of the bindings, the depth and the first sample that the film was made with.
    inputs: Option<(u64, u32, u32)>,
    /// Whether the film's last waves are known to be whole.
    is_checked: bool,
}

#[wasm_bindgen]
impl RawRayPipeline {
    pub fn draw(&self, frame: &RawFrame, bindings: &RawBindings, options: JsValue) -> Result<()> {
        let (pipeline, frame, options) = (&self.pipeline, frame.get()?, Options::new(options)?);
        let (gpu, size) = (pipeline.gpu(), frame.size());
        gpu.check_owns(frame.gpu(), "the window")?;
        let (call, samples) = (self.call(bindings, &options)?, samples(&options)?);
        let accumulates = options.boolean("accumulate")?.unwrap_or(false);
        let goal = if accumulates {
            options.count_in("maxSamples", 1, MAX_SAMPLES)?.unwrap_or(MAX_SAMPLES)
        } else {
            samples
        };

        let mut view = self.view.borrow_mut();
        let view = match view.take().filter(|view| view.film.size() == size) {
            Some(kept) => view.insert(kept),
            None => {
                let film = Film::new(gpu, size, Region::of_size(size[0], size[1]), pipeline.outputs())?;
                view.insert(View { film, inputs: None, is_checked: false })
            }
        };
        let (film, inputs) = (&view.film, Some((bindings.fingerprint(), call.max_depth, call.first_sample)));
        let is_changed = std::mem::replace(&mut view.inputs, inputs) != inputs;
        if is_changed || !accumulates {
            film.reset()?;
        }

        let launch = call.launch()?;
        let left = (u64::from(goal) * film.pixels()).saturating_sub(film.launches());
        pipeline.trace(film, &launch, left.min(u64::from(samples) * film.pixels()))?;
        gpu.isolated(|| pipeline.draw(film, &launch.bindings, &frame))?;
        if left > 0 || !view.is_checked {
            view.is_checked = pipeline.watch(film)? && !is_changed && (left == 0 || !accumulates);
        }
        if !view.is_checked {
            frame.request_another();
        }
        Ok(())
    }

    /// The samples in each pixel of the last frame.
    pub fn samples(&self) -> u32 {
        self.view.borrow().as_ref().map_or(0, |view| view.film.samples())
    }

    pub fn reset(&self) {
        self.view.borrow_mut().iter_mut().for_each(|view| view.inputs = None);
    }
}
