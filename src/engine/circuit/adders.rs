//! Circuits for rules that only count neighbours. Each row is summed once, and the sums roll
//! through registers to serve the row above, the row itself and the row below.

use fearless_simd::prelude::*;

use super::{Circuit, Row, Stored, choose};

/// B3/S23, in 16.5 gates a cell.
///
/// Rows are decided two at a time, since both add up the same two rows and differ only in the
/// third. The gates came from a search over circuits that began with a plain adder, so they are
/// easier to check than to explain: a test tries all 512 neighbourhoods.
#[derive(Clone)]
pub(crate) struct Life;

/// The sum of three cells side by side.
#[derive(Clone, Copy)]
struct Triple<V> {
    centre: V,
    ones: V,
    twos: V,
    /// The sum is 1 or 2.
    mixed: V,
}

impl Life {
    #[inline(always)]
    fn sum<S: Simd, V: SimdInt<S>>(Row { west, centre, east }: Row<V>) -> Triple<V> {
        let ones = west ^ (centre ^ east);
        let mixed = (west ^ centre) | (centre ^ east);
        Triple { centre, ones, twos: ones ^ mixed, mixed }
    }

    /// The future of the `own` row, which lies between the others.
    #[inline(always)]
    fn decide<S: Simd, V: SimdInt<S>>(outer: Triple<V>, own: Triple<V>, partner: Triple<V>) -> V {
        let odd = outer.ones ^ (own.ones ^ partner.ones);
        let mixed_ones = (outer.ones ^ own.ones) | (own.ones ^ partner.ones);
        let odd_twos = outer.twos ^ (own.twos ^ partner.twos);
        let is_in_range = (odd_twos | outer.mixed) ^ (own.twos & partner.twos);
        let three_or_four = is_in_range & !(odd_twos ^ mixed_ones);
        three_or_four & (odd | own.centre)
    }
}

impl Circuit for Life {
    #[inline(always)]
    fn apply<S: Simd, V: SimdInt<S>, const N: usize>(
        &mut self,
        _: S,
        row: impl Fn(usize) -> Row<V>,
        mut emit: impl FnMut(usize, V),
    ) {
        let (mut above, mut upper) = (Self::sum(row(0)), Self::sum(row(1)));
        for pair in 0..N.div_ceil(2) {
            let at = 2 * pair;
            let lower = Self::sum(row(at + 2));
            emit(at, Self::decide(above, upper, lower));
            if at + 1 < N {
                let below = Self::sum(row(at + 3));
                emit(at + 1, Self::decide(below, lower, upper));
                (above, upper) = (lower, below);
            }
        }
    }
}

/// Any rule in B/S notation: the whole count picks one of nine answers.
#[derive(Clone)]
pub(crate) struct Totalistic {
    /// For each count, all ones if a dead cell is born, and all ones if a live cell's fate differs.
    answers: [(Stored, Stored); 9],
}

/// A count from 0 to 3 for each cell.
#[derive(Clone, Copy)]
struct Sum<V> {
    ones: V,
    twos: V,
}

#[inline(always)]
fn half_add<S: Simd, V: SimdInt<S>>(a: V, b: V) -> Sum<V> {
    Sum { ones: a ^ b, twos: a & b }
}

/// Adds a third bit to the sum of two.
#[inline(always)]
fn add<S: Simd, V: SimdInt<S>>(pair: Sum<V>, c: V) -> Sum<V> {
    Sum { ones: pair.ones ^ c, twos: pair.twos | (pair.ones & c) }
}

impl Totalistic {
    pub fn new([born, survives]: [[bool; 9]; 2]) -> Self {
        let spread = |bit: bool| Stored::filled(bit);
        Self {
            answers: std::array::from_fn(|at| (spread(born[at]), spread(born[at] != survives[at]))),
        }
    }

    /// The fate of each cell if it has `count` neighbours.
    #[inline(always)]
    fn answer<S: Simd, V: SimdInt<S>>(&self, simd: S, cell: V, count: usize) -> V {
        let (born, differs) = &self.answers[count];
        cell & differs.load::<S, V>(simd) ^ born.load::<S, V>(simd)
    }

    /// The fate of each cell, from the lowest bit of its count and four bits worth two.
    #[inline(always)]
    fn decide<S: Simd, V: SimdInt<S>>(&self, simd: S, cell: V, odd: V, [a, b, c, d]: [V; 4]) -> V {
        let (left, right) = (half_add(a, b), half_add(c, d));
        let twos = half_add(left.ones, right.ones);
        let fours = left.twos ^ right.twos ^ twos.twos;
        let mut by_half = [cell; 4];
        for (half, fate) in by_half.iter_mut().enumerate() {
            *fate = choose(
                odd,
                self.answer(simd, cell, 2 * half + 1),
                self.answer(simd, cell, 2 * half),
            );
        }
        let under_four = choose(twos.ones, by_half[1], by_half[0]);
        let over_three = choose(twos.ones, by_half[3], by_half[2]);
        choose(
            left.twos & right.twos,
            self.answer(simd, cell, 8),
            choose(fours, over_three, under_four),
        )
    }
}

impl Circuit for Totalistic {
    #[inline(always)]
    fn apply<S: Simd, V: SimdInt<S>, const N: usize>(
        &mut self,
        simd: S,
        row: impl Fn(usize) -> Row<V>,
        mut emit: impl FnMut(usize, V),
    ) {
        let (top, first) = (row(0), row(1));
        let mut above = add(half_add(top.west, top.east), top.centre);
        let (mut cell, mut beside) = (first.centre, half_add(first.west, first.east));
        let mut level = add(beside, cell);
        for at in 0..N {
            let next = row(at + 2);
            let next_beside = half_add(next.west, next.east);
            let below = add(next_beside, next.centre);
            let low = add(half_add(above.ones, beside.ones), below.ones);
            let twos = [above.twos, beside.twos, below.twos, low.twos];
            emit(at, self.decide(simd, cell, low.ones, twos));
            (above, level, cell, beside) = (level, below, next.centre, next_beside);
        }
    }
}
