//! Decides when HashLife should *collect* its memo, which is to forget all but the present cells,
//! and notices when it must do so too often to make progress.

/// A memo of this size is collected, unless it filled up in fewer than [`LEAPS_WORTH_KEEPING`]
/// leaps, in which case it may grow. So a lone glider's flight takes flat memory.
const FIRST_COLLECTION: u64 = 4 << 20;
/// A memo that fills up within this many leaps is in heavy use.
const LEAPS_WORTH_KEEPING: u32 = 512;

/// When the memo keeps passing the limit on memory, progress is measured in rounds. A round has at
/// least this many such overflows, and at least the work below, which takes about a second.
const OVERFLOWS_A_ROUND: u32 = 16;
/// The least work in a round, in the steps of `Stepper::work`.
const WORK_A_ROUND: u64 = 1 << 24;

/// A job that would need more rounds than this is thrashing.
const MOST_ROUNDS: u64 = 100;

/// The counts from which those decisions are made.
#[derive(Clone, Default)]
pub(super) struct Collector {
    /// How many times the size at which the memo is collected has been doubled.
    doublings: u32,
    leaps_since_collection: u32,
    round: Round,
}

/// What has happened since the present round began.
#[derive(Clone, Default)]
struct Round {
    /// The engine's total work when this round began.
    work_before: u64,
    overflows: u32,
    leaps: u64,
    generations: u64,
}

impl Collector {
    pub fn count_leap(&mut self, generations: u64) {
        self.leaps_since_collection = self.leaps_since_collection.saturating_add(1);
        self.round.leaps += 1;
        self.round.generations = self.round.generations.saturating_add(generations);
    }

    pub fn count_collection(&mut self) {
        self.leaps_since_collection = 0;
    }

    /// Whether a memo of this size is worth collecting, though it is within its limit.
    pub fn is_due(&mut self, bytes: u64) -> bool {
        let is_large = bytes > FIRST_COLLECTION << self.doublings;
        let is_in_use = self.leaps_since_collection < LEAPS_WORTH_KEEPING;
        self.doublings += u32::from(is_large && is_in_use);
        is_large && !is_in_use
    }

    /// Counts an overflow, and tells whether the engine is thrashing: the memo fills every few
    /// leaps, so little is ever recalled, and at this rate the `remaining` generations are far off.
    pub fn is_thrashing(&mut self, work: u64, remaining: u64) -> bool {
        self.round.overflows += 1;
        let Round { work_before, overflows, leaps, generations } = self.round;
        if overflows < OVERFLOWS_A_ROUND || work - work_before < WORK_A_ROUND {
            return false;
        }
        self.round = Round { work_before: work, ..Round::default() };
        leaps < 16 * u64::from(overflows) && generations < remaining / MOST_ROUNDS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a round of overflows, with these leaps between each two, counts as thrashing.
    fn thrashes(leaps: u64, generations: u64, remaining: u64) -> bool {
        let mut collector = Collector::default();
        (1..=64).any(|overflow| {
            (0..leaps).for_each(|_| collector.count_leap(generations));
            collector.is_thrashing(overflow * WORK_A_ROUND / 64, remaining)
        })
    }

    #[test]
    fn a_memo_thrashes_if_it_is_hardly_used_and_the_end_is_far() {
        assert!(thrashes(1, 1, 1_000_000));
        assert!(!thrashes(1, 1000, 1_000_000) && !thrashes(100, 1, u64::MAX));
    }
}
