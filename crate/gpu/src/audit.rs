//! Asks a browser whether each allocation worked. Its event for a failure may come after the readback that the
//! failure spoiled, and zeros would pass for a result. A native device reports during the call.
//!
//! The answers are chained as promises, so that waiting for them takes no wasm memory.

use std::cell::RefCell;

use js_sys::{Array, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    type Device;
    #[wasm_bindgen(method, js_name = pushErrorScope)]
    fn push_error_scope(this: &Device, filter: &str);
    #[wasm_bindgen(method, js_name = popErrorScope)]
    fn pop_error_scope(this: &Device) -> Promise;

    #[derive(Clone)]
    type Promise;
    #[wasm_bindgen(static_method_of = Promise)]
    fn all(promises: &Array) -> Promise;
    #[wasm_bindgen(method)]
    fn then(this: &Promise, fulfilled: &JsValue, rejected: &JsValue) -> Promise;
}

pub(crate) struct Audit {
    /// Takes the answers for the earlier allocations and for the last.
    judge: JsValue,
    answered: RefCell<Promise>,
}

impl Audit {
    pub fn new(on_failure: impl Fn() + 'static) -> Self {
        let judge = move |answers: JsValue| {
            if Reflect::get_u32(&answers, 1).is_ok_and(|error| error.is_object()) {
                on_failure();
            }
        };
        Self {
            judge: Closure::<dyn Fn(JsValue)>::new(judge).into_js_value(),
            answered: Promise::all(&Array::new()).into(),
        }
    }

    pub fn allocate<T>(&self, device: &wgpu::Device, make: impl FnOnce() -> T) -> T {
        let device: Device = device.as_webgpu().map(JsValue::from).unwrap_or_default().unchecked_into();
        device.push_error_scope("out-of-memory");
        let made = make();
        let answers = Promise::all(&Array::of2(&self.answered.borrow(), &device.pop_error_scope()));
        self.answered.replace(answers.then(&self.judge, &self.judge));
        made
    }

    /// Ends once every failure so far has been passed on.
    pub fn answered(&self) -> impl Future<Output = ()> + use<> {
        let all = self.answered.borrow().clone().unchecked_into::<js_sys::Promise>();
        async { drop(JsFuture::from(all).await) }
    }
}
