//! Compiles a pipeline off the browser's GPU thread, where kernels compile side by side and the page keeps drawing.
//!
//! wgpu has no call for that, and cannot adopt a pipeline. So for the length of one wgpu call, our own device object
//! gets a `createComputePipeline` of our making: first one that passes wgpu's descriptor on to
//! `createComputePipelineAsync`, and later one that answers with the finished pipeline.

use std::{cell::Cell, rc::Rc};

use js_sys::{Function, Object, Promise, Reflect};
use rayfront_error::{Result, error};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

const METHOD: &str = "createComputePipeline";

fn with_method<T>(device: &JsValue, method: &JsValue, call: impl FnOnce() -> T) -> T {
    let _ = Reflect::set(device, &METHOD.into(), method);
    let result = call();
    let _ = Reflect::delete_property(device.unchecked_ref::<Object>(), &METHOD.into());
    result
}

/// `create` calls `create_compute_pipeline` once. The promise is of the browser's pipeline.
pub(crate) fn start(device: &wgpu::Device, create: &dyn Fn() -> wgpu::ComputePipeline) -> Promise {
    let device = device.as_webgpu().map(JsValue::from).unwrap_or_default();
    let started = Rc::new(Cell::new(JsValue::UNDEFINED));
    let (own, slot) = (device.clone(), started.clone());
    let start = Closure::once_into_js(move |descriptor: JsValue| {
        let method = Reflect::get(&own, &"createComputePipelineAsync".into()).unwrap_or_default();
        slot.set(
            method
                .unchecked_ref::<Function>()
                .call1(&own, &descriptor)
                .unwrap_or_else(|it| Promise::reject(&it).into()),
        );
        JsValue::from(Object::new())
    });
    with_method(&device, &start, create);
    started.take().unchecked_into()
}

/// Gives the pipeline that [`start`] promised for the same descriptor, or the browser's complaint.
pub(crate) fn finish<Create: Fn() -> wgpu::ComputePipeline>(
    device: &wgpu::Device,
    started: Promise,
    create: Create,
) -> impl Future<Output = Result<wgpu::ComputePipeline>> + use<Create> {
    let device = device.as_webgpu().map(JsValue::from).unwrap_or_default();
    let pipeline = JsFuture::from(started);
    async move {
        let pipeline = pipeline.await.map_err(|thrown| {
            error!(GpuError, "{}", String::from(thrown.unchecked_ref::<js_sys::Error>().message()))
        })?;
        Ok(with_method(&device, &Closure::once_into_js(move |_: JsValue| pipeline), create))
    }
}
