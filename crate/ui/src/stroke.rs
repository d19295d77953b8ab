//! Strokes, as one item for each straight piece. The pieces share a style, by which the shader blends them once.

use std::iter::once;

use glam::Vec2;
use kurbo::{BezPath, ParamCurve, PathEl, Point};
use rayfront_error::error;

use crate::{
    Color, List,
    geometry::{FARTHEST, length, scale_of},
    wgsl::*,
};

/// How far a curve's pieces may stray from it, in the list's pixels. It stays smooth under a zoom of ten.
const TOLERANCE: f64 = 0.02;
/// A slanted piece is cut about this often, or its box would touch many tiles that it does not.
const LONGEST_SLANT: f32 = 48.0;
const MAX_CUTS: f32 = 32.0;
const MAX_DASHES: f64 = 1e6;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Cap {
    #[default]
    Butt,
    Round,
    Square,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Join {
    #[default]
    Miter,
    Round,
    Bevel,
}

/// The fields mean what they do in a 2D canvas.
#[derive(Clone, Copy)]
pub struct Stroke<'a> {
    pub color: Color,
    pub width: f32,
    pub cap: Cap,
    pub join: Join,
    pub miter_limit: f32,
    pub dashes: &'a [f64],
    pub dash_offset: f64,
    pub is_closed: bool,
}

impl Stroke<'_> {
    pub fn new(width: f32, color: Color) -> Self {
        let (cap, join, dashes, dash_offset, is_closed) = Default::default();
        Self { color, width, cap, join, miter_limit: 10.0, dashes, dash_offset, is_closed }
    }
}

fn is_usable(point: &[f64; 2]) -> bool {
    point.iter().all(|value| value.abs() <= FARTHEST.into())
}

fn point(&[x, y]: &[f64; 2]) -> Point {
    Point::new(x, y)
}

/// Straight lines through the points, with a gap at each that is not usable.
fn lines(points: &[[f64; 2]], is_closed: bool) -> impl Iterator<Item = PathEl> {
    let runs = points.split(|point| !is_usable(point)).filter(|run| run.len() > 1);
    let lines = runs.flat_map(|run| {
        once(PathEl::MoveTo(point(&run[0]))).chain(run[1..].iter().map(|to| PathEl::LineTo(point(to))))
    });
    lines.chain(is_closed.then_some(PathEl::ClosePath))
}

/// Dashes and gaps in pairs. A dash of no length is a dot, whose cap needs a direction, so it takes a little of
/// its gap: enough to tell its ends apart as floats.
fn dash_pairs(stroke: Stroke, points: &[[f64; 2]]) -> Vec<f64> {
    let farthest =
        points.iter().filter(|it| is_usable(it)).flatten().fold(0.0, |most, it| it.abs().max(most));
    let least =
        if stroke.cap == Cap::Butt { 0.0 } else { (1e-6 * farthest).max(2e-3 * f64::from(stroke.width)) };
    let mut dashes = stroke.dashes.repeat(2);
    for [dash, gap] in dashes.as_chunks_mut().0 {
        let taken = (least - *dash).clamp(0.0, *gap);
        (*dash, *gap) = (*dash + taken, *gap - taken);
    }
    dashes
}

impl List {
    /// A point that is NaN leaves a gap.
    pub fn polyline(&mut self, points: &[[f64; 2]], stroke: Stroke) {
        let path = || lines(points, stroke.is_closed);
        let has_lines = matches!(path().next(), Some(PathEl::MoveTo(_)));
        if length(stroke.width) == 0.0 || !has_lines || !self.has_room(1) {
            return;
        }
        let period: f64 = stroke.dashes.iter().sum();
        if !(period > 0.0 && period.is_finite() && stroke.dashes.iter().all(|dash| *dash >= 0.0)) {
            return self.stroke(path(), stroke);
        }
        let perimeter: f64 = kurbo::segments(path()).map(|line| line.start().distance(line.end())).sum();
        if perimeter / period * stroke.dashes.len() as f64 > MAX_DASHES {
            return self.fail(error!(LimitExceeded, "a stroke has at most a million dashes and gaps"));
        }
        let offset =
            if stroke.dash_offset.is_finite() { stroke.dash_offset.rem_euclid(2.0 * period) } else { 0.0 };
        self.stroke(kurbo::dash(path(), offset, &dash_pairs(stroke, points)), stroke);
    }

    /// Three points make a quadratic curve. Otherwise each three after the first make a cubic one.
    pub fn bezier(&mut self, points: &[[f64; 2]], stroke: Stroke) {
        let Some((start, rest)) = points.split_first().filter(|_| points.iter().all(is_usable)) else {
            return;
        };
        let mut path = BezPath::from_vec(vec![PathEl::MoveTo(point(start))]);
        match rest {
            [control, to] => path.quad_to(point(control), point(to)),
            _ => {
                rest.as_chunks().0.iter().for_each(|[a, b, to]| path.curve_to(point(a), point(b), point(to)))
            }
        }
        // A huge curve is mostly off the screen, and would otherwise take pieces without bound.
        let tolerance = TOLERANCE / f64::from(scale_of(self.list_from_local()));
        let tolerance = tolerance.max(1e-7 * path.control_box().size().max_side()).max(1e-9);
        let mut flat = Vec::new();
        kurbo::flatten(path, tolerance, |piece| {
            if self.has_room(flat.len()) {
                flat.extend(piece.end_point().map(|end| [end.x, end.y]));
            }
        });
        self.polyline(
            &flat,
            Stroke { join: if points.len() > 4 { stroke.join } else { Join::Round }, ..stroke },
        );
    }

    /// `path` has only straight lines.
    fn stroke(&mut self, path: impl Iterator<Item = PathEl>, stroke: Stroke) {
        let variant = [0, RT_UI_ROUND_CAP, RT_UI_SQUARE_CAP][stroke.cap as usize];
        let width = length(stroke.width) / 2.0;
        let detail = self.styles.push(RtUiStyle { width, variant, ..Default::default() });
        let item = RtUiItem {
            color: stroke.color,
            head: RT_UI_SEGMENT | self.state_bits(),
            detail,
            ..Default::default()
        };
        let (mut path, mut points) = (path.peekable(), Vec::<Vec2>::new());
        while let Some(element) = path.next() {
            let end = element.end_point().map(|end| Vec2::new(end.x as f32, end.y as f32));
            points.extend(end.or(points.first().copied()));
            if matches!(path.peek(), None | Some(PathEl::MoveTo(_))) {
                points.dedup_by(|a, b| a.distance_squared(*b) < 1e-20);
                self.push_pieces(&points, element == PathEl::ClosePath, item, stroke);
                points.clear();
            }
        }
    }

    fn push_pieces(&mut self, points: &[Vec2], is_closed: bool, item: RtUiItem, stroke: Stroke) {
        let scale = scale_of(self.list_from_local());
        for (at, &[from, to]) in points.array_windows().enumerate() {
            let ahead = (to - from).normalize();
            let next = points.get(at + 2).or(points.get(1).filter(|_| is_closed));
            let next = next.map(|next| (*next - to).normalize_or(ahead));
            let join = match (next, stroke.join) {
                (None, _) => RT_UI_END_CAP,
                (_, Join::Round) => 0,
                (Some(next), Join::Miter) if (ahead + next).length() * stroke.miter_limit >= 2.0 => {
                    RT_UI_MITER
                }
                _ => RT_UI_BEVEL,
            };
            let cuts =
                length((to - from).abs().min_element() * scale / LONGEST_SLANT).ceil().clamp(1.0, MAX_CUTS);
            let pieces = cuts as usize;
            if !self.has_room(pieces) {
                return;
            }
            for piece in 0..pieces {
                let [a, b] = [piece, piece + 1].map(|cut| from.lerp(to, cut as f32 / cuts));
                let (end, next) =
                    if piece + 1 == pieces { (join, next.unwrap_or(ahead)) } else { (0, ahead) };
                let start = if at + piece == 0 && !is_closed { RT_UI_START_CAP } else { 0 };
                let value = bytemuck::cast(next.to_array().map(|it| (it * 32767.0).round() as i16));
                if a != b {
                    self.items.push(RtUiItem {
                        rect: [a.x, a.y, b.x, b.y],
                        head: item.head | start | end,
                        value,
                        ..item
                    });
                }
            }
        }
    }
}
