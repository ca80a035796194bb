//! A fast path for parsing the short runs, of up to nine cells, that make up the RLE of a soup.
//!
//! Such runs come in an order that no branch predictor can learn, so many bytes are classified at
//! once with SIMD. If each count is given the state of the symbol after it, then `b`, `o`, `2b` and
//! `2o` already have one cell for each byte. Only a higher count, about one byte in six, has to be
//! stretched to more cells:
//!
//! ```text
//! bytes   o b 2 o 2 b 4 o b
//! states  1 0 1 1 0 0 1 1 0
//! cells   1 0 1 1 0 0 1 1 1 1 0
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use crate::model::cells::{low_bits, set_bits};
use crate::support::error::Result;

/// The number of bytes classified at once. Even with a count of nine stretched, this many bytes
/// give fewer than 64 cells.
const WINDOW: usize = 48;

/// A stretch of RLE made only of `b` and `o`, each with no count or a count from 2 to 9.
pub(super) struct ShortRuns<'a> {
    bytes: &'a [u8],
    /// A bit for each byte that is an `o`, or the count before an `o`.
    live: u64,
    /// A bit for each byte that is a count from 3 to 9.
    long: u64,
}

impl<'a> ShortRuns<'a> {
    /// The short runs that `line` starts with, up to [`WINDOW`] bytes of them. `None` if it starts
    /// with anything else.
    #[inline(always)]
    pub fn at_start_of(line: &'a [u8]) -> Option<Self> {
        let mut window = [0; WINDOW];
        match line.first_chunk() {
            Some(whole) => window = *whole,
            None => window[..line.len()].copy_from_slice(line),
        }
        let [mut dead, mut live, mut twos, mut long] = [0; 4];
        dispatch!(Level::baseline(), simd => for start in (0..WINDOW).step_by(16) {
            let bytes = u8x16::from_slice(simd, &window[start..start + 16]);
            dead |= bytes.simd_eq(b'b').to_bitmask() << start;
            live |= bytes.simd_eq(b'o').to_bitmask() << start;
            twos |= bytes.simd_eq(b'2').to_bitmask() << start;
            long |= (bytes - b'3').simd_le(b'9' - b'3').to_bitmask() << start;
        });
        let symbols = dead | live;
        let counts = (twos | long) & symbols >> 1;
        let length = (symbols | counts).trailing_ones() as usize;
        let taken = low_bits(length as u64);
        (length > 0).then(|| Self {
            bytes: &line[..length],
            live: (live | counts & live >> 1) & taken,
            long: long & taken,
        })
    }

    /// The number of bytes of text that the runs take.
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Passes the cells to `add` from left to right, fewer than 64 at a time. The arguments are a
    /// mask of the live cells, with the leftmost in bit 0, and the number of cells.
    #[inline(always)]
    pub fn try_for_each_piece(&self, mut add: impl FnMut(u64, u64) -> Result<()>) -> Result<()> {
        let mut start = 0;
        for count in set_bits(self.long) {
            let extra = usize::from(self.bytes[count] - b'2');
            let before = (self.live & ((1 << count) - 1)) >> start;
            let state = self.live >> count & 1;
            let stretch = ((state << extra) - state) << (count - start);
            add(before | stretch, (count - start + extra) as u64)?;
            start = count;
        }
        add(self.live >> start, (self.len() - start) as u64)
    }
}
