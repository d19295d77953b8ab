//! Strokes, as one item for each straight piece. The pieces share a style, by which the shader blends them once.

use glam::Vec2;
use kurbo::{BezPath, PathEl, Point};
use rayfront_error::error;

use crate::{
    Color, List,
    geometry::{FARTHEST, length, number, scale_of},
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

impl List {
    /// A point that is NaN leaves a gap.
    pub fn polyline(&mut self, points: &[[f64; 2]], stroke: Stroke) {
        let mut path = BezPath::new();
        for run in points.split(|point| !is_usable(point)).filter(|run| run.len() > 1) {
            path.move_to(point(&run[0]));
            run[1..].iter().for_each(|to| path.line_to(point(to)));
        }
        self.stroke(path, stroke, stroke.join);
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
        let mut flat = BezPath::new();
        kurbo::flatten(path, tolerance, |piece| flat.push(piece));
        self.stroke(flat, stroke, if points.len() > 4 { stroke.join } else { Join::Round });
    }

    /// `path` has only straight lines.
    fn stroke(&mut self, mut path: BezPath, stroke: Stroke, join: Join) {
        let width = length(stroke.width) / 2.0;
        if width == 0.0 || path.is_empty() || !self.has_room(1) {
            return;
        }
        if stroke.is_closed {
            path.close_path();
        }
        let period: f64 = stroke.dashes.iter().sum();
        if period > 0.0 && period.is_finite() && stroke.dashes.iter().all(|dash| *dash >= 0.0) {
            let count = kurbo::Shape::perimeter(&path, 1.0) / period * stroke.dashes.len() as f64;
            if count > MAX_DASHES {
                return self.fail(error!(LimitExceeded, "a stroke has at most a million dashes and gaps"));
            }
            // A dash of no length is a dot, whose cap needs a direction.
            let dashes: Vec<_> = stroke.dashes.repeat(2).iter().map(|dash| dash.max(1e-4 * period)).collect();
            let offset = f64::from(number(stroke.dash_offset.rem_euclid(2.0 * period) as f32));
            path = kurbo::dash(path.iter(), offset, &dashes).collect();
        }

        let variant = [0, RT_UI_ROUND_CAP, RT_UI_SQUARE_CAP][stroke.cap as usize];
        let detail = self.styles.push(RtUiStyle { width, variant, ..Default::default() });
        let item = RtUiItem {
            color: stroke.color,
            head: RT_UI_SEGMENT | self.state_bits(),
            detail,
            ..Default::default()
        };
        let mut points: Vec<Vec2> = Vec::new();
        for part in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
            let is_closed = part.last() == Some(&PathEl::ClosePath);
            let ends = part.iter().chain(part.first().filter(|_| is_closed)).filter_map(PathEl::end_point);
            points.clear();
            points.extend(ends.map(|end| Vec2::new(end.x as f32, end.y as f32)));
            points.dedup_by(|a, b| a.distance_squared(*b) < 1e-20);
            self.push_pieces(&points, is_closed, item, Stroke { join, ..stroke });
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
