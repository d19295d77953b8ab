//! Colour strings are sRGB, as in CSS. Colour arrays are linear.

use rayfront_error::Result;
use wasm_bindgen::prelude::*;
use web_sys::{OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use crate::options::Options;

pub fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.0031308 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

fn map_rgb([r, g, b, a]: [f32; 4], map: fn(f32) -> f32) -> [f32; 4] {
    [map(r), map(g), map(b), a]
}

impl Options {
    /// Linear RGBA with straight alpha, from a CSS colour or from three or four numbers.
    pub fn color(&self, name: &str) -> Result<Option<[f32; 4]>> {
        let expected = "a CSS colour, or three or four linear numbers";
        if self.value(name).is_some_and(|value| value.is_string()) {
            return self
                .get(name, expected, |text| Some(map_rgb(parse(&text.as_string()?)?, linear_from_srgb)));
        }
        match self.numbers(name).as_ref().map(Option::as_deref) {
            Ok(None) => Ok(None),
            Ok(Some(&[r, g, b])) => Ok(Some([r, g, b, 1.0].map(|it| it as f32))),
            Ok(Some(&[r, g, b, a])) => Ok(Some([r, g, b, a].map(|it| it as f32))),
            _ => Err(self.invalid(name, expected)),
        }
    }

    /// As a frame holds it: sRGB-encoded, then premultiplied.
    pub fn frame_color(&self, name: &str) -> Result<Option<[f32; 4]>> {
        Ok(self.color(name)?.map(|color| {
            let [r, g, b, a] = map_rgb(color, srgb_from_linear).map(|it| it.clamp(0.0, 1.0));
            [r * a, g * a, b * a, a]
        }))
    }
}

thread_local! {
    static SWATCH: Option<OffscreenCanvasRenderingContext2d> = {
        let options = js_sys::Object::new();
        let _ = js_sys::Reflect::set(&options, &"willReadFrequently".into(), &true.into());
        let canvas = OffscreenCanvas::new(1, 1).ok();
        canvas.and_then(|it| it.get_context_with_context_options("2d", &options).ok()?).map(JsCast::unchecked_into)
    };
}

/// sRGB-encoded RGBA with straight alpha. The browser paints it, so every CSS syntax works at no download cost.
pub fn parse(text: &str) -> Option<[f32; 4]> {
    SWATCH.with(|swatch| {
        let swatch = swatch.as_ref()?;
        // A canvas ignores a style that it cannot parse, so start from one that is not a string.
        swatch.set_fill_style_canvas_gradient(&swatch.create_linear_gradient(0.0, 0.0, 1.0, 1.0));
        swatch.set_fill_style_str(text);
        swatch.fill_style().as_string()?;
        swatch.clear_rect(0.0, 0.0, 1.0, 1.0);
        swatch.fill_rect(0.0, 0.0, 1.0, 1.0);
        let bytes: [u8; 4] = swatch.get_image_data(0.0, 0.0, 1.0, 1.0).ok()?.data().0.try_into().ok()?;
        Some(bytes.map(|byte| f32::from(byte) / 255.0))
    })
}
