//! Finds a pattern, the *needle*, in all its phases and orientations within another, the
//! *haystack*.

mod shapes;

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::matches::Match;
use super::under_rule_of;
use crate::engine::simulation::Simulation;
use crate::model::cells::{Canvas, CellSet, CellStates, Operation};
use crate::model::pattern::{LiveCells, Pattern};
use crate::model::topology::Topology;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use shapes::Shapes;

/// A pattern to look for in another, in any orientation and, if it is periodic, any phase.
///
/// States must match. The marks of History and Super are the exception: unless both patterns have
/// some, only their live cells are compared.
pub struct Needle {
    /// The needle's cells and rule, on the plane.
    pattern: Pattern,
    /// The shapes under each rule that has been needed so far. There can be several only if the
    /// needle names no rule.
    known: Mutex<Vec<Arc<Shapes>>>,
    limits: Limits,
}

impl Needle {
    /// Prepares to look for `pattern`, which is run alone on the plane under its own rule to find
    /// its phases. If it names no rule, it is run under that of each haystack. An empty pattern is
    /// an error.
    pub fn new(pattern: &Pattern, limits: &Limits) -> Result<Self> {
        if pattern.population() == 0 {
            return Err(Error::input("the needle has no cells"));
        }
        let needle =
            Self { pattern: on_plane(pattern), known: Mutex::default(), limits: limits.clone() };
        if !pattern.is_rule_assumed {
            needle.shapes_for(&*needle.as_compared(pattern)?)?;
        }
        Ok(needle)
    }

    /// Returns `haystack` in the form in which it is searched. Its History or Super marks are
    /// removed, unless both it and the needle have cells in states above 1.
    fn as_compared<'a>(&self, haystack: &'a Pattern) -> Result<Cow<'a, Pattern>> {
        let compares_states = self.pattern.cells.has_states() && haystack.cells.has_states();
        if compares_states || !haystack.has_rule_with_marks() {
            return Ok(Cow::Borrowed(haystack));
        }
        haystack.clone().flatten(&self.limits).map(Cow::Owned)
    }

    /// Prepares `pattern`, which is the needle or its replacement, to run as it would in
    /// `haystack`. If it names no rule, it gets the needle's rule, or else the haystack's. Its
    /// marks are removed if the haystack's rule has none.
    fn as_run_in(&self, pattern: &Pattern, haystack: &Pattern) -> Result<Pattern> {
        let pattern = under_rule_of(pattern, &under_rule_of(&self.pattern, haystack));
        if pattern.has_rule_with_marks() && !haystack.has_rule_with_marks() {
            return pattern.flatten(&self.limits);
        }
        Ok(pattern)
    }

    /// The shapes that the needle can have in `haystack`.
    fn shapes_for(&self, haystack: &Pattern) -> Result<Arc<Shapes>> {
        let pattern = self.as_run_in(&self.pattern, haystack)?;
        let parity = haystack.has_flashing_background().then(|| haystack.is_in_odd_phase());
        let lock = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let suits = |shapes: &&Arc<Shapes>| {
            shapes.rule_line == pattern.rule_line && shapes.parity == parity
        };
        if let Some(shapes) = lock().iter().find(suits) {
            return Ok(shapes.clone());
        }
        let shapes = Arc::new(Shapes::new(&pattern, parity, &self.limits)?);
        let mut known = lock();
        // Shapes for other rules only save time, so they get no more than a little of the memory.
        let bytes = known.iter().map(|shapes| shapes.bytes).sum();
        if self.limits.check_copies("the needle's phases", bytes, 8).is_err() {
            known.clear();
        }
        known.push(shapes.clone());
        Ok(shapes)
    }

    /// Finds every match in `haystack`, including those that cross the seams of its grid. They are
    /// ordered by the row and then the column of their corners, and each set of cells is listed
    /// once.
    pub fn find_in(&self, haystack: &Pattern) -> Result<Vec<Match>> {
        self.find_within(haystack, 0)
    }

    /// As [`Self::find_in`], but it also looks in each of the next `generations` of `haystack`. An object is
    /// listed only in the generation in which it first appears, and the matches are in order of generation.
    pub fn find_within(&self, haystack: &Pattern, generations: u64) -> Result<Vec<Match>> {
        let (mut matches, mut matched) = (Vec::new(), CellStates::default());
        if generations == 0 {
            return self.add_new_matches(haystack, None, &mut matches).map(|()| matches);
        }
        haystack.check_has_no_chance()?;
        let builder = Simulation::builder().limits(self.limits.share(3));
        let (mut simulation, (simulator, _)) =
            (builder.start(haystack)?, builder.simulator(&*self.as_compared(haystack)?)?);
        let last = simulation.aim(generations)?;
        loop {
            let present = simulation.pattern()?;
            self.add_new_matches(&present, Some(&mut matched), &mut matches)?;
            self.limits.check_copies("the matches", size_of_val(&matches[..]) as u128, 6)?;
            if simulation.generation() == last {
                return Ok(matches);
            }
            simulation.advance(1)?;
            // A match in the next generation is an old object if its cells are what these matches become.
            let (cells, flashes) = (LiveCells::from(matched), simulator.world.rule.alternates());
            let cells = if present.is_in_odd_phase() {
                cells.all_in_state(2, &self.limits)?
            } else {
                cells
            };
            matched = simulator.future(cells, 1)?;
            if flashes {
                matched = matched.occupied.into();
            }
        }
    }

    /// Appends the matches in `haystack` to `matches`, except any whose cells are all among the `known` ones.
    /// Those are then replaced by the cells of every match.
    fn add_new_matches(
        &self,
        haystack: &Pattern,
        known: Option<&mut CellStates>,
        matches: &mut Vec<Match>,
    ) -> Result<()> {
        let (grid, generation) = (haystack.topology().unwrap_or_default(), haystack.generation);
        let haystack = self.as_compared(haystack)?;
        let shapes = self.shapes_for(&haystack)?;
        let mut anchors = shapes.anchors(&haystack.cells, &grid)?;
        if let Some(known) = known {
            let (earlier, cells) = (std::mem::take(known), haystack.cells.flat(&shapes.limits)?);
            anchors.retain(|&(anchor, variant)| {
                let own =
                    variant.template.match_at(anchor, &cells.occupied, &grid).unwrap_or_default();
                own.iter().for_each(|&cell| known.set(cell, cells.state(cell)));
                own.iter().any(|&cell| earlier.state(cell) == 0)
            });
        }
        let first = matches.len();
        matches.extend(anchors.into_iter().map(|(anchor, variant)| {
            let corner = variant.corner(anchor);
            let corner = grid.cell_at(corner).filter(|_| grid.wraps_plainly()).unwrap_or(corner);
            Match { corner, transform: variant.transform, phase: variant.phase, generation }
        }));
        matches[first..].sort_by_key(|found| found.corner);
        Ok(())
    }

    /// Returns `haystack` with the cells of every match removed.
    pub fn remove_from(&self, haystack: Pattern) -> Result<Pattern> {
        self.replace_in(haystack, &Pattern::default())
    }

    /// Returns `haystack` with every match replaced by `other`.
    ///
    /// For each match, `other` is advanced, rotated or reflected, and moved just as the needle was.
    /// So the coordinates of `other` relative to the needle's decide where the replacement lands.
    /// If `other` names no rule, it is advanced under the same rule as the needle.
    pub fn replace_in(&self, haystack: Pattern, other: &Pattern) -> Result<Pattern> {
        let compared = self.as_compared(&haystack)?.into_owned();
        let shapes = self.shapes_for(&compared)?;
        let limits = &shapes.limits;
        let grid = haystack.topology().unwrap_or_default();
        let mut matches = shapes.anchors(&compared.cells, &grid)?;
        let cells = compared.cells(limits)?;
        let mut removed = CellSet::new();
        for &(anchor, variant) in &matches {
            limits.check_cancel()?;
            removed.extend(variant.template.match_at(anchor, &cells, &grid).unwrap_or_default());
        }
        let rest =
            haystack.cells.clone().combined(Operation::Difference, &removed.into(), limits)?;

        let mut added = Canvas::new(limits);
        matches.sort_by_key(|(_, variant)| variant.phase);
        let other = self.as_run_in(&on_plane(other), &compared)?;
        // A replacement that is never advanced may have a rule that cannot be simulated.
        let is_advanced = matches.last().is_some_and(|(_, variant)| variant.phase > 0);
        let start = || Simulation::builder().limits(limits.clone()).start(&other);
        let mut simulation = is_advanced.then(start).transpose()?;
        for in_one_phase in matches.chunk_by(|one, other| one.1.phase == other.1.phase) {
            let other = match &mut simulation {
                Some(simulation) => {
                    let elapsed = simulation.generation() - other.generation;
                    simulation.advance(in_one_phase[0].1.phase - elapsed)?;
                    simulation.pattern()?.cells.flat(limits)?
                }
                None => other.cells.flat(limits)?,
            };
            for &(anchor, variant) in in_one_phase {
                limits.check_cancel()?;
                for (cell, state) in other.iter() {
                    let (x, y) = variant.place(cell, anchor);
                    added.add_cell_in_state(x, y, state)?;
                }
            }
        }
        let added = Pattern { cells: added.finish().into(), ..haystack.clone() };
        haystack.holding(rest, limits)?.union(&added, limits)
    }
}

/// A copy of `pattern` on the infinite plane, with its cells at the same coordinates.
fn on_plane(pattern: &Pattern) -> Pattern {
    let mut pattern = Pattern { layout: None, ..pattern.clone() };
    pattern.rule_line.set_grid(Topology::plane());
    pattern
}

impl fmt::Debug for Needle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Needle")
            .field("population", &self.pattern.population())
            .finish_non_exhaustive()
    }
}
