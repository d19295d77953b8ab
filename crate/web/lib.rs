//! The browser bindings of the main module.
//!
//! Each `Raw` type wraps a shared handle and takes only `&self`, so JavaScript may call any method from any
//! callback. The TypeScript classes in `www/lib` own these and are what users see.

#![cfg(target_arch = "wasm32")]

mod accel;
mod bindings;
mod buffer;
mod color;
mod compute;
mod controls;
mod gpu;
mod heap;
mod input;
mod listeners;
mod options;
mod pathtracer;
mod picture;
mod pipeline;
mod rows;
mod scene;
mod shader;
mod styles;
mod task;
mod texture;
mod ui;
pub mod window;

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    // A release build has no panic messages.
    #[cfg(debug_assertions)]
    console_error_panic_hook::set_once();
}
