//! What every engine of one simulation shares: the rule, the grid and the limits.

use fearless_simd::Level;

use super::circuit::AnyCircuit;
use super::kernel::Kernel;
use crate::model::cells::CellStates;
use crate::model::chance::Draws;
use crate::model::geometry::{Cell, Step};
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::support::limits::Limits;

/// The conditions that an engine runs under.
#[derive(Clone)]
pub(crate) struct World {
    pub rule: Rule,
    pub grid: Topology,
    pub limits: Limits,
    /// The draws of chance, if any of the run is left to it. An engine that is given some counts
    /// its steps from the draws' first generation.
    pub draws: Option<Draws>,
    /// Whether a map will read the cells of every generation.
    pub is_mapped: bool,
    /// The instruction set that kernels use.
    pub simd: Level,
    /// The rule made ready for the fast engines, or `None` if they cannot run it.
    pub(super) kernel: Option<Kernel>,
}

impl World {
    /// The limit on cells is lifted, since whether an engine lists its cells is its own affair.
    pub fn new(rule: Rule, grid: Topology, limits: &Limits) -> Self {
        let kernel = Kernel::of(&rule);
        Self {
            rule,
            grid,
            limits: limits.without_cell_cap(),
            draws: None,
            is_mapped: false,
            simd: Level::new(),
            kernel,
        }
    }

    /// The same world with the unbounded plane as its grid.
    pub fn on_plane(&self) -> Self {
        Self { grid: Topology::plane(), ..self.clone() }
    }

    /// Whether a cell can come alive with no other near it, as it can under B0 or with noise.
    pub fn fills_empty_space(&self) -> bool {
        self.rule.has_b0() || self.draws.is_some_and(|draws| draws.has_noise())
    }

    /// Whether a cancellation is to abandon the generation that is about to start. One that starts
    /// after the cancellation is the last step of a run, which needs its births and deaths. That is
    /// completed, unless the rule has a large neighbourhood, under which it could take hours.
    pub fn can_cancel_generation(&self) -> bool {
        !self.limits.is_cancelled() || !self.rule.is_3x3()
    }

    /// What a cell in `state` adds to the sum of the cell `centre`, from which it is `step` away.
    #[inline]
    pub fn weight(&self, centre: Cell, (dx, dy): Step, state: u8) -> i128 {
        let step = if self.points_down(centre) { (dx, -dy) } else { (dx, dy) };
        self.rule.definition().weight(step, state)
    }

    /// The point from which a shape is measured, if its bounding box starts at `corner`. That is
    /// the corner itself, or the cell before it if the corner is a triangle that points down. So a
    /// shape does the same with its anchor at the origin as it does where it is.
    pub fn anchor(&self, corner: Cell) -> Cell {
        if self.points_down(corner) { corner.offset(-1, 0) } else { corner }
    }

    /// Moves `cells` so that their [anchor](Self::anchor) is at the origin. Also returns where the
    /// anchor was.
    pub fn at_origin(&self, cells: &CellStates) -> (CellStates, Cell) {
        let corner = cells.occupied.bounds().map(|bounds| bounds.min).unwrap_or_default();
        let anchor @ Cell { x, y } = self.anchor(corner);
        (cells.map(|plane| plane.translated(x.wrapping_neg(), y.wrapping_neg())), anchor)
    }

    /// Whether `cell` stands for a triangle that points the other way from the one at the origin,
    /// or on a bounded grid from the one in the top-left corner.
    #[inline]
    fn points_down(&self, cell: Cell) -> bool {
        self.rule.is_triangular() && {
            let corner = self.grid.extent().min;
            (cell.x ^ cell.y ^ corner.x ^ corner.y) & 1 == 1
        }
    }

    /// The circuit that is the whole rule, if the rule has two states and a range of 1.
    pub fn two_state_circuit(&self) -> Option<&AnyCircuit> {
        match &self.kernel {
            Some(Kernel::Circuit(circuit, _)) if self.rule.states() == 2 => Some(circuit),
            _ => None,
        }
    }
}
