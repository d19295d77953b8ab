use js_sys::{Float32Array, Promise, Uint8Array, Uint32Array};
use rayfront_error::{Result, ensure};
use rayfront_gpu::{Buffer, Readback};
use rayfront_pathtracer::View;
use rayfront_rt::accel::{Answer, Query, Tlas};
use wasm_bindgen::prelude::*;

use super::RawTlas;
use crate::{buffer::RawBuffer, options::Options, pathtracer::camera, task::promise};

/// Rays in one pair of buffers, which then fit any device's bindings.
const BATCH: u32 = 1 << 20;
/// Rays that pass through wasm memory at a time.
const CHUNK: u32 = 1 << 14;
const RAY_FLOATS: u32 = Query::RAY_SIZE as u32 / 4;

fn query(options: &Options, answer: Answer) -> Result<Query> {
    let cull = options
        .choice("cull", &[("none", (false, false)), ("back", (true, false)), ("front", (false, true))])?;
    let (culls_back, culls_front) = cull.unwrap_or_default();
    Ok(Query {
        answer,
        mask: options.count_in("mask", 0, 255)?.unwrap_or(255) as u8,
        culls_back,
        culls_front,
    })
}

enum Rays {
    Array(Float32Array),
    Buffer(Buffer),
}

impl Rays {
    fn batch(&self, tlas: &Tlas, first: u32, count: u32) -> Result<Buffer> {
        let batch = Buffer::scratch(tlas.gpu(), "the rays", u64::from(count) * Query::RAY_SIZE)?;
        match self {
            Self::Buffer(all) => batch.copy_from(0, all, u64::from(first) * Query::RAY_SIZE, batch.size())?,
            Self::Array(all) => {
                for start in (0..count).step_by(CHUNK as usize) {
                    let chunk = all.subarray(
                        (first + start) * RAY_FLOATS,
                        (first + count.min(start + CHUNK)) * RAY_FLOATS,
                    );
                    batch.write(u64::from(start) * Query::RAY_SIZE, &chunk.to_vec())?;
                }
            }
        }
        Ok(batch)
    }

    /// Submits all the work now, so that later edits of the rays or of the TLAS do not reach it.
    fn start(&self, tlas: &Tlas, query: Query, count: u32) -> Result<Vec<Readback>> {
        let start = |first: u32| {
            let count = BATCH.min(count - first);
            let results = Buffer::scratch(tlas.gpu(), "the hits", 0)?;
            tlas.query(query, &self.batch(tlas, first, count)?, count, &results)?;
            results.read(0, results.size())
        };
        (0..count).step_by(BATCH as usize).map(start).collect()
    }
}

/// Copies one batch's results to their places in the caller's arrays.
fn deliver(results: &Uint8Array, first: u32, count: u32, answer: Answer, outputs: &[Uint8Array]) {
    if answer == Answer::Occlusion {
        let words =
            Uint32Array::new_with_byte_offset_and_length(&results.buffer(), results.byte_offset(), count);
        return outputs[0].set(&words, first);
    }
    let mut start = 0;
    for (output, size) in outputs.iter().zip([4, 4, 4, 4, 4, 4, 12]) {
        output.set(&results.subarray(start, start + size * count), size * first);
        start += size * count;
    }
}

#[wasm_bindgen]
impl RawTlas {
    /// Traces `count` rays from an array or a buffer. `outputs` are the bytes of the arrays of
    /// `Answer::Arrays`, or one array for occlusion.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn intersect(
        &self,
        array: Option<Float32Array>,
        buffer: Option<RawBuffer>,
        count: u32,
        outputs: Vec<Uint8Array>,
        options: JsValue,
    ) -> Result<Promise> {
        let answer = if outputs.len() == 1 {
            Answer::Occlusion
        } else {
            Answer::Arrays { normals: outputs.len() > 6 }
        };
        let (tlas, query) = (self.0.clone(), query(&Options::new(options)?, answer)?);
        buffer.iter().try_for_each(|buffer| tlas.gpu().check_owns(buffer.0.gpu(), "the buffer of rays"))?;
        let rays =
            buffer.map_or_else(|| Rays::Array(array.unwrap_or_default()), |buffer| Rays::Buffer(buffer.0));
        let mut started = Some(rays.start(&tlas, query, count)?);
        Ok(promise(async move {
            let finish = async || {
                let readbacks = started.take().map_or_else(|| rays.start(&tlas, query, count), Ok)?;
                for (readback, first) in readbacks.into_iter().zip((0..).step_by(BATCH as usize)) {
                    let count = BATCH.min(count - first);
                    readback
                        .view(|view| deliver(view.as_uint8array(), first, count, answer, &outputs))
                        .await?;
                }
                Ok(JsValue::UNDEFINED)
            };
            tlas.gpu().retrying(finish).await
        }))
    }

    /// The ray through a point of the picture that `{ width, height, camera }` describe.
    #[wasm_bindgen(js_name = cameraRay)]
    pub fn camera_ray(&self, x: f32, y: f32, options: JsValue) -> Result<Vec<f32>> {
        ensure!(x.is_finite() && y.is_finite(), InvalidArgument, "pick takes two finite numbers");
        let options = Options::new(options)?;
        let side = |name| options.required(name, |options, name| options.magnitude(name, false));
        let (width, height) = (side("width")?, side("height")?);
        let Some(View::Placed(camera)) = camera::read(&options)? else {
            return Err(options.invalid("camera", "given, with a position or a matrix"));
        };
        let [origin, direction] = camera.ray([x / width as f32, y / height as f32].into(), width / height);
        Ok([origin.extend(0.0).to_array(), direction.extend(f32::MAX).to_array()].concat())
    }

    /// From one buffer to another. Takes `{ count, occlusion, mask, cull }`.
    pub fn query(&self, rays: &RawBuffer, results: &RawBuffer, options: JsValue) -> Result<()> {
        let options = Options::new(options)?;
        let answer =
            if options.boolean("occlusion")? == Some(true) { Answer::Occlusion } else { Answer::Structs };
        let count = options.count("count")?;
        let is_whole = count.is_some() || rays.0.size().is_multiple_of(Query::RAY_SIZE);
        ensure!(is_whole, InvalidArgument, "each ray must have 8 floats");
        let count = count.unwrap_or((rays.0.size() / Query::RAY_SIZE) as u32);
        self.0.query(query(&options, answer)?, &rays.0, count, &results.0)
    }
}
