//! Thinning a long curve as its points arrive, before the plot's axes are known.
//!
//! Within a column narrower than a pixel, a line through any number of points looks the same as one
//! through the first, the lowest, the highest and the last of them. So only those are kept.
//!
//! Each column is as wide as a fixed fraction of its distance from the start of the curve. An axis
//! that shows both the start and the column is at least that distance long. So the column is
//! narrower than a pixel wherever the axis ends, and whether it is linear or logarithmic. The number
//! of columns grows only with the logarithm of the curve's length.

/// A point of a curve, as (x, y).
pub(super) type Point = (f64, f64);

/// A column's distance from the start of its curve, divided by its width. No axis is longer than
/// 820 pixels, so a column is less than a third of a pixel wide.
const DISTANCE_PER_WIDTH: f64 = 2500.0;

/// The four points that stand for all those in a narrow column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    first: Point,
    lowest: Point,
    highest: Point,
    last: Point,
}

impl Column {
    pub fn new(point: Point) -> Self {
        Self { first: point, lowest: point, highest: point, last: point }
    }

    /// Adds a point that comes after all the others.
    pub fn add(&mut self, point: Point) {
        self.last = point;
        if point.1 < self.lowest.1 {
            self.lowest = point;
        } else if point.1 > self.highest.1 {
            self.highest = point;
        }
    }

    /// The points in order of x, without repeats.
    pub fn points(self) -> impl Iterator<Item = Point> {
        let Self { first, lowest, highest, last } = self;
        let (second, third) =
            if lowest.0 <= highest.0 { (lowest, highest) } else { (highest, lowest) };
        let mut previous = None;
        let is_new = move |point: &Point| previous.replace(*point) != Some(*point);
        [first, second, third, last].into_iter().filter(is_new)
    }
}

/// A thinned line, which may have gaps.
#[derive(Clone, Debug, Default)]
struct Line {
    /// The points of the finished columns, in a list for each stretch between gaps.
    stretches: Vec<Vec<Point>>,
    /// The latest column, and the x at which it ends.
    column: Option<(Column, f64)>,
    /// Whether the next column goes on from the latest one, with no gap.
    is_unbroken: bool,
    /// The first x above zero, which is where a logarithmic axis would start.
    start: f64,
}

impl Line {
    fn push(&mut self, point: Point) {
        match &mut self.column {
            Some((column, end)) if point.0 <= *end => column.add(point),
            _ => self.start_column(point),
        }
        self.is_unbroken = true;
    }

    fn start_column(&mut self, point: Point) {
        self.finish_column();
        if !self.is_unbroken {
            self.stretches.push(Vec::new());
        }
        if self.start == 0.0 {
            self.start = point.0;
        }
        let end = point.0 + (point.0 - self.start) / DISTANCE_PER_WIDTH;
        self.column = Some((Column::new(point), end));
    }

    fn finish_column(&mut self) {
        if let Some(((column, _), stretch)) = self.column.take().zip(self.stretches.last_mut()) {
            stretch.extend(column.points());
        }
    }
}

/// A curve that keeps just enough of its points to be drawn on any axes.
#[derive(Clone, Debug, Default)]
pub(crate) struct ThinnedCurve {
    whole: Line,
    /// The parts of the curve that are above zero, for a logarithmic y axis. `None` until the curve
    /// has a point at or below zero.
    positive: Option<Line>,
    highest: f64,
}

impl ThinnedCurve {
    /// Adds a point. Points must come in order of x, which is never negative.
    pub fn push(&mut self, point: Point) {
        if point.1 <= 0.0 {
            self.positive.get_or_insert_with(|| self.whole.clone()).is_unbroken = false;
        } else if let Some(positive) = &mut self.positive {
            positive.push(point);
        }
        self.whole.push(point);
        self.highest = self.highest.max(point.1);
    }

    /// The greatest value, or 0 if none is above that.
    pub(super) fn highest(&self) -> f64 {
        self.highest
    }

    /// The points to join on axes that are logarithmic or not, in a list for each stretch between
    /// gaps. A logarithmic axis has no place for zero or less, so the curve has a gap there.
    pub(super) fn stretches(&self, log_x: bool, log_y: bool) -> Vec<Vec<Point>> {
        let mut line = self.positive.as_ref().filter(|_| log_y).unwrap_or(&self.whole).clone();
        line.finish_column();
        line.stretches.retain_mut(|stretch| {
            stretch.retain(|point| point.0 > 0.0 || !log_x);
            !stretch.is_empty()
        });
        line.stretches
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_million_points_are_thinned_but_keep_their_peak_and_their_ends() {
        let mut curve = ThinnedCurve::default();
        for x in 0..10_000_000 {
            curve.push((x.into(), if x == 7_654_321 { 99.0 } else { f64::from(10 + x % 7) }));
        }
        let points = curve.stretches(false, false).concat();
        assert!(points.len() < 100_000 && points.is_sorted_by(|a, b| a.0 < b.0));
        assert!(points.contains(&(7_654_321.0, 99.0)));
        assert_eq!((points[0].0, points[points.len() - 1].0), (0.0, 9_999_999.0));
    }
}
