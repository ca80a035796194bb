//! Reducing a pattern to its live cells, and the *marks* of History and Super: the states that
//! record where cells have been, or label a place, and do not change which cells live.

use super::{LiveCells, Pattern};
use crate::model::cells::{Alive, Operation};
use crate::model::geometry::NEIGHBOURHOOD;
use crate::model::rule::{BOUNDARY, Rule};
use crate::support::error::Result;
use crate::support::limits::Limits;

impl Pattern {
    /// The number of cells that count as alive. Those are the cells in odd states under History and
    /// Super, all that are not dead under a rule table, and otherwise those in state 1.
    pub fn alive(&self, limits: &Limits) -> Result<u128> {
        Ok(self.alive_cells(limits)?.population())
    }

    /// The pattern with only the cells that count as [alive](Self::alive), all in state 1. History
    /// and Super become their base rule.
    ///
    /// ```
    /// use torlife::{Limits, Pattern};
    ///
    /// let marked: Pattern = "x = 4, y = 1, rule = LifeHistory\nACAB!".parse()?;
    /// assert_eq!(marked.flatten(&Limits::default())?, "3o!".parse()?);
    /// # Ok::<(), torlife::Error>(())
    /// ```
    pub fn flatten(mut self, limits: &Limits) -> Result<Self> {
        if self.cells.has_states() {
            let cells = self.alive_cells(limits)?;
            // The board stays where it is, so the padding grows by the rows and columns that empty.
            if let (Some(layout), Some(before), Some(after)) =
                (&mut self.layout, self.cells.bounds(), cells.bounds())
            {
                let (dx, dy) =
                    (after.x().wrapping_sub(before.x()), after.y().wrapping_sub(before.y()));
                layout.padding = layout.padding.offset(dx, dy);
            }
            self.cells = cells;
        }
        if let Some(base) = self.rule().ok().and_then(|rule| rule.without_marks(false)) {
            self.rule_line.set_rule(base);
        }
        Ok(self)
    }

    /// As [`with_rule`](Self::with_rule), except that a pattern under History or Super keeps its
    /// marks: a `rule` with two states gets the same suffix. That fails if its range is above 1.
    pub fn with_rule_keeping_states(self, rule: Rule) -> Result<Self> {
        let rule = match self.rule() {
            Ok(own) if own.has_marks() && rule.states() == 2 => rule.with_suffix_of(&own)?,
            _ => rule,
        };
        Ok(self.with_rule(rule))
    }

    /// Whether the rule is one of History or Super.
    pub(crate) fn has_rule_with_marks(&self) -> bool {
        self.rule_line.known_rule().is_some_and(|rule| rule.has_marks())
    }

    /// If the rules of this pattern and `other` differ only in the suffix History or Super, returns
    /// the rule that has more states.
    pub(super) fn rule_with_more_marks(&self, other: &Self) -> Option<Rule> {
        if !self.has_rule_with_marks() && !other.has_rule_with_marks() {
            return None;
        }
        let rules = [self.rule().ok()?, other.rule().ok()?];
        let [one, other] = rules.clone().map(|rule| rule.without_marks(false).unwrap_or(rule));
        rules.into_iter().max_by_key(Rule::states).filter(|_| one == other)
    }

    /// The cells that count as alive, all in state 1.
    pub(crate) fn alive_cells(&self, limits: &Limits) -> Result<LiveCells> {
        let alive = self.rule().map_or(Alive::Occupied, |rule| rule.alive());
        let mut planes = (1..self.cells.plane_count()).take(alive.excluding_planes());
        planes.try_fold(self.cells.plane(0)?, |cells, plane| {
            cells.combined(Operation::Difference, &self.cells.plane(plane)?, limits)
        })
    }

    /// The cells that are boundaries, if the rule is one of History or Super.
    pub(crate) fn boundaries(&self, limits: &Limits) -> Result<LiveCells> {
        self.cells.in_state(BOUNDARY, limits)
    }

    /// Under History or Super, the live cells in state 1 and any boundaries, with a rule that makes
    /// no marks. Any other pattern is returned as it is.
    pub(crate) fn without_marks(self, limits: &Limits) -> Result<Self> {
        if !self.has_rule_with_marks() {
            return Ok(self);
        }
        let boundaries = self.boundaries(limits)?;
        let mut cells = self.alive_cells(limits)?;
        let has_boundaries = boundaries.population() > 0;
        if has_boundaries {
            let (kept, grid) = (&mut boundaries.all_in_state(BOUNDARY, limits)?, self.topology()?);
            // Beside a boundary, these marks of Super prevent a birth in the next generation.
            for boundary in boundaries.occupied(limits)?.unordered() {
                for cell in
                    NEIGHBOURHOOD.into_iter().filter_map(|step| grid.neighbour(boundary, step))
                {
                    if let state @ (8 | 14 | 16 | 18 | 20 | 22 | 24) = self.state(cell) {
                        kept.set(cell, state)?;
                    }
                }
            }
            cells = cells.combined(Operation::Union, kept, limits)?;
        }
        let rule = self.rule()?.without_marks(has_boundaries).unwrap_or_default();
        Ok(Self { cells, layout: None, ..self }.with_rule(rule))
    }
}

impl LiveCells {
    /// As [`Self::combined`], under History or Super. Live cells are combined with live cells, and
    /// the marks in dead states with each other, so that no mark hides or erases a live cell.
    pub(super) fn combined_among_marks(
        self,
        operation: Operation,
        other: &Self,
        limits: &Limits,
    ) -> Result<Self> {
        // A cell's state is even just if it is in plane 1.
        let part =
            |cells: &Self, operation| cells.clone().combined(operation, &cells.plane(1)?, limits);
        let live = |cells| part(cells, Operation::Difference);
        let dead = |cells| part(cells, Operation::Intersection);
        let other_marks =
            if operation == Operation::Difference { other.clone() } else { dead(other)? };
        let marks = dead(&self)?.combined(operation, &other_marks, limits)?;
        live(&self)?.combined(operation, &live(other)?, limits)?.combined(
            Operation::Union,
            &marks,
            limits,
        )
    }
}
