//! The inner loops of the `dense` engine, each of which goes down one [line](super::layout).

use fearless_simd::prelude::*;

use crate::engine::circuit::{BATCH, Circuit, Digest, Row};
use crate::engine::kernel::FurtherStates;
use crate::model::cells::MOST_PLANES;

/// The vector with this index in `words`.
#[inline(always)]
pub(super) fn vector<S: Simd>(simd: S, words: &[u64], index: usize) -> S::u64s {
    S::u64s::from_slice(simd, &words[index * S::u64s::LEN..][..S::u64s::LEN])
}

/// Overwrites the vector with this index in `words`.
#[inline(always)]
pub(super) fn store<S: Simd>(words: &mut [u64], index: usize, vector: S::u64s) {
    vector.store_slice(&mut words[index * S::u64s::LEN..][..S::u64s::LEN]);
}

/// Finds the cells of the line `centre` that would live, `N` vectors at a time, and writes them over
/// the line `west`, which nothing needs afterwards. Its first and last vectors are left as they were.
#[inline(always)]
pub(super) fn step<S: Simd, C: Circuit, const N: usize>(
    simd: S,
    circuit: &mut C,
    west: &mut [u64],
    [centre, east]: [&[u64]; 2],
) {
    let lanes = S::u64s::LEN;
    let mut digests = [digest::<S, C>(simd, [west, centre, east], 0); BATCH + 2];
    digests[1] = digest::<S, C>(simd, [west, centre, east], 1);
    // A batch of results is one vector behind the batch that is read for it.
    let (mut behind, rest) = west[lanes..].split_at_mut(lanes);
    let others =
        centre[2 * lanes..].chunks_exact(N * lanes).zip(east[2 * lanes..].chunks_exact(N * lanes));
    for (west, (centre, east)) in rest.chunks_exact_mut(N * lanes).zip(others) {
        for at in 0..N {
            digests[at + 2] = digest::<S, C>(simd, [west, centre, east], at);
        }
        circuit.apply::<S, _, N>(
            simd,
            #[inline(always)]
            |at| digests[at],
            #[inline(always)]
            |at, cells| {
                if at == 0 { store::<S>(behind, 0, cells) } else { store::<S>(west, at - 1, cells) }
            },
        );
        behind = &mut west[(N - 1) * lanes..];
        (digests[0], digests[1]) = (digests[N], digests[N + 1]);
    }
}

#[inline(always)]
fn digest<S: Simd, C: Circuit>(
    simd: S,
    [west, centre, east]: [&[u64]; 3],
    at: usize,
) -> Digest<S::u64s> {
    C::digest(Row {
        west: vector(simd, west, at),
        centre: vector(simd, centre, at),
        east: vector(simd, east, at),
    })
}

/// Takes a line's states to the next generation. `next` starts with the cells that would live, and
/// ends with those that do. `alive` is the line's plane 0 as it was, and `further` has its other
/// planes, which are interleaved a vector at a time.
#[inline(always)]
pub(super) fn step_states<S: Simd>(
    simd: S,
    states: FurtherStates,
    next: &mut [u64],
    alive: &[u64],
    further: &mut [u64],
) {
    let (lanes, planes) = (S::u64s::LEN, states.planes());
    let lines = next.chunks_exact_mut(lanes).zip(alive.chunks_exact(lanes));
    for ((next, alive), further) in lines.zip(further.chunks_exact_mut((planes - 1) * lanes)) {
        let mut now = [vector(simd, alive, 0); MOST_PLANES];
        for (at, cells) in now[1..planes].iter_mut().enumerate() {
            *cells = vector(simd, further, at);
        }
        states.step(
            vector(simd, next, 0),
            #[inline(always)]
            |plane| now[plane],
            #[inline(always)]
            |plane, cells| {
                if plane == 0 {
                    store::<S>(next, 0, cells)
                } else {
                    store::<S>(further, plane - 1, cells)
                }
            },
        );
    }
}

/// Kills the cells of `line` that are not in the `rows`, a line of masks, and in the `columns`.
#[inline(always)]
pub(super) fn keep_only<S: Simd>(simd: S, line: &mut [u64], rows: &[u64], columns: u64) {
    for (cells, rows) in line.chunks_exact_mut(S::u64s::LEN).zip(rows.chunks_exact(S::u64s::LEN)) {
        store::<S>(cells, 0, vector(simd, cells, 0) & vector(simd, rows, 0) & columns);
    }
}

/// Counts, in each lane, the cells that are in the `rows`, a line of masks, and in the `columns`. The
/// cells are what `choose` makes of each vector of `line`, and the next `per_vector` vectors of `others`.
#[inline(always)]
pub(super) fn count<S: Simd>(
    simd: S,
    line: &[u64],
    (others, per_vector): (&[u64], usize),
    (rows, columns): (&[u64], u64),
    choose: impl Fn(S::u64s, S::u64s) -> S::u64s,
) -> S::u64s {
    let (lanes, mut counts) = (S::u64s::LEN, S::u64s::splat(simd, 0));
    for (at, (cells, rows)) in line.chunks_exact(lanes).zip(rows.chunks_exact(lanes)).enumerate() {
        let mut cells = vector(simd, cells, 0);
        for other in 0..per_vector {
            cells = choose(cells, vector(simd, others, at * per_vector + other));
        }
        counts += (cells & vector(simd, rows, 0) & columns).count_ones();
    }
    counts
}
