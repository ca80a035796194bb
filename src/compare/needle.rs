//! Finds a pattern, the *needle*, in all its phases and orientations within another, the
//! *haystack*.
//!
//! Each distinct shape of the needle is a [`Variant`], with a [`Template`] to test for it. A match
//! is located by its *anchor*: the cell of the haystack on which the variant's first live cell, in
//! reading order, falls.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::matches::Match;
use super::template::Template;
use super::{phases, under_rule_of};
use crate::HashSet;
use crate::engine::simulation::Simulation;
use crate::model::cells::{Canvas, CellSet, CellStates, Operation, Word};
use crate::model::geometry::{Cell, Rect, Transform};
use crate::model::pattern::{LiveCells, Pattern, RuleLine};
use crate::model::topology::Topology;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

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

/// Every shape that a needle can have under one rule, in all its phases and orientations.
struct Shapes {
    /// The rule, with the plane as its grid.
    rule_line: RuleLine,
    /// Whether these are the phases that occur in a haystack that is [in an odd
    /// phase](Pattern::is_in_odd_phase). `None` if the haystack's background does not flash.
    parity: Option<bool>,
    /// The needle's distinct shapes. Where several phases or orientations have the same shape, only
    /// the first is kept.
    variants: Vec<Variant>,
    /// The memory that the variants take.
    bytes: u128,
    /// The needle's limits, less that memory.
    limits: Limits,
}

/// The needle in one phase and one orientation.
struct Variant {
    template: Template,
    /// The cells with their states, with the top-left corner of their bounding box at the origin.
    shape: CellStates,
    /// The number of generations that the needle was advanced.
    phase: u64,
    /// The rotation or reflection that was applied after advancing.
    transform: Transform,
    /// The bounding box of the advanced needle in its own coordinates, before the transform.
    bounds: Rect,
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

impl Shapes {
    /// Finds the shapes of `pattern`, which must be on the plane, under its own rule.
    fn new(pattern: &Pattern, parity: Option<bool>, limits: &Limits) -> Result<Self> {
        let mut variants = Vec::new();
        let mut shapes = HashSet::default();
        let mut bytes = 0;
        for (pattern, phase) in phases(pattern, limits)?.zip(0..) {
            let pattern = pattern?;
            if parity.is_some_and(|is_odd| is_odd != pattern.is_in_odd_phase()) {
                continue;
            }
            let bounds = pattern.bounds().ok_or_else(|| Error::input("the needle has no cells"))?;
            if bounds.width().max(bounds.height()) > 1 << 62 {
                return Err(Error::coordinate_overflow());
            }
            for transform in Transform::all() {
                limits.check_cancel()?;
                let turned = pattern.cells.transformed(transform, limits)?;
                let (x, y) = bounds.min.wide();
                let shape = turned.translated(-x, -y)?.into_flat(limits)?;
                bytes += 2 * shape.bytes() + turned.population() * Template::BYTES_PER_CELL;
                limits.check_copies("the needle's phases", bytes, 2)?;
                let template =
                    Template::new(&shape.occupied).filter(|_| shapes.insert(shape.clone()));
                variants.extend(template.map(|template| Variant {
                    template,
                    shape,
                    phase,
                    transform,
                    bounds,
                }));
            }
        }
        Ok(Self {
            rule_line: pattern.rule_line.clone(),
            parity,
            variants,
            bytes,
            limits: limits.less(bytes),
        })
    }

    /// Finds every match in `haystack`, as its anchor and the variant that matches there.
    fn anchors(&self, haystack: &LiveCells, grid: &Topology) -> Result<Vec<(Cell, &Variant)>> {
        let haystack = &*haystack.flat(&self.limits)?;
        let cells = &haystack.occupied;
        let reach =
            self.variants.iter().map(|variant| variant.bounds.width().max(variant.bounds.height()));
        let reach = reach.max().unwrap_or(0) as u64 + 64;
        let mut anchors = Vec::new();
        let mut near_edge = Vec::new();
        for vicinity in cells.vicinities() {
            self.limits.check_copies(
                "the matches",
                64 * (anchors.len() + near_edge.len()) as u128,
                3,
            )?;
            for word in vicinity.words() {
                let is_interior =
                    grid.extent().clearance(Rect { min: word.start, max: word.start }) > reach;
                for (number, Variant { template, .. }) in self.variants.iter().enumerate() {
                    self.limits.check_cancel()?;
                    let found = Word { bits: template.anchors_in(word, &vicinity), ..word }.cells();
                    let interior =
                        found.filter(|&anchor| is_interior || template.is_interior(anchor, grid));
                    anchors.extend(interior.map(|anchor| (number, anchor)));
                    if !is_interior {
                        let at_edge =
                            word.cells().filter(|&anchor| !template.is_interior(anchor, grid));
                        let matched = |anchor| {
                            Some((template.match_at(anchor, cells, grid)?, number, anchor))
                        };
                        near_edge.extend(at_edge.filter_map(matched));
                    }
                }
            }
        }
        let has_states = |number: usize, anchor| {
            !self.limits.is_cancelled()
                && self.variants[number].has_states_at(anchor, haystack, grid)
        };
        anchors.retain(|&(number, anchor)| has_states(number, anchor));
        near_edge.retain(|&(_, number, anchor)| has_states(number, anchor));
        self.limits.check_cancel()?;
        // A match that crosses a twisted seam is found from both sides, as two different variants,
        // so matches with the same cells are listed only once.
        near_edge.sort_unstable();
        near_edge.dedup_by(|one, other| one.0 == other.0);
        anchors.extend(near_edge.into_iter().map(|(_, number, anchor)| (number, anchor)));
        anchors.sort_unstable();
        Ok(anchors.into_iter().map(|(number, anchor)| (anchor, &self.variants[number])).collect())
    }
}

/// A copy of `pattern` on the infinite plane, with its cells at the same coordinates.
fn on_plane(pattern: &Pattern) -> Pattern {
    let mut pattern = Pattern { layout: None, ..pattern.clone() };
    pattern.rule_line.set_grid(Topology::plane());
    pattern
}

impl Variant {
    /// The top-left corner of the bounding box of the match at `anchor`.
    fn corner(&self, anchor: Cell) -> Cell {
        anchor.offset(self.template.bounds.min.x, self.template.bounds.min.y)
    }

    /// Whether each cell of the match at `anchor` has the same state in `haystack` as in this
    /// variant. The template tests only which cells are occupied.
    fn has_states_at(&self, anchor: Cell, haystack: &CellStates, grid: &Topology) -> bool {
        if haystack.plane_count() == 1 {
            return self.shape.plane_count() == 1;
        }
        let seen = |cell: Cell| grid.neighbour(self.corner(anchor), (cell.x, cell.y));
        self.shape
            .iter()
            .all(|(cell, state)| seen(cell).is_some_and(|cell| haystack.state(cell) == state))
    }

    /// Maps `cell` from the needle's own coordinates to the haystack's, for the match at `anchor`.
    fn place(&self, cell: Cell, anchor: Cell) -> (i128, i128) {
        let ((x, y), (left, top), corner) =
            (cell.wide(), self.bounds.min.wide(), self.corner(anchor).wide());
        let last = (self.bounds.width() as i128 - 1, self.bounds.height() as i128 - 1);
        let (x, y) = self.transform.within((x - left, y - top), last);
        (corner.0 + x, corner.1 + y)
    }
}

impl fmt::Debug for Needle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Needle")
            .field("population", &self.pattern.population())
            .finish_non_exhaustive()
    }
}
