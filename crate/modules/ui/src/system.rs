//! The browser's own fonts, through a 2D canvas. A canvas hides its glyphs, so the units here are graphemes, and
//! whole words in scripts whose letters join or change places.

use std::{
    cell::RefCell,
    ops::{Range, RangeInclusive},
};

use js_sys::{Object, Reflect};
use rayfront_error::{Result, ensure, error};
use rayfront_text::{Bitmap, Face, Metrics, Raster, Shaped, key_of};
use rustc_hash::FxHashMap;
use unicode_segmentation::UnicodeSegmentation;
use wasm_bindgen::prelude::*;
use web_sys::{OffscreenCanvas, OffscreenCanvasRenderingContext2d as Context, TextMetrics};

/// Arabic to Myanmar, with the scripts of India between; Khmer to Batak; Javanese and its neighbours.
const JOINING: [RangeInclusive<char>; 3] =
    ['\u{600}'..='\u{109f}', '\u{1780}'..='\u{1bff}', '\u{a800}'..='\u{abff}'];
/// Longer units are cut, so that each fits the atlas at a fair size.
const MAX_UNIT_BYTES: usize = 96;
const MAX_CACHED_WIDTHS: usize = 1 << 16;
const RTL: u32 = Shaped::WHOLE_CLUSTER + 1;

struct Canvas {
    context: Context,
    /// The key and size of the face that the context has.
    font: Option<(u64, f32)>,
    widths: FxHashMap<u64, f32>,
}

thread_local! {
    static CANVAS: RefCell<Option<Canvas>> = RefCell::new(Canvas::new());
}

impl Canvas {
    fn new() -> Option<Self> {
        let options = Object::new();
        Reflect::set(&options, &"willReadFrequently".into(), &true.into()).ok()?;
        let context =
            OffscreenCanvas::new(64, 64).ok()?.get_context_with_context_options("2d", &options).ok()??;
        Some(Self { context: context.unchecked_into(), font: None, widths: FxHashMap::default() })
    }

    fn lend<T>(work: impl FnOnce(&mut Self) -> Option<T>) -> Result<T> {
        let outcome = CANVAS.with_borrow_mut(|canvas| work(canvas.as_mut()?));
        outcome.ok_or_else(|| error!(Unsupported, "the browser's fonts need a 2D canvas that can be read"))
    }

    fn choose(&mut self, face: &SystemFace, size: f32) -> &Context {
        if self.font.replace((face.key, size)) != Some((face.key, size)) {
            // In thousandths, which spares the module the code that formats floats.
            self.context.set_font(&format!("{} {}e-3px {}", face.style, (size * 1e3) as u32, face.family));
        }
        &self.context
    }

    fn measure(&mut self, face: &SystemFace, size: f32, text: &str) -> Option<TextMetrics> {
        self.choose(face, size).measure_text(text).ok()
    }

    /// In ems.
    fn width(&mut self, face: &SystemFace, size: f32, text: &str) -> Option<f32> {
        let key = key_of((face.key, size.to_bits(), text));
        if let Some(known) = self.widths.get(&key) {
            return Some(*known);
        }
        if self.widths.len() == MAX_CACHED_WIDTHS {
            self.widths.clear();
        }
        let width = self.measure(face, size, text)?.width() as f32 / size;
        Some(*self.widths.entry(key).or_insert(width))
    }

    /// Straight RGBA.
    fn paint(
        &mut self,
        face: &SystemFace,
        text: &str,
        is_rtl: bool,
        raster: Raster,
        bitmap: &Bitmap,
    ) -> Option<Vec<u8>> {
        let (canvas, [width, height]) = (self.context.canvas(), bitmap.size);
        if width > canvas.width() || height > canvas.height() {
            canvas.set_width(width.max(canvas.width()).next_power_of_two());
            canvas.set_height(height.max(canvas.height()).next_power_of_two());
            self.font = None;
        }
        let (context, [left, top]) = (self.choose(face, raster.size), bitmap.corner.map(f64::from));
        context.clear_rect(0.0, 0.0, width.into(), height.into());
        context
            .set_transform(raster.stretch.into(), 0.0, 0.0, 1.0, f64::from(raster.shift) - left, -top)
            .ok()?;
        // Right-to-left marks around a bracket mirror it.
        let mark = if is_rtl { "\u{200f}" } else { "" };
        context.fill_text(&[mark, text, mark].concat(), 0.0, 0.0).ok()?;
        context.reset_transform().ok()?;
        Some(context.get_image_data(0.0, 0.0, width.into(), height.into()).ok()?.data().0)
    }
}

pub struct SystemFace {
    key: u64,
    /// The CSS before the size, and after it.
    style: String,
    family: String,
    has_ligatures: bool,
    metrics: Metrics,
}

impl SystemFace {
    pub fn new(style: String, family: String, has_ligatures: bool) -> Result<Self> {
        const SIZE: f32 = 1000.0;
        let face = Self {
            key: key_of((&style, &family)),
            style,
            family,
            has_ligatures,
            metrics: Metrics::default(),
        };
        let (is_taken, measured) = Canvas::lend(|canvas| {
            // A canvas keeps its font when it is given one that it cannot parse.
            canvas.context.set_font("1px serif");
            canvas.font = None;
            let measured = canvas.measure(&face, SIZE, "x")?;
            Some((canvas.context.font() != "1px serif", measured))
        })?;
        ensure!(is_taken, InvalidArgument, "`font` is not a list of CSS font families: {}", face.family);
        let [ascent, descent] = [measured.font_bounding_box_ascent(), measured.font_bounding_box_descent()]
            .map(|it| it as f32 / SIZE);
        Ok(Self { metrics: Metrics { ascent, descent, line_gap: 0.0 }, ..face })
    }

    fn units(&self, text: &str) -> Vec<Range<usize>> {
        let joins = |text: &str| text.starts_with(|first| JOINING.iter().any(|range| range.contains(&first)));
        let mut units: Vec<Range<usize>> = Vec::new();
        for (start, grapheme) in text.grapheme_indices(true) {
            let is_ligature = |before| {
                self.has_ligatures && matches!((before, grapheme), ("f", "f") | ("f" | "ff", "i" | "l"))
            };
            let continues = |before| is_ligature(before) || joins(before) && joins(grapheme);
            match units.last_mut() {
                Some(unit) if unit.len() < MAX_UNIT_BYTES && continues(&text[unit.clone()]) => {
                    unit.end += grapheme.len()
                }
                _ => units.push(start..start + grapheme.len()),
            }
        }
        units
    }
}

impl Face for SystemFace {
    fn key(&self) -> u64 {
        self.key
    }

    fn metrics(&self) -> Result<Metrics> {
        Ok(self.metrics)
    }

    fn covers(&self, _: &str) -> Result<bool> {
        Ok(true)
    }

    fn shape(&self, text: &str, is_rtl: bool, size: f32) -> Result<Vec<Shaped>> {
        // Beyond these sizes spacing only scales, and browsers clamp the size.
        let (units, size) = (self.units(text), size.clamp(8.0, 256.0).round());
        let glyph = if is_rtl { RTL } else { Shaped::WHOLE_CLUSTER };
        Canvas::lend(|canvas| {
            let mut width = |bytes: Range<usize>| canvas.width(self, size, &text[bytes]);
            let shaped = units.iter().enumerate().map(|(at, unit)| {
                // What a pair takes beyond its second letter has the kerning in it.
                let kerns = |next: &&Range<usize>| {
                    !is_rtl && text[unit.start..next.end].chars().all(|it| it < '\u{590}')
                };
                let advance = match units.get(at + 1).filter(kerns) {
                    Some(next) => width(unit.start..next.end)? - width(next.clone())?,
                    None => width(unit.clone())?,
                };
                Some(Shaped { glyph, cluster: unit.start as u32, advance, offset: [0.0; 2] })
            });
            shaped.collect()
        })
    }

    fn draw(&self, glyph: u32, text: &str, raster: Raster) -> Result<Option<Bitmap>> {
        let ink = Canvas::lend(|canvas| canvas.measure(self, raster.size, text))?;
        let (left, right) = (-ink.actual_bounding_box_left(), ink.actual_bounding_box_right());
        // A mirrored bracket's ink lies elsewhere in its advance.
        let (left, right) =
            if glyph == RTL { (left.min(0.0), right.max(ink.width())) } else { (left, right) };
        let [left, right] = [left - 1.0, right + 1.0].map(|x| x as f32 * raster.stretch + raster.shift);
        let [top, bottom] =
            [-ink.actual_bounding_box_ascent() - 1.0, ink.actual_bounding_box_descent() + 1.0];
        let Some(bitmap) = Bitmap::around([left, top as f32], [right, bottom as f32]) else {
            return Ok(None);
        };

        let bytes = Canvas::lend(|canvas| canvas.paint(self, text, glyph == RTL, raster, &bitmap))?;
        let pixels = bytes.as_chunks().0.iter();
        let premultiplied = |&[r, g, b, a]: &[u8; 4]| {
            [r, g, b, 255].map(|it| ((u16::from(it) * u16::from(a) + 127) / 255) as u8)
        };
        // The ink is black, so any colour is the glyph's own.
        let pixels = match pixels.clone().any(|[r, g, b, _]| r | g | b != 0) {
            true => pixels.flat_map(premultiplied).collect(),
            false => pixels.map(|pixel| pixel[3]).collect(),
        };
        Ok(Some(Bitmap { pixels, ..bitmap }))
    }
}
