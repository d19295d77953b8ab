//! Glyphs with colours of their own: COLR versions 0 and 1, and PNG strikes.

use skrifa::{
    GlyphId, MetadataProvider,
    bitmap::{BitmapData, Origin},
    color::{Brush, ColorPainter, ColorStop, CompositeMode, Extend},
    instance::Size,
    raw::types::BoundingBox,
};
use tiny_skia::{
    BlendMode, Color, FillRule, FilterQuality, GradientStop, LinearGradient, Mask, Paint, Path, PathBuilder,
    Pixmap, PixmapPaint, Point, RadialGradient, Rect, Shader, SpreadMode, SweepGradient, Transform,
};

use super::{FontFace, outline};
use crate::{Bitmap, Raster};

pub fn draw(face: &FontFace, glyph: GlyphId, raster: Raster) -> Option<Bitmap> {
    let file = face.font.file();
    let Some(layered) = file.color_glyphs().get(glyph) else { return strike(face, glyph, raster) };
    let scale = raster.size / face.units_per_em();
    let pixels_from_units = Transform::from_row(scale * raster.stretch, 0.0, 0.0, -scale, raster.shift, 0.0);
    let palettes = file.color_palettes();
    let palette = palettes.get(0);
    let palette = palette.as_ref().map_or(&[][..], |palette| palette.colors());
    let paint = |transform, layers| {
        let mut painter =
            Painter { face, palette, transforms: vec![transform], clips: Vec::new(), layers, bounds: None };
        layered.paint(face.location(), &mut painter).ok().map(|()| painter)
    };
    on_canvas(paint(pixels_from_units, Vec::new())?.bounds?, |canvas, shift| {
        Some(
            paint(shift.pre_concat(pixels_from_units), vec![(canvas, BlendMode::SourceOver)])?
                .layers
                .pop()?
                .0,
        )
    })
}

/// Lends `paint` an empty canvas over `bounds`, and the transform to the canvas's pixels.
fn on_canvas(bounds: Rect, paint: impl FnOnce(Pixmap, Transform) -> Option<Pixmap>) -> Option<Bitmap> {
    let bitmap = Bitmap::around([bounds.left(), bounds.top()], [bounds.right(), bounds.bottom()])?;
    let shift = Transform::from_translate(-bitmap.corner[0] as f32, -bitmap.corner[1] as f32);
    Some(Bitmap { pixels: paint(Pixmap::new(bitmap.size[0], bitmap.size[1])?, shift)?.take(), ..bitmap })
}

fn strike(face: &FontFace, glyph: GlyphId, raster: Raster) -> Option<Bitmap> {
    let found = face.font.file().bitmap_strikes().glyph_for_size(Size::new(raster.size), glyph)?;
    let BitmapData::Png(png) = found.data else { return None };
    // The size in the PNG's header, checked before the decoder allocates for it.
    let sides = png.get(16..24)?.as_chunks().0.iter().map(|side| u32::from_be_bytes(*side));
    let image = (sides.max()? <= Bitmap::MAX_SIDE).then(|| Pixmap::decode_png(png).ok())??;
    let (width, height) = (image.width() as f32, image.height() as f32);
    let top = found.inner_bearing_y + if found.placement_origin == Origin::BottomLeft { height } else { 0.0 };
    let (scale, bearing) = (raster.size / found.ppem_y, found.bearing_x * found.ppem_y / face.units_per_em());
    let pixels_from_image = Transform::from_row(scale * raster.stretch, 0.0, 0.0, scale, raster.shift, 0.0)
        .pre_translate(bearing + found.inner_bearing_x, -top);
    on_canvas(Rect::from_xywh(0.0, 0.0, width, height)?.transform(pixels_from_image)?, |mut canvas, shift| {
        // Strikes are large. Filtering reads only nearby pixels, so they shrink by halves.
        let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
        let (mut image, mut transform) = (image, shift.pre_concat(pixels_from_image));
        while transform.sy < 0.5 && image.height() > 1 {
            let mut half = Pixmap::new(image.width().div_ceil(2), image.height().div_ceil(2))?;
            half.draw_pixmap(0, 0, image.as_ref(), &paint, Transform::from_scale(0.5, 0.5), None);
            (image, transform) = (half, transform.pre_scale(2.0, 2.0));
        }
        canvas.draw_pixmap(0, 0, image.as_ref(), &paint, transform, None);
        Some(canvas)
    })
}

/// With no layer to draw on, it only finds the bounds.
struct Painter<'a> {
    face: &'a FontFace,
    palette: &'a [skrifa::color::Color],
    transforms: Vec<Transform>,
    /// In pixels. `None` lets nothing through.
    clips: Vec<Option<Path>>,
    layers: Vec<(Pixmap, BlendMode)>,
    bounds: Option<Rect>,
}

impl Painter<'_> {
    fn transform(&self) -> Transform {
        self.transforms.last().copied().unwrap_or_default()
    }

    /// An index past the palette means the text's colour, which one sprite for all colours cannot follow.
    fn color(&self, index: u16, alpha: f32) -> Color {
        let entry = self.palette.get(usize::from(index));
        let mut color =
            entry.map_or(Color::BLACK, |it| Color::from_rgba8(it.red, it.green, it.blue, it.alpha));
        color.apply_opacity(alpha);
        color
    }

    fn shader(&self, brush: Brush) -> Option<Shader<'static>> {
        let stops = |stops: &[ColorStop]| {
            stops
                .iter()
                .map(|it| GradientStop::new(it.offset, self.color(it.palette_index, it.alpha)))
                .collect()
        };
        let spread = |extend| match extend {
            Extend::Repeat => SpreadMode::Repeat,
            Extend::Reflect => SpreadMode::Reflect,
            _ => SpreadMode::Pad,
        };
        let (at, transform) =
            (|it: skrifa::raw::types::Point<f32>| Point::from_xy(it.x, it.y), self.transform());
        match brush {
            Brush::Solid { palette_index, alpha } => {
                Some(Shader::SolidColor(self.color(palette_index, alpha)))
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                LinearGradient::new(at(p0), at(p1), stops(color_stops), spread(extend), transform)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let (r0, r1) = (r0.max(0.0), r1.max(0.0));
                RadialGradient::new(at(c0), r0, at(c1), r1, stops(color_stops), spread(extend), transform)
            }
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                // skrifa's angles are clockwise in a space with y up.
                let (center, flipped) = (Point::from_xy(c0.x, -c0.y), transform.pre_scale(1.0, -1.0));
                SweepGradient::new(
                    center,
                    start_angle,
                    end_angle,
                    stops(color_stops),
                    spread(extend),
                    flipped,
                )
            }
        }
    }

    fn fill_clips(&mut self, brush: Brush) -> Option<()> {
        let clips = self.clips.iter().map(Option::as_ref).collect::<Option<Vec<_>>>()?;
        let (shape, outer) = clips.split_last()?;
        let bounds =
            outer.iter().try_fold(shape.bounds(), |bounds, clip| bounds.intersect(&clip.bounds()))?;
        self.bounds = self.bounds.map_or(Some(bounds), |known| known.join(&bounds));
        let paint = Paint { shader: self.shader(brush)?, ..Paint::default() };
        let (canvas, _) = self.layers.last_mut()?;
        let mut mask = None;
        if let Some((first, rest)) = outer.split_first() {
            let mask = mask.insert(Mask::new(canvas.width(), canvas.height())?);
            mask.fill_path(first, FillRule::Winding, true, Transform::identity());
            rest.iter()
                .for_each(|clip| mask.intersect_path(clip, FillRule::Winding, true, Transform::identity()));
        }
        canvas.fill_path(shape, &paint, FillRule::Winding, Transform::identity(), mask.as_ref());
        Some(())
    }

    fn push_clip(&mut self, path: Option<Path>) {
        self.clips.push(path.and_then(|path| path.transform(self.transform())));
    }
}

impl ColorPainter for Painter<'_> {
    fn push_transform(&mut self, it: skrifa::color::Transform) {
        self.transforms
            .push(self.transform().pre_concat(Transform::from_row(it.xx, it.yx, it.xy, it.yy, it.dx, it.dy)));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.push_clip(outline::path(self.face, glyph, (Size::unscaled(), self.face.location()).into()));
    }

    fn push_clip_box(&mut self, it: BoundingBox<f32>) {
        self.push_clip(Rect::from_ltrb(it.x_min, it.y_min, it.x_max, it.y_max).map(PathBuilder::from_rect));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush) {
        self.fill_clips(brush);
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        let layer = self.layers.last().and_then(|(below, _)| Pixmap::new(below.width(), below.height()));
        self.layers
            .extend(layer.map(|layer| (layer, BLEND_MODES.get(mode as usize).copied().unwrap_or_default())));
    }

    fn pop_layer(&mut self) {
        if let Some(((layer, blend_mode), (below, _))) = self.layers.pop().zip(self.layers.last_mut()) {
            let paint = PixmapPaint { blend_mode, ..PixmapPaint::default() };
            below.draw_pixmap(0, 0, layer.as_ref(), &paint, Transform::identity(), None);
        }
    }
}

/// By their numbers in the COLR table.
#[rustfmt::skip]
const BLEND_MODES: [BlendMode; 28] = {
    use BlendMode::*;
    [
        Clear, Source, Destination, SourceOver, DestinationOver, SourceIn, DestinationIn, SourceOut, DestinationOut,
        SourceAtop, DestinationAtop, Xor, Plus, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
        SoftLight, Difference, Exclusion, Multiply, Hue, Saturation, Color, Luminosity,
    ]
};
