//! Places the glyphs of a text: lines, their alignment, and the order of mixed directions.

use std::{ops::Range, rc::Rc};

use rayfront_error::{Result, ensure};
use unicode_bidi::ParagraphBidiInfo;

use crate::{Face, MAX_SPRITE_SIDE, Shaped, clusters::Paragraph, key_of};

const MAX_TEXT_BYTES: usize = 1 << 22;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Align {
    /// The side that the paragraph's direction starts from.
    #[default]
    Start,
    End,
    Left,
    Center,
    Right,
}

impl Align {
    /// How much of the spare room is to the left.
    pub fn share(self, is_rtl: bool) -> f32 {
        match (self, is_rtl) {
            (Self::Left, _) | (Self::Start, false) | (Self::End, true) => 0.0,
            (Self::Center, _) => 0.5,
            _ => 1.0,
        }
    }
}

/// Lengths are pixels.
#[derive(Clone)]
pub struct Style {
    /// Each grapheme takes the first that covers it. The first of all sets the height of a line.
    pub faces: Vec<Rc<dyn Face>>,
    pub size: f32,
    /// As a multiple of `size`. `None` takes the face's own.
    pub line_height: Option<f32>,
    pub max_width: Option<f32>,
    pub letter_spacing: f32,
    pub align: Align,
    /// `None` lets each paragraph's first strong letter decide.
    pub is_rtl: Option<bool>,
}

impl Style {
    pub fn new(faces: Vec<Rc<dyn Face>>, size: f32) -> Self {
        let (line_height, max_width, letter_spacing, align, is_rtl) = Default::default();
        Self { faces, size, line_height, max_width, letter_spacing, align, is_rtl }
    }
}

pub struct Glyph {
    /// Equal for glyphs that look the same at the same size.
    pub key: u64,
    /// On the baseline, from the top left of the text.
    pub origin: [f32; 2],
    /// The most texels to the em at which it is sure to fit in a sprite.
    pub largest_size: f32,
    pub(crate) id: u32,
    pub(crate) face: u32,
    pub(crate) bytes: Range<u32>,
}

/// Where a cluster lies.
pub(crate) struct Cell {
    pub bytes: Range<usize>,
    pub left: f32,
    pub width: f32,
    pub line: u32,
    pub is_rtl: bool,
}

/// A text, shaped and placed. Lengths are pixels from its top left.
pub struct Layout {
    pub(crate) text: Box<str>,
    pub(crate) faces: Vec<Rc<dyn Face>>,
    /// Line by line, from left to right. An empty line has one empty cell.
    pub(crate) cells: Vec<Cell>,
    /// Those that may leave ink.
    pub glyphs: Vec<Glyph>,
    pub size: f32,
    /// Of the longest line.
    pub width: f32,
    pub line_height: f32,
    pub lines: u32,
    /// Of the first line.
    pub baseline: f32,
    /// The direction of the first paragraph.
    pub is_rtl: bool,
}

impl Layout {
    pub fn new(text: &str, style: &Style) -> Result<Self> {
        ensure!(!style.faces.is_empty(), InvalidArgument, "text needs a font");
        ensure!(
            text.len() <= MAX_TEXT_BYTES,
            LimitExceeded,
            "a text has at most {MAX_TEXT_BYTES} bytes, not {}",
            text.len()
        );
        let (metrics, size) = (style.faces[0].metrics()?, style.size);
        let ink = metrics.ascent + metrics.descent;
        let line_height = size * style.line_height.unwrap_or(ink + metrics.line_gap);
        let letters = text.chars().count();
        let mut layout = Self {
            text: text.into(),
            faces: style.faces.clone(),
            cells: Vec::with_capacity(letters),
            glyphs: Vec::with_capacity(letters),
            size,
            width: 0.0,
            line_height,
            lines: 0,
            baseline: (line_height - size * ink) / 2.0 + size * metrics.ascent,
            is_rtl: false,
        };

        let (mut start, mut lines) = (0, Vec::new());
        for whole in text.split('\n') {
            let text = whole.trim_end_matches('\r');
            let paragraph = Paragraph::new(text, style)?;
            layout.is_rtl |= start == 0 && paragraph.level.is_rtl();
            for clusters in paragraph.lines(text, style.max_width.unwrap_or(f32::INFINITY)) {
                let firsts = (layout.glyphs.len(), layout.cells.len());
                let width = layout.add_line(&paragraph, clusters, start);
                let share = style.align.share(paragraph.level.is_rtl());
                lines.push((firsts.0..layout.glyphs.len(), firsts.1..layout.cells.len(), width, share));
            }
            start += whole.len() + 1;
        }
        for (glyphs, cells, width, share) in lines {
            let shift = share * (style.max_width.unwrap_or(layout.width) - width);
            layout.glyphs[glyphs].iter_mut().for_each(|glyph| glyph.origin[0] += shift);
            layout.cells[cells].iter_mut().for_each(|cell| cell.left += shift);
        }
        Ok(layout)
    }

    pub fn height(&self) -> f32 {
        self.lines as f32 * self.line_height
    }

    /// Returns its width. `start` is the offset of the paragraph in the text.
    fn add_line(&mut self, paragraph: &Paragraph, range: Range<usize>, start: usize) -> f32 {
        let is_wrapped = range.end < paragraph.clusters.len();
        let clusters = &paragraph.clusters[range];
        // Spaces at the end of a line follow the paragraph's direction (UAX #9, L1), and hang where it wraps.
        let inked = clusters.iter().rposition(|it| !it.is_space).map_or(0, |last| last + 1);
        let levels =
            clusters.iter().enumerate().map(|(at, it)| if at < inked { it.level } else { paragraph.level });
        let levels: Vec<_> = levels.collect();
        let (inside, hanging) = clusters.split_at(if is_wrapped { inked } else { clusters.len() });
        let [width, hanging] =
            [inside, hanging].map(|part| part.iter().fold(0.0, |sum, it| sum + it.advance));

        let (line, baseline) = (self.lines, self.baseline + self.height());
        let mut left = if paragraph.level.is_rtl() { -hanging } else { 0.0 };
        for at in ParagraphBidiInfo::reorder_visual(&levels) {
            let cluster = &clusters[at];
            let bytes = start + cluster.bytes.start..start + cluster.bytes.end;
            let (face, mut pen) = (self.faces[cluster.face].key(), left);
            for shaped in paragraph.glyphs[cluster.glyphs.clone()].iter().filter(|_| !cluster.is_space) {
                let named =
                    if shaped.glyph >= Shaped::WHOLE_CLUSTER { &self.text[bytes.clone()] } else { "" };
                self.glyphs.push(Glyph {
                    key: key_of((face, shaped.glyph, named)),
                    origin: [pen + self.size * shaped.offset[0], baseline + self.size * shaped.offset[1]],
                    largest_size: MAX_SPRITE_SIDE as f32 / (shaped.advance.abs() + 1.0).max(2.0),
                    id: shaped.glyph,
                    face: cluster.face as u32,
                    bytes: bytes.start as u32..bytes.end as u32,
                });
                pen += self.size * shaped.advance;
            }
            self.cells.push(Cell { bytes, left, width: cluster.advance, line, is_rtl: levels[at].is_rtl() });
            left += cluster.advance;
        }
        if clusters.is_empty() {
            self.cells.push(Cell { bytes: start..start, left, width: 0.0, line, is_rtl: false });
        }
        self.lines += 1;
        self.width = self.width.max(width);
        width
    }
}
