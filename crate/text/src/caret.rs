//! Between places in a text and points on the screen. Places are byte offsets.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::{Layout, layout::Cell};

impl Layout {
    /// The top of a caret before the character at `place`.
    pub fn caret(&self, place: usize) -> [f32; 2] {
        let inside = self.cells.iter().find(|cell| cell.bytes.contains(&place));
        let before =
            || self.cells.iter().filter(|cell| cell.bytes.end <= place).max_by_key(|cell| cell.bytes.end);
        inside.or_else(before).map_or([0.0; 2], |cell| [self.edge(cell, place), self.top(cell)])
    }

    /// The place whose caret is nearest to a point.
    pub fn place_at(&self, [x, y]: [f32; 2]) -> usize {
        let line = ((y / self.line_height) as u32).min(self.lines - 1);
        let cells = || self.cells.iter().filter(|cell| cell.line == line);
        let Some(cell) = cells().find(|cell| x < cell.left + cell.width).or(cells().next_back()) else {
            return 0;
        };
        let distance = |place: &usize| (self.edge(cell, *place) - x).abs();
        // Where a line wraps, the caret of its last place is on the next.
        let on_line = self.places(cell).filter(|place| self.caret(*place)[1] == self.top(cell));
        on_line.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    /// The boxes that cover a range, as left, top, right and bottom. With mixed directions a line has several.
    pub fn boxes(&self, range: Range<usize>) -> Vec<[f32; 4]> {
        let mut boxes: Vec<[f32; 4]> = Vec::new();
        for cell in
            self.cells.iter().filter(|it| it.bytes.start.max(range.start) < it.bytes.end.min(range.end))
        {
            let ([a, b], top) =
                ([range.start, range.end].map(|place| self.edge(cell, place)), self.top(cell));
            match boxes.last_mut() {
                Some(last) if last[1] == top && (last[2] - a.min(b)).abs() < 0.01 => last[2] = a.max(b),
                _ => boxes.push([a.min(b), top, a.max(b), top + self.line_height]),
            }
        }
        boxes
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn top(&self, cell: &Cell) -> f32 {
        cell.line as f32 * self.line_height
    }

    /// Where a caret can stand in a cell, both ends included.
    fn places(&self, cell: &Cell) -> impl Iterator<Item = usize> {
        let (start, graphemes) = (cell.bytes.start, self.text[cell.bytes.clone()].grapheme_indices(true));
        graphemes.map(move |(offset, _)| start + offset).chain([cell.bytes.end])
    }

    /// The graphemes of a ligature share its width evenly.
    fn edge(&self, cell: &Cell, place: usize) -> f32 {
        let passed = self.places(cell).skip(1).filter(|end| *end <= place).count();
        let share = passed as f32 / (self.places(cell).count() - 1).max(1) as f32;
        cell.left + cell.width * if cell.is_rtl { 1.0 - share } else { share }
    }
}
