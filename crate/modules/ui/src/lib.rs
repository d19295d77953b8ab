//! The half of the UI that needs no GPU. It calls the compositor in the main module, and fonts in the text
//! module, through JavaScript.

#![cfg(target_arch = "wasm32")]

mod bridge;
mod commands;
mod system;
mod texts;

use std::{cell::RefCell, rc::Rc};

use rayfront_error::{Result, ensure};
use rayfront_ui::{List, Planner, Rect, Statistics};
use wasm_bindgen::prelude::*;

use crate::{bridge::JsCompositor, texts::RawTexts};

#[wasm_bindgen]
pub struct RawList(Rc<RefCell<List>>);

#[wasm_bindgen]
impl RawList {
    #[wasm_bindgen(constructor)]
    pub fn new(is_group: bool) -> Self {
        Self(Rc::new(RefCell::new(List::new(is_group))))
    }

    /// Runs a queue of commands: each an `Op` and its numbers.
    pub fn run(&self, words: &[f64], texts: &RawTexts) {
        commands::run(&mut self.0.borrow_mut(), words, texts);
    }

    /// `radii` and `colors` have one value for all, or one for each. `is_rgba` says that the colours are bytes in
    /// that order, and not numbers.
    pub fn quads(&self, rects: &[f32], radii: &[f32], colors: &[u32], is_rgba: bool) -> Result<()> {
        let (rects, rest) = rects.as_chunks();
        ensure!(rest.is_empty(), InvalidArgument, "`rects` must have four numbers for each quad");
        let step = |name, length: usize| {
            let count = rects.len();
            ensure!(
                length == 1 || length >= count,
                InvalidArgument,
                "there are {count} quads and {length} {name}"
            );
            Result::Ok(usize::from(length > 1))
        };
        let steps = (step("radii", radii.len())?, step("colours", colors.len())?);
        self.0.borrow_mut().quads(rects.len(), |index| {
            let ([x, y, width, height], color) = (rects[index], colors[index * steps.1]);
            (
                Rect { x, y, width, height },
                radii[index * steps.0],
                if is_rgba { color.swap_bytes() } else { color },
            )
        });
        Ok(())
    }

    pub fn group(&self, group: &RawList) {
        self.0.borrow_mut().group(&group.0);
    }

    /// The present transform and its inverse, then the corners of what the clips let through.
    pub fn scope(&self) -> Vec<f32> {
        let list = self.0.borrow();
        let transform = list.list_from_local();
        let [low, high] = list.visible().map(|corner| corner.to_array());
        [&transform.to_cols_array()[..], &transform.inverse().to_cols_array(), &low, &high].concat()
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct RawPlanner(RefCell<Planner>);

#[wasm_bindgen]
impl RawPlanner {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Uploads through `compositor`, and returns the passes for it.
    pub fn plan(
        &self,
        list: &RawList,
        width: u32,
        height: u32,
        ratio: f32,
        #[wasm_bindgen(unchecked_param_type = "object")] compositor: &JsCompositor,
    ) -> Result<Vec<u32>> {
        let passes = self.0.borrow_mut().plan(&list.0, [width, height], ratio, compositor)?;
        Ok(bytemuck::cast_slice(&passes).into())
    }

    pub fn statistics(&self) -> Vec<f64> {
        let Statistics { items, passes, uploaded_bytes, atlas_glyphs, atlas_pages } =
            self.0.borrow().statistics;
        vec![items.into(), passes.into(), uploaded_bytes as f64, atlas_glyphs.into(), atlas_pages.into()]
    }
}

#[wasm_bindgen(js_name = memoryBytes)]
pub fn memory_bytes() -> f64 {
    core::arch::wasm32::memory_size::<0>() as f64 * 65536.0
}
