//! Text styles, and the layouts that JavaScript caches by number. Its places in a text count UTF-16 units.

use std::{cell::RefCell, rc::Rc};

use rayfront_error::Result;
use rayfront_text::{Align, Layout, Style};
use wasm_bindgen::prelude::*;

use crate::{
    bridge::{JsFont, LoadedFace},
    system::SystemFace,
};

pub fn align(index: usize) -> Align {
    [Align::Start, Align::End, Align::Left, Align::Center, Align::Right]
        .get(index)
        .copied()
        .unwrap_or_default()
}

pub fn byte_offset(layout: &Layout, mut units: usize) -> usize {
    let past = layout.text().char_indices().find(|(_, letter)| {
        let is_reached = units < letter.len_utf16();
        units = units.saturating_sub(letter.len_utf16());
        is_reached
    });
    past.map_or(layout.text().len(), |(offset, _)| offset)
}

#[wasm_bindgen]
pub struct RawStyle(Style);

#[wasm_bindgen]
impl RawStyle {
    #[wasm_bindgen(constructor)]
    pub fn new(
        size: f32,
        line_height: Option<f32>,
        max_width: Option<f32>,
        letter_spacing: f32,
        alignment: usize,
        is_rtl: Option<bool>,
    ) -> Self {
        Self(Style {
            faces: Vec::new(),
            size,
            line_height,
            max_width,
            letter_spacing,
            align: align(alignment),
            is_rtl,
        })
    }

    #[wasm_bindgen(js_name = addFont)]
    pub fn add_font(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "object")] font: JsFont,
        #[wasm_bindgen(unchecked_param_type = "string")] settings: JsValue,
    ) -> Result<()> {
        self.0.faces.push(Rc::new(LoadedFace::new(font, settings)?));
        Ok(())
    }

    #[wasm_bindgen(js_name = addSystemFont)]
    pub fn add_system_font(&mut self, style: String, family: String) -> Result<()> {
        self.0.faces.push(Rc::new(SystemFace::new(style, family, self.0.letter_spacing == 0.0)?));
        Ok(())
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct RawTexts {
    layouts: RefCell<Vec<Option<Rc<Layout>>>>,
    unused: RefCell<Vec<usize>>,
}

impl RawTexts {
    pub fn get(&self, id: usize) -> Rc<Layout> {
        self.layouts.borrow()[id].clone().expect("JavaScript uses only the layouts that it holds")
    }
}

#[wasm_bindgen]
impl RawTexts {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&self, text: &str, style: &RawStyle) -> Result<usize> {
        let (layout, layouts) =
            (Some(Rc::new(Layout::new(text, &style.0)?)), &mut *self.layouts.borrow_mut());
        let id = self.unused.borrow_mut().pop().unwrap_or(layouts.len());
        layouts.resize(layouts.len().max(id + 1), None);
        layouts[id] = layout;
        Ok(id)
    }

    /// Lists that draw it keep it.
    pub fn remove(&self, id: usize) {
        self.layouts.borrow_mut()[id] = None;
        self.unused.borrow_mut().push(id);
    }

    /// The width, height, baseline and number of lines.
    pub fn measure(&self, id: usize) -> Vec<f32> {
        let layout = self.get(id);
        vec![layout.width, layout.height(), layout.baseline, layout.lines as f32]
    }

    /// The x, y and height of a caret.
    pub fn caret(&self, id: usize, index: usize) -> Vec<f32> {
        let layout = self.get(id);
        let [x, y] = layout.caret(byte_offset(&layout, index));
        vec![x, y, layout.line_height]
    }

    #[wasm_bindgen(js_name = indexAt)]
    pub fn index_at(&self, id: usize, x: f32, y: f32) -> usize {
        let layout = self.get(id);
        layout.text()[..layout.place_at([x, y])].encode_utf16().count()
    }
}
