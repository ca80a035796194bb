//! Compares two patterns, A and B, optionally ignoring their position, orientation, phase or rule.

use std::fmt;

use serde::Serialize;

use super::shift::shift_between;
use super::{phases, under_rule_of};
use crate::analysis::report::write_figures;
use crate::analysis::unfolded;
use crate::format::Format;
use crate::model::cells::Operation;
use crate::model::geometry::Transform;
use crate::model::pattern::{LiveCells, Pattern};
use crate::model::rule::Symmetry;
use crate::model::topology::Topology;
use crate::render::{self, Style};
use crate::support::error::{Error, Result};
use crate::support::file::{Destination, OutputFile};
use crate::support::limits::Limits;
use crate::support::text::printable;

/// The settings for comparing two patterns, A and B. By default they are the same only if they have
/// the same rule, the same grid, and the same cells at the same coordinates.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    ignores_position: bool,
    ignores_orientation: bool,
    ignores_phase: bool,
    ignores_rule: bool,
    limits: Limits,
}

/// How a pattern A differs from a pattern B, as [`Comparison::compare`] finds it. Of the positions,
/// orientations and phases that the comparison tried, this is the one with the fewest differing
/// cells. A difference prints as a few lines of text.
#[derive(Clone, Debug)]
pub struct Difference {
    /// Pattern A, in the phase that fits best.
    a: Pattern,
    /// Pattern B, in the position, orientation and phase that fit best.
    b: Pattern,
    /// The cells that are in both patterns, with the same state.
    both: LiveCells,
    /// Whether the rules are the same, or are ignored.
    same_rule: bool,
    /// Whether the grids are the same, or are ignored.
    same_grid: bool,
    /// Whether both or neither are [in an odd phase](Pattern::is_in_odd_phase), or the rules are
    /// ignored.
    same_parity: bool,
}

impl Comparison {
    /// A comparison that ignores nothing but metadata, with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ignores where the patterns are: B is moved so that the top-left corners of the bounding
    /// boxes coincide. On a torus, a move across the seams is used instead if it makes B equal to
    /// A.
    #[must_use]
    pub fn ignore_position(self) -> Self {
        Self { ignores_position: true, ..self }
    }

    /// Ignores how the patterns are oriented: B may be rotated and reflected, in any way that is a
    /// symmetry of its rule. The top-left corner of its bounding box stays put.
    #[must_use]
    pub fn ignore_orientation(self) -> Self {
        Self { ignores_orientation: true, ..self }
    }

    /// Ignores the phase of a periodic pattern: either A or B may be advanced by less than its
    /// period, if that period is at most 65,536 generations. A pattern that names no rule is
    /// advanced under the other's.
    #[must_use]
    pub fn ignore_phase(self) -> Self {
        Self { ignores_phase: true, ..self }
    }

    /// Ignores the patterns' rules, and also their grids, since a file states its grid as part of
    /// its rule.
    #[must_use]
    pub fn ignore_rule(self) -> Self {
        Self { ignores_rule: true, ..self }
    }

    /// Sets the limits on the memory and work that a comparison may use.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Finds how `a` and `b` differ, apart from what this comparison ignores.
    pub fn compare(&self, a: &Pattern, b: &Pattern) -> Result<Difference> {
        let mut best = self.in_best_orientation(a, b)?;
        // Advancing a spaceship also moves it, so it matters which of the two patterns is advanced,
        // and both are tried.
        for (moving, other, is_b) in [(b, a, true), (a, b, false)] {
            if !self.ignores_phase || best.has_same_cells() {
                break;
            }
            for phase in phases(&under_rule_of(moving, other), &self.limits)?.skip(1) {
                let phase = Pattern { rule_line: moving.rule_line.clone(), ..phase? };
                let (a, b) = if is_b { (a, &phase) } else { (&phase, b) };
                if a.population() == b.population() {
                    best = best.or_smaller(self.in_best_orientation(a, b)?);
                }
                if best.has_same_cells() {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// The smallest difference between `a` and `b` over the orientations of `b` that are allowed.
    fn in_best_orientation(&self, a: &Pattern, b: &Pattern) -> Result<Difference> {
        let mut best = self.in_best_position(a, b.clone())?;
        if !self.ignores_orientation || best.has_same_cells() {
            return Ok(best);
        }
        let b = self.in_one_piece(b)?;
        let symmetries = match under_rule_of(&b, a).rule() {
            _ if self.ignores_rule => Transform::all().map(Symmetry::from).collect(),
            Ok(rule) => rule.symmetries(),
            Err(_) => Vec::new(),
        };
        for symmetry in symmetries.into_iter().filter(|&symmetry| symmetry != Symmetry::IDENTITY) {
            if !best.has_same_cells() {
                let cells = b.cells.mapped(symmetry, &self.limits)?;
                let turned = Pattern { cells, layout: None, ..b.clone() };
                best = best.or_smaller(self.in_best_position(a, turned)?);
            }
        }
        Ok(best)
    }

    /// Returns `pattern` with any parts that lie across a seam of its finite grid put together, so
    /// that it can be rotated. That moves cells, so it is done only if position is ignored.
    fn in_one_piece(&self, pattern: &Pattern) -> Result<Pattern> {
        match pattern.topology() {
            Ok(grid) if grid.is_finite() && self.ignores_position => {
                let cells = pattern.cells.flat(&self.limits)?;
                self.limits.check_copies("the pattern", 16 * pattern.population(), 6)?;
                Ok(Pattern { cells: unfolded(&cells, &grid).into(), ..pattern.clone() })
            }
            _ => Ok(pattern.clone()),
        }
    }

    /// The difference between `a` and `b`, after `b` has been moved onto `a` if position is
    /// ignored.
    fn in_best_position(&self, a: &Pattern, mut b: Pattern) -> Result<Difference> {
        let limits = &self.limits;
        limits.check_cancel()?;
        let same_grid = a.rule_line.has_grid_of(&b.rule_line);
        let torus = a.topology().ok().filter(|grid| same_grid && grid.wraps_plainly());
        if let Some(bounds) = a.bounds().filter(|_| self.ignores_position) {
            b = b.placed_at(bounds.min)?;
            if let Some(torus) = torus.as_ref().filter(|_| a.population() == b.population()) {
                b.cells = b.cells.wrapped(torus, limits)?;
                let (from, to) = (b.cells.flat(limits)?, a.cells.flat(limits)?);
                if let Some((dx, dy)) = shift_between(&from, &to, torus, limits)? {
                    b.cells = b.cells.translated(dx, dy)?;
                }
            }
        }
        if let Some(torus) = torus {
            b.cells = b.cells.wrapped(&torus, limits)?;
        }
        Ok(Difference {
            both: a.cells.occupied_alike(&b.cells, limits)?,
            same_rule: self.ignores_rule || a.rule_line.has_rule_of(&b.rule_line),
            same_grid: self.ignores_rule || same_grid,
            same_parity: self.ignores_rule || a.is_in_odd_phase() == b.is_in_odd_phase(),
            a: a.clone(),
            b,
        })
    }
}

impl Difference {
    /// Whether the patterns are the same, apart from what the comparison ignores.
    pub fn is_none(&self) -> bool {
        self.has_same_cells() && self.same_rule && self.same_grid
    }

    /// The number of cells that are alive only in A.
    pub fn only_a(&self) -> u128 {
        self.a.population() - self.both()
    }

    /// The number of cells that are alive only in B.
    pub fn only_b(&self) -> u128 {
        self.b.population() - self.both()
    }

    /// The number of cells that are alive in both patterns. A cell whose state differs between them
    /// is not counted here, but in both [`Self::only_a`] and [`Self::only_b`].
    pub fn both(&self) -> u128 {
        self.both.population()
    }

    /// Returns the cells that differ, as a pattern. Its rule is that of A, or that of B if A's rule
    /// lacks some of the cells' states. It is on the grid of A and B if they have the same one, and
    /// otherwise on the plane.
    pub fn cells(&self, limits: &Limits) -> Result<Pattern> {
        let either = self.a.cells.clone().combined(Operation::Union, &self.b.cells, limits)?;
        let cells = either.combined(Operation::Difference, &self.both, limits)?;
        let mut pattern =
            Pattern { cells, rule_line: self.a.rule_line.clone(), ..Pattern::default() };
        if pattern.check_states().is_err() {
            pattern.rule_line = self.b.rule_line.clone();
        }
        if !self.a.rule_line.has_grid_of(&self.b.rule_line) {
            pattern.rule_line.set_grid(Topology::plane());
        }
        Ok(pattern)
    }

    /// Saves a PNG in which the cells that are only in A are orange, those only in B are blue, and
    /// those in both are grey. The picture is an SVG if the file's name ends in `.svg`.
    pub fn draw(&self, to: impl Into<Destination>, style: &Style, limits: &Limits) -> Result<()> {
        let to = to.into();
        let is_svg = Format::of(&to).is_ok_and(|format| format == Format::Svg);
        self.draw_as(if is_svg { Format::Svg } else { Format::Png }, to, style, limits)
    }

    /// Does what [`draw`](Self::draw) does, in a `format` that [is drawn](Format::is_drawn).
    pub fn draw_as(
        &self,
        format: Format,
        to: impl Into<Destination>,
        style: &Style,
        limits: &Limits,
    ) -> Result<()> {
        if !format.is_drawn() {
            return Err(Error::usage(format!("a difference cannot be drawn as {format}")));
        }
        let only =
            |one: &Pattern| one.cells.plane(0)?.combined(Operation::Difference, &self.both, limits);
        let kinds = [self.both.clone(), only(&self.a)?, only(&self.b)?];
        let mut file = OutputFile::create(&to.into())?;
        render::write_difference(&self.cells(limits)?, &kinds, (format, style), limits, &mut file)?;
        file.commit()
    }

    /// The difference as one line of JSON, with the keys `same`, `only_a`, `only_b`, `both`,
    /// `same_rule`, `same_grid` and `same_parity`.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct ComparisonJson {
            same: bool,
            only_a: u128,
            only_b: u128,
            both: u128,
            same_rule: bool,
            same_grid: bool,
            same_parity: bool,
        }
        let json = ComparisonJson {
            same: self.is_none(),
            only_a: self.only_a(),
            only_b: self.only_b(),
            both: self.both(),
            same_rule: self.same_rule,
            same_grid: self.same_grid,
            same_parity: self.same_parity,
        };
        crate::support::text::json_line(&json)
    }

    /// Whether no cell differs, and both or neither of the patterns are in an odd phase.
    fn has_same_cells(&self) -> bool {
        self.differing_cells() == 0 && self.same_parity
    }

    fn differing_cells(&self) -> u128 {
        self.only_a().saturating_add(self.only_b())
    }

    /// The closer of two differences: one with the same parity, then the one with fewer differing
    /// cells, and then `self`.
    fn or_smaller(self, other: Self) -> Self {
        let size = |one: &Self| (!one.same_parity, one.differing_cells());
        if size(&other) < size(&self) { other } else { self }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_none() {
            return write!(f, "the same: {} cells", self.both());
        }
        let rules = match [&self.a, &self.b].map(|side| printable(&side.rule_line.to_string())) {
            [a, b] if a == b => format!("both {a}, but their tables differ or one is missing"),
            [a, b] => format!("{a} and {b}"),
        };
        f.write_str("different")?;
        let figures = [
            ("rules", if self.same_rule && self.same_grid { String::new() } else { rules }),
            ("generations", if self.same_parity { "" } else { "one even and one odd" }.into()),
            ("only in A", self.only_a().to_string()),
            ("only in B", self.only_b().to_string()),
            ("in both", self.both().to_string()),
        ];
        write_figures(f, figures)
    }
}
