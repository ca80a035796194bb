//! The hot loop: one generation of the rows of one tile that are due.
//!
//! A vector holds one plane of a *band* of 16 rows, or of 32 under AVX-512. Loaded one `u16`
//! earlier or later, it holds the cells above or below. So a band and all its neighbours are six
//! columns of three vectors, and only the outer two need a shift:
//!
//! ```text
//!             plane 3,                                          plane 0,
//!             a bit up    plane 0   plane 1   plane 2   plane 3   a bit down
//! a row up       +           +         +         +         +         +
//! the band       +           O         O         O         O         +
//! a row down     +           +         +         +         +         +
//! ```
//!
//! A [`Circuit`] takes that for six rows, and gives the four planes' futures.

use fearless_simd::prelude::*;

use super::agenda::Differences;
use super::bitmap::{Bitmap, PLANES, Rows, SIDE, highest_bits, nonzero};
use crate::engine::circuit::{Circuit, Digest, Row};

/// A vector with a lane for each row of a band.
pub(super) trait Band<S: Simd>:
    SimdInt<S, Element = u16, ByteVector: SimdIntWiden<S, Widened = Self>>
{
}

impl<S: Simd> Band<S> for fearless_simd::u16x16<S> {}
impl<S: Simd> Band<S> for fearless_simd::u16x32<S> {}

/// A tile on its way to the next generation.
pub(super) struct Step<'a, V> {
    /// The present of every tile, and the indices of this one and its neighbours in reading order.
    pub tiles: &'a [Bitmap],
    pub around: &'a [u32; 9],
    /// The cells that are on the grid, unless all are.
    pub mask: Option<&'a Bitmap>,
    /// Holds the generation before last, and receives the next.
    pub target: &'a mut Bitmap,
    /// If populations are wanted: how much each lane's have grown, modulo 2^16.
    pub growth: Option<&'a mut V>,
}

impl<'a, V> Step<'a, V> {
    /// Overwrites each band with a row that is `due`, and tells where that made a difference.
    #[inline(always)]
    pub fn take<S: Simd>(mut self, simd: S, circuit: &mut impl Circuit, due: Rows) -> Differences
    where
        V: Band<S>,
    {
        let beside = [self.tile(3), self.tile(4), self.tile(5)];
        // With no loop, each band is compiled for its own place.
        self.band::<S, _, 0>(simd, circuit, beside, due)
            | self.band::<S, _, 16>(simd, circuit, beside, due)
            | self.band::<S, _, 32>(simd, circuit, beside, due)
            | self.band::<S, _, 48>(simd, circuit, beside, due)
    }

    #[inline(always)]
    fn tile(&self, place: usize) -> &'a Bitmap {
        &self.tiles[self.around[place] as usize]
    }

    #[inline(always)]
    fn band<S: Simd, C: Circuit, const TOP: usize>(
        &mut self,
        simd: S,
        circuit: &mut C,
        beside: [&Bitmap; 3],
        due: Rows,
    ) -> Differences
    where
        V: Band<S>,
    {
        if !TOP.is_multiple_of(V::LEN) || due >> TOP << (64 - V::LEN) == 0 {
            return Differences::default();
        }
        // Only the top and bottom bands look beyond the tile's own row of tiles.
        let above = if TOP == 0 { [self.tile(0), self.tile(1), self.tile(2)] } else { beside };
        let below =
            if TOP + V::LEN == SIDE { [self.tile(6), self.tile(7), self.tile(8)] } else { beside };
        let around = [above, beside, below];
        let mut columns = [[V::splat(simd, 0); 3]; PLANES + 2];
        for plane in 0..PLANES {
            columns[plane + 1] = C::digest(stack(simd, around, 1, plane, TOP));
        }
        columns[0] = shifted_right(C::digest(stack(simd, around, 0, 3, TOP)), columns[4]);
        columns[5] = shifted_left(columns[1], C::digest(stack(simd, around, 2, 0, TOP)));
        let mut next = [V::splat(simd, 0); PLANES];
        circuit.apply::<S, V, PLANES>(
            simd,
            #[inline(always)]
            |column| columns[column],
            #[inline(always)]
            |plane, cells| next[plane] = cells,
        );

        let mut differences = next;
        for (differences, plane) in differences.iter_mut().zip(&self.target.planes) {
            *differences ^= load::<S, V>(simd, plane, TOP);
        }
        let mut stored = next;
        if let Some(mask) = self.mask {
            for plane in 0..PLANES {
                let mask: V = load(simd, &mask.planes[plane], TOP);
                stored[plane] ^= differences[plane] & !mask;
                next[plane] &= mask;
                differences[plane] &= mask;
            }
        }
        for (plane, cells) in self.target.planes.iter_mut().zip(stored) {
            cells.store_slice(&mut plane[TOP..TOP + V::LEN]);
        }

        if let Some(growth) = &mut self.growth {
            let mut bytes = V::ByteVector::splat(simd, 0);
            for cells in next {
                bytes += cells.to_bytes().count_ones();
            }
            let populations = bytes.pairwise_widening_add();
            **growth += populations - load::<S, V>(simd, &self.target.populations, TOP);
            populations.store_slice(&mut self.target.populations[TOP..TOP + V::LEN]);
        }

        let [leftmost, second, third, rightmost] = differences;
        Differences {
            leftmost: highest_bits(leftmost << 15) << TOP,
            anywhere: nonzero(leftmost | second | third | rightmost) << TOP,
            rightmost: highest_bits(rightmost) << TOP,
        }
    }
}

/// The cells four columns to the left of `own`, of which the first is in the tile to the `left`.
#[inline(always)]
fn shifted_right<S: Simd, V: Band<S>>(left: Digest<V>, mut own: Digest<V>) -> Digest<V> {
    for (own, left) in own.iter_mut().zip(left) {
        *own = (*own + *own) | left >> 15;
    }
    own
}

/// The same for those four columns to the right.
#[inline(always)]
fn shifted_left<S: Simd, V: Band<S>>(mut own: Digest<V>, right: Digest<V>) -> Digest<V> {
    for (own, right) in own.iter_mut().zip(right) {
        *own = *own >> 1 | right << 15;
    }
    own
}

/// One plane of a band of the left, middle or right tile: a row up, as it is, and a row down. At
/// the tile's top and bottom, one lane comes from the tile beyond.
#[inline(always)]
fn stack<S: Simd, V: Band<S>>(
    simd: S,
    around: [[&Bitmap; 3]; 3],
    across: usize,
    plane: usize,
    top: usize,
) -> Row<V> {
    let above = &around[0][across].planes[plane];
    let own = &around[1][across].planes[plane];
    let below = &around[2][across].planes[plane];
    let last = SIDE - V::LEN;
    let band: V = load(simd, own, top);
    let up = match (top, V::LEN) {
        (0, 16) => load::<S, V>(simd, above, last).slide::<15>(band),
        (0, _) => load::<S, V>(simd, above, last).slide::<31>(band),
        _ => load(simd, own, top - 1),
    };
    let down = match top == last {
        true => band.slide::<1>(load::<S, V>(simd, below, 0)),
        false => load(simd, own, top + 1),
    };
    Row { west: up, centre: band, east: down }
}

#[inline(always)]
fn load<S: Simd, V: Band<S>>(simd: S, rows: &[u16; SIDE], top: usize) -> V {
    V::from_slice(simd, &rows[top..top + V::LEN])
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, u16x16, u16x32};
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::engine::circuit::{AnyCircuit, specialise};

    /// The engine's own tests hold the narrow bands to the definition. Few machines have the wide.
    #[test]
    fn wide_bands_give_what_narrow_ones_do() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let [target, mask, tiles @ ..]: [Bitmap; 11] = std::array::from_fn(|_| {
            let mut bitmap = Bitmap::BLANK;
            (0..SIDE).for_each(|y| bitmap.toggle_row(y, random.next_u64()));
            bitmap
        });
        for (rule, mask) in [("B3/S23", None), ("B36/S125", Some(&mask)), ("B2a/S1e", None)] {
            let (mut narrow, mut wide) = (target.clone(), target.clone());
            let mut any = AnyCircuit::new(&rule.parse().unwrap());
            specialise!(Level::baseline(), &mut any, |simd, circuit| {
                let (mut few, mut many) = (u16x16::splat(simd, 0), u16x32::splat(simd, 0));
                let (tiles, around) = (&tiles[..], &[0, 1, 2, 3, 4, 5, 6, 7, 8]);
                let first =
                    Step { tiles, around, mask, target: &mut narrow, growth: Some(&mut few) };
                let second =
                    Step { tiles, around, mask, target: &mut wide, growth: Some(&mut many) };
                assert_eq!(first.take(simd, circuit, !0), second.take(simd, circuit, !0));
                assert_eq!(few.reduce_sum(), many.reduce_sum());
            });
            assert_eq!((narrow.planes, narrow.populations), (wide.planes, wide.populations));
        }
    }
}
