//! Taking the same stretch of words out of each of several bit planes, as SIMD vectors.
//!
//! A loop over stretches whose lengths are known to be equal needs no bounds checks.

use std::ops::Range;

use super::layout::LANES;
use crate::model::cells::MOST_PLANES;

/// Part of a column of words, in vectors of [`LANES`] rows.
pub(in crate::engine) type Vectors = [[u64; LANES]];

/// The `stretch` of each of the bit `planes`, which start `stride` apart in `words`. The rest of
/// the result is empty.
#[inline(always)]
pub(super) fn in_planes(
    words: &[u64],
    stride: usize,
    stretch: Range<usize>,
    planes: usize,
) -> [&Vectors; MOST_PLANES] {
    let mut result: [&Vectors; MOST_PLANES] = Default::default();
    for (plane, vectors) in result[..planes].iter_mut().enumerate() {
        *vectors = words[plane * stride + stretch.start..][..stretch.len()].as_chunks().0;
    }
    result
}

/// As [`in_planes`], for writing.
#[inline(always)]
pub(in crate::engine) fn in_planes_mut(
    mut words: &mut [u64],
    stride: usize,
    stretch: Range<usize>,
    planes: usize,
) -> [&mut Vectors; MOST_PLANES] {
    let mut result: [&mut Vectors; MOST_PLANES] = Default::default();
    for vectors in &mut result[..planes] {
        let plane;
        (plane, words) = words.split_at_mut(stride);
        *vectors = plane[stretch.start..][..stretch.len()].as_chunks_mut().0;
    }
    result
}
