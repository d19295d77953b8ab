//! Widgets, as functions that append items. The caller owns all state.

use std::{ops::Range, rc::Rc};

use rayfront_text::{Align, Layout};

use crate::{Cap, Color, Fill, GlyphMode, Join, List, Rect, Stroke};

const RADIUS: f32 = 5.0;
const GAP: f32 = 8.0;
const KNOB: f32 = 16.0;
const TRACK: f32 = 4.0;

#[derive(Clone, Copy, Default)]
pub struct Look {
    pub background: Color,
    pub border: Color,
    pub text: Color,
    pub accent: Color,
    pub is_hovered: bool,
    pub is_pressed: bool,
    pub is_focused: bool,
    pub is_disabled: bool,
}

impl Look {
    /// Its colours as its state changes them.
    fn resolved(self) -> Self {
        if self.is_disabled {
            let [background, border, text, accent] =
                [self.background, self.border, self.text, self.accent].map(|color| faded(color, 0.45));
            return Self { background, border, text, accent, ..self };
        }
        if !self.is_pressed && !self.is_hovered {
            return self;
        }
        Self {
            background: blend(self.background, self.text, if self.is_pressed { 0.2 } else { 0.1 }),
            ..self
        }
    }
}

/// What a text field shows besides its text. Places are byte offsets.
#[derive(Clone, Default)]
pub struct Editing {
    pub selection: Range<usize>,
    /// What an input method has not committed yet.
    pub composition: Range<usize>,
    pub caret: Option<usize>,
    /// How far the text has moved left.
    pub scroll: f32,
    pub is_placeholder: bool,
}

fn blend(from: Color, to: Color, share: f32) -> Color {
    let [from, to] = [from, to].map(|color| color.to_be_bytes().map(f32::from));
    Color::from_be_bytes(std::array::from_fn(|at| (from[at] + share * (to[at] - from[at])).round() as u8))
}

fn faded(color: Color, opacity: f32) -> Color {
    blend(color & !0xff, color, opacity)
}

/// From 0 to 1, with NaN as 0.
fn share_of(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

impl Rect {
    /// A strip of this height across its middle.
    fn middle(self, height: f32) -> Self {
        self.inset(0.0, (self.height - height) / 2.0)
    }

    /// Where the knob of a slider in this rectangle travels.
    pub fn slider_track(self) -> Self {
        self.inset(KNOB / 2.0, 0.0).middle(TRACK)
    }

    /// Where a text field in this rectangle shows its text.
    pub fn text_area(self) -> Self {
        self.inset(GAP, 1.0)
    }
}

impl List {
    /// Text in the middle of the rectangle's height, cut off at its edges if it is too large.
    pub fn label(&mut self, rect: Rect, text: &Rc<Layout>, align: Align, color: Color) {
        let spare = rect.width - text.width;
        let x = rect.x + spare * if spare < 0.0 { Align::Start } else { align }.share(text.is_rtl);
        self.save();
        if spare < 0.0 || text.height() > rect.height {
            self.clip(rect.rounded(0.0));
        }
        self.text(text, [x, rect.middle(text.height()).y], color, GlyphMode::Grey);
        self.restore();
    }

    pub fn button(&mut self, rect: Rect, text: &Rc<Layout>, look: Look) {
        let look = look.resolved();
        self.plate(rect, RADIUS, look.background, look);
        self.label(rect.inset(GAP / 2.0, 0.0), text, Align::Center, look.text);
    }

    pub fn checkbox(&mut self, rect: Rect, text: &Rc<Layout>, is_checked: bool, look: Look) {
        let (look, side) = (look.resolved(), rect.height.min(KNOB + 2.0));
        let square = Rect { width: side, ..rect.middle(side) };
        self.plate(square, RADIUS - 1.0, if is_checked { look.accent } else { look.background }, look);
        if is_checked {
            let tick = [[0.27, 0.52], [0.43, 0.68], [0.73, 0.34]];
            let tick = tick.map(|[x, y]| [square.x + x * side, square.y + y * side].map(f64::from));
            self.polyline(
                &tick,
                Stroke { cap: Cap::Round, join: Join::Round, ..Stroke::new(side / 9.0, look.text) },
            );
        }
        let rest = Rect { x: rect.x + side + GAP, width: rect.width - side - GAP, ..rect };
        self.label(rest, text, Align::Left, look.text);
    }

    /// `share` is from 0 to 1.
    pub fn slider(&mut self, rect: Rect, share: f32, look: Look) {
        let track = rect.slider_track();
        self.progress_bar(track, share, Look { background: look.border, ..look });
        let (look, center) = (look.resolved(), track.x + share_of(share) * track.width);
        let knob = Rect { x: center - KNOB / 2.0, width: KNOB, ..rect.middle(KNOB) };
        let color =
            if look.is_hovered || look.is_pressed { blend(look.text, look.accent, 0.25) } else { look.text };
        self.plate(knob, KNOB / 2.0, color, look);
    }

    /// `share` is from 0 to 1.
    pub fn progress_bar(&mut self, rect: Rect, share: f32, look: Look) {
        let look = look.resolved();
        self.quad(rect, rect.height / 2.0, look.background);
        self.save();
        self.clip(rect.rounded(rect.height / 2.0));
        self.quad(Rect { width: share_of(share) * rect.width, ..rect }, 0.0, look.accent);
        self.restore();
    }

    pub fn text_field(&mut self, rect: Rect, text: &Rc<Layout>, editing: Editing, look: Look) {
        let (look, area) = (Look { is_pressed: false, ..look }.resolved(), rect.text_area());
        self.plate(rect, RADIUS, look.background, look);
        let (x, y) = (area.x - editing.scroll, rect.middle(text.height()).y);
        self.save();
        self.clip(area.inset(-2.0, 0.0).rounded(0.0));
        for [left, top, right, bottom] in text.boxes(editing.selection) {
            self.quad(Rect::new(x + left, y + top, right - left, bottom - top), 0.0, faded(look.accent, 0.5));
        }
        self.text(
            text,
            [x, y],
            faded(look.text, if editing.is_placeholder { 0.5 } else { 1.0 }),
            GlyphMode::Grey,
        );
        for [left, _, right, bottom] in text.boxes(editing.composition) {
            self.quad(Rect::new(x + left, (y + bottom).round() - 1.0, right - left, 1.0), 0.0, look.text);
        }
        if let Some([left, top]) = editing.caret.map(|place| text.caret(place)) {
            self.quad(Rect::new((x + left).round(), y + top, 1.0, text.line_height), 0.0, look.text);
        }
        self.restore();
    }

    /// A bordered shape, with a ring around it while it has the focus.
    fn plate(&mut self, rect: Rect, radius: f32, color: Color, look: Look) {
        self.fill(
            rect.rounded(radius),
            Fill { color, gradient: None, border_width: 1.0, border_color: look.border },
        );
        if look.is_focused {
            let ring = Fill { border_width: 2.0, border_color: look.accent, ..Fill::default() };
            self.fill(rect.inset(-3.0, -3.0).rounded(radius + 3.0), ring);
        }
    }
}
