//! Decides whether HashLife's next leaps are made with pairs.
//!
//! Each distinct square in which streams pass becomes a new square in every full leap of its own, and plain
//! HashLife must find the future of each. So the work that pairs would save follows from the number of such
//! squares, which is estimated from a sample. Pairs are used if that is half of the recent work, since they
//! double the rest.

use super::super::base;
use super::super::memo::Memo;
use super::super::team::Halt;
use super::flow::Flow;
use crate::HashSet;
use crate::model::quadtree::{Node, Square};

/// The work before the first review. There is another each time that the work has doubled.
const FIRST_REVIEW: u64 = 1 << 19;

/// A review may take the work since the one before, divided by this.
const WORK_DIVISOR: u64 = 64;

/// The lowest level that is sampled. Smaller squares have so few gliders that all their pairings recur.
const LOWEST_LEVEL: u32 = 8;

/// The most nodes of one level that are sampled.
const SAMPLES: usize = 32;

/// A level counts only if streams pass in this share of its sample. A few such squares are usually part of
/// some periodic machinery, and recur with it.
const LEAST_SHARE: f64 = 1.0 / 8.0;

/// The work that streams which pass in the middle of a node cause in each of its full leaps. It was measured
/// on two Demonoids and the Gemini.
const WORK_PER_PASSING: f64 = 150.0;

/// The choice, and what has happened since it was made.
#[derive(Clone, Default)]
pub(in crate::engine::hashlife) struct Choice {
    pub uses_pairs: bool,
    /// The engine's work at the last review.
    reviewed_at: u64,
    generations: u64,
}

impl Choice {
    /// Notes a leap of `generations` that ended in `root`, and reviews the choice if that is due.
    pub fn after_leap(&mut self, generations: u64, root: Square, memo: &mut Memo) {
        self.generations = self.generations.saturating_add(generations);
        if memo.work < FIRST_REVIEW.max(2 * self.reviewed_at)
            || memo.world.two_state_circuit().is_none()
        {
            return;
        }
        let work = memo.work - self.reviewed_at;
        // The sample has a memo of its own, so that it leaves nothing in the engine's.
        let mut trial = memo.fresh();
        trial.leap_limits.most_work = work / WORK_DIVISOR;
        let (mut saving, needed) = (0.0, work as f64 / self.generations as f64 / 2.0);
        for (level, nodes) in (LOWEST_LEVEL..).zip(distinct_nodes(root, memo).into_iter().rev()) {
            let sample = nodes.iter().step_by(nodes.len().div_ceil(SAMPLES).max(1));
            let sample = sample
                .map(|&node| trial.store.copy(&memo.store, Square { node, level, ..root }).node);
            let Ok(share) = share_of_passing(&Vec::from_iter(sample), level, &mut trial) else {
                break;
            };
            if share >= LEAST_SHARE {
                saving +=
                    share * nodes.len() as f64 * WORK_PER_PASSING / 2f64.powi(level as i32 - 2);
            }
            if saving > needed || nodes.len() < SAMPLES {
                break;
            }
        }
        memo.work += trial.work;
        *self = Self { uses_pairs: saving > needed, reviewed_at: memo.work, generations: 0 };
    }
}

/// The distinct nodes of `root` that have cells, for each level from its own down to [`LOWEST_LEVEL`].
fn distinct_nodes(root: Square, memo: &Memo) -> Vec<Vec<Node>> {
    let below = |nodes: &Vec<Node>| {
        let (mut seen, parts) =
            (HashSet::default(), nodes.iter().flat_map(|&node| memo.store.quadrants(node)));
        Some(parts.filter(|&part| !part.is_empty() && seen.insert(part)).collect())
    };
    let levels = (root.level + 1).saturating_sub(LOWEST_LEVEL);
    std::iter::successors(Some(vec![root.node]), below).take(levels as usize).collect()
}

/// The share of `nodes` in whose middle two streams pass.
fn share_of_passing(nodes: &[Node], level: u32, memo: &mut Memo) -> Result<f64, Halt> {
    memo.work_on_pairs(1, |worker| {
        // The shortest leap that sorts the cells.
        let mut pairs = [nodes, &vec![Node::EMPTY; nodes.len()]].concat();
        worker.advance_pairs(&mut pairs, level, base::GENERATIONS as u64)?;
        let flows = worker.flows(&pairs, level - 1)?;
        let passes = |&first: &usize| {
            let second = first + nodes.len();
            !pairs[first].is_empty()
                && !pairs[second].is_empty()
                && Flow::passes(flows[first], flows[second])
        };
        Ok((0..nodes.len()).filter(passes).count() as f64 / nodes.len().max(1) as f64)
    })
}
