//! A *band* is some whole rows of the grid, which one thread steps in place while they are in its cache.
//!
//! A small grid is one band, whose last row is joined to its first. A large one is several, each with
//! a *halo*: copies of the [`HALO`] rows above it and below it. Errors creep in from the far side of a
//! halo at one row a generation, so a band can go that many generations before it needs new copies.

mod stepping;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::layout::{LineLayout, RowLayout};
use super::line::{self, vector};
use crate::engine::circuit::{AnyCircuit, BATCH};
use crate::engine::kernel::FurtherStates;
pub(super) use stepping::Pass;

/// The rows in each halo of a band.
pub(super) const HALO: usize = 8;

/// What all the bands of one grid have in common.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub row: RowLayout,
    pub height: usize,
    /// Whether the grid is a torus. If not, it has walls.
    pub wraps: bool,
    pub states: FurtherStates,
    /// The instruction set, which decides the number of lanes.
    pub simd: Level,
}

/// Eight words that start a line of the processor's cache.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Aligned([u64; 8]);

/// Words that are aligned for any vector.
#[derive(Clone)]
struct Words(Vec<Aligned>);

impl Words {
    fn zeroed(count: usize) -> Self {
        Self(vec![Aligned::zeroed(); count.div_ceil(8)])
    }

    #[inline(always)]
    fn get(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    fn get_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// The cells of a band, and what the latest pass found of its own rows.
#[derive(Clone)]
#[repr(align(128))]
pub(super) struct Band {
    grid: Grid,
    /// The band's own copy of the rule's circuit, which may contain scratch space.
    circuit: AnyCircuit,
    layout: LineLayout,
    /// The rows of the grid that belong to this band, and the rows of halo above them.
    pub own: Range<usize>,
    halo: usize,
    /// Plane 0, as a ring of lines with a spare one on each side. Each generation is written one line
    /// to the left of the one before, so it needs no second copy of the grid.
    ring: Words,
    /// The index in the ring of the spare line on the left.
    start: usize,
    /// The other planes, line by line. Within a line they are interleaved a vector at a time.
    further: Words,
    /// Two lines of masks: for the band's own rows, and for all its rows that are within any walls.
    masks: Words,
    /// The places in a line of the row that is above the first, and of the one below the last.
    beyond: [usize; 2],
    /// The band's first and last [`HALO`] rows, on their way to its neighbours. Once those have been
    /// exchanged, they are the rows above it and below it.
    pub edges: [Vec<u64>; 2],
    /// Whether `edges` have been exchanged, and are yet to be copied into the halos.
    pub has_new_halos: bool,
    /// The population of each generation that was counted.
    pub populations: Vec<u64>,
    pub alive: u64,
    pub births: u64,
}

impl Band {
    /// An empty band for the rows `own` of `grid`.
    pub fn new(grid: Grid, circuit: &AnyCircuit, own: Range<usize>) -> Self {
        let halo = if own.len() == grid.height { 0 } else { HALO };
        let lanes = dispatch!(grid.simd, simd => lanes_of(simd));
        let batch = if let AnyCircuit::General(_) = circuit { BATCH } else { 2 };
        let layout = LineLayout::new(own.len() + 2 * halo, lanes, batch);
        let (words, lines, rows) = (layout.words(), grid.row.lines, own.len() + 2 * halo);
        let mut band = Self {
            grid,
            circuit: circuit.clone(),
            layout,
            own,
            halo,
            ring: Words::zeroed((lines + 2) * words),
            start: 0,
            further: Words::zeroed((grid.states.planes() - 1) * lines * words),
            masks: Words::zeroed(2 * words),
            beyond: [rows - 1, layout.rows() % rows].map(|row| layout.place(row)),
            edges: Default::default(),
            has_new_halos: false,
            populations: Vec::new(),
            alive: 0,
            births: 0,
        };
        for row in 0..rows {
            let (is_own, is_on_grid) =
                ((halo..rows - halo).contains(&row), band.y_of(row).is_some());
            let masks = &mut band.masks.get_mut()[layout.place(row)..];
            (masks[0], masks[words]) =
                (u64::from(is_own).wrapping_neg(), u64::from(is_on_grid).wrapping_neg());
        }
        band
    }

    /// The row of the grid that a `row` of the band holds, or `None` if that is beyond a wall.
    fn y_of(&self, row: usize) -> Option<usize> {
        let (height, y) = (self.grid.height, self.own.start + row);
        match y.checked_sub(self.halo).filter(|&y| y < height) {
            None if self.grid.wraps => Some((y + height - self.halo) % height),
            y => y,
        }
    }

    /// The index in the ring of the first word of `line`, counted from the spare line on the left.
    #[inline(always)]
    fn in_ring(&self, line: usize) -> usize {
        let (at, lines) = (self.start + line, self.grid.row.lines + 2);
        (if at < lines { at } else { at - lines }) * self.layout.words()
    }

    /// The words of one `plane` of a `line`, from its first vector on, and the words from each vector
    /// to the next.
    #[inline(always)]
    fn line(&self, plane: usize, line: usize) -> (&[u64], usize) {
        let (further, lanes) = (self.grid.states.planes() - 1, self.layout.lanes);
        match plane {
            0 => (&self.ring.get()[self.in_ring(line + 1)..], lanes),
            _ => (
                &self.further.get()[line * further * self.layout.words() + (plane - 1) * lanes..],
                further * lanes,
            ),
        }
    }

    /// As [`Self::line`], for writing.
    #[inline(always)]
    fn line_mut(&mut self, plane: usize, line: usize) -> (&mut [u64], usize) {
        let (further, lanes) = (self.grid.states.planes() - 1, self.layout.lanes);
        let (in_ring, words) = (self.in_ring(line + 1), self.layout.words());
        match plane {
            0 => (&mut self.ring.get_mut()[in_ring..], lanes),
            _ => (
                &mut self.further.get_mut()[line * further * words + (plane - 1) * lanes..],
                further * lanes,
            ),
        }
    }

    /// Whether the cell at `x`, `y` of the grid, which must be in the band's own rows, is in `plane`.
    #[inline]
    pub fn has(&self, plane: usize, x: usize, y: usize) -> bool {
        let ((line, bit), row) = (self.grid.row.place(x), y - self.own.start + self.halo);
        let (words, stride) = self.line(plane, line);
        words[(1 + row % self.layout.strip) * stride + row / self.layout.strip] >> bit & 1 == 1
    }

    /// Fills one `plane` from `bitmap`, which has each row of the whole grid as ordinary words.
    pub fn load(&mut self, plane: usize, bitmap: &[u64]) {
        let (Grid { row, wraps, simd, .. }, LineLayout { lanes, strip }) = (self.grid, self.layout);
        dispatch!(simd, simd => {
            let (mut rows, mut dealt) = (blank_vectors(simd, row.lines), blank_vectors(simd, row.lines));
            for at in 0..strip {
                for lane in 0..lanes {
                    let first = self.y_of(lane * strip + at).map(|y| y * row.lines);
                    for (word, vector) in rows.iter_mut().enumerate() {
                        vector[lane] = first.map_or(0, |first| bitmap[first + word]);
                    }
                }
                row.deal(&rows, &mut dealt, wraps);
                for (line, vector) in dealt.iter().enumerate() {
                    let (words, stride) = self.line_mut(plane, line);
                    vector.store_slice(&mut words[(at + 1) * stride..][..lanes]);
                }
            }
        });
    }

    /// The band's own rows of one `plane`, each as ordinary words.
    pub fn bitmap(&self, plane: usize) -> Vec<u64> {
        let (Grid { row, simd, .. }, LineLayout { lanes, strip }) = (self.grid, self.layout);
        let mut bitmap = vec![0; self.own.len() * row.lines];
        dispatch!(simd, simd => {
            let (mut rows, mut dealt) = (blank_vectors(simd, row.lines), blank_vectors(simd, row.lines));
            for at in 0..strip {
                for (line, own) in dealt.iter_mut().enumerate() {
                    let (words, stride) = self.line(plane, line);
                    *own = vector(simd, &words[(at + 1) * stride..], 0);
                }
                row.gather(&mut dealt, &mut rows);
                for lane in 0..lanes {
                    let y = (lane * strip + at).checked_sub(self.halo).filter(|&y| y < self.own.len());
                    let Some(y) = y else { continue };
                    for (word, vector) in bitmap[y * row.lines..].iter_mut().zip(&rows) {
                        *word = vector[lane];
                    }
                }
            }
        });
        bitmap
    }

    /// Appends the words of the live cells to `words`, in an order that is the same in every generation.
    pub fn append_live_words(&self, words: &mut Vec<u64>) {
        (0..self.grid.row.lines)
            .for_each(|line| words.extend(&self.line(0, line).0[..self.layout.words()]));
    }

    /// Replaces the live cells by the start of `words`, which is in that order, and moves past it.
    pub fn take_live_words(&mut self, words: &mut &[u64]) {
        let length = self.layout.words();
        for line in 0..self.grid.row.lines {
            self.line_mut(0, line).0[..length].copy_from_slice(&words[..length]);
            *words = &words[length..];
        }
    }

    /// The first and the last column, and the first and the last row, that have one of the band's own
    /// cells. `None` if it has none.
    pub fn bounds(&self) -> Option<[[usize; 2]; 2]> {
        let (row, lanes) = (self.grid.row, self.layout.lanes);
        let (mut rows, mut columns) = (vec![0; self.layout.words()], [usize::MAX, 0]);
        dispatch!(self.grid.simd, simd => for line in 0..row.lines {
            let mut found = blank_vector(simd);
            for plane in 0..self.grid.states.planes() {
                let (words, stride) = self.line(plane, line);
                let masks = self.masks.get().chunks_exact(lanes).zip(words.chunks(stride));
                for (rows, (mask, words)) in rows.chunks_exact_mut(lanes).zip(masks) {
                    let cells = vector(simd, words, 0) & vector(simd, mask, 0) & row.mask(line);
                    (vector(simd, rows, 0) | cells).store_slice(rows);
                    found |= cells;
                }
            }
            if let found @ 1.. = found.as_slice().iter().fold(0, |any, bits| any | bits) {
                let [first, last] = [found.trailing_zeros(), found.ilog2()].map(|bit| bit as usize * row.lines + line);
                columns = [columns[0].min(first), columns[1].max(last)];
            }
        });
        let has_cell = |&y: &usize| rows[self.layout.place(y - self.own.start + self.halo)] != 0;
        Some([columns, [self.own.clone().find(has_cell)?, self.own.clone().rfind(has_cell)?]])
    }

    /// The number of live cells of the band's own that are dead in `earlier`, a copy of it, or the
    /// other way round.
    pub fn differences(&self, earlier: &Self) -> u64 {
        let (row, words) = (self.grid.row, self.layout.words());
        dispatch!(self.grid.simd, simd => {
            let mut counts = blank_vector(simd);
            for line in 0..row.lines {
                let (now, then) = (&self.line(0, line).0[..words], earlier.line(0, line).0);
                let mask = (self.masks.get(), row.mask(line));
                counts += line::count(simd, now, (then, 1), mask, #[inline(always)] |now, then| now ^ then);
            }
            counts.reduce_sum()
        })
    }

    /// The memory that the band holds.
    pub fn bytes(&self) -> usize {
        let edges = self.edges.iter().map(|edge| size_of_val(&edge[..])).sum::<usize>();
        size_of_val(self.ring.get()) + size_of_val(self.further.get()) + edges
    }
}

#[inline(always)]
fn lanes_of<S: Simd>(_: S) -> usize {
    S::u64s::LEN
}

#[inline(always)]
fn blank_vector<S: Simd>(simd: S) -> S::u64s {
    S::u64s::splat(simd, 0)
}

#[inline(always)]
fn blank_vectors<S: Simd>(simd: S, count: usize) -> Vec<S::u64s> {
    vec![blank_vector(simd); count]
}
