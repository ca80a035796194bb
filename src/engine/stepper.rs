//! What every engine can do.

use crate::model::cells::CellStates;
use crate::model::geometry::Rect;
use crate::model::pattern::LiveCells;
use crate::support::error::Result;

/// A list to which the population of each generation is appended, or `None` if nobody wants them.
pub(crate) type Curve<'a> = Option<&'a mut Vec<u128>>;

/// The number of cells that came alive in a generation, and the number that ceased to be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Changes {
    pub births: u128,
    pub deaths: u128,
}

impl Changes {
    /// The changes, from the births and the live cells before and after.
    pub(super) fn new(births: u128, alive_before: u128, alive: u128) -> Self {
        Self { births, deaths: alive_before - (alive - births) }
    }
}

/// What an engine is told of the rest of its job, so that it can plan its work.
#[derive(Clone, Copy)]
pub(crate) struct WorkPlan {
    /// The generations that are known to remain.
    pub generations: u64,
    /// The [work](Stepper::work) after which HashLife is to give up a leap.
    pub work: u64,
    /// The size above which HashLife is to forget its memo between leaps, however useful that is.
    pub memo_bytes: u64,
    /// Whether a result depends on the amount of work, as that of an analysis with a budget does.
    /// HashLife then keeps to one thread, so that the amount is the same in every run.
    pub is_budgeted: bool,
}

impl WorkPlan {
    /// The plan of a job of which nothing is known, and in which nothing is capped.
    pub const OPEN: Self =
        Self { generations: 0, work: u64::MAX, memo_bytes: u64::MAX, is_budgeted: false };
}

/// The work after which an engine that takes every generation in turn returns from
/// [`Stepper::advance`], if a generation has enough work for that number of threads.
///
/// It is about half a millisecond, or long enough to be worth waking the threads for. That holds
/// even if only one is allowed, because where a call ends must not depend on their number.
pub(super) fn work_of_slice(useful_threads: usize) -> u64 {
    if useful_threads > 1 { 32 * 8192 } else { 8192 }
}

/// An engine, with the cells that it is advancing.
///
/// The caller must not let a cell reach the end of the range of coordinates.
pub(crate) trait Stepper: Send + Sync {
    /// Advances by at most `most` generations, and returns how many. That is 0 only if the work of
    /// the [`WorkPlan`] ran out.
    ///
    /// It returns soon enough for the caller to show progress. After an error the cells are as they
    /// were before the call.
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64>;

    /// As [`Self::advance`], but it does not go past a generation that has `population`.
    fn advance_until(&mut self, _population: u128, _most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance(1, curve)
    }

    /// The number of cells that are not dead.
    fn population(&self) -> u128;

    /// The number of cells that the rule counts as alive.
    fn alive(&self) -> u128 {
        self.population()
    }

    /// The changes since the generation just before, or `None` if the engine no longer has that
    /// one. It always has after an advance in which `most` was 1.
    fn changes(&mut self) -> Result<Option<Changes>>;

    fn bounds(&self) -> Result<Option<Rect>>;

    fn cells(&self) -> Result<LiveCells>;

    /// Whether the engine has exactly the cells of `other`, in the same states. The caller must
    /// already know that the populations are equal.
    fn equals(&self, other: &CellStates) -> bool;

    /// The work done so far, in *steps*. A step is the cost of one generation of Life on 64x64
    /// cells.
    ///
    /// Work is counted and never timed, so it does not depend on the speed of the machine. Nor does
    /// it depend on the number of threads, with one exception: threads that share a leap of
    /// HashLife may both work out one future. [`WorkPlan::is_budgeted`] rules that out.
    fn work(&self) -> u64;

    /// The memory that the engine holds.
    fn bytes(&self) -> u128;

    /// A clone, behind the same kind of pointer.
    fn duplicate(&self) -> Box<dyn Stepper>;

    /// In a run that is left to chance, whether the latest generation showed that no cell can ever
    /// change again. An advance ends with the first generation that does.
    fn is_frozen(&self) -> bool {
        false
    }

    /// The engine that has the cells for now, if its own layout of them can be of use to a caller.
    fn as_any(&self) -> Option<&dyn std::any::Any> {
        None
    }

    /// Whether one long advance is far cheaper than many short ones.
    fn leaps(&self) -> bool {
        false
    }

    /// Tells the engine what lies ahead. Only an engine that leaps has a use for that.
    fn set_plan(&mut self, _plan: WorkPlan) {}
}

impl Clone for Box<dyn Stepper> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}
