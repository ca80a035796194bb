//! Soups: random starting patterns that are the same on every machine and in every release.
//!
//! A [`Soup`] fills a rectangle of any size from a density and a seed. [`hashed`] makes the 16x16
//! soups of Catagolue, the online census of Life objects, from a text, and [`address`] reads
//! the web address of one.

mod address;
mod draws;
mod hashed;

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub use hashed::SoupSymmetry;

use crate::model::cells::{Canvas, CellSet};
use crate::model::geometry::Rect;
use crate::model::topology::Topology;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::text::excerpt;
use draws::{CELLS_AT_ONCE, CellStream};

/// The number of decimal places that a [`Density`] keeps.
const PLACES: usize = 36;
/// A density of 1, in units of the last decimal place.
const ONE: u128 = 10u128.pow(PLACES as u32);

/// A probability, such as that of a cell of a soup being alive: an exact decimal from 0 to 1, of up
/// to 36 places.
///
/// It parses from `0.15`, `15%` or `1.5e-1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Density {
    /// The density multiplied by [`ONE`].
    parts_of_one: u128,
}

impl Density {
    pub(crate) const EMPTY: Self = Self { parts_of_one: 0 };
    pub(crate) const FULL: Self = Self { parts_of_one: ONE };

    /// The number that a random `u64` must be below to make a live cell: floor(density x 2^64). It
    /// is found by long division, because the product would overflow.
    pub(crate) fn threshold(self) -> u128 {
        let (mut quotient, mut remainder) = (self.parts_of_one / ONE, self.parts_of_one % ONE);
        for _ in 0..64 {
            let carries = 2 * remainder >= ONE;
            quotient = 2 * quotient + u128::from(carries);
            remainder = 2 * remainder - if carries { ONE } else { 0 };
        }
        quotient
    }

    /// The densities from this one up to and including `last`, at intervals of `step`. With a step
    /// of 0 the iterator repeats this density for ever, unless it is already above `last`.
    pub fn up_to(self, last: Self, step: Self) -> impl Iterator<Item = Self> {
        let next = move |density: &Self| {
            Some(Self { parts_of_one: density.parts_of_one + step.parts_of_one })
        };
        std::iter::successors(Some(self), next).take_while(move |&density| density <= last)
    }

    /// Parses a decimal or a percentage. `None` if it is malformed, above 1, or has too many
    /// places.
    fn parse(text: &str) -> Option<Self> {
        let (number, percent) =
            text.strip_suffix('%').map_or((text, 0), |number| (number.trim_end(), 2));
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}");
        let significant = digits.trim_end_matches('0');
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let zeros = (PLACES + whole.len()) as i64 - significant.len() as i64 - percent
            + i64::from(exponent.parse::<i32>().ok()?);
        let parts_of_one = match significant {
            "" => 0,
            _ => significant
                .parse::<u128>()
                .ok()?
                .checked_mul(10u128.checked_pow(zeros.try_into().ok()?)?)?,
        };
        (parts_of_one <= ONE).then_some(Self { parts_of_one })
    }
}

impl FromStr for Density {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text.trim()).ok_or_else(|| {
            let text = excerpt(text);
            Error::input(format!(
                "'{text}' is not a density: give 0 to 1 (0.15) or a percentage (15%)"
            ))
        })
    }
}

impl fmt::Display for Density {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimal = format!("{}.{:0PLACES$}", self.parts_of_one / ONE, self.parts_of_one % ONE);
        f.pad(decimal.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// A random pattern that is determined by a density and a seed.
///
/// Each cell, row by row, takes one number from the generator xoshiro256++, which is seeded through
/// SplitMix64. The cell is alive if its number is below floor(density x 2^64). This definition is
/// the same in every release.
///
/// ```
/// use torlife::{Limits, Soup};
///
/// let cells = Soup::new("50%".parse()?, 1).cells(8, 2, &Limits::default())?;
/// assert_eq!(cells.population(), 9);
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Soup {
    threshold: u128,
    seed: u64,
}

impl Soup {
    /// The soup with the given density and seed.
    pub fn new(density: Density, seed: u64) -> Self {
        Self { threshold: density.threshold(), seed }
    }

    /// The default width and height of a soup on `grid`: the whole of a finite side, and 16 cells
    /// along an infinite one.
    pub fn size_on(grid: &Topology) -> (u64, u64) {
        (grid.width().unwrap_or(16), grid.height().unwrap_or(16))
    }

    /// The soup's live cells in a rectangle of `width` by `height`. The rectangle is centred on the
    /// origin, so it exactly covers a grid of the same size. Fails if the area or the memory
    /// exceeds `limits`, or on cancellation.
    pub fn cells(&self, width: u64, height: u64, limits: &Limits) -> Result<CellSet> {
        if width == 0 || height == 0 {
            return Ok(CellSet::new());
        }
        limits.check_cells("the soup's area", u128::from(width) * u128::from(height))?;
        let mut canvas = Canvas::new(limits);
        let rect = Rect::centred(width, height);
        match u64::try_from(self.threshold) {
            Ok(threshold) if rect.area() >= CELLS_AT_ONCE as u128 / 2 => {
                let mut stream = CellStream::new(self.seed, threshold, Level::new());
                canvas.fill(rect, |count| stream.take(count))?;
            }
            _ => {
                let mut generator = Xoshiro256PlusPlus::seed_from_u64(self.seed);
                let mut is_alive = || u128::from(generator.next_u64()) < self.threshold;
                canvas.fill(rect, |count| {
                    (0..count).fold(0, |bits, bit| bits | u64::from(is_alive()) << bit)
                })?;
            }
        }
        let cells = canvas.finish().occupied;
        CellSet::check_room_to_move(cells.bytes(), limits).map(|()| cells)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn density(text: &str) -> Density {
        text.parse().unwrap()
    }

    #[test]
    fn densities_are_exact_decimals() {
        for text in ["0.007", "0.7%", ".0070", "7e-3"] {
            assert_eq!(density(text).to_string(), "0.007");
            assert_eq!(density(text).threshold(), (7 << 64) / 1000);
        }
        assert_eq!(density("100%").threshold(), 1 << 64);
        assert_eq!(density("0").threshold(), 0);
        assert_eq!(density("0.1").up_to(density("0.9"), density("0.1")).count(), 9);
    }

    #[test]
    fn other_numbers_are_refused() {
        for text in ["", ".", "15", "101%", "-0.1", "0,5", "nan", "1e-99", "1e99"] {
            assert!(text.parse::<Density>().is_err(), "{text}");
        }
    }
}
