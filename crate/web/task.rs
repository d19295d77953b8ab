//! Async work as JavaScript sees it: a promise, a `signal` and an `onProgress`.

use js_sys::{Function, Object, Promise, Reflect};
use rayfront_error::{Result, ensure};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use crate::options::Options;

pub fn promise<T: Into<JsValue>>(work: impl Future<Output = Result<T>> + 'static) -> Promise {
    let boxed: std::pin::Pin<Box<dyn Future<Output = _>>> = Box::pin(async { Ok(work.await?.into()) });
    wasm_bindgen_futures::future_to_promise(boxed)
}

/// A plain object.
pub fn object(fields: &[(&str, &JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        let _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}

pub struct Task {
    signal: Option<AbortSignal>,
    on_progress: Option<Function>,
}

impl Task {
    pub fn new(options: &Options) -> Result<Self> {
        let signal = options.get("signal", "an AbortSignal", |value| value.dyn_into().ok())?;
        let on_progress = options.get("onProgress", "a function", |value| value.dyn_into().ok())?;
        let task = Self { signal, on_progress };
        task.check()?;
        Ok(task)
    }

    pub fn check(&self) -> Result<()> {
        ensure!(!self.signal.as_ref().is_some_and(AbortSignal::aborted), Aborted, "the signal was aborted");
        Ok(())
    }

    /// Calls JavaScript, so nothing may be borrowed. Fails once the signal is aborted.
    pub fn progress(&self, done: f64, total: f64) -> Result<()> {
        if let Some(callback) = &self.on_progress {
            notify(callback, &object(&[("done", &done.into()), ("total", &total.into())]));
        }
        self.check()
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(error: &JsValue);
}

/// Calls a user's callback. What it throws is reported as an uncaught error, as for an event listener.
pub fn notify(callback: &Function, argument: &JsValue) {
    if let Err(thrown) = callback.call1(&JsValue::UNDEFINED, argument) {
        report_error(&thrown);
    }
}
