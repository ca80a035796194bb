//! [`Boards`]: advancing a batch of arrays, each of which is the whole of one finite grid.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::SimulationBuilder;
use crate::engine::{Board, World};
use crate::model::chance::{Chance, Draws};
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::workers;

/// A board is stepped cell by cell for at most this many generations, which take about as long as
/// loading it into an engine. After more, an engine gains by passing over what has settled.
const BRIEF_RUN: u64 = 32;

/// A board with at most this many cells is too small for an engine to gain in that way...
const SMALL_AREA: usize = 128 * 128;
/// ...unless the run is longer than this, when the engine looks for a cycle to skip.
const LONG_RUN: u64 = super::WORTH_SKIPPING;

/// A thread is handed boards with about this many cells in all, or fewer for a long run. That takes
/// a few times as long as starting the thread.
const CELLS_PER_JOB: u128 = 1 << 21;

/// Advances any number of arrays of one size, on every core.
///
/// ```
/// use torlife::{Boards, Rule, Topology};
///
/// let boards = Boards::new(Rule::default(), Topology::torus(5, 3)?);
/// let blinker = [0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0];
/// let later = boards.advanced(&[blinker, blinker].concat(), &[0, 1])?;
/// assert_eq!(later[..15], blinker);
/// assert_eq!(later[15..], [0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0]);
/// # Ok::<(), torlife::Error>(())
/// ```
pub struct Boards<'a> {
    rule: Rule,
    grid: Topology,
    generation: u64,
    simulations: SimulationBuilder,
    progress: Box<dyn Fn(u64) + Sync + 'a>,
}

impl<'a> Boards<'a> {
    /// Prepares for boards under `rule` that each cover `grid`, which must be finite.
    pub fn new(rule: Rule, grid: Topology) -> Self {
        let simulations = SimulationBuilder::default();
        Self { rule, grid, generation: 0, simulations, progress: Box::new(drop) }
    }

    /// Leaves each generation partly to `chance`. The draws start at those of `generation`. A board's
    /// index enters them too, so only board 0 gets the same random draws as a
    /// [`Simulation`](super::Simulation) with this seed.
    #[must_use]
    pub fn chance(self, chance: Chance, generation: u64) -> Self {
        Self { simulations: self.simulations.chance(chance), generation, ..self }
    }

    /// Sets the limits on memory, cells and threads.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { simulations: self.simulations.limits(limits), ..self }
    }

    /// Sets a progress callback, which may be called from any thread. Its argument is the number of
    /// further generations that are done, summed over the boards.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(u64) + Sync + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Returns the boards in `states` as they are some `generations` later. `states` has one board
    /// after another, each row by row. `generations` has a number for each board, or one for all.
    pub fn advanced(&self, states: &[u8], generations: &[u64]) -> Result<Vec<u8>> {
        let window =
            self.grid.bounds().ok_or_else(|| Error::usage("a board needs a finite grid"))?;
        let limits = &self.simulations.limits;
        limits.check_cells("the area of a board", window.area())?;
        limits.check_copies("the boards", states.len() as u128, 2)?;
        let area = window.area() as usize;
        if !states.len().is_multiple_of(area)
            || ![1, states.len() / area].contains(&generations.len())
        {
            let (count, numbers) = (states.len(), generations.len());
            return Err(Error::usage(format!(
                "{count} states are not {numbers} boards of {}x{} cells",
                window.width(),
                window.height()
            )));
        }
        let blank =
            Pattern::default().with_rule(self.rule.clone()).with_generation(self.generation);
        let batch =
            BoardSettings { blank: blank.with_topology(self.grid.clone())?, window, generations };
        let (simulator, _) = self.simulations.simulator(&batch.blank)?;

        // Loading and storing a board take as long as about eight generations.
        let longest = generations.iter().copied().max().unwrap_or(0);
        let boards_per_job =
            (CELLS_PER_JOB / (area as u128 * (1 + u128::from(longest) / 8))).max(1);
        let length = area * boards_per_job as usize;
        let mut later = vec![0; states.len()];
        let jobs = states.chunks(length).zip(later.chunks_mut(length).map(Mutex::new));
        let jobs = jobs.zip((0..).step_by(boards_per_job as usize));
        let work = |((states, later), first): &((&[u8], Mutex<&mut [u8]>), usize),
                    limits: &Limits| {
            let later = &mut later.lock().unwrap_or_else(PoisonError::into_inner);
            self.advance_some(&batch, *first, (states, later), &simulator.world, limits)
        };
        workers::in_order(jobs, 4, &limits.less(states.len() as u128), work, |_, done| done)?;
        Ok(later)
    }

    /// Writes to `later` what becomes of the boards in `states`, the first of which has the index
    /// `first` in the batch.
    fn advance_some(
        &self,
        batch: &BoardSettings<'_>,
        first: usize,
        (states, later): (&[u8], &mut [u8]),
        world: &World,
        limits: &Limits,
    ) -> Result<()> {
        let (area, mut board, mut done) = (batch.window.area() as usize, Board::new(world), 0);
        for (index, start) in (first..).zip((0..states.len()).step_by(area)) {
            let generations = batch.generations[index % batch.generations.len()];
            let suits_board = generations <= if area <= SMALL_AREA { LONG_RUN } else { BRIEF_RUN };
            // An engine is also left to refuse a state that the rule lacks.
            if let Some(board) = board.as_mut().filter(|_| suits_board)
                && board.load(&states[start..])
            {
                let draws = world.draws.map(|draws: Draws| draws.for_board(index as u64));
                board.advance(generations, draws)?;
                board.store(&mut later[start..]);
                done += generations;
            } else {
                let last = self.simulate(batch, index, &states[start..][..area], limits)?;
                later[start..][..area].copy_from_slice(&last);
            }
        }
        (self.progress)(done);
        Ok(())
    }

    /// What becomes of the board with this `index` and these `states`, as an engine finds it.
    fn simulate(
        &self,
        batch: &BoardSettings<'_>,
        index: usize,
        states: &[u8],
        limits: &Limits,
    ) -> Result<Vec<u8>> {
        let mut builder = self.simulations.clone().limits(limits.clone());
        builder.chance.iter_mut().for_each(|chance| chance.board = index as u64);
        let mut simulation =
            builder.start(&batch.blank.clone().with_matrix(batch.window, states, limits)?)?;
        let mut left = batch.generations[index % batch.generations.len()];
        while left > 0 {
            let done = simulation.advance_briefly(left)?;
            (self.progress)(done);
            left -= done;
        }
        simulation.pattern()?.matrix(batch.window, limits)
    }
}

/// What all the boards of one call have in common.
struct BoardSettings<'a> {
    /// An empty pattern with the rule, the grid and the generation.
    blank: Pattern,
    window: Rect,
    /// The generations for each board, or one number for all.
    generations: &'a [u64],
}

impl fmt::Debug for Boards<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Boards")
            .field("rule", &self.rule)
            .field("grid", &self.grid)
            .finish_non_exhaustive()
    }
}
