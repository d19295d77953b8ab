//! Traces a triangle through the Rust API, in a browser.

#![cfg(target_arch = "wasm32")]

#[path = "../crate/rt/tests/scene/mod.rs"]
mod scene;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test::wasm_bindgen_test]
async fn a_triangle_has_the_right_pixels() {
    scene::check_triangle().await;
}
