//! Thinning a long series as it streams by, without losing a peak.

type Point = (f64, f64);

/// Twice the pixel columns of a plot, so that at least as many buckets as columns are left.
const MOST_BUCKETS: usize = 2048;

/// A series cut into buckets of equal width, each of which keeps its lowest and highest point.
/// The buckets widen whenever there are too many.
pub(crate) struct Thinned {
    logarithmic: bool,
    width: f64,
    ends: Option<(Point, Point)>,
    /// The x at which each bucket ends, with its lowest and highest point.
    buckets: Vec<(f64, Point, Point)>,
}

impl Thinned {
    /// `logarithmic` tells how the x axis will be drawn.
    pub fn new(logarithmic: bool) -> Self {
        Self {
            logarithmic,
            width: if logarithmic { 1e-4 } else { 0.5 },
            ends: None,
            buckets: Vec::new(),
        }
    }

    /// Points come in order of x.
    pub fn push(&mut self, point: Point) {
        self.ends.get_or_insert((point, point)).1 = point;
        self.sort_in(point);
        while self.buckets.len() > MOST_BUCKETS {
            self.width *= 2.0;
            let extremes: Vec<Point> = self.extremes().collect();
            self.buckets.clear();
            extremes.into_iter().for_each(|point| self.sort_in(point));
        }
    }

    pub fn points(&self) -> Vec<Point> {
        let (first, last) = self.ends.unzip();
        let mut points: Vec<Point> = first.into_iter().chain(self.extremes()).chain(last).collect();
        points.dedup();
        points
    }

    fn sort_in(&mut self, point: Point) {
        match self.buckets.last_mut() {
            Some((end, lowest, highest)) if point.0 <= *end => {
                if point.1 < lowest.1 {
                    *lowest = point;
                } else if point.1 > highest.1 {
                    *highest = point;
                }
            }
            _ => {
                let next_edge = |place: f64| ((place / self.width).floor() + 1.0) * self.width;
                let end = if self.logarithmic {
                    next_edge(point.0.ln()).exp()
                } else {
                    next_edge(point.0)
                };
                self.buckets.push((end, point, point));
            }
        }
    }

    fn extremes(&self) -> impl Iterator<Item = Point> {
        self.buckets
            .iter()
            .flat_map(|&(_, low, high)| if low.0 <= high.0 { [low, high] } else { [high, low] })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_million_points_keep_their_peak_their_trough_and_their_ends() {
        for logarithmic in [false, true] {
            let mut series = Thinned::new(logarithmic);
            for x in 0..10_000_000 {
                series.push((
                    x.into(),
                    if x == 7_654_321 {
                        99.0
                    } else if x == 1_234_567 {
                        1.0
                    } else {
                        f64::from(10 + x % 7)
                    },
                ));
            }
            let points = series.points();
            assert!(points.len() <= 2 * MOST_BUCKETS + 2 && points.is_sorted_by(|a, b| a.0 < b.0));
            assert!(points.contains(&(7_654_321.0, 99.0)) && points.contains(&(1_234_567.0, 1.0)));
            assert_eq!((points[0].0, points[points.len() - 1].0), (0.0, 9_999_999.0));
        }
    }
}
