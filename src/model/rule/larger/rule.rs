//! What a Larger than Life rule means, whichever notation it came in.

use std::fmt;

use super::shape::Shape;
use crate::model::geometry::{NEIGHBOURHOOD, Step};
use crate::model::rule::background::Exchange;
use crate::model::rule::definition::Definition;
use crate::model::rule::generations::aged;
use crate::model::rule::neighbourhood::{CENTRE, HEXAGONAL, MOORE, bit};
use crate::model::rule::symmetry::Symmetry;
use crate::model::rule::two_state::TruthTable;

/// An inclusive range of neighbour counts, as `(lowest, highest)`.
pub(super) type Interval = (i64, i64);

/// A Larger than Life rule.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Larger {
    pub shape: Shape,
    pub(super) states: u16,
    /// The counts with which a dead cell is born, and those with which a live one survives. A count
    /// includes the cell itself. Each list is in order, with a gap between every two intervals.
    pub counts: [Vec<Interval>; 2],
}

impl Larger {
    /// The rule under which no cell is born or survives.
    pub(super) fn new(shape: Shape, states: u16) -> Self {
        Self { shape, states, counts: Default::default() }
    }

    /// What the weight of a cell in `state` is multiplied by.
    pub(super) fn state_weight(&self, state: u8) -> i64 {
        let stated = self.shape.state_weights.as_ref();
        stated.map_or((state == 1).into(), |weights| weights[usize::from(state)].into())
    }

    /// How much more than a dead cell each state weighs.
    fn excess_weights(&self) -> impl Iterator<Item = i64> + Clone {
        (0..self.states).map(|state| self.state_weight(state as u8) - self.state_weight(0))
    }

    pub(super) fn greatest_state_weight(&self) -> i64 {
        self.excess_weights().max().unwrap_or(0) + self.state_weight(0)
    }

    /// Whether a count is simply the sum of the weights of the cells in state 1.
    pub(in crate::model::rule) fn counts_only_state_one(&self) -> bool {
        self.excess_weights().enumerate().all(|(state, weight)| weight == i64::from(state == 1))
    }

    /// Bounds on the count of a cell in `state`, which is 0 or 1.
    pub(super) fn possible_counts(&self, state: u8) -> Interval {
        let ((negative, positive), middle) = (self.shape.totals, self.shape.weight((0, 0)));
        let (negative, positive) = (negative - middle.min(0), positive - middle.max(0));
        let [lightest, heaviest] =
            [i64::min, i64::max].map(|pick| self.excess_weights().fold(0, pick));
        let own = middle * (self.state_weight(state) - self.state_weight(0));
        (
            own + negative * heaviest + positive * lightest,
            own + positive * heaviest + negative * lightest,
        )
    }

    /// Whether a cell survives or is born, if its neighbourhood has this `count`.
    fn would_live(&self, is_alive: bool, count: i64) -> bool {
        self.counts[usize::from(is_alive)].iter().any(|&(low, high)| (low..=high).contains(&count))
    }

    /// The births and survivals as a table, if they depend only on the live cells of a 3x3 square.
    pub(in crate::model::rule) fn truth_table(&self) -> Option<TruthTable> {
        let lives = |cells| {
            let live = NEIGHBOURHOOD.into_iter().filter(|&step| cells & bit(step) != 0);
            self.would_live(cells & CENTRE != 0, live.map(|step| self.weight(step, 1) as i64).sum())
        };
        let sees_only_life = self.excess_weights().skip(2).all(|weight| weight == 0);
        (self.range() == 1 && !self.is_triangular() && sees_only_life)
            .then(|| TruthTable::from_fn(lives))
    }

    /// The same two-state rule with dead and alive exchanged.
    pub(in crate::model::rule) fn exchanged(&self, Exchange { seen, given }: Exchange) -> Self {
        let full: i64 = self.shape.square().map(|step| self.weight(step, 1) as i64).sum();
        let counts = [0, 1].map(|state| {
            let own = &self.counts[usize::from(state ^ u8::from(seen))];
            let lives = merged(
                own.iter()
                    .map(|&(low, high)| if seen { (full - high, full - low) } else { (low, high) }),
            );
            let (least, most) = self.possible_counts(state);
            let starts = [least].into_iter().chain(lives.iter().map(|&(_, high)| high + 1));
            let gaps = merged(starts.zip(lives.iter().map(|&(low, _)| low - 1).chain([most])));
            if given { gaps } else { lives }
        });
        Self { counts, ..self.clone() }
    }
}

impl Definition for Larger {
    fn states(&self) -> u16 {
        self.states
    }

    fn range(&self) -> i64 {
        self.shape.range()
    }

    fn neighbourhood(&self) -> Box<dyn Iterator<Item = Step> + '_> {
        let counts = |&(x, y): &Step| {
            let is_seen_upside_down = self.is_triangular() && self.shape.weight((x, -y)) != 0;
            self.shape.weight((x, y)) != 0 || is_seen_upside_down || (x, y) == (0, 0)
        };
        Box::new(self.shape.square().filter(counts))
    }

    fn is_triangular(&self) -> bool {
        self.shape.is_triangular
    }

    fn is_hexagonal(&self) -> bool {
        self.shape.is_hexagonal()
    }

    fn weight(&self, step: Step, state: u8) -> i128 {
        (self.shape.weight(step) * (self.state_weight(state) - self.state_weight(0))).into()
    }

    fn next_state(&self, state: u8, sum: i128) -> u8 {
        aged(state, self.would_live(state == 1, sum as i64), self.states)
    }

    /// For a hexagonal rule, returns the symmetries of the hexagon that preserve the weights. But a
    /// final `H` can follow any weights, so the symmetries of the square are returned instead if at
    /// least as many of those preserve the weights.
    fn symmetries(&self) -> Vec<Symmetry> {
        let keeps_weights = |motion: &Symmetry| {
            let shape = &self.shape;
            shape.square().all(|step| shape.weight(step) == shape.weight(motion.apply(step)))
        };
        if self.is_triangular() {
            return vec![Symmetry::IDENTITY];
        }
        let kept = |lattice| Vec::from_iter(Symmetry::all(lattice).filter(keeps_weights));
        let of_square = kept(MOORE);
        let of_hexagon = self.is_hexagonal().then(|| kept(HEXAGONAL));
        of_hexagon.filter(|of_hexagon| of_hexagon.len() > of_square.len()).unwrap_or(of_square)
    }

    /// The fingerprint starts with eight zeros, in the place of a 3x3 rule's truth table.
    fn fingerprint(&self) -> Vec<u64> {
        let mut numbers = vec![0; 8];
        numbers.extend([self.states.into(), self.range(), self.shape.totals.1]);
        for counts in &self.counts {
            numbers.push(counts.len() as i64);
            numbers.extend(counts.iter().flat_map(|&(low, high)| [low, high]));
        }
        if !self.shape.is_classic() {
            numbers.extend(self.shape.square().map(|step| self.shape.weight(step)));
            numbers.extend(self.excess_weights().chain([self.is_triangular().into()]));
        }
        numbers.into_iter().map(i64::cast_unsigned).collect()
    }
}

/// HROT notation, with `M1` because the counts include the cell itself.
impl fmt::Display for Larger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { shape, states, counts: [birth, survival] } = self;
        let (radius, survival, birth) = (shape.radius, listed(survival), listed(birth));
        write!(f, "R{radius},C{states},M1,S{survival},B{birth},{shape}")
    }
}

/// Intervals as HROT notation lists them: `0,7-12`.
pub(super) fn listed(intervals: &[Interval]) -> String {
    let item = |&(low, high): &Interval| match low == high {
        true => low.to_string(),
        false => format!("{low}-{high}"),
    };
    Vec::from_iter(intervals.iter().map(item)).join(",")
}

/// The same counts as the fewest intervals, in order.
pub(super) fn merged(intervals: impl Iterator<Item = Interval>) -> Vec<Interval> {
    let mut intervals = Vec::from_iter(intervals.filter(|(low, high)| low <= high));
    intervals.sort_unstable();
    intervals.dedup_by(|next, kept| {
        let joins = next.0 <= kept.1 + 1;
        if joins {
            kept.1 = kept.1.max(next.1);
        }
        joins
    });
    intervals
}
