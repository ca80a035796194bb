//! The shapes that a needle can have, and where they stand in a haystack.
//!
//! Each distinct shape of the needle is a [`Variant`], with a [`Template`] to test for it. A match
//! is located by its *anchor*: the cell of the haystack on which the variant's first live cell, in
//! reading order, falls.

use crate::HashSet;
use crate::compare::phases;
use crate::compare::template::Template;
use crate::model::cells::{CellStates, Word};
use crate::model::geometry::{Cell, Rect, Transform};
use crate::model::pattern::{LiveCells, Pattern, RuleLine};
use crate::model::topology::Topology;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// Every shape that a needle can have under one rule, in all its phases and orientations.
pub(super) struct Shapes {
    /// The rule, with the plane as its grid.
    pub rule_line: RuleLine,
    /// Whether these are the phases that occur in a haystack that is [in an odd
    /// phase](Pattern::is_in_odd_phase). `None` if the haystack's background does not flash.
    pub parity: Option<bool>,
    /// The needle's distinct shapes. Where several phases or orientations have the same shape, only
    /// the first is kept.
    pub variants: Vec<Variant>,
    /// The memory that the variants take.
    pub bytes: u128,
    /// The needle's limits, less that memory.
    pub limits: Limits,
}

/// The needle in one phase and one orientation.
pub(super) struct Variant {
    pub template: Template,
    /// The cells with their states, with the top-left corner of their bounding box at the origin.
    pub shape: CellStates,
    /// The number of generations that the needle was advanced.
    pub phase: u64,
    /// The rotation or reflection that was applied after advancing.
    pub transform: Transform,
    /// The bounding box of the advanced needle in its own coordinates, before the transform.
    pub bounds: Rect,
}

impl Shapes {
    /// Finds the shapes of `pattern`, which must be on the plane, under its own rule.
    pub fn new(pattern: &Pattern, parity: Option<bool>, limits: &Limits) -> Result<Self> {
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
    pub fn anchors(&self, haystack: &LiveCells, grid: &Topology) -> Result<Vec<(Cell, &Variant)>> {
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

impl Variant {
    /// The top-left corner of the bounding box of the match at `anchor`.
    pub fn corner(&self, anchor: Cell) -> Cell {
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
    pub fn place(&self, cell: Cell, anchor: Cell) -> (i128, i128) {
        let ((x, y), (left, top), corner) =
            (cell.wide(), self.bounds.min.wide(), self.corner(anchor).wide());
        let last = (self.bounds.width() as i128 - 1, self.bounds.height() as i128 - 1);
        let (x, y) = self.transform.within((x - left, y - top), last);
        (corner.0 + x, corner.1 + y)
    }
}
