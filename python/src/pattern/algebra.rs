//! The methods of `Pattern` that move, cut and join patterns, and find one in another.

use pyo3::prelude::*;
use torlife::compare::Needle;
use torlife::{Limits, Rect, Transform};

use super::Pattern;
use crate::arguments::{Coordinate, Count, choice};
use crate::errors::{Result, invalid, warn, warn_that};
use crate::{jobs, results};

#[pymethods]
impl Pattern {
    /// Returns a `Match` for each place where `needle` occurs, in any phase and orientation, with
    /// no other live cell touching it. `needle` is anything that `Pattern` takes as a source.
    ///
    /// It also looks in each of the next `generations`, and lists each object where it first appears.
    #[pyo3(signature = (needle, generations=Count(0)), text_signature = "($self, needle, generations=0)")]
    fn find<'py>(
        &self,
        needle: &Bound<'py, PyAny>,
        generations: Count,
    ) -> Result<Vec<Bound<'py, PyAny>>> {
        let py = needle.py();
        let needle =
            Self::new(py, Some(needle), None, None, None, false, None, false, None, "error")?.0;
        let matches = jobs::run(py, None, |limits, _| {
            Needle::new(&needle, &limits)?.find_within(&self.0, generations.0)
        })?;
        matches.iter().map(|found| results::needle_match(py, found)).collect()
    }

    /// Returns the pattern moved `dx` cells to the right and `dy` cells down. On a torus, cells
    /// wrap round the edges.
    fn shift(&self, py: Python<'_>, dx: Coordinate, dy: Coordinate) -> Result<Self> {
        self.compute(py, move |pattern, limits| pattern.shifted(dx.0, dy.0, limits)).map(Self)
    }

    /// Returns the pattern turned clockwise by `degrees`, a multiple of 90. The top-left corner of
    /// `bounds` stays where it is.
    fn rotate(&self, py: Python<'_>, degrees: Coordinate) -> Result<Self> {
        match degrees.0.rem_euclid(360) {
            0 => self.transformed(py, Transform::IDENTITY),
            90 => self.transformed(py, Transform::ROTATE_90),
            180 => self.transformed(py, Transform::ROTATE_180),
            270 => self.transformed(py, Transform::ROTATE_270),
            _ => Err(invalid(format!("degrees must be a multiple of 90, not {}", degrees.0))),
        }
    }

    /// Returns the pattern mirrored within `bounds`. The `axis` "x" swaps left and right, "y" swaps
    /// top and bottom, and "none" changes nothing.
    fn flip(&self, py: Python<'_>, axis: &str) -> Result<Self> {
        let flips =
            [("x", Transform::FLIP_X), ("y", Transform::FLIP_Y), ("none", Transform::IDENTITY)];
        self.transformed(py, choice("axis", axis, flips)?)
    }

    /// Returns a pattern of only the cells inside the rectangle whose top-left cell is (x, y).
    /// The rectangle wraps round a torus, and the cells keep their places.
    fn crop(
        &self,
        py: Python<'_>,
        x: Coordinate,
        y: Coordinate,
        width: Count,
        height: Count,
    ) -> Result<Self> {
        let window = Rect::new(x.0, y.0, width.0, height.0)?;
        self.compute(py, move |pattern, limits| pattern.cropped(window, limits)).map(Self)
    }

    /// Returns the pattern with only the cells that count as alive, all in state 1. A rule such as
    /// LifeHistory or LifeSuper becomes its base rule.
    fn flatten(&self, py: Python<'_>) -> Result<Self> {
        self.compute(py, torlife::Pattern::flatten).map(Self)
    }

    /// Returns `columns` by `rows` copies of the pattern. Each column is `dx` cells to the right of
    /// the one before, and each row is `dy` cells below.
    fn repeat(
        &self,
        py: Python<'_>,
        columns: Count,
        rows: Count,
        dx: Coordinate,
        dy: Coordinate,
    ) -> Result<Self> {
        let (pattern, copies) = (self.0.clone(), u128::from(columns.0) * u128::from(rows.0));
        let repeated =
            jobs::compute(py, pattern.population().saturating_mul(copies), move |limits| {
                pattern.repeated((columns.0, rows.0), (dx.0, dy.0), limits)
            });
        repeated.map(Self)
    }

    fn __or__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, torlife::Pattern::union)
    }

    fn __and__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, torlife::Pattern::intersection)
    }

    fn __sub__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, torlife::Pattern::difference)
    }

    fn __xor__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, torlife::Pattern::symmetric_difference)
    }
}

impl Pattern {
    /// Returns the result of a set `operation` on this pattern and `other`. Warns if `other` states
    /// a rule or a grid that the result does not have.
    fn combined(
        &self,
        py: Python<'_>,
        other: &Self,
        operation: fn(
            torlife::Pattern,
            &torlife::Pattern,
            &Limits,
        ) -> torlife::Result<torlife::Pattern>,
    ) -> Result<Self> {
        let (left, right) = (self.0.clone(), other.0.clone());
        let cells = left.population().saturating_add(right.population());
        let result = jobs::compute(py, cells, move |limits| operation(left, &right, limits))?;
        let (kept, dropped) = (self.rule(), other.rule());
        let [kept_grid, grid] = [&kept, &dropped].map(|line| line.split(':').nth(1));
        if !other.0.admits_rule_of(&self.0) || grid.is_some() && grid != kept_grid {
            let (kept, dropped) = (kept.escape_debug(), dropped.escape_debug());
            let message = format!(
                "the result has the left side's rule and grid, {kept}, and not the right side's, \
                 {dropped}; Pattern(pattern, rule=..., torus=...) changes a pattern's"
            );
            warn_that(py, message)?;
        }
        Ok(Self(result))
    }

    /// Rotates or flips the pattern. The shift by zero then wraps any cells that the turn has put
    /// beyond the edge of the grid.
    fn transformed(&self, py: Python<'_>, transform: Transform) -> Result<Self> {
        warn(py, self.0.transform_warning(transform))?;
        let turned = self.compute(py, move |pattern, limits| {
            pattern.transformed(transform, limits)?.shifted(0, 0, limits)
        });
        turned.map(Self)
    }
}
