//! Drawing one curve of a plot, in its own colour and line style.
//!
//! Positions are rounded only once, at the very end. That moves a point by half a pixel at most, and
//! with the third of a pixel that thinning may cost, a path stays within one pixel of its samples.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::thinning::{Column, Point};

/// Paul Tol's "muted" scheme, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 9] = [
    RGBColor(51, 34, 136),
    RGBColor(204, 102, 119),
    RGBColor(17, 119, 51),
    RGBColor(136, 204, 238),
    RGBColor(221, 204, 119),
    RGBColor(136, 34, 85),
    RGBColor(68, 170, 153),
    RGBColor(153, 153, 51),
    RGBColor(170, 68, 153),
];

/// The line styles: solid, and then lengths of (dash, gap) in pixels. Curves move on to the next
/// style each time the colours run out.
const DASHES: [Option<(u32, u32)>; 4] = [None, Some((9, 4)), Some((2, 3)), Some((18, 7))];

/// The number of curves that a plot can draw before it repeats a colour and line style.
pub(crate) const MAX_CURVES: usize = COLOURS.len() * DASHES.len();

/// The outcome of drawing with the backend `B`.
pub(super) type Drawn<B, T = ()> =
    Result<T, DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// The colour and the line style of one curve.
pub(super) struct Pen {
    colour: RGBColor,
    /// The lengths of a dash and of a gap in pixels, unless the line is solid.
    dashes: Option<(u32, u32)>,
    /// The factor by which the plot is oversampled.
    scale: u32,
}

impl Pen {
    /// The pen for the curve with this `index` in its plot.
    pub fn new(index: usize, scale: u32) -> Self {
        let dashes = DASHES[index / COLOURS.len() % DASHES.len()];
        let dashes = dashes.map(|(dash, gap)| (dash * scale, gap * scale));
        Self { colour: COLOURS[index % COLOURS.len()], dashes, scale }
    }

    /// The pen for the curves that the legend does not name.
    pub fn grey(scale: u32) -> Self {
        Self { colour: RGBColor(205, 205, 205), dashes: None, scale }
    }

    /// Draws the line through `points`, which are in pixels. A line too short to see becomes a dot.
    pub fn draw<B: DrawingBackend>(
        &self,
        points: &[Point],
        area: &DrawingArea<B, Shift>,
    ) -> Drawn<B> {
        let Self { colour, dashes, scale } = *self;
        let (paths, stroke) = (paths(points, dashes), colour.stroke_width(scale * 3 / 2));
        if let [only] = paths.concat()[..] {
            return area.draw(&Circle::new(only, 2 * scale, colour.filled()));
        }
        for path in paths.iter().filter(|path| path.len() > 1) {
            // A thick path's sharp corners would spike beyond the data, so it is drawn in segments.
            let mut pieces = path.windows(if scale == 1 { path.len() } else { 2 });
            pieces.try_for_each(|piece| area.draw(&PathElement::new(piece, stroke)))?;
        }
        Ok(())
    }
}

/// The paths that draw the line through `points`, which are in pixels and in order of x. There is
/// one path, or with `dashes` one for each dash. Those are the lengths of a dash and of a gap.
fn paths(points: &[Point], dashes: Option<(u32, u32)>) -> Vec<Vec<(i32, i32)>> {
    let outline = |points: &[Point]| {
        let mut column = Column::new(points[0]);
        points.iter().for_each(|&point| column.add(point));
        column.points()
    };
    let columns = points.chunk_by(|left, right| left.0.round() == right.0.round());
    let line = Vec::from_iter(columns.flat_map(outline));
    let rounded = |piece: Vec<Point>| {
        let mut path =
            Vec::from_iter(piece.into_iter().map(|(x, y)| (x.round() as i32, y.round() as i32)));
        path.dedup();
        path
    };
    match dashes {
        Some((dash, gap)) => dashed(&line, dash.into(), gap.into()).map(rounded).collect(),
        None => vec![rounded(line)],
    }
}

/// Cuts `line` into pieces of length `dash`, leaving out a length of `gap` after each.
fn dashed(line: &[Point], dash: f64, gap: f64) -> impl Iterator<Item = Vec<Point>> {
    // The pieces alternate between dashes and gaps. `left` is the length still needed to complete
    // the current piece.
    let (mut pieces, mut piece, mut left) = (Vec::new(), Vec::new(), dash);
    for &to in line {
        let mut from = piece.last().copied().unwrap_or(to);
        let mut length = ((to.0 - from.0).powi(2) + (to.1 - from.1).powi(2)).sqrt();
        while length > left {
            let share = left / length;
            from = (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
            length -= left;
            piece.push(from);
            pieces.push(std::mem::replace(&mut piece, vec![from]));
            left = if pieces.len() % 2 == 0 { dash } else { gap };
        }
        left -= length;
        piece.push(to);
    }
    pieces.into_iter().chain([piece]).step_by(2)
}
