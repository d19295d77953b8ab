//! Glyphs of one colour.

use skrifa::{
    GlyphId, MetadataProvider,
    instance::Size,
    outline::{
        DrawSettings, Engine, GlyphStyles, HintingInstance, HintingOptions, OutlineGlyphFormat, OutlinePen,
        SmoothMode, Target,
    },
};
use tiny_skia::{Path, PathBuilder, PathSegment, Point, Transform};
use zeno::{Command, Mask};

use super::FontFace;
use crate::{Bitmap, Raster};

/// Up to this many pixels to the em, horizontal edges move onto pixel boundaries, which keeps small text sharp.
const LARGEST_HINTED: f32 = 32.0;
const CACHED_HINTERS: usize = 8;

pub fn draw(face: &FontFace, glyph: GlyphId, Raster { size, stretch, shift }: Raster) -> Option<Bitmap> {
    let hinted = (size <= LARGEST_HINTED).then(|| hinted(face, glyph, size)).flatten();
    let outline = hinted.or_else(|| path(face, glyph, (Size::new(size), face.location()).into()))?;
    let outline = outline.transform(Transform::from_row(stretch, 0.0, 0.0, -1.0, shift, 0.0))?;
    let bounds = outline.bounds();
    let mut bitmap = Bitmap::around([bounds.left(), bounds.top()], [bounds.right(), bounds.bottom()])?;

    // zeno finds the exact area that is covered, where tiny-skia would take four samples down a pixel.
    let [left, top] = bitmap.corner.map(|it| it as f32);
    let at = |point: Point| zeno::Point::new(point.x - left, point.y - top);
    let commands = outline.segments().map(|segment| match segment {
        PathSegment::MoveTo(to) => Command::MoveTo(at(to)),
        PathSegment::LineTo(to) => Command::LineTo(at(to)),
        PathSegment::QuadTo(control, to) => Command::QuadTo(at(control), at(to)),
        PathSegment::CubicTo(first, second, to) => Command::CurveTo(at(first), at(second), at(to)),
        PathSegment::Close => Command::Close,
    });
    bitmap.pixels = Mask::new(&commands.collect::<Vec<_>>()).size(bitmap.size[0], bitmap.size[1]).render().0;
    Some(bitmap)
}

/// Hinted up and down only, so that the glyph can still sit anywhere along a line.
fn hinted(face: &FontFace, glyph: GlyphId, size: f32) -> Option<Path> {
    let (mut hinters, size) = (face.hinters.borrow_mut(), Size::new(size));
    if !hinters.iter().any(|hinter| hinter.size() == size) {
        let outlines = face.font.file().outline_glyphs();
        // As in FreeType's light mode: CFF's own hints suit it, and TrueType's were often written for another.
        let engine = match outlines.format() {
            Some(OutlineGlyphFormat::Cff | OutlineGlyphFormat::Cff2) => Engine::Interpreter,
            _ => Engine::Auto(Some(face.font.styles.get_or_init(|| GlyphStyles::new(&outlines)).clone())),
        };
        let options = HintingOptions {
            engine,
            target: Target::Smooth {
                mode: SmoothMode::Light,
                symmetric_rendering: true,
                preserve_linear_metrics: true,
            },
        };
        hinters.truncate(CACHED_HINTERS - 1);
        hinters.insert(0, HintingInstance::new(&outlines, size, face.location(), options).ok()?);
    }
    path(face, glyph, hinters.iter().find(|hinter| hinter.size() == size)?.into())
}

/// With y up.
pub fn path(face: &FontFace, glyph: GlyphId, settings: DrawSettings) -> Option<Path> {
    let mut pen = Pen(PathBuilder::new());
    face.font.file().outline_glyphs().get(glyph)?.draw(settings, &mut pen).ok()?;
    pen.0.finish()
}

struct Pen(PathBuilder);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.quad_to(cx, cy, x, y);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.0.cubic_to(cx0, cy0, cx1, cy1, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
