//! Patterns as sets: joining, cutting, moving and repeating them.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

use super::{LiveCells, Pattern};
use crate::model::cells::Operation;
use crate::model::geometry::Cell;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// When a pattern is repeated, a result with more cells than this is held as a quadtree, which
/// stores each distinct part once.
const MOST_FLAT_COPIES: u128 = 1 << 22;

/// # Algebra
///
/// A result has the rule, the grid and the metadata of `self`. What lies beyond the grid's edge
/// comes in at the edge that it is joined to, and beyond a wall is an error. A quadtree is
/// flattened only on a twisted grid. Under a rule with more states, a dying cell counts as alive,
/// and keeps the state that it has in `self`, or else in `other`.
///
/// Life with LifeHistory gives LifeHistory, and likewise for any base rule and for Super. Under
/// those rules a mark never hides or erases a live cell. Under a rule whose background flashes, it
/// is an error if just one of the two is [in an odd phase](Self::is_in_odd_phase), unless `other`
/// names no rule and so is only a set of cells.
///
/// On any grid but the plane, each call first goes through all the cells of `self`. To join many
/// small patterns there, bring each onto the grid with [`shifted`](Self::shifted), and join them on
/// the plane.
///
/// The operators `|`, `&`, `-` and `^` do the same with the default limits, and can be chained.
///
/// ```
/// use torlife::{Limits, Pattern};
///
/// let limits = Limits::default();
/// let [gun, eater] = ["gosper-gun", "eater"].map(|name| Pattern::builtin(name).unwrap());
/// let stopped = (&gun | &eater.shifted(60, 46, &limits)?)?;
/// assert_eq!(stopped.analyze()?.period(), Some(30));
/// assert_eq!((&stopped - &gun)?.population(), 7);
/// # Ok::<(), torlife::Error>(())
/// ```
impl Pattern {
    /// Returns the cells that are alive in `self`, in `other` or in both.
    pub fn union(self, other: &Self, limits: &Limits) -> Result<Self> {
        self.combined(Operation::Union, other, limits)
    }

    /// Returns the cells that are alive in both `self` and `other`.
    pub fn intersection(self, other: &Self, limits: &Limits) -> Result<Self> {
        self.combined(Operation::Intersection, other, limits)
    }

    /// The cells that are alive here but not in `other`.
    pub fn difference(self, other: &Self, limits: &Limits) -> Result<Self> {
        self.combined(Operation::Difference, other, limits)
    }

    /// Returns the cells that are alive in exactly one of `self` and `other`.
    pub fn symmetric_difference(self, other: &Self, limits: &Limits) -> Result<Self> {
        self.combined(Operation::SymmetricDifference, other, limits)
    }

    /// Returns this pattern with `other` pasted over it. Every cell within the bounding box of
    /// `other` is replaced, even where `other` has a dead cell.
    pub fn overwritten(self, other: &Self, limits: &Limits) -> Result<Self> {
        let Some(window) = other.bounds() else { return Ok(self) };
        let solid = Self::new([window.min].into_iter().collect());
        let sides =
            [window.width(), window.height()].map(|side| side.try_into().unwrap_or(u64::MAX));
        let solid = solid.repeated((sides[0], sides[1]), (1, 1), limits)?;
        self.difference(&solid, limits)?.union(other, limits)
    }

    /// The same pattern `dx` to the right and `dy` down.
    pub fn shifted(self, dx: i64, dy: i64, limits: &Limits) -> Result<Self> {
        let cells = self.cells.translated(dx.into(), dy.into())?;
        self.holding(cells, limits)
    }

    /// A grid of copies of the pattern: `columns` that are `dx` apart, and `rows` that are `dy`
    /// apart.
    pub fn repeated(
        self,
        (columns, rows): (u64, u64),
        (dx, dy): (i64, i64),
        limits: &Limits,
    ) -> Result<Self> {
        if columns == 0 || rows == 0 {
            return Err(Error::usage("there must be at least one copy"));
        }
        let population = self.population().saturating_mul(u128::from(columns) * u128::from(rows));
        let cells = if population > MOST_FLAT_COPIES {
            self.cells.to_tree(limits)?
        } else {
            self.cells.clone()
        };
        let row = self.in_line(cells, columns, Cell::new(dx, 0), limits)?;
        let copies = self.in_line(row, rows, Cell::new(0, dy), limits)?;
        self.holding(copies, limits)
    }

    fn combined(mut self, operation: Operation, other: &Self, limits: &Limits) -> Result<Self> {
        let has_other_parity =
            !other.is_rule_assumed && self.generation % 2 != other.generation % 2;
        if has_other_parity && self.has_flashing_background() {
            return Err(Error::input(format!(
                "empty space flashes under {}, so cells of an even generation cannot be combined \
                 with those of an odd one",
                self.rule_line
            )));
        }
        if let Some(rule) = self.rule_with_more_marks(other) {
            self.rule_line.set_rule(rule);
        }
        let grid = self.topology().unwrap_or_default();
        let own = std::mem::take(&mut self.cells);
        // Finding the bounds for every piece of a long composition would take quadratic time.
        let own = if grid.is_plane() { own } else { own.folded(&grid, limits)? };
        let other = if grid.is_plane() {
            other.cells.clone()
        } else {
            other.cells.folded(&grid, limits)?
        };
        Ok(Self { cells: self.apply(operation, own, &other, limits)?, layout: None, ..self })
    }

    /// Applies `operation` to two sets of cells that are under this pattern's rule.
    fn apply(
        &self,
        operation: Operation,
        left: LiveCells,
        right: &LiveCells,
        limits: &Limits,
    ) -> Result<LiveCells> {
        if (left.has_states() || right.has_states()) && self.has_rule_with_marks() {
            return left.combined_among_marks(operation, right, limits);
        }
        left.combined(operation, right, limits)
    }

    /// `count` copies of `cells`, each a `step` from the last. The copies so far are doubled until
    /// there are enough.
    fn in_line(
        &self,
        mut cells: LiveCells,
        count: u64,
        step: Cell,
        limits: &Limits,
    ) -> Result<LiveCells> {
        let mut copies = 1;
        while copies < count {
            let more = copies.min(count - copies);
            let (dx, dy) = step.wide();
            let moved = cells.translated(dx * i128::from(more), dy * i128::from(more))?;
            cells = self.apply(Operation::Union, cells, &moved, limits)?;
            copies += more;
        }
        Ok(cells)
    }

    /// Returns this pattern with its cells replaced by `cells`, which are wrapped onto its grid.
    /// Fails if a cell is beyond a wall.
    pub(crate) fn holding(self, cells: LiveCells, limits: &Limits) -> Result<Self> {
        let cells = cells.folded(&self.topology().unwrap_or_default(), limits)?;
        Ok(Self { cells, layout: None, ..self })
    }
}

macro_rules! operators {
    ($($name:ident $function:ident $method:ident),*) => {$(
        impl $name<&Pattern> for &Pattern {
            type Output = Result<Pattern>;

            fn $function(self, other: &Pattern) -> Result<Pattern> {
                self.clone().$method(other, &Limits::default())
            }
        }

        impl $name<&Pattern> for Result<Pattern> {
            type Output = Self;

            fn $function(self, other: &Pattern) -> Self {
                self?.$method(other, &Limits::default())
            }
        }
    )*};
}

operators!(BitOr bitor union, BitAnd bitand intersection, Sub sub difference, BitXor bitxor symmetric_difference);
