//! Making a decision diagram out of smaller ones.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Diagram, Node, Target};
use crate::HashMap;
use crate::model::geometry::Step;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// The most branches that may be worked out for one diagram, which takes a second or two. Each
/// table that comes with Golly takes under 40 ms.
const MOST_WORK: u64 = 1 << 25;

/// A set of states, as the first and the last of each range of them, in order.
pub(in crate::model::rule) type StateRanges = [(u8, u8)];

/// Holds the nodes of any number of partial diagrams, each node once.
pub(in crate::model::rule) struct Builder {
    diagram: Diagram,
    /// A hash table of indices into the diagram's nodes, for finding a node that already exists.
    places: HashTable<u32>,
    /// The memory that the nodes hold.
    bytes: usize,
    /// The number of branches that have been worked out.
    work: u64,
}

impl Builder {
    pub fn new(states: u16, order: Vec<Step>) -> Self {
        let diagram = Diagram { states, order, root: Target::UNDECIDED, nodes: Vec::new() };
        Self { diagram, places: HashTable::new(), bytes: 0, work: 0 }
    }

    fn last_state(&self) -> u8 {
        (self.diagram.states - 1) as u8
    }

    /// A node that asks about the cell at `level`. Each of its `branches` is the last of a range of
    /// states and where that range leads, and together they cover every state in order.
    pub fn node(
        &mut self,
        level: usize,
        branches: impl IntoIterator<Item = (u8, Target)>,
    ) -> Target {
        let mut merged: Vec<(u8, Target)> = Vec::new();
        for branch in branches {
            self.work += 1;
            merged.pop_if(|earlier| earlier.1 == branch.1);
            merged.push(branch);
        }
        if let [(_, only)] = merged[..] {
            return only;
        }
        let (node, nodes) = (Node { level, branches: merged.into() }, &mut self.diagram.nodes);
        let entry = self.places.entry(
            FxBuildHasher.hash_one(&node),
            |&place| nodes[place as usize] == node,
            |&place| FxBuildHasher.hash_one(&nodes[place as usize]),
        );
        let place = *entry.or_insert(nodes.len() as u32).get();
        if place as usize == nodes.len() {
            self.bytes += 2 * size_of::<Node>() + size_of_val(&*node.branches) + 24;
            nodes.push(node);
        }
        Target(Target::FIRST_NODE + place)
    }

    /// Leads to `then` if the cell at `level` is in one of the `states`, and is otherwise
    /// undecided.
    pub fn only_if(&mut self, level: usize, states: &StateRanges, then: Target) -> Target {
        let gap_before = |first: u8| Some((first.checked_sub(1)?, Target::UNDECIDED));
        let branches =
            states.iter().flat_map(|&(first, last)| [gap_before(first), Some((last, then))]);
        let has_gap_at_end = states.last().is_none_or(|range| range.1 < self.last_state());
        let end = has_gap_at_end.then_some((self.last_state(), Target::UNDECIDED));
        self.node(level, branches.flatten().chain(end))
    }

    /// Returns a diagram that gives the result of `first`, or the result of `second` wherever
    /// `first` is undecided. Fails if the diagrams have grown too large.
    pub fn overlaid(&mut self, first: Target, second: Target, limits: &Limits) -> Result<Target> {
        self.overlay(first, second, &mut HashMap::default(), limits)
    }

    /// As [`Self::overlaid`], with the results that are `known` for pairs of nodes further down.
    fn overlay(
        &mut self,
        first: Target,
        second: Target,
        known: &mut HashMap<(Target, Target), Target>,
        limits: &Limits,
    ) -> Result<Target> {
        let Some(first_level) = self.diagram.level(first).filter(|_| first != second) else {
            return Ok(if first == Target::UNDECIDED { second } else { first });
        };
        if second == Target::UNDECIDED {
            return Ok(first);
        }
        if let Some(&result) = known.get(&(first, second)) {
            return Ok(result);
        }
        self.check_size(&limits.less(2 * known.allocation_size() as u128))?;
        let level = self.diagram.level(second).map_or(first_level, |level| level.min(first_level));
        let mut ends = Vec::new();
        for node in [first, second].into_iter().filter_map(Target::index) {
            let node = Some(&self.diagram.nodes[node]).filter(|node| node.level == level);
            ends.extend(node.iter().flat_map(|node| node.branches.iter().map(|branch| branch.0)));
        }
        ends.sort_unstable();
        ends.dedup();
        let mut branches = Vec::with_capacity(ends.len());
        for last in ends {
            let [first, second] = [first, second].map(|at| self.diagram.follow(at, level, last));
            branches.push((last, self.overlay(first, second, known, limits)?));
        }
        let result = self.node(level, branches);
        known.insert((first, second), result);
        Ok(result)
    }

    /// Fails if the work so far has taken too long or too much memory, or has been cancelled.
    pub fn check_size(&self, limits: &Limits) -> Result<()> {
        if self.work > MOST_WORK {
            return Err(Error::too_large("the rule table is too intricate to compile"));
        }
        limits.check_cancel()?;
        limits.check_copies("the rule table", self.bytes as u128, 2)
    }

    /// The diagram that starts at `root`. Its nodes are numbered in the order in which a walk from
    /// there finishes them, so the numbers do not depend on how it was built.
    pub fn finish(self, root: Target) -> Diagram {
        let mut nodes = Vec::new();
        let root = self.copy(root, &mut vec![None; self.diagram.nodes.len()], &mut nodes);
        Diagram { root, nodes, ..self.diagram }
    }

    /// Appends all that `target` leads to and then itself to `nodes`, and returns its number there.
    /// `copies` has the new number of each node that has been copied.
    fn copy(&self, target: Target, copies: &mut [Option<Target>], nodes: &mut Vec<Node>) -> Target {
        let Some(index) = target.index() else { return target };
        copies[index].unwrap_or_else(|| {
            let mut node = self.diagram.nodes[index].clone();
            node.branches
                .iter_mut()
                .for_each(|branch| branch.1 = self.copy(branch.1, copies, nodes));
            nodes.push(node);
            *copies[index].insert(Target(Target::FIRST_NODE + nodes.len() as u32 - 1))
        })
    }
}
