//! Finding the rotations and reflections that leave a decision diagram's rule as it is.
//!
//! A rule file may declare fewer symmetries than its rule has, and a `@TREE` declares none. Digests
//! and apgcodes depend on the symmetries, so these must come from the rule's meaning alone.
//!
//! There are too many neighbourhoods to try, and the diagram of a turned rule may be huge. So each
//! rule is reduced to a *checksum*. Give each state of each cell a pseudo-random weight, such that a
//! cell's weights add up to 1. The checksum is the sum, over all neighbourhoods, of the product of
//! the cells' weights and a pseudo-random number for the next state. It does not depend on the order
//! of the questions, and takes one pass over the nodes. Two different rules have the same checksum
//! only by a coincidence in 64 bits.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::{Diagram, Node, Target};
use crate::model::geometry::Step;
use crate::model::rule::neighbourhood::{CENTRE, Neighbourhood, bit, lattice};
use crate::model::rule::symmetry::Symmetry;

fn pseudo_random(key: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(key)
}

impl Diagram {
    /// The neighbours that touch a cell: six if the rule is hexagonal, and otherwise eight.
    pub(in crate::model::rule) fn touching(&self) -> Neighbourhood {
        let asked = self.nodes.iter().fold(0, |cells, node| cells | bit(self.order[node.level]));
        lattice(|neighbours| asked & !(neighbours | CENTRE) == 0)
    }

    /// The motions of the lattice that leave the rule as it is.
    pub(in crate::model::rule) fn symmetries(&self) -> Vec<Symmetry> {
        let own = self.checksum(Symmetry::IDENTITY);
        Symmetry::all(self.touching()).filter(|&motion| self.checksum(motion) == own).collect()
    }

    /// The checksum of the rule after `motion` has rearranged its neighbours.
    fn checksum(&self, motion: Symmetry) -> u64 {
        // Entry s of a cell's running totals is the sum of the weights of its states 0 to s.
        let running_totals = |&step: &Step| {
            let totals = (1..self.states).map(|state| pseudo_random((motion.apply(step), state)));
            Vec::from_iter(totals.chain([1]))
        };
        let totals = Vec::from_iter(self.order.iter().map(running_totals));
        // The checksum of each target, in the order of their numbers: the states, then the nodes.
        let mut checksums = Vec::from_iter((0..Target::FIRST_NODE).map(pseudo_random));
        for Node { level, branches } in &self.nodes {
            let (mut sum, mut earlier_total) = (0u64, 0);
            for &(last, target) in branches {
                let total = totals[*level][usize::from(last)];
                let weight = total.wrapping_sub(earlier_total);
                sum = sum.wrapping_add(weight.wrapping_mul(checksums[target.0 as usize]));
                earlier_total = total;
            }
            checksums.push(sum);
        }
        checksums[self.root.0 as usize]
    }
}
