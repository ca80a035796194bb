//! The definition of a generation under any rule, which every other engine is tested against.
//!
//! A cell's next state follows from its own state and from the sum of the weights that the rule
//! gives to the cells of its neighbourhood. A dead cell among dead cells stays dead, so only a cell
//! that is not dead (`O`) or a neighbour of one (`+`) can change, however large the grid:
//!
//! ```text
//! + + + + +        . . O . .
//! + O O O +   ->   . . O . .
//! + + + + +        . . O . .
//! ```
//!
//! Under a rule with B0, every cell of the grid can.

use std::sync::Arc;

use super::{Changes, Curve, Stepper, World};
use crate::HashMap;
use crate::model::cells::CellStates;
use crate::model::chance::RandomChoice;
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::LiveCells;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The generation after `now`.
pub(crate) fn next_generation(now: &CellStates, world: &World) -> Result<CellStates> {
    let uncancelled = world.limits.without_cancel();
    let limits = if world.can_cancel_generation() { &world.limits } else { &uncancelled };
    let mut next = CellStates::default();
    for (cell, sum) in sums(now, world, limits)? {
        limits.check_cancel()?;
        match world.rule.definition().next_state(now.state(cell), sum) {
            0 => {}
            state => next.set(cell, state),
        }
    }
    Ok(next)
}

/// The generation after `now` when it is left to chance, given `by_rule`, the rule's own answer. A
/// cell takes that answer only if it is `updated`, and then changes again if it is `flipped`.
fn with_chance(
    now: &CellStates,
    by_rule: &CellStates,
    [updated, flipped]: [RandomChoice; 2],
    world: &World,
) -> Result<CellStates> {
    let World { grid, limits, draws, .. } = world;
    let origin = grid.origin();
    let is_chosen =
        |choice: RandomChoice, cell: Cell| choice.chooses(cell.x - origin.x, cell.y - origin.y);
    let mut next = now.clone();
    for cell in now.differences(by_rule).unordered().filter(|&cell| is_chosen(updated, cell)) {
        next.set(cell, by_rule.state(cell));
    }
    if draws.is_some_and(|draws| draws.has_noise()) {
        limits.check_copies("the cells engine", grid.extent().area(), 4)?;
        for cell in grid.extent().cells().filter(|&cell| is_chosen(flipped, cell)) {
            next.set(cell, 1 - next.state(cell));
        }
    }
    Ok(next)
}

/// Each cell that can change, with the sum of the weights in its neighbourhood. On a small torus
/// one cell may be another's neighbour several times over, and then counts once for each.
fn sums(now: &CellStates, world: &World, limits: &Limits) -> Result<HashMap<Cell, i128>> {
    let (grid, rule) = (&world.grid, world.rule.definition());
    let mut sums: HashMap<Cell, i128> = HashMap::default();
    if world.rule.has_b0() {
        limits.check_copies("the cells engine", grid.extent().area().saturating_mul(32), 4)?;
        sums.extend(grid.extent().cells().map(|cell| (cell, 0)));
    }
    for (cell, state) in now.iter() {
        for (dx, dy) in rule.neighbourhood() {
            if let Some(centre) = grid.neighbour(cell, (-dx, -dy)) {
                *sums.entry(centre).or_default() += world.weight(centre, (dx, dy), state);
            }
        }
        limits.check_copies("the cells engine", sums.allocation_size() as u128, 4)?;
        limits.check_cancel()?;
    }
    // A twisted edge turns directions round, so the right cells were reached above but perhaps with
    // the wrong weights. There each cell must look at its neighbours for itself.
    if grid.is_twisted() {
        for (&cell, sum) in &mut sums {
            limits.check_cancel()?;
            let seen = |step| Some((step, now.state(grid.neighbour(cell, step)?)));
            let occupied = rule.neighbourhood().filter_map(seen).filter(|&(_, state)| state > 0);
            *sum = occupied.map(|(step, state)| rule.weight(step, state)).sum();
        }
    }
    Ok(sums)
}

/// The engine that calls [`next_generation`] and does nothing clever.
#[derive(Clone)]
pub(crate) struct Cells {
    /// The rule, the grid, the limits and the instruction set.
    world: Arc<World>,
    cells: Arc<CellStates>,
    changes: Option<Changes>,
    work: u64,
    /// The number of generations computed since this engine was created.
    steps: u64,
    is_frozen: bool,
}

impl Cells {
    pub fn new(cells: &LiveCells, world: &Arc<World>) -> Result<Self> {
        let cells = cells.flat(&world.limits)?;
        Ok(Self { world: world.clone(), cells, changes: None, work: 0, steps: 0, is_frozen: false })
    }
}

/// What each method must do, and may assume, is stated on [`Stepper`].
impl Stepper for Cells {
    fn advance(&mut self, _most: u64, curve: Curve<'_>) -> Result<u64> {
        let World { rule, limits, .. } = &*self.world;
        // The next generation may reach into four times as many blocks, and both are copied below.
        limits.check_copies("the cells engine", self.cells.bytes(), 12)?;
        let mut next = next_generation(&self.cells, &self.world)?;
        if let Some(draws) = self.world.draws {
            self.is_frozen = draws.is_idle() || next == *self.cells && !draws.has_noise();
            next = with_chance(&self.cells, &next, draws.after(self.steps), &self.world)?;
        }
        self.steps += 1;
        let (alive, was_alive) = (next.alive(rule.alive()), self.cells.alive(rule.alive()));
        let births = alive.count_outside(&was_alive).into();
        self.changes = Some(Changes::new(births, was_alive.population(), alive.population()));
        // A cell really takes several steps. Less is counted, since a user who chose this engine
        // chose to wait, and would not want an analysis to give up any sooner.
        self.work += 1 + self.population() as u64 * rule.range().pow(2) as u64 / 2;
        self.cells = Arc::new(next);
        if let Some(curve) = curve {
            curve.push(self.population());
        }
        Ok(1)
    }

    fn population(&self) -> u128 {
        self.cells.occupied.population()
    }

    fn alive(&self) -> u128 {
        self.cells.alive(self.world.rule.alive()).population()
    }

    fn changes(&mut self) -> Result<Option<Changes>> {
        Ok(self.changes)
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        Ok(self.cells.occupied.bounds())
    }

    fn cells(&self) -> Result<LiveCells> {
        Ok(LiveCells::Flat(self.cells.clone()))
    }

    fn equals(&self, other: &CellStates) -> bool {
        *self.cells == *other
    }

    fn is_frozen(&self) -> bool {
        self.is_frozen
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn bytes(&self) -> u128 {
        self.cells.bytes()
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }
}
