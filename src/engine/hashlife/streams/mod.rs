//! Leaps that are not slowed by streams of gliders which pass each other. The idea is that of Adam P.
//! Goucher's StreamLife.
//!
//! **The trouble.** A self-constructing ship keeps its recipe as a long, irregular stream of gliders, which
//! is reflected and flies back beside itself. HashLife does well on either stream alone, since a stretch of
//! it stays the same stretch wherever it flies. But a square that holds both has a new pair of stretches in
//! every moment, so n gliders make n² squares, none of which is ever seen again.
//!
//! ```text
//!   a . a a . . a . ->        . a . a a . . a ->
//! <- b b . b . . b b        <- b . b . . b b .
//! ```
//!
//! **Two trees.** So the cells are held as a *pair* of trees, whose union they are. The second has the
//! gliders that fly north-west or north-east, and the first has everything else. Gosper's recursion works
//! on pairs just as it does on nodes, and remembers their futures in the same store. Its base case unites
//! the two, runs them, and sorts the resulting cells again by how they have moved.
//!
//! **The gain.** Each node's [`flow`] says whether all its cells fly one way, and on which *lanes*, which are
//! the diagonals that they never leave. If the two nodes of a pair fly opposite ways on lanes that are apart,
//! they cannot interact. Each is then advanced alone by plain HashLife, and the square that holds both is
//! never made. Only the pairs near a mirror or other machinery go through the recursion.
//!
//! A pair's future is right however its cells are sorted, so the sorting may guess. Only the flows must be
//! exact. They are found by running the cells, so this serves any rule with two states whose gliders move at
//! c/4 diagonally.
//!
//! Where nothing passes, pairs take about twice the work of nodes. The [`choice`] between them is made from
//! time to time between leaps.

mod choice;
mod finding;
mod flow;
mod leaves;

pub(super) use choice::Choice;
pub(super) use flow::{Flows, FlowsView};

use super::base;
use super::recursion::Worker;
use super::store::Full;
use super::team::Halt;
use crate::model::quadtree::Node;
use flow::Flow;

impl Worker<'_, '_, '_> {
    /// As [`Self::advance`], for pairs. The first half of `nodes` holds the first node of each pair, and the
    /// second half holds the second.
    pub(super) fn advance_pairs(
        &mut self,
        nodes: &mut [Node],
        level: u32,
        generations: u64,
    ) -> Result<(), Halt> {
        let (firsts, seconds) = nodes.split_at_mut(nodes.len() / 2);
        let mut pairs = self.join_pairs(firsts.iter().copied().zip(seconds.iter().copied()))?;
        self.advance(&mut pairs, level, generations)?;
        for ((first, second), pair) in firsts.iter_mut().zip(seconds).zip(pairs) {
            [*first, *second, _, _] = self.store.quadrants(pair);
        }
        Ok(())
    }

    /// The branches that stand for `pairs` in the store. No real branch has an unknown quadrant.
    ///
    /// An empty pair is the empty node. It has no level of its own, so a thread that claimed its future could
    /// come to wait for itself.
    fn join_pairs(&mut self, pairs: impl Iterator<Item = (Node, Node)>) -> Result<Vec<Node>, Full> {
        let mark = |any: Node| if any.is_empty() { Node::EMPTY } else { Node::UNKNOWN };
        let branches =
            pairs.map(|(first, second)| [first, second, mark(first.max(second)), Node::EMPTY]);
        self.store.join_many(&Vec::from_iter(branches))
    }

    /// Whether `branch` stands for a pair.
    pub(super) fn is_pair(&self, branch: Node) -> bool {
        self.store.quadrants(branch)[2] == Node::UNKNOWN
    }

    /// One step of the recursion, for a `batch` of branches that stand for pairs.
    pub(super) fn work_out_pairs(
        &mut self,
        batch: &[Node],
        level: u32,
        generations: u64,
    ) -> Result<Vec<Node>, Halt> {
        let pairs = Vec::from_iter(
            batch
                .iter()
                .map(|&pair| self.store.quadrants(pair))
                .map(|[first, second, ..]| [first, second]),
        );
        let flows = self.flows(pairs.as_flattened(), level)?;
        let (mut passing, mut firsts, mut seconds) = (Vec::new(), Vec::new(), Vec::new());
        let mut passes = Vec::with_capacity(batch.len());
        for (&[first, second], &[one, other]) in pairs.iter().zip(flows.as_chunks().0) {
            let count = passing.len();
            if Flow::passes(one, other) {
                passing.extend([first, second]);
            } else if Flow::passes(other, one) {
                passing.extend([second, first]);
            } else {
                firsts.push(first);
                seconds.push(second);
            }
            passes.push(passing.len() > count);
        }
        self.advance(&mut passing, level, generations)?;
        let mut passing = passing.chunks(2).map(|pair| (pair[0], pair[1]));
        firsts.append(&mut seconds);
        let others = self.advance_together(firsts, level, generations)?;
        let (firsts, seconds) = others.split_at(others.len() / 2);
        let mut others = firsts.iter().copied().zip(seconds.iter().copied());
        let futures = passes
            .into_iter()
            .filter_map(|passes| if passes { passing.next() } else { others.next() });
        Ok(self.join_pairs(futures)?)
    }

    /// The futures of pairs whose nodes may interact, which are laid out as for [`Self::advance_pairs`].
    fn advance_together(
        &mut self,
        mut nodes: Vec<Node>,
        level: u32,
        generations: u64,
    ) -> Result<Vec<Node>, Halt> {
        self.store.fetch_quadrants(&nodes, level - 1);
        if level > base::LEVEL {
            return self.combine_futures(&nodes, level, generations, Self::advance_pairs);
        }
        let count = nodes.len() / 2;
        for (first, second) in (0..count).zip(count..) {
            let phases = self.phases([nodes[first], nodes[second]], generations as usize);
            let [others, northbound] = leaves::sorted_middle(&phases, generations as usize);
            nodes[first] = self.store.two_state_leaf(others)?;
            nodes[second] = self.store.two_state_leaf(northbound)?;
        }
        Ok(nodes)
    }
}
