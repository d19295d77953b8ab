use js_sys::{Array, Function, Promise};
use rayfront_error::{Result, error};
use rayfront_gpu::{Event, Gpu, Request, wgpu::Features};
use wasm_bindgen::prelude::*;

use crate::{
    options::Options,
    task::{notify, object, promise},
};

#[wasm_bindgen]
pub struct RawGpu(pub(crate) Gpu);

#[wasm_bindgen]
impl RawGpu {
    #[wasm_bindgen(unchecked_return_type = "Promise<RawGpu>")]
    pub fn create(options: JsValue) -> Promise {
        promise(async { Ok(Self(Gpu::new(request(&Options::new(options)?)?).await?)) })
    }

    /// Calls `listener` with `{ type, detail }` for each event, and replaces lost devices.
    pub fn watch(&self, listener: Function) {
        let gpu = self.0.clone();
        let deliver = move |event| {
            let (kind, detail): (_, JsValue) = match event {
                Event::Lost(message) => ("lost", message.into()),
                Event::Restored => ("restored", JsValue::UNDEFINED),
                Event::Error(error) => ("error", error.into()),
            };
            notify(&listener, &object(&[("type", &kind.into()), ("detail", &detail)]));
        };
        wasm_bindgen_futures::spawn_local(async move { gpu.watch(deliver).await });
    }

    #[wasm_bindgen(unchecked_return_type = "GPUDevice")]
    pub fn device(&self) -> JsValue {
        self.0.flush();
        self.0.device().as_webgpu().map(JsValue::from).unwrap_or_default()
    }

    #[wasm_bindgen(js_name = memoryBudget)]
    pub fn memory_budget(&self) -> Option<f64> {
        self.0.memory_budget().map(|bytes| bytes as f64)
    }

    #[wasm_bindgen(js_name = bytesHeld)]
    pub fn bytes_held(&self) -> f64 {
        self.0.bytes_held() as f64
    }

    #[wasm_bindgen(js_name = wasmBytes)]
    pub fn wasm_bytes() -> f64 {
        core::arch::wasm32::memory_size::<0>() as f64 * 65536.0
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn finish(&self) -> Promise {
        let gpu = self.0.clone();
        promise(async move { gpu.retrying(async || gpu.finish().await).await.map(|()| JsValue::UNDEFINED) })
    }

    #[wasm_bindgen(js_name = setTiming)]
    pub fn set_timing(&self, is_on: bool) -> Result<()> {
        self.0.set_timing(is_on)
    }

    #[wasm_bindgen(js_name = readTimers, unchecked_return_type = "Promise<{ label: string, milliseconds: number, passes: number }[]>")]
    pub fn read_timers(&self) -> Promise {
        let timings = self.0.read_timers();
        promise(async {
            let rows = timings.await?.into_iter().map(|it| {
                let (label, milliseconds, passes) =
                    ((*it.label).into(), it.milliseconds.into(), it.passes.into());
                object(&[("label", &label), ("milliseconds", &milliseconds), ("passes", &passes)])
            });
            Ok(rows.collect::<Array>())
        })
    }

    pub fn destroy(&self) {
        self.0.destroy();
    }
}

fn request(options: &Options) -> Result<Request> {
    let is_default = options.choice("limits", &[("best", false), ("default", true)])?.unwrap_or(false);
    let mut request = if is_default { Request::defaults_only() } else { Request::default() };
    for name in options.strings("requiredFeatures")?.unwrap_or_default() {
        request.required_features |=
            feature(&name).ok_or_else(|| error!(Unsupported, "the feature {name} is unknown"))?;
    }
    for name in options.strings("optionalFeatures")?.unwrap_or_default() {
        request.optional_features |= feature(&name).unwrap_or(Features::empty());
    }
    for (field, limits) in
        [("requiredLimits", &mut request.required_limits), ("optionalLimits", &mut request.optional_limits)]
    {
        let Some(wishes) = options.object(field)? else { continue };
        for name in wishes.keys() {
            limits.extend(wishes.size(&name)?.map(|wish| (name, wish)));
        }
    }
    request.memory_budget = options.size("memoryBudget")?;
    Ok(request)
}

fn feature(name: &str) -> Option<Features> {
    Features::all().iter().find(|feature| feature.as_str() == Some(name))
}
