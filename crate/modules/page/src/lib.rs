//! The router and the element API. They need no GPU, so they load without the main module.

#[cfg(target_arch = "wasm32")]
mod dom;
#[cfg(target_arch = "wasm32")]
mod router;
pub mod routes;

#[cfg(target_arch = "wasm32")]
fn window() -> rayfront_error::Result<web_sys::Window> {
    web_sys::window()
        .ok_or_else(|| rayfront_error::error!(Unsupported, "there is no page here, only a worker or server"))
}

/// Turns what a browser API threw into an error that says what was being done.
#[cfg(target_arch = "wasm32")]
fn refused(what: &str, subject: &str, thrown: wasm_bindgen::JsValue) -> rayfront_error::Error {
    let reason = String::from(js_sys::Error::from(thrown).message());
    rayfront_error::error!(InvalidArgument, "cannot {what} \"{subject}\": {reason}")
}
