//! Reads the queue of numbers in which JavaScript gathers its calls, so that items cross over in batches.

use std::array::from_fn;

use glam::Affine2;
use rayfront_ui::{
    Cap, Color, Editing, Fill, GlyphMode, Gradient, Join, List, Look, Rect, Rounded, Shadow, Stroke,
};
use wasm_bindgen::prelude::*;

use crate::texts::{RawTexts, align, byte_offset};

macro_rules! ops {
    ($($name:ident)+) => {
        /// The numbers that follow each are those that `run` reads, in order.
        #[wasm_bindgen]
        #[derive(Clone, Copy)]
        pub enum Op { $($name),+ }

        const OPS: &[Op] = &[$(Op::$name),+];
    };
}

ops!(Quad Fill Shadow Blur Image Custom Polyline Bezier Text Clear Save Restore Transform Clip
    Label Button Checkbox Slider ProgressBar TextField);

struct Reader<'a>(&'a [f64]);

impl<'a> Reader<'a> {
    #[inline(always)]
    fn word(&mut self) -> f64 {
        self.0.split_off_first().copied().unwrap_or(f64::NAN)
    }

    #[inline(always)]
    fn number(&mut self) -> f32 {
        self.word() as f32
    }

    fn numbers<const N: usize>(&mut self) -> [f32; N] {
        from_fn(|_| self.number())
    }

    #[inline(always)]
    fn color(&mut self) -> Color {
        self.word() as Color
    }

    #[inline(always)]
    fn index(&mut self) -> usize {
        self.word() as usize
    }

    fn flag(&mut self) -> bool {
        self.word() > 0.0
    }

    fn choice<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.index().min(N - 1)]
    }

    /// A length, and that many words.
    fn list(&mut self) -> &'a [f64] {
        let length = self.index();
        self.0.split_off(..length).unwrap_or_default()
    }

    #[inline(always)]
    fn rect(&mut self) -> Rect {
        Rect::new(self.number(), self.number(), self.number(), self.number())
    }

    fn rounded(&mut self) -> Rounded {
        Rounded { rect: self.rect(), radii: self.numbers() }
    }

    fn stroke(&mut self) -> Stroke<'a> {
        Stroke {
            color: self.color(),
            width: self.number(),
            cap: self.choice([Cap::Butt, Cap::Round, Cap::Square]),
            join: self.choice([Join::Miter, Join::Round, Join::Bevel]),
            miter_limit: self.number(),
            dash_offset: self.word(),
            is_closed: self.flag(),
            dashes: self.list(),
        }
    }

    fn look(&mut self) -> Look {
        let [background, border, text, accent] = from_fn(|_| self.color());
        let [is_hovered, is_pressed, is_focused, is_disabled] = from_fn(|_| self.flag());
        Look { background, border, text, accent, is_hovered, is_pressed, is_focused, is_disabled }
    }
}

pub fn run(list: &mut List, words: &[f64], texts: &RawTexts) {
    let next = &mut Reader(words);
    while !next.0.is_empty() {
        match OPS[next.index()] {
            Op::Quad => list.quad(next.rect(), next.number(), next.color()),
            Op::Fill => fill(list, next),
            Op::Shadow => list.shadow(
                next.rounded(),
                Shadow {
                    color: next.color(),
                    offset: next.numbers(),
                    blur: next.number(),
                    spread: next.number(),
                },
            ),
            Op::Blur => list.blur(next.rounded(), next.number()),
            Op::Image => {
                list.image(next.rounded(), next.index() as u32, next.rect(), next.color(), next.flag())
            }
            Op::Custom => {
                list.custom(next.rounded(), next.index() as u32, next.color(), from_fn(|_| next.numbers()))
            }
            op @ (Op::Polyline | Op::Bezier) => {
                let (stroke, points) = (next.stroke(), next.list().as_chunks().0);
                if let Op::Bezier = op { list.bezier(points, stroke) } else { list.polyline(points, stroke) }
            }
            Op::Text => list.text(
                &texts.get(next.index()),
                [next.number(), next.number()],
                next.color(),
                next.choice([GlyphMode::Grey, GlyphMode::Lcd, GlyphMode::Field]),
            ),
            Op::Clear => list.clear(),
            Op::Save => list.save(),
            Op::Restore => list.restore(),
            Op::Transform => list.transform(Affine2::from_cols_array(&next.numbers())),
            Op::Clip => list.clip(next.rounded()),
            Op::Label => list.label(next.rect(), &texts.get(next.index()), align(next.index()), next.color()),
            Op::Button => list.button(next.rect(), &texts.get(next.index()), next.look()),
            Op::Checkbox => list.checkbox(next.rect(), &texts.get(next.index()), next.flag(), next.look()),
            Op::Slider => list.slider(next.rect(), next.number(), next.look()),
            Op::ProgressBar => list.progress_bar(next.rect(), next.number(), next.look()),
            Op::TextField => text_field(list, next, texts),
        }
    }
}

fn fill(list: &mut List, next: &mut Reader) {
    let (shape, color, border_width, border_color) =
        (next.rounded(), next.color(), next.number(), next.color());
    let gradient = match *next.list() {
        [x, y, radius] => Some(Gradient::Radial { center: [x as f32, y as f32], radius: radius as f32 }),
        [a, b, c, d] => Some(Gradient::Linear { from: [a as f32, b as f32], to: [c as f32, d as f32] }),
        _ => None,
    };
    let stops = next.list().as_chunks().0.iter().map(|&[offset, color]| (offset as f32, color as Color));
    let stops: Vec<_> = stops.collect();
    list.fill(
        shape,
        Fill { color, gradient: gradient.map(|it| (it, &stops[..])), border_width, border_color },
    );
}

fn text_field(list: &mut List, next: &mut Reader, texts: &RawTexts) {
    let (rect, text) = (next.rect(), texts.get(next.index()));
    let [anchor, caret, start, end] = from_fn(|_| byte_offset(&text, next.index()));
    let (scroll, is_placeholder, look) = (next.number(), next.flag(), next.look());
    let (selection, caret) = (anchor.min(caret)..anchor.max(caret), look.is_focused.then_some(caret));
    list.text_field(
        rect,
        &text,
        Editing { selection, composition: start..end, caret, scroll, is_placeholder },
        look,
    );
}

/// How far in from the sides of its rectangle a slider's knob stops, and a text field's text starts.
#[wasm_bindgen(js_name = widgetInsets)]
pub fn widget_insets() -> Vec<f32> {
    vec![Rect::default().slider_track().x, Rect::default().text_area().x]
}
