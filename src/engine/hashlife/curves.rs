//! Lets HashLife give a *curve*, the population of every generation that a leap passes over.
//!
//! A node decides its middle at every generation up to its result, so the populations of the
//! middle's four quadrants can be remembered too. In the first half of the leap, a quadrant is
//! covered by one quadrant each of four of the nine overlapping nodes that the `recursion` uses. In
//! the second half it is the whole middle of one of the four nodes that those make. Curves double
//! in length with each level, so leaps stop growing at [`LEAP`]: a higher node just adds up its
//! four parts.

use super::base;
use super::recursion::{Nine, Worker, four_of};
use super::store::LeapCache;
use super::team::Halt;
use crate::HashMap;
use crate::model::quadtree::{Node, four_at};

/// The level whose full leap is [`LEAP`].
pub(super) const LEVEL: u32 = 10;

/// The generations in one leap with a curve.
pub(super) const LEAP: usize = 1 << (LEVEL - 2);

/// [`LeapCache::curves`] is an index into [`Curves::quadrants`] divided by this, the length of the
/// shortest entry.
const UNIT: usize = 4 * base::GENERATIONS;

/// The [work](crate::engine::Stepper::work) of a future with curves whose length is `generations`. It is
/// more than without, since these are not worked out in batches, and the curves must be added up.
fn work_of_future(generations: usize) -> u64 {
    6 + generations as u64 / 8
}

/// The populations that have been worked out for the nodes of one store.
#[derive(Clone)]
pub(super) struct Curves {
    /// An entry for each node, which is the curves of its middle's four quadrants, end to end.
    /// The entry at 0 is all zeros, and serves every level.
    quadrants: Vec<u32>,
    /// The curves of whole middles, for nodes of [`LEVEL`] and above. The first is all zeros.
    totals: Vec<[u64; LEAP]>,
    /// For those nodes, the middle after [`LEAP`] generations and an index into `totals`.
    high: HashMap<Node, (Node, usize)>,
}

impl Default for Curves {
    fn default() -> Self {
        Self { quadrants: vec![0; 4 * LEAP], totals: vec![[0; LEAP]], high: HashMap::default() }
    }
}

impl Curves {
    pub fn bytes(&self) -> u64 {
        let curves = 4 * self.quadrants.capacity() + 8 * LEAP * self.totals.capacity();
        (curves + self.high.allocation_size()) as u64
    }

    /// The curve whose number [`Self::total`] returned.
    pub fn populations(&self, total: usize) -> &[u64; LEAP] {
        &self.totals[total]
    }

    /// The middle of a node of at least [`LEVEL`] after [`LEAP`] generations, and the number of
    /// its curve.
    pub fn total(
        &mut self,
        worker: &mut Worker<'_, '_, '_>,
        node: Node,
        level: u32,
    ) -> Result<(Node, usize), Halt> {
        if node.is_empty() {
            return Ok((node, 0));
        }
        if let Some(&known) = self.high.get(&node) {
            return Ok(known);
        }
        worker.spend(work_of_future(LEAP / 2), || self.bytes())?;
        let known = if level == LEVEL {
            let (result, start) = self.quadrant_curves(worker, node, level)?;
            let curves = &self.quadrants[start..][..4 * LEAP];
            let total = std::array::from_fn(|at| {
                (0..4).map(|part| u64::from(curves[part * LEAP + at])).sum()
            });
            (result, self.keep_total(total))
        } else {
            let nine = worker.nine_middles(node, level)?;
            let mut parts = Vec::with_capacity(4);
            let result = second_half(worker, &nine, |worker, part| {
                let (result, total) = self.total(worker, part, level - 1)?;
                parts.extend(Some(total).filter(|&total| total != 0));
                Ok(result)
            })?;
            (result, self.sum_of_totals(&parts))
        };
        self.high.insert(node, known);
        Ok(known)
    }

    /// The number of the curve that is the sum of those with these numbers.
    fn sum_of_totals(&mut self, parts: &[usize]) -> usize {
        if let [only] = parts {
            return *only;
        }
        let mut total = [0; LEAP];
        for &part in parts {
            total.iter_mut().zip(&self.totals[part]).for_each(|(sum, value)| *sum += value);
        }
        self.keep_total(total)
    }

    /// Stores a curve, and returns its number.
    fn keep_total(&mut self, total: [u64; LEAP]) -> usize {
        if total == [0; LEAP] {
            return 0;
        }
        self.totals.push(total);
        self.totals.len() - 1
    }

    /// A node's middle after a full leap, and where its entry starts in `quadrants`.
    #[inline(always)]
    fn quadrant_curves(
        &mut self,
        worker: &mut Worker<'_, '_, '_>,
        node: Node,
        level: u32,
    ) -> Result<(Node, usize), Halt> {
        match worker.store.cache(node) {
            LeapCache { result, curves: unit @ 1.. } => Ok((result, unit as usize * UNIT)),
            _ if node.is_empty() => Ok((node, 0)),
            _ => self.work_out_curves(worker, node, level),
        }
    }

    fn work_out_curves(
        &mut self,
        worker: &mut Worker<'_, '_, '_>,
        node: Node,
        level: u32,
    ) -> Result<(Node, usize), Halt> {
        worker.spend(work_of_future(1 << (level - 2)), || self.bytes())?;
        let result = if level == base::LEVEL {
            let mut populations = [0; UNIT];
            let result = worker.base_case(node, base::GENERATIONS, Some(&mut populations))?;
            self.quadrants.extend_from_slice(&populations);
            result
        } else {
            let (mut nine, mut early) = (worker.nine(node)?, [[0; 3]; 3]);
            for (part, start) in nine.as_flattened_mut().iter_mut().zip(early.as_flattened_mut()) {
                (*part, *start) = self.quadrant_curves(worker, *part, level - 1)?;
            }
            let (mut late, mut found) = ([0; 4], 0);
            let result = second_half(worker, &nine, |worker, part| {
                let (result, start) = self.quadrant_curves(worker, part, level - 1)?;
                late[found] = start;
                found += 1;
                Ok(result)
            })?;
            self.append_curves(&early, late, 1 << (level - 3));
            result
        };
        let start = self.quadrants.len() - (4 << (level - 2));
        worker.store.set_cache(node, LeapCache { result, curves: (start / UNIT) as u32 });
        Ok((result, start))
    }

    /// Appends a node's entry. `early` has where the entries of its nine nodes start, and `late`
    /// where those of its four do. Their curves are each `half` a leap long.
    fn append_curves(&mut self, early: &[[usize; 3]; 3], late: [usize; 4], half: usize) {
        let end = self.quadrants.len();
        self.quadrants.resize(end + 8 * half, 0);
        let (known, entry) = self.quadrants.split_at_mut(end);
        for (quadrant, curve) in entry.chunks_exact_mut(2 * half).enumerate() {
            let covering = four_at(early, quadrant % 2, quadrant / 2);
            let first = [0, 1, 2, 3].map(|at| covering[at] + (3 - at) * half);
            let second = [0, 1, 2, 3].map(|at| late[quadrant] + at * half);
            for (sums, starts) in curve.chunks_exact_mut(half).zip([first, second]) {
                let [a, b, c, d] = starts.map(|start| &known[start..][..half]);
                for at in 0..half {
                    sums[at] = a[at] + b[at] + c[at] + d[at];
                }
            }
        }
    }
}

/// Joins nine middles into four nodes, and joins what `future` makes of those.
#[inline(always)]
fn second_half(
    worker: &mut Worker<'_, '_, '_>,
    nine: &Nine,
    mut future: impl FnMut(&mut Worker<'_, '_, '_>, Node) -> Result<Node, Halt>,
) -> Result<Node, Halt> {
    let mut four = worker.store.join_all(four_of(nine))?;
    for part in &mut four {
        *part = future(worker, *part)?;
    }
    Ok(worker.store.join(four)?)
}
