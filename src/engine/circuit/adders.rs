//! Circuits for rules that depend only on the number of live neighbours. Each cell is added to its
//! left and right neighbours once, and that sum stays in registers to be used for the row above,
//! the row itself and the row below.

use fearless_simd::prelude::*;

use super::ternary::{MAJORITY, ODD, gate, has_ternary_gates};
use super::{Circuit, Digest, Row, Stored};

/// For each cell of a vector, the number of live cells among it and its left and right neighbours.
#[derive(Clone, Copy)]
struct Triple<V> {
    /// The cells themselves.
    centre: V,
    /// The low bit of the sum.
    ones: V,
    /// The high bit of the sum.
    twos: V,
    /// Set where the sum is 1 or 2, that is, where the three cells are not all alike.
    mixed: V,
}

impl<V> Triple<V> {
    /// Computes `centre`, `ones`, and whichever of `twos` and `mixed` takes fewer instructions.
    /// [`Self::new`] derives the other.
    #[inline(always)]
    fn digest<S: Simd>(Row { west, centre, east }: Row<V>) -> Digest<V>
    where
        V: SimdInt<S>,
    {
        if const { has_ternary_gates::<S>() } {
            [
                centre,
                gate::<ODD, S, V>(west, centre, east),
                gate::<MAJORITY, S, V>(west, centre, east),
            ]
        } else {
            [centre, west ^ (centre ^ east), (west ^ centre) | (centre ^ east)]
        }
    }

    #[inline(always)]
    fn new<S: Simd>([centre, ones, third]: Digest<V>) -> Self
    where
        V: SimdInt<S>,
    {
        if const { has_ternary_gates::<S>() } {
            Self { centre, ones, twos: third, mixed: ones ^ third }
        } else {
            Self { centre, ones, twos: ones ^ third, mixed: third }
        }
    }
}

/// The circuit for Conway's Life, B3/S23, which takes 16.5 gates a cell, or 8 with three inputs.
///
/// Rows are computed in pairs. Each row of a pair needs the sum of both, and of one further row, so
/// some gates are shared. The gates came from a search over circuits that began with a plain adder,
/// so they are easier to check than to explain: a test tries all 512 neighbourhoods.
#[derive(Clone)]
pub(crate) struct Life;

impl Life {
    /// The next generation of the row `own`. `partner` is the other row of its pair, and `outer` is
    /// the row on its other side.
    #[inline(always)]
    fn next_state<S: Simd, V: SimdInt<S>>(
        outer: Triple<V>,
        own: Triple<V>,
        partner: Triple<V>,
    ) -> V {
        let odd = outer.ones ^ (own.ones ^ partner.ones);
        let mixed_ones = (outer.ones ^ own.ones) | (own.ones ^ partner.ones);
        let odd_twos = outer.twos ^ (own.twos ^ partner.twos);
        let is_in_range = (odd_twos | outer.mixed) ^ (own.twos & partner.twos);
        let three_or_four = is_in_range & !(odd_twos ^ mixed_ones);
        three_or_four & (odd | own.centre)
    }

    /// The next generation of `cells`, in gates with three inputs. The cells are those of one of the
    /// rows of `pair`, and `outer` is the row on their other side.
    #[inline(always)]
    fn next_state_by_ternary_gates<S: Simd, V: SimdInt<S>>(
        outer: Triple<V>,
        [upper, lower]: [Triple<V>; 2],
        cells: V,
    ) -> V {
        // These are the binary digits of the number of live cells in the pair's two triples.
        let (ones, carry) = (upper.ones ^ lower.ones, upper.ones & lower.ones);
        let twos = gate::<ODD, S, V>(upper.twos, lower.twos, carry);
        let fours = gate::<MAJORITY, S, V>(upper.twos, lower.twos, carry);
        let low = gate::<0x19, S, V>(cells, ones, outer.ones);
        let high = gate::<0xbc, S, V>(twos, outer.twos, fours);
        gate::<0x42, S, V>(gate::<0xac, S, V>(low, fours, cells), low, high)
    }
}

/// The callbacks through which rows are read and written are described on [`Circuit::apply`].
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
            emit(
                at,
                match const { has_ternary_gates::<S>() } {
                    true => Self::next_state_by_ternary_gates(above, [upper, lower], upper.centre),
                    false => Self::next_state(above, upper, lower),
                },
            );
            if at + 1 < N {
                let below = Triple::new(row(at + 3));
                emit(
                    at + 1,
                    match const { has_ternary_gates::<S>() } {
                        true => {
                            Self::next_state_by_ternary_gates(below, [upper, lower], lower.centre)
                        }
                        false => Self::next_state(below, lower, upper),
                    },
                );
                (above, upper) = (lower, below);
            }
        }
    }
}

/// The circuit for any rule in B/S notation. The next state is a polynomial, modulo 2, in the cell
/// and the four bits of the *count*: the number of live cells among all nine of its neighbourhood.
///
/// AND multiplies and XOR adds, so each term costs two gates, where a multiplexer would cost three.
#[derive(Clone)]
pub(crate) struct Totalistic {
    /// The polynomial, grouped by the products of the count's higher bits: 1, twos, fours, twos AND
    /// fours, and eights. Each product is multiplied by a constant XOR one of the `sums` in
    /// [`Self::next_state`], which is given here by its index.
    factors: [(Stored<1>, usize); 5],
}

impl Totalistic {
    /// Builds the circuit from whether a dead cell is born, and whether a live cell survives, with
    /// each number of live neighbours from 0 to 8.
    pub fn new([born, survives]: [[bool; 9]; 2]) -> Self {
        // A case is a value for each variable, and a term is a set of variables. In both, bit 0
        // stands for the cell, and the higher bits for those of the count.
        let lives = |case: usize| match (case / 2, case % 2) {
            (count, 0) => born[count.min(8)],
            (count, _) => survives[count.saturating_sub(1)],
        };
        // This is the algebraic normal form: the polynomial has a term if the cell lives in an odd
        // number of the cases whose set bits are a subset of the term's.
        let has = |term: usize| {
            (0..=term).filter(|case| case & !term == 0).fold(false, |sum, case| sum ^ lives(case))
        };
        let factor = |first: usize| {
            let sum = (0..3).map(|bit| usize::from(has(first + 1 + bit)) << bit).sum();
            (Stored::filled(has(first)), sum)
        };
        Self { factors: [0, 4, 8, 12, 16].map(factor) }
    }

    /// The next state of each cell. Its count is `odd + 2 * (a + b + c + d)`.
    #[inline(always)]
    fn next_state<S: Simd, V: SimdInt<S>>(
        &self,
        simd: S,
        cell: V,
        odd: V,
        [a, b, c, d]: [V; 4],
    ) -> V {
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

/// The callbacks through which rows are read and written are described on [`Circuit::apply`].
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
            emit(
                at,
                self.next_state(simd, own.centre, odd, [above.twos, carry, own.twos, below.twos]),
            );
            (above, own) = (own, below);
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch, u64x2};

    use super::*;
    use crate::model::rule::TruthTable;

    /// The engines use these gates only on AVX-512, so here they are tried on any processor.
    #[test]
    fn lifes_ternary_gates_are_right_for_both_rows_of_a_pair() {
        dispatch!(Level::baseline(), simd => for cells in 0..512u16 {
            let cell = |at: usize| u64x2::splat(simd, u64::from(cells >> (8 - at) & 1));
            let row = |at| Row { west: cell(at), centre: cell(at + 1), east: cell(at + 2) };
            let [above, own, below] = [0, 3, 6].map(|at| Triple::new(Triple::digest(row(at))));
            for (outer, pair) in [(above, [own, below]), (below, [above, own])] {
                let next = Life::next_state_by_ternary_gates(outer, pair, own.centre);
                assert_eq!(next[0] & 1 == 1, TruthTable::LIFE.lives(cells));
            }
        });
    }
}
