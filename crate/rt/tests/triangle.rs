//! Traces a triangle on a native adapter, with no window. `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` choose it.

#![cfg(not(target_arch = "wasm32"))]

mod scene;

#[test]
fn a_triangle_has_the_right_pixels() {
    pollster::block_on(scene::check_triangle());
}
