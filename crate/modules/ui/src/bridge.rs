//! Objects of the other wasm modules, as the traits that they implement there.

use std::{cell::RefCell, collections::hash_map::Entry};

use bytemuck::{Pod, pod_collect_to_vec};
use js_sys::Reflect;
use rayfront_error::{Code, Error, Result};
use rayfront_text::{Bitmap, Face, Metrics, Raster, Shaped};
use rayfront_ui::{Backend, Region};
use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;

type Outcome<T> = Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    /// The main module's `RawCompositor`.
    pub type JsCompositor;
    #[wasm_bindgen(method, js_name = epoch)]
    fn js_epoch(this: &JsCompositor) -> u32;
    #[wasm_bindgen(method, catch, js_name = write)]
    fn js_write(this: &JsCompositor, offset: u32, bytes: &[u8]) -> Outcome<()>;
    #[wasm_bindgen(method, catch, js_name = resize)]
    fn js_resize(this: &JsCompositor, size: u32) -> Outcome<()>;
    #[wasm_bindgen(method, catch, js_name = writeSprite)]
    fn js_write_sprite(this: &JsCompositor, region: &[u32], texels: &[u8]) -> Outcome<()>;

    /// A `Font`, whose `raw` throws once it is destroyed.
    pub type JsFont;
    #[wasm_bindgen(method, getter, catch)]
    fn raw(this: &JsFont) -> Outcome<RawFont>;

    /// The text module's.
    type RawFont;
    #[wasm_bindgen(method, catch)]
    fn key(this: &RawFont, settings: &JsValue) -> Outcome<u64>;
    #[wasm_bindgen(method, catch)]
    fn metrics(this: &RawFont, settings: &JsValue) -> Outcome<Vec<u8>>;
    #[wasm_bindgen(method, catch)]
    fn covers(this: &RawFont, settings: &JsValue, text: &str) -> Outcome<bool>;
    #[wasm_bindgen(method, catch)]
    fn shape(this: &RawFont, settings: &JsValue, text: &str, is_rtl: bool, size: f32) -> Outcome<Vec<u8>>;
    #[wasm_bindgen(method, catch)]
    fn draw(
        this: &RawFont,
        settings: &JsValue,
        glyph: u32,
        size: f32,
        stretch: f32,
        shift: f32,
    ) -> Outcome<Vec<u8>>;
}

/// What another module threw, with its code if it has one.
fn caught<T>(outcome: Outcome<T>, otherwise: Code) -> Result<T> {
    outcome.map_err(|thrown| {
        let field = |name: &str| Reflect::get(&thrown, &name.into()).ok()?.as_string();
        let codes = [Code::Destroyed, Code::InvalidArgument, Code::LimitExceeded, Code::OutOfMemory];
        let code = codes.into_iter().find(|code| field("code").as_deref() == Some(code.name()));
        Error::new(code.unwrap_or(otherwise), format_args!("{}", field("message").unwrap_or_default()))
    })
}

impl Backend for JsCompositor {
    fn epoch(&self) -> u32 {
        self.js_epoch()
    }

    fn write(&self, offset: u32, bytes: &[u8]) -> Result<()> {
        caught(self.js_write(offset, bytes), Code::GpuError)
    }

    fn resize(&self, size: u32) -> Result<()> {
        caught(self.js_resize(size), Code::GpuError)
    }

    fn write_sprite(&self, Region { x, y, layer, width, height }: Region, texels: &[u8]) -> Result<()> {
        caught(self.js_write_sprite(&[x, y, layer, width, height], texels), Code::GpuError)
    }
}

pub struct LoadedFace {
    font: JsFont,
    settings: JsValue,
    key: u64,
    metrics: Metrics,
    /// Fallback asks about every grapheme, and each call of the text module is slow.
    covered: RefCell<FxHashMap<char, bool>>,
}

impl LoadedFace {
    pub fn new(font: JsFont, settings: JsValue) -> Result<Self> {
        let face = Self { font, settings, key: 0, metrics: Metrics::default(), covered: RefCell::default() };
        Ok(Self { key: face.call(RawFont::key)?, metrics: face.values(RawFont::metrics)?[0], ..face })
    }

    fn call<T>(&self, method: impl FnOnce(&RawFont, &JsValue) -> Outcome<T>) -> Result<T> {
        caught(self.font.raw().and_then(|raw| method(&raw, &self.settings)), Code::InvalidFile)
    }

    fn values<T: Pod>(&self, method: impl FnOnce(&RawFont, &JsValue) -> Outcome<Vec<u8>>) -> Result<Vec<T>> {
        Ok(pod_collect_to_vec(&self.call(method)?))
    }
}

impl Face for LoadedFace {
    fn key(&self) -> u64 {
        self.key
    }

    fn metrics(&self) -> Result<Metrics> {
        Ok(self.metrics)
    }

    fn covers(&self, text: &str) -> Result<bool> {
        let mut covered = self.covered.borrow_mut();
        for letter in text.chars() {
            let is_covered = match covered.entry(letter) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(free) => *free.insert(
                    self.call(|raw, settings| raw.covers(settings, letter.encode_utf8(&mut [0; 4])))?,
                ),
            };
            if !is_covered {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn shape(&self, text: &str, is_rtl: bool, size: f32) -> Result<Vec<Shaped>> {
        self.values(|raw, settings| raw.shape(settings, text, is_rtl, size))
    }

    fn draw(&self, glyph: u32, _: &str, Raster { size, stretch, shift }: Raster) -> Result<Option<Bitmap>> {
        Ok(Bitmap::from_bytes(&self.call(|raw, settings| raw.draw(settings, glyph, size, stretch, shift))?))
    }
}
