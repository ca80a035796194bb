//! A pattern's digest: a hash of its rule and its cells that is the same wherever the cells lie and
//! however they are turned.
//!
//! Take the cells as a polynomial, F(a, b) = the sum of a^x b^y, modulo a prime. Moving the cells
//! multiplies F by a power of a and of b, which cancels in F(a, b)^2 / F(a^2, b^2). Nothing else
//! does: two sets with the same ratio everywhere are translates. Turning the cells only puts other
//! values in for a and b. So the ratio at one fixed point, for each way to turn them, names the
//! shape.
//!
//! Each further bit plane of the states adds its own polynomial divided by F, in which a move
//! cancels too.
//!
//! The sum over a square is made from those over its quarters, so a quadtree is never flattened.
//! Users store digests, so nothing here may ever change.

use sha2::{Digest, Sha256};

use super::Pattern;
use crate::HashMap;
use crate::model::cells::set_bits;
use crate::model::quadtree::{LEAF_LEVEL, Node, Square, Store};
use crate::model::rule::Symmetry;
use crate::support::error::Result;
use crate::support::limits::Limits;

const PRIME: u64 = (1 << 61) - 1;

/// The point at which F is evaluated: the first nineteen digits of pi and of e, modulo the prime.
const A: u64 = 3_141_592_653_589_793_238 % PRIME;
const B: u64 = 2_718_281_828_459_045_235 % PRIME;

/// Reduces `number`, which must be below 2^122, modulo `PRIME`.
fn reduced(number: u128) -> u64 {
    let folded = (number & u128::from(PRIME)) + (number >> 61);
    folded as u64 % PRIME
}

fn product(one: u64, other: u64) -> u64 {
    reduced(u128::from(one) * u128::from(other))
}

/// Raises `base` to `exponent`, modulo `PRIME`. By Fermat's little theorem the exponent counts
/// modulo `PRIME - 1`, so it may be negative.
fn power(base: u64, exponent: i64) -> u64 {
    let exponent = exponent.rem_euclid(PRIME as i64 - 1) as u64;
    let bits = (0..u64::BITS - exponent.leading_zeros()).rev().map(|bit| exponent >> bit & 1);
    bits.fold(1, |so_far, bit| product(product(so_far, so_far), if bit == 1 { base } else { 1 }))
}

/// Evaluates F at several points at once.
struct Evaluator<'a> {
    store: &'a Store,
    /// For each level and each point, a and b to the power 2^level.
    strides: Vec<Vec<(u64, u64)>>,
    /// For each cell of a leaf and each point, a^x b^y.
    terms: Vec<u64>,
    /// The value of F at each point, for each branch that has been evaluated.
    known: HashMap<Node, Vec<u64>>,
}

impl<'a> Evaluator<'a> {
    fn new(store: &'a Store, points: Vec<(u64, u64)>, levels: u32) -> Self {
        let mut terms = vec![1; 256 * points.len()];
        for at in points.len()..terms.len() {
            let (a, b) = points[at % points.len()];
            let (back, factor) = if at < 16 * points.len() { (1, a) } else { (16, b) };
            terms[at] = product(terms[at - back * points.len()], factor);
        }
        let squared = |points: &Vec<(u64, u64)>| {
            Some(points.iter().map(|&(a, b)| (product(a, a), product(b, b))).collect())
        };
        let strides = std::iter::successors(Some(points), squared).take(levels as usize).collect();
        Self { store, strides, terms, known: HashMap::default() }
    }

    /// The value of F at each point, for the cells of `node` with x and y counted from its corner.
    fn evaluate(&mut self, node: Node, level: u32) -> Vec<u64> {
        if let Some(known) = self.known.get(&node) {
            return known.clone();
        }
        let mut sums = vec![0u128; self.strides[0].len()];
        if level == LEAF_LEVEL {
            let rows = self.store.occupied(node).rows().enumerate();
            for cell in rows.flat_map(|(y, row)| set_bits(row).map(move |x| 16 * y + x)) {
                let terms = &self.terms[cell * sums.len()..];
                sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += u128::from(term));
            }
            return sums.into_iter().map(reduced).collect();
        }
        let quadrants = self.store.quadrants(node).into_iter().enumerate();
        for (at, quadrant) in quadrants.filter(|(_, quadrant)| !quadrant.is_empty()) {
            let parts = self.evaluate(quadrant, level - 1).into_iter();
            for ((sum, part), &(a, b)) in
                sums.iter_mut().zip(parts).zip(&self.strides[level as usize - 1])
            {
                *sum += u128::from(product(part, [1, a, b, product(a, b)][at]));
            }
        }
        self.known.entry(node).or_insert(sums.into_iter().map(reduced).collect()).clone()
    }
}

impl Pattern {
    /// Thirty-two hexadecimal digits that stand for the rule and the cells.
    ///
    /// They are the same for any position, grid and format, for any orientation that the rule
    /// allows, and in every release. Different patterns get different digests in practice, but
    /// someone could construct two that share one. A pattern [in an odd
    /// phase](Self::is_in_odd_phase) has another digest than its cells have in an even one.
    pub fn digest(&self, limits: &Limits) -> Result<String> {
        let (rule, symmetries) = match self.rule() {
            Ok(rule) => {
                let numbers = rule.definition().fingerprint().into_iter();
                (numbers.flat_map(u64::to_le_bytes).collect(), rule.symmetries())
            }
            Err(_) => {
                let name = self.rule_line.foreign_rule().unwrap_or_default();
                (name.to_lowercase().into_bytes(), vec![Symmetry::IDENTITY])
            }
        };
        let points = symmetries.iter().flat_map(|symmetry| {
            let steps = [(1, 0), (0, 1)].map(|step| symmetry.apply(step));
            let [a, b] = steps.map(|(x, y)| product(power(A, x), power(B, y)));
            [(a, b), (product(a, a), product(b, b))]
        });
        let mut store = Store::new();
        let root = self.cells.square_of(&mut store, Square::around(self.bounds()), limits)?;
        limits.check_copies("the digest", store.bytes() as u128, 8)?;
        let planes = (1..self.cells.plane_count())
            .map(|plane| Ok(self.cells.plane(plane)?.square_of(&mut store, root, limits)?.node));
        let planes = planes.collect::<Result<Vec<_>>>()?;
        let mut evaluator = Evaluator::new(&store, points.collect(), root.level);
        let values = evaluator.evaluate(root.node, root.level);
        let of_planes =
            Vec::from_iter(planes.iter().map(|&plane| evaluator.evaluate(plane, root.level)));
        let ratios_at = |at: usize| {
            let shape = product(product(values[at], values[at]), power(values[at + 1], -1));
            let states = of_planes.iter().map(|plane| product(plane[at], power(values[at], -1)));
            Vec::from_iter([shape].into_iter().chain(states))
        };
        let mut ratios = Vec::from_iter((0..values.len()).step_by(2).map(ratios_at));
        ratios.sort_unstable();

        let mut hash =
            Sha256::new().chain_update(rule).chain_update(self.population().to_le_bytes());
        ratios.into_iter().flatten().for_each(|ratio| hash.update(ratio.to_le_bytes()));
        if self.is_in_odd_phase() {
            hash.update([1]);
        }
        Ok(hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    }
}
