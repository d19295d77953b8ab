//! The items that are rounded rectangles.

use crate::{
    Color, List, Rect, Rounded,
    geometry::{length, number},
    list::Break,
    wgsl::*,
};

pub enum Gradient {
    /// Points are from the quad's top left.
    Linear {
        from: [f32; 2],
        to: [f32; 2],
    },
    Radial {
        center: [f32; 2],
        radius: f32,
    },
}

#[derive(Default)]
pub struct Fill<'a> {
    pub color: Color,
    /// It takes the place of `color`. The stops are offsets from 0 to 1, with their colours.
    pub gradient: Option<(Gradient, &'a [(f32, Color)])>,
    /// A border lies inside the edge, over the fill.
    pub border_width: f32,
    pub border_color: Color,
}

/// As CSS's `box-shadow`, so it does not show inside the box that casts it.
#[derive(Clone, Copy, Default)]
pub struct Shadow {
    pub color: Color,
    pub offset: [f32; 2],
    /// Twice the standard deviation.
    pub blur: f32,
    pub spread: f32,
}

impl List {
    #[inline]
    pub fn quad(&mut self, rect: Rect, radius: f32, color: Color) {
        self.quads(1, |_| (rect, radius, color));
    }

    /// `quad` gives the rectangle, radius and colour for each index.
    #[inline]
    pub fn quads(&mut self, count: usize, quad: impl Fn(usize) -> (Rect, f32, Color)) {
        if !self.has_room(count) {
            return;
        }
        let head = RT_UI_PLAIN | self.state_bits();
        self.items.reserve(count);
        for index in 0..count {
            let (rect, radius, color) = quad(index);
            let Some(rect @ [left, top, right, bottom]) = rect.edges() else { continue };
            let radius = length(radius).clamp(0.0, (right - left) / 2.0).clamp(0.0, (bottom - top) / 2.0);
            self.items.push(RtUiItem { rect, color, head, value: radius.to_bits(), detail: 0 });
        }
    }

    pub fn fill(&mut self, shape: Rounded, fill: Fill) {
        let Some((rect, radii)) = shape.resolve() else { return };
        let mut style = RtUiStyle {
            radii,
            width: length(fill.border_width),
            color: fill.border_color,
            ..Default::default()
        };
        let Some((gradient, stops)) = fill.gradient else {
            return self.push_styled(RT_UI_STYLED, rect, fill.color, style);
        };
        (style.variant, style.geometry) = match gradient {
            Gradient::Linear { from, to } => (RT_UI_LINEAR, [from[0], from[1], to[0], to[1]].map(number)),
            Gradient::Radial { center: [x, y], radius } => (RT_UI_RADIAL, [x, y, radius, 0.0].map(number)),
        };
        style.count = stops.len() as u32;
        if self.has_room(1 + stops.len()) {
            self.push_styled(RT_UI_STYLED, rect, fill.color, style);
            // As in CSS, a stop cannot lie before the one before it.
            let mut width = f32::MIN;
            for &(offset, color) in stops {
                width = width.max(number(offset));
                self.styles.push(RtUiStyle { width, color, ..Default::default() });
            }
        }
    }

    pub fn shadow(&mut self, caster: Rounded, Shadow { color, offset: [x, y], blur, spread }: Shadow) {
        let Some((geometry, extra)) = caster.resolve() else { return };
        let grown = caster.rect.inset(-spread, -spread);
        let radii = extra.map(|radius| if radius > 0.0 { radius + spread } else { 0.0 });
        let cast = Rounded { rect: Rect { x: grown.x + x, y: grown.y + y, ..grown }, radii };
        let Some((rect, radii)) = cast.resolve() else { return };
        let style = RtUiStyle { radii, geometry, extra, width: length(blur) / 2.0, ..Default::default() };
        self.push_styled(RT_UI_SHADOW, rect, color, style);
    }

    /// Blurs all that lies behind `shape`. `sigma` is the standard deviation, as in CSS's `blur()`.
    pub fn blur(&mut self, shape: Rounded, sigma: f32) {
        let Some((edges, radii)) = shape.resolve().filter(|_| sigma > 0.0) else { return };
        self.add_break(Break::Backdrop { edges, transform: self.list_from_local(), sigma });
        self.push_styled(RT_UI_BACKDROP, edges, 0, RtUiStyle { radii, ..Default::default() });
    }

    /// `slot` is from [`crate::Compositor::add_image`], and `part` is in texels.
    pub fn image(&mut self, shape: Rounded, slot: u32, part: Rect, tint: Color, is_pixelated: bool) {
        let Some(((rect, radii), geometry)) = shape.resolve().zip(part.edges()) else { return };
        let style =
            RtUiStyle { radii, geometry, variant: slot, count: is_pixelated.into(), ..Default::default() };
        self.push_styled(RT_UI_IMAGE, rect, tint, style);
    }

    /// An item that the `shadeItem` of the compositor's program colours.
    pub fn custom(&mut self, shape: Rounded, kind: u32, color: Color, values: [[f32; 4]; 2]) {
        let Some((rect, radii)) = shape.resolve() else { return };
        let [geometry, extra] = values.map(|values| values.map(number));
        let style = RtUiStyle { radii, geometry, extra, variant: kind, ..Default::default() };
        self.push_styled(RT_UI_CUSTOM, rect, color, style);
    }
}
