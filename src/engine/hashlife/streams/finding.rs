//! Finds the flows of a batch of nodes from those of their parts, and remembers them.

use std::sync::atomic::Ordering::Relaxed;

use super::super::base;
use super::super::recursion::{BATCH, Worker};
use super::super::team::Halt;
use super::flow::{Flow, LANE_WIDTH, LANES};
use super::leaves;
use crate::model::quadtree::Node;

/// The work of finding a flow, which is like that of a future.
const WORK_PER_FLOW: u64 = 3;

impl Worker<'_, '_, '_> {
    /// The flow of each of the `nodes`.
    pub(super) fn flows(&mut self, nodes: &[Node], level: u32) -> Result<Vec<Flow>, Halt> {
        let table = self.team.flows;
        let recall = |node: &Node| {
            Flow(table[node.branch_index()].each_ref().map(|word| word.load(Relaxed)))
        };
        let flows = Vec::from_iter(nodes.iter().map(recall));
        let is_unknown = |(_, flow): &(&Node, &Flow)| flow.0[0] & flow.0[1] & Flow::KNOWN == 0;
        let mut unknown =
            Vec::from_iter(nodes.iter().zip(&flows).filter(is_unknown).map(|(&node, _)| node));
        if unknown.is_empty() {
            return Ok(flows);
        }
        unknown.sort_unstable();
        unknown.dedup();
        for batch in unknown.chunks(BATCH) {
            for (node, flow) in batch.iter().zip(self.find_flows(batch, level)?) {
                table[node.branch_index()]
                    .iter()
                    .zip(flow.0)
                    .for_each(|(word, own)| word.store(own, Relaxed));
            }
        }
        Ok(nodes.iter().map(recall).collect())
    }

    fn find_flows(&mut self, batch: &[Node], level: u32) -> Result<Vec<Flow>, Halt> {
        if level == base::LEVEL {
            self.spend(batch.len() as u64, || 0)?;
            self.store.fetch_quadrants(batch, level - 1);
            return Ok(batch
                .iter()
                .map(|&node| leaves::flow(&self.phases([node, Node::EMPTY], 4)))
                .collect());
        }
        // The distance between two of the nine overlapping nodes, in lanes.
        let step = ((1u128 << (level - 2)) / u128::from(LANE_WIDTH) % u128::from(LANES)) as u32;
        let combined = |parts: &[Flow], side: usize| {
            let mut flow = Flow::EMPTY;
            for (at, &part) in parts.iter().enumerate() {
                flow.include(
                    part,
                    [at % side, at / side].map(|at| (2 * at / (side - 1)) as u32 * step % LANES),
                );
            }
            flow
        };
        // Most nodes are ruled out by their quadrants, with no need to make the other five of the nine.
        let quadrants = Vec::from_iter(batch.iter().flat_map(|&node| self.store.quadrants(node)));
        let mut flows = Vec::from_iter(
            self.flows(&quadrants, level - 1)?.chunks(4).map(|four| combined(four, 2)),
        );
        let flying = Vec::from_iter(
            batch.iter().zip(&flows).filter(|(_, flow)| flow.flies()).map(|(&node, _)| node),
        );
        self.spend(flying.len() as u64 * WORK_PER_FLOW, || 0)?;
        let nines = self.nines(&flying)?;
        let nines = self.flows(nines.as_flattened().as_flattened(), level - 1)?;
        for (flow, nine) in flows.iter_mut().filter(|flow| flow.flies()).zip(nines.chunks(9)) {
            *flow = combined(nine, 3);
        }
        Ok(flows)
    }
}
