//! One shape, and the places where it stands clear of all else.
//!
//! A template is a list of *probes*: cells that must be alive, and round them cells that must be
//! dead, counted from its first live cell, the *anchor*. Inland, 64 places are probed at once, and
//! nearly all are ruled out by the first few probes. Near a seam each place is probed on its own,
//! through whatever twist the seam has.

use crate::model::cells::{CellSet, Vicinity, Word};
use crate::model::geometry::{Cell, NEIGHBOURHOOD, Rect};
use crate::model::topology::Topology;

pub(super) struct Template {
    /// The live cells in reading order, and the dead ones that touch them.
    live: Vec<Cell>,
    dead: Vec<Cell>,
    /// The box round the live cells.
    pub bounds: Rect,
}

impl Template {
    pub const BYTES_PER_CELL: u128 = 10 * size_of::<Cell>() as u128;

    /// `None` if there are no cells.
    pub fn new(cells: &CellSet) -> Option<Self> {
        let anchor = cells.iter().next()?;
        let cells = cells.translated(anchor.x.wrapping_neg(), anchor.y.wrapping_neg());
        let around =
            cells.iter().flat_map(|cell| NEIGHBOURHOOD.map(|(dx, dy)| cell.offset(dx, dy)));
        let dead: CellSet = around.filter(|&cell| !cells.contains(cell)).collect();
        Some(Self {
            live: cells.iter().collect(),
            dead: dead.iter().collect(),
            bounds: cells.bounds()?,
        })
    }

    /// The cells of a word that are the anchors of matches, if there is no seam within reach.
    #[inline]
    pub fn anchors_in(&self, word: Word, vicinity: &Vicinity<'_>) -> u64 {
        let beside = |probe: &Cell| vicinity.bits_beside(word, (probe.x, probe.y));
        let mut probes =
            self.live[1..].iter().map(beside).chain(self.dead.iter().map(|probe| !beside(probe)));
        probes
            .try_fold(word.bits, |anchors, bits| Some(anchors & bits).filter(|&left| left != 0))
            .unwrap_or(0)
    }

    /// Whether it and its surroundings are within the grid's edges, with its anchor at `anchor`.
    pub fn is_inland(&self, anchor: Cell, grid: &Topology) -> bool {
        let bounds = self.bounds.moved(anchor.x, anchor.y);
        bounds.is_some_and(|bounds| grid.extent().clearance(bounds) > 0)
    }

    /// The cells of the match at `anchor`, in order, if there is one.
    pub fn match_at(&self, anchor: Cell, cells: &CellSet, grid: &Topology) -> Option<Vec<Cell>> {
        let seen = |probe: &Cell| grid.neighbour(anchor, (probe.x, probe.y));
        let alive = |probe| seen(probe).filter(|&cell| cells.contains(cell));
        let mut own: Vec<Cell> = self.live.iter().map(alive).collect::<Option<_>>()?;
        own.sort_unstable();
        own.dedup();
        // On a small grid it may touch itself.
        let is_clear =
            self.dead.iter().filter_map(alive).all(|cell| own.binary_search(&cell).is_ok());
        (is_clear && own.len() == self.live.len()).then_some(own)
    }
}
