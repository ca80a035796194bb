//! A plot's axis, which is linear or logarithmic, and the choice of its ticks and their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use pxfm::f_log10;

/// The most labelled ticks on an axis.
const MAX_TICKS: usize = 12;

/// The most characters in a label for which exponents are never used.
const LONGEST_PLAIN_LABEL: usize = 7;

/// The greatest width of a label's character, in pixels.
const CHARACTER_WIDTH: u32 = 9;

/// The least mean distance between the labels of a vertical axis, in pixels.
const LABEL_PITCH: u32 = 26;

/// A logarithmic axis whose ends have a smaller ratio than this is nearly linear, and gets the ticks
/// of a linear one.
const LEAST_LOGARITHMIC_RATIO: f64 = 4.0;

/// An axis that runs from `low` to `high`.
#[derive(Clone)]
pub(super) struct Axis {
    low: f64,
    high: f64,
    logarithmic: bool,
    /// Whether every value is an integer, in which case ticks fall only on integers.
    is_integral: bool,
    ticks: Vec<f64>,
    /// Whether the labels are written like `2e6`. Either all are or none is.
    has_exponents: bool,
}

impl Axis {
    /// Creates a horizontal axis that spans `values`, with as many ticks as have room for their
    /// labels in `length` pixels.
    pub fn horizontal(values: impl Iterator<Item = f64>, logarithmic: bool, length: u32) -> Self {
        Self::spanning(values, logarithmic).with_ticks(|axis| {
            let room = |pair: &[f64]| (axis.share(pair[1]) - axis.share(pair[0])) * length as f64;
            let needed = f64::from(axis.label_width() + CHARACTER_WIDTH);
            axis.ticks.windows(2).all(|pair| room(pair) >= needed)
        })
    }

    /// Creates a vertical axis that ends a little above `values`. A linear one extends down to zero,
    /// and a logarithmic one down to a power of ten. It is `length` pixels long.
    pub fn vertical(values: impl Iterator<Item = f64>, logarithmic: bool, length: u32) -> Self {
        let axis = Self::spanning(values, logarithmic);
        let (low, high) = match logarithmic {
            true => (decimal(1, decade(axis.low)), axis.high * 1.3),
            false => (axis.low.min(0.0), axis.high * 1.05),
        };
        Self { low, high, ..axis }
            .with_ticks(|axis| axis.ticks.len() as u32 * LABEL_PITCH <= length)
    }

    /// An axis with no ticks that spans `values`. Its range is never empty.
    fn spanning(values: impl Iterator<Item = f64>, logarithmic: bool) -> Self {
        let (mut low, mut high, mut is_integral) = (f64::INFINITY, 0.0f64, true);
        for value in values {
            (low, high) = (low.min(value), high.max(value));
            is_integral &= value.fract() == 0.0;
        }
        if low.is_infinite() {
            low = if logarithmic { 1.0 } else { 0.0 };
        }
        if high <= low {
            high = (low + f64::from(is_integral || low == 0.0)).max(low * 1.1);
        }
        // In a narrower range, positions would be lost to rounding.
        high = high.max(low * (1.0 + 1e-9));
        Self { low, high, logarithmic, is_integral, ticks: Vec::new(), has_exponents: false }
    }

    /// Gives the axis the most closely spaced ticks that number at most `MAX_TICKS` and that pass
    /// the test `has_room`.
    fn with_ticks(self, has_room: impl Fn(&Self) -> bool) -> Self {
        let choices = match self.logarithmic && self.high >= LEAST_LOGARITHMIC_RATIO * self.low {
            true => self.logarithmic_ticks(),
            false => self.linear_ticks(),
        };
        let ticked = |mut ticks: Vec<f64>| {
            ticks.retain(|tick| self.low <= *tick && *tick <= self.high);
            ticks.retain(|tick| !self.is_integral || tick.fract() == 0.0);
            let [plain, short] = [false, true].map(|form| longest_label(&ticks, form));
            let has_exponents = plain > LONGEST_PLAIN_LABEL && short < plain;
            Self { ticks, has_exponents, ..self.clone() }
        };
        let fits = |axis: &Self| axis.ticks.len() <= MAX_TICKS && has_room(axis);
        choices.into_iter().map(ticked).find(fits).unwrap_or(self)
    }

    /// Choices of evenly spaced ticks, from the closest to the furthest apart.
    fn linear_ticks(&self) -> Vec<Vec<f64>> {
        let least = decade(self.high - self.low) - 1;
        let multiples = |digit: i64, exponent: i32| {
            let [first, last] = [self.low, self.high].map(|end| end / decimal(digit, exponent));
            let counts = first.floor() as i64..=last.ceil() as i64;
            counts.map(|count| decimal(count * digit, exponent)).collect()
        };
        (least..least + 3)
            .flat_map(|power| [1, 2, 5].map(|digit| multiples(digit, power)))
            .collect()
    }

    /// Choices of ticks that repeat with the powers of ten, from the closest to the furthest apart.
    fn logarithmic_ticks(&self) -> Vec<Vec<f64>> {
        let decades = || decade(self.low)..=decade(self.high);
        let in_each_decade = |tenths: &[i64]| {
            let ticks = |power| tenths.iter().map(move |&tenths| decimal(tenths, power - 1));
            decades().flat_map(ticks).collect()
        };
        let powers = |stride: i32| {
            decades().filter(|power| power % stride == 0).map(|power| decimal(1, power)).collect()
        };
        let close = [&[10, 15, 20, 30, 50, 70][..], &[10, 20, 50], &[10, 30]].map(in_each_decade);
        close.into_iter().chain([1, 2, 3, 5, 10, 20, 50, 100].map(powers)).collect()
    }

    /// The width of the widest label, in pixels.
    pub fn label_width(&self) -> u32 {
        longest_label(&self.ticks, self.has_exponents) as u32 * CHARACTER_WIDTH
    }

    /// How far along the axis `value` lies, from 0 to 1.
    fn share(&self, value: f64) -> f64 {
        let [low, value, high] =
            [self.low, value, self.high].map(|x| if self.logarithmic { f_log10(x) } else { x });
        (value - low) / (high - low)
    }

    /// The exact position of `value`, if the axis runs from the first of `pixels` to the second.
    pub fn position(&self, value: f64, pixels: (i32, i32)) -> f64 {
        f64::from(pixels.0) + self.share(value) * f64::from(pixels.1 - pixels.0)
    }
}

/// The exponent of the greatest power of ten that is at most `value`.
fn decade(value: f64) -> i32 {
    f_log10(value).floor() as i32
}

/// The float nearest to `digits` times ten to the `exponent`. It prints as just those digits, which
/// a product such as 3 x 0.1 does not.
fn decimal(digits: i64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or_default()
}

fn label(tick: f64, has_exponent: bool) -> String {
    if has_exponent && tick != 0.0 { format!("{tick:e}") } else { tick.to_string() }
}

/// The number of characters in the longest label of these `ticks`.
fn longest_label(ticks: &[f64], have_exponents: bool) -> usize {
    ticks.iter().map(|&tick| label(tick, have_exponents).len()).max().unwrap_or(0)
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        self.position(*value, pixels).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        label(*value, self.has_exponents)
    }
}
