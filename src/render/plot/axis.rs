//! An axis that is linear or logarithmic as chosen at run time. The ticks are plotters' own.

use std::ops::Range;

use plotters::coord::combinators::{IntoLogRange, LogCoord};
use plotters::coord::ranged1d::{
    BoldPoints, KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter,
};
use plotters::coord::types::RangedCoordf64;

const MOST_TICKS: usize = 11;

pub(super) struct Axis {
    low: f64,
    high: f64,
    logarithmic: bool,
    /// Whether the values are counts, which need no tick between two integers.
    whole: bool,
}

impl Axis {
    pub fn over(values: impl Iterator<Item = f64>, logarithmic: bool) -> Self {
        let mut axis = Self { low: f64::INFINITY, high: 0.0, logarithmic, whole: true };
        for value in values {
            (axis.low, axis.high) = (axis.low.min(value), axis.high.max(value));
            axis.whole &= value.fract() == 0.0;
        }
        if axis.low.is_infinite() {
            axis.low = if logarithmic { 1.0 } else { 0.0 };
        }
        if axis.high <= axis.low {
            axis.high = (axis.low + f64::from(axis.whole || axis.low == 0.0)).max(axis.low * 1.1);
        }
        // Ticks are found by adding a step to the low end, which must be able to feel it.
        axis.high = axis.high.max(axis.low * (1.0 + 1e-9));
        axis
    }

    /// Starts at zero or a power of ten, and ends a little above the data.
    pub fn with_headroom(self) -> Self {
        match self.logarithmic {
            true => {
                Self { low: 10f64.powf(self.low.log10().floor()), high: self.high * 1.3, ..self }
            }
            false => Self { low: self.low.min(0.0), high: self.high * 1.05, ..self },
        }
    }

    fn linear(&self) -> RangedCoordf64 {
        self.range().into()
    }

    fn log(&self) -> LogCoord<f64> {
        self.range().log_scale().into()
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        if self.logarithmic {
            self.log().map(value, pixels)
        } else {
            self.linear().map(value, pixels)
        }
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        // Within a decade there may be no power of ten to mark.
        let spans_decades = self.logarithmic && self.high >= 20.0 * self.low;
        let most = BoldPoints(MOST_TICKS);
        let mut ticks = if spans_decades {
            self.log().key_points(most)
        } else {
            self.linear().key_points(most)
        };
        let is_whole = |tick: f64| (tick - tick.round()).abs() < 1e-6 * tick.abs().max(1.0);
        ticks
            .retain(|&tick| !hint.weight().allow_light_points() && (!self.whole || is_whole(tick)));
        ticks
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format(&value: &f64) -> String {
        // Twelve digits hide the error in a tick such as 3 x 0.1.
        let value: f64 = format!("{value:.11e}").parse().unwrap_or(value);
        let (plain, scientific) = (format!("{value}"), format!("{value:e}"));
        if plain.len() > 6 && scientific.len() <= plain.len() { scientific } else { plain }
    }
}
