//! A *decision diagram*: a 3x3 rule with any number of states, as a chain of questions.
//!
//! Each node asks for the state of one cell, and each answer leads to another node or to the next
//! state of the middle cell. WireWorld's starts like this:
//!
//! ```text
//!           +-- 0 --> state 0
//!           +-- 1 --> state 2
//! middle? --+-- 2 --> state 3      +-- 1 -----> north-east? --> ...
//!           +-- 3 --> north? ------+-- others -> north-east? --> ...
//! ```
//!
//! Cells are always asked about in one order, a question whose answer does not matter is left out,
//! and equal nodes are stored once. So a rule with 10^21 neighbourhoods may need only a few hundred
//! nodes, and two tables that mean the same give the same diagram.

mod builder;
mod symmetries;

use std::hash::Hash;

pub(super) use builder::{Builder, StateRanges};

use super::definition::Definition;
use crate::HashMap;
use crate::model::geometry::Step;

/// The middle cell, and then its neighbours clockwise from the north.
pub(super) const CLOCKWISE: [Step; 9] =
    [(0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// Where an answer leads: to a state, or to a node that asks about another cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target(u32);

impl Target {
    /// No transition of a table has matched so far. A finished diagram never leads here.
    pub(super) const UNDECIDED: Self = Self(256);

    /// The numbers below this one are the states and [`Self::UNDECIDED`].
    const FIRST_NODE: u32 = 257;

    pub(super) fn of_state(state: u8) -> Self {
        Self(state.into())
    }

    /// The next state of the middle cell, or `None` if there is more to ask.
    pub fn state(self) -> Option<u8> {
        self.0.try_into().ok()
    }

    /// The node's place in its diagram, or `None` if this is no node.
    fn index(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_NODE).map(|index| index as usize)
    }
}

/// A question about one cell.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Node {
    /// The cell's place in the diagram's order.
    level: usize,
    /// The answers for consecutive ranges of states, from state 0 on. Each is the last state of its
    /// range, and where that range leads.
    branches: Box<[(u8, Target)]>,
}

/// A rule as a decision diagram.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Diagram {
    pub states: u16,
    /// The cells in the order in which they are asked about. A cell's place here is its *level*.
    pub order: Vec<Step>,
    /// The first question.
    pub root: Target,
    /// The nodes, ordered so that each comes after every node that it leads to.
    nodes: Vec<Node>,
}

impl Diagram {
    /// The diagram of a rule that can be computed by looking at one cell after another.
    ///
    /// What has been seen so far is kept as a summary, which begins as `start`. `see` adds the
    /// state of the cell at a level of [`CLOCKWISE`], and `decide` turns the last summary into the
    /// next state. The time taken grows with the number of different summaries.
    pub(super) fn from_summaries<S: Copy + Eq + Hash>(
        states: u16,
        start: S,
        see: impl Fn(S, usize, u8) -> S,
        decide: impl Fn(S) -> u8,
    ) -> Self {
        let all_states = || (0..states).map(|state| state as u8);
        let mut summaries = vec![vec![start]];
        for level in 0..CLOCKWISE.len() {
            let mut next = crate::HashSet::default();
            for &summary in &summaries[level] {
                next.extend(all_states().map(|state| see(summary, level, state)));
            }
            summaries.push(next.into_iter().collect());
        }
        let mut builder = Builder::new(states, CLOCKWISE.to_vec());
        let last = summaries.pop().into_iter().flatten();
        let mut targets: HashMap<S, Target> =
            last.map(|summary| (summary, Target::of_state(decide(summary)))).collect();
        for (level, summaries) in summaries.into_iter().enumerate().rev() {
            let node = |summary| {
                let branch = |state| (state, targets[&see(summary, level, state)]);
                (summary, builder.node(level, all_states().map(branch)))
            };
            targets = summaries.into_iter().map(node).collect();
        }
        builder.finish(targets[&start])
    }

    /// The diagram of a rule with a range of 1, whose weights can come to only a few sums.
    pub(super) fn of(rule: &dyn Definition) -> Self {
        let see = |(middle, sum), level, state| {
            let weight = if state == 0 { 0 } else { rule.weight(CLOCKWISE[level], state) };
            (if level == 0 { state } else { middle }, sum + weight)
        };
        Self::from_summaries(rule.states(), (0, 0), see, |(state, sum)| rule.next_state(state, sum))
    }

    /// The level of the cell that `target` asks about, or `None` if it asks nothing.
    pub fn level(&self, target: Target) -> Option<usize> {
        Some(self.nodes[target.index()?].level)
    }

    /// Returns the target that `from` leads to when the cell at `level` is in `state`. Returns
    /// `from` itself if `from` does not test that cell.
    pub fn follow(&self, from: Target, level: usize, state: u8) -> Target {
        match from.index().map(|index| &self.nodes[index]) {
            Some(node) if node.level == level => {
                node.branches[node.branches.partition_point(|&(last, _)| last < state)].1
            }
            _ => from,
        }
    }

    /// The next state of the middle cell, if `state_at` gives the state at each step from it.
    pub(super) fn next_state(&self, state_at: impl Fn(Step) -> u8) -> u8 {
        let cells = self.order.iter().enumerate();
        let end =
            cells.fold(self.root, |at, (level, &step)| self.follow(at, level, state_at(step)));
        end.state().unwrap_or(0)
    }

    /// Whether no cell ever passes the state `highest` if none starts above it.
    pub fn stays_within(&self, highest: u8) -> bool {
        let mut highest_from: Vec<u8> = Vec::with_capacity(self.nodes.len());
        let highest_of = |target: Target, known: &[u8]| {
            target.index().map_or(target.0 as u8, |index| known[index])
        };
        for Node { branches, .. } in &self.nodes {
            let taken = &branches[..=branches.partition_point(|&(last, _)| last < highest)];
            let outcomes = taken.iter().map(|&(_, target)| highest_of(target, &highest_from));
            highest_from.push(outcomes.max().unwrap_or(0));
        }
        highest_of(self.root, &highest_from) <= highest
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The whole diagram as numbers, for [`Definition::fingerprint`].
    pub(super) fn numbers(&self) -> Vec<u64> {
        let mut numbers = vec![self.states.into(), self.order.len() as u64, self.root.0.into()];
        numbers.extend(self.order.iter().map(|&(dx, dy)| (3 * dy + dx + 4) as u64));
        for Node { level, branches } in &self.nodes {
            numbers.extend([*level as u64, branches.len() as u64]);
            numbers
                .extend(branches.iter().map(|&(last, to)| u64::from(to.0) << 8 | u64::from(last)));
        }
        numbers
    }
}
