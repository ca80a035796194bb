//! Circuits for rules that only count neighbours. Each row is summed once, and the sums roll
//! through registers to serve the row above, the row itself and the row below.

use fearless_simd::prelude::*;

use super::{Circuit, Digest, Row, Stored};

/// The sum of three cells side by side.
#[derive(Clone, Copy)]
struct Triple<V> {
    centre: V,
    ones: V,
    twos: V,
    /// The sum is 1 or 2.
    mixed: V,
}

impl<V> Triple<V> {
    /// All but the twos, which follow from the rest.
    #[inline(always)]
    fn digest<S: Simd>(Row { west, centre, east }: Row<V>) -> Digest<V>
    where
        V: SimdInt<S>,
    {
        [centre, west ^ (centre ^ east), (west ^ centre) | (centre ^ east)]
    }

    #[inline(always)]
    fn new<S: Simd>([centre, ones, mixed]: Digest<V>) -> Self
    where
        V: SimdInt<S>,
    {
        Self { centre, ones, twos: ones ^ mixed, mixed }
    }
}

/// B3/S23, in 16.5 gates a cell.
///
/// Rows are decided two at a time, since both add up the same two rows and differ only in the
/// third. The gates came from a search over circuits that began with a plain adder, so they are
/// easier to check than to explain: a test tries all 512 neighbourhoods.
#[derive(Clone)]
pub(crate) struct Life;

impl Life {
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
    fn digest<S: Simd, V: SimdInt<S>>(row: Row<V>) -> Digest<V> {
        Triple::digest(row)
    }

    #[inline(always)]
    fn apply<S: Simd, V: SimdInt<S>, const N: usize>(
        &mut self,
        _: S,
        row: impl Fn(usize) -> Digest<V>,
        mut emit: impl FnMut(usize, V),
    ) {
        let (mut above, mut upper) = (Triple::new(row(0)), Triple::new(row(1)));
        for pair in 0..N.div_ceil(2) {
            let at = 2 * pair;
            let lower = Triple::new(row(at + 2));
            emit(at, Self::decide(above, upper, lower));
            if at + 1 < N {
                let below = Triple::new(row(at + 3));
                emit(at + 1, Self::decide(below, lower, upper));
                (above, upper) = (lower, below);
            }
        }
    }
}

/// Any rule in B/S notation, as a polynomial in the cell and the bits of the count of all nine.
///
/// AND multiplies and XOR adds, so each term costs two gates, where a choice would cost three.
#[derive(Clone)]
pub(crate) struct Totalistic {
    /// For each product of the count's higher bits (none, twos, fours, both, eights), what it is
    /// multiplied by: a constant, and one of the sums in [`Self::decide`].
    factors: [(Stored<1>, usize); 5],
}

impl Totalistic {
    pub fn new([born, survives]: [[bool; 9]; 2]) -> Self {
        // The lowest bit of a case, or of a term, is the cell. The others are the count.
        let lives = |case: usize| match (case / 2, case % 2) {
            (count, 0) => born[count.min(8)],
            (count, _) => survives[count.saturating_sub(1)],
        };
        // A term is there if the rule says yes in an odd number of the cases that it contains.
        let has = |term: usize| {
            (0..=term).filter(|case| case & !term == 0).fold(false, |sum, case| sum ^ lives(case))
        };
        let factor = |first: usize| {
            let sum = (0..3).map(|bit| usize::from(has(first + 1 + bit)) << bit).sum();
            (Stored::filled(has(first)), sum)
        };
        Self { factors: [0, 4, 8, 12, 16].map(factor) }
    }

    /// The fate of each cell, from the lowest bit of its count and four bits worth two.
    #[inline(always)]
    fn decide<S: Simd, V: SimdInt<S>>(&self, simd: S, cell: V, odd: V, [a, b, c, d]: [V; 4]) -> V {
        let twos = (a ^ b) ^ (c ^ d);
        let fours = (a & b) ^ (c & d) ^ ((a ^ b) & (c ^ d));
        let eights = (a & b) & (c & d);
        let both = cell & odd;
        let sums = [
            Stored::<1>::filled(false).load(simd, 0),
            cell,
            odd,
            cell ^ odd,
            both,
            both ^ cell,
            both ^ odd,
            both ^ cell ^ odd,
        ];
        let mut factors = [cell; 5];
        for (factor, (constant, sum)) in factors.iter_mut().zip(&self.factors) {
            *factor = sums[sum % 8] ^ constant.load::<S, V>(simd, 0);
        }
        let [of_none, of_twos, of_fours, of_both, of_eights] = factors;
        of_none ^ (twos & of_twos) ^ (fours & (of_fours ^ (twos & of_both))) ^ (eights & of_eights)
    }
}

impl Circuit for Totalistic {
    #[inline(always)]
    fn digest<S: Simd, V: SimdInt<S>>(row: Row<V>) -> Digest<V> {
        Triple::digest(row)
    }

    #[inline(always)]
    fn apply<S: Simd, V: SimdInt<S>, const N: usize>(
        &mut self,
        simd: S,
        row: impl Fn(usize) -> Digest<V>,
        mut emit: impl FnMut(usize, V),
    ) {
        let (mut above, mut own) = (Triple::new(row(0)), Triple::new(row(1)));
        for at in 0..N {
            let below = Triple::new(row(at + 2));
            let odd = above.ones ^ own.ones ^ below.ones;
            let carry = (own.ones & below.ones) | (above.ones & (own.ones ^ below.ones));
            emit(at, self.decide(simd, own.centre, odd, [above.twos, carry, own.twos, below.twos]));
            (above, own) = (own, below);
        }
    }
}
