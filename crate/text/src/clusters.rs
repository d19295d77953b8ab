//! Shapes a paragraph into clusters, and breaks those into lines.

use std::ops::Range;

use rayfront_error::Result;
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_linebreak::{BreakOpportunity, linebreaks};
use unicode_segmentation::UnicodeSegmentation;

use crate::{Shaped, Style};

/// Spaces from one tab stop to the next, as in CSS.
const TAB_SIZE: f32 = 8.0;

/// Text that is drawn as one piece: a letter with its marks, a ligature, an emoji sequence.
pub(crate) struct Cluster {
    pub bytes: Range<usize>,
    pub level: Level,
    pub face: usize,
    /// In the paragraph's `glyphs`.
    pub glyphs: Range<usize>,
    /// In pixels.
    pub advance: f32,
    pub is_space: bool,
}

pub(crate) struct Paragraph {
    pub level: Level,
    /// In reading order.
    pub clusters: Vec<Cluster>,
    pub glyphs: Vec<Shaped>,
}

impl Paragraph {
    pub fn new(text: &str, style: &Style) -> Result<Self> {
        let given = style.is_rtl.map(|is_rtl| if is_rtl { Level::rtl() } else { Level::ltr() });
        let bidi = ParagraphBidiInfo::new(text, given);
        let mut paragraph = Self { level: bidi.paragraph_level, clusters: Vec::new(), glyphs: Vec::new() };
        let needs_fallback = !style.faces[0].covers(text)?;
        let mut runs: Vec<(Range<usize>, Level, usize)> = Vec::new();
        for (start, grapheme) in text.grapheme_indices(true) {
            let face = if needs_fallback { face_for(grapheme, style)? } else { 0 };
            let (end, level) = (start + grapheme.len(), bidi.levels[start]);
            match runs.last_mut() {
                Some(run) if (run.1, run.2) == (level, face) => run.0.end = end,
                _ => runs.push((start..end, level, face)),
            }
        }
        for (bytes, level, face) in runs {
            let shaped = style.faces[face].shape(&text[bytes.clone()], level.is_rtl(), style.size)?;
            paragraph.glyphs.reserve(shaped.len());
            paragraph.clusters.reserve(shaped.len());
            let mut groups = shaped.chunk_by(|a, b| a.cluster == b.cluster).peekable();
            while let Some(group) = groups.next() {
                let end = groups.peek().map_or(bytes.end, |next| bytes.start + next[0].cluster as usize);
                let bytes = bytes.start + group[0].cluster as usize..end;
                let first = paragraph.glyphs.len();
                paragraph.glyphs.extend_from_slice(group);
                paragraph.clusters.push(Cluster {
                    is_space: text[bytes.clone()].chars().all(char::is_whitespace),
                    bytes,
                    level,
                    face,
                    glyphs: first..paragraph.glyphs.len(),
                    advance: style.size * group.iter().map(|it| it.advance).sum::<f32>()
                        + style.letter_spacing,
                });
            }
        }
        if text.contains('\t') {
            paragraph.widen_tabs(text, style)?;
        }
        Ok(paragraph)
    }

    /// Stops are counted from the start of the paragraph. As in CSS, one that is under half a space away is passed.
    fn widen_tabs(&mut self, text: &str, style: &Style) -> Result<()> {
        let ems: f32 = style.faces[0].shape(" ", false, style.size)?.iter().map(|it| it.advance).sum();
        let (space, mut pen) = (style.size * ems + style.letter_spacing, 0.0);
        for cluster in &mut self.clusters {
            if space > 0.0 && &text[cluster.bytes.clone()] == "\t" {
                cluster.advance = (((pen / space + 0.5) / TAB_SIZE).floor() + 1.0) * TAB_SIZE * space - pen;
            }
            pen += cluster.advance;
        }
        Ok(())
    }

    /// The clusters of each line. A word that is longer than a line is broken between clusters.
    pub fn lines(&self, text: &str, max_width: f32) -> Vec<Range<usize>> {
        // Text that is given its own measured width must fit, whatever the rounding.
        let max_width = max_width * (1.0 + 1e-5);
        let mut chances = linebreaks(text).peekable();
        let mut lines = Vec::new();
        let (mut line, mut word, mut line_width, mut word_width) = (0, 0, 0.0, 0.0);
        for (at, cluster) in self.clusters.iter().enumerate() {
            while chances.next_if(|chance| chance.0 < cluster.bytes.start).is_some() {}
            let chance = chances.next_if(|chance| chance.0 == cluster.bytes.start).map(|chance| chance.1);
            if chance.is_some() {
                (word, word_width) = (at, 0.0);
            }
            let mut must_break = chance == Some(BreakOpportunity::Mandatory);
            while line < at && (must_break || !cluster.is_space && line_width + cluster.advance > max_width) {
                if word == line {
                    (word, word_width) = (at, 0.0);
                }
                lines.push(line..word);
                (line, line_width, must_break) = (word, word_width, false);
            }
            line_width += cluster.advance;
            word_width += cluster.advance;
        }
        lines.push(line..self.clusters.len());
        lines
    }
}

/// The first face that has the grapheme, or else the first, for its box.
fn face_for(grapheme: &str, style: &Style) -> Result<usize> {
    for (index, face) in style.faces.iter().enumerate() {
        if face.covers(grapheme)? {
            return Ok(index);
        }
    }
    Ok(0)
}
