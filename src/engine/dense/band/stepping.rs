//! Advancing a band by some generations, with the halos that its neighbours have given it.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::{Band, Grid, HALO, blank_vector};
use crate::engine::circuit::{AnyCircuit, BATCH};
use crate::engine::dense::line::{self, store, vector};
use crate::engine::kernel::with_constant_states;
use crate::model::cells::low_bits;

/// What a band is to do in one call.
#[derive(Clone, Copy)]
pub(in crate::engine::dense) struct Pass {
    pub generations: usize,
    /// Whether to count the population of every generation, or only that of the last.
    pub counts_each: bool,
    /// Whether to count the population of the last generation, and its live cells.
    pub counts_last: bool,
    pub counts_births: bool,
    /// The population at which to stop early.
    pub until: u128,
}

impl Band {
    /// Calls `visit` with each word of [`HALO`] rows, from the band's row `first` down, in every plane.
    fn for_each_edge_word(&mut self, first: usize, mut visit: impl FnMut(&mut u64)) {
        let strip = self.layout.strip;
        let places: [_; HALO] =
            std::array::from_fn(|row| (1 + (first + row) % strip, (first + row) / strip));
        for plane in 0..self.grid.states.planes() {
            for line in 0..self.grid.row.lines {
                let (words, stride) = self.line_mut(plane, line);
                places.iter().for_each(|(vector, lane)| visit(&mut words[vector * stride + lane]));
            }
        }
    }

    /// Copies the rows that the band's neighbours need into [`Self::edges`].
    pub fn export_edges(&mut self) {
        let mut edges = std::mem::take(&mut self.edges);
        for (edge, first) in edges.iter_mut().zip([HALO, self.own.len()]) {
            edge.clear();
            self.for_each_edge_word(first, |word| edge.push(*word));
        }
        self.edges = edges;
    }

    /// Copies [`Self::edges`] into the halos. An edge that is empty is a wall.
    fn import_halos(&mut self) {
        let edges = std::mem::take(&mut self.edges);
        for (edge, first) in edges.iter().zip([0, HALO + self.own.len()]) {
            let mut words = edge.iter();
            self.for_each_edge_word(first, |word| *word = words.next().copied().unwrap_or(0));
        }
        self.edges = edges;
    }

    /// Computes the generations of `pass`, and returns how many.
    pub fn run(&mut self, pass: Pass) -> usize {
        if std::mem::take(&mut self.has_new_halos) {
            self.import_halos();
        }
        self.populations.clear();
        dispatch!(self.grid.simd, simd => {
            for line in 0..self.grid.row.lines {
                self.join_strips(simd, self.in_ring(line + 1));
            }
            for done in 1..=pass.generations {
                self.step(simd, &pass, pass.counts_last && done == pass.generations);
                if self.populations.last().is_some_and(|&last| u128::from(last) == pass.until) {
                    return done;
                }
            }
            pass.generations
        })
    }

    /// Computes one generation, and counts what `pass` asks for. Each line is counted as soon as it is
    /// written, while it is in the nearest cache.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, pass: &Pass, is_last: bool) {
        let (Grid { row, wraps, states, .. }, words) = (self.grid, self.layout.words());
        let (further_planes, cells) = (states.planes() - 1, S::u64s::LEN..words - S::u64s::LEN);
        let [mut population, mut alive, mut births] = [blank_vector(simd); 3];
        self.fill_spare_lines(simd);
        for number in 0..row.lines {
            let [left, own, right] =
                [self.in_ring(number), self.in_ring(number + 1), self.in_ring(number + 2)];
            let (before, rest) = self.ring.get_mut().split_at_mut(left);
            let (next, after) = rest.split_at_mut(words);
            let other = |at: usize| {
                &(if at < left { &before[at..] } else { &after[at - left - words..] })[..words]
            };
            let (own, right) = (other(own), other(right));
            match &mut self.circuit {
                AnyCircuit::Life(circuit) => {
                    line::step::<S, _, 2>(simd, circuit, next, [own, right])
                }
                AnyCircuit::Totalistic(circuit) => {
                    line::step::<S, _, 2>(simd, &mut **circuit, next, [own, right])
                }
                AnyCircuit::General(circuit) => {
                    line::step::<S, _, BATCH>(simd, &mut **circuit, next, [own, right])
                }
            }
            let (next, own) = (&mut next[cells.clone()], &own[cells.clone()]);
            let masks = &self.masks.get()[cells.start..];
            if !wraps {
                line::keep_only(simd, next, &masks[words..], row.mask(number));
            }
            let further =
                &mut self.further.get_mut()[(number * words + cells.start) * further_planes..];
            if further_planes > 0 {
                with_constant_states!(states, |states| line::step_states(
                    simd, states, next, own, further
                ));
            }
            let mask = (masks, row.mask(number));
            if (is_last || pass.counts_each) && further_planes > 0 {
                population += match further_planes {
                    1 => line::count(
                        simd,
                        next,
                        (further, 1),
                        mask,
                        #[inline(always)]
                        |a, b| a | b,
                    ),
                    planes => line::count(
                        simd,
                        next,
                        (further, planes),
                        mask,
                        #[inline(always)]
                        |a, b| a | b,
                    ),
                };
            }
            if is_last || pass.counts_each && further_planes == 0 {
                alive += line::count(
                    simd,
                    next,
                    (&[], 0),
                    mask,
                    #[inline(always)]
                    |cells, _| cells,
                );
            }
            if pass.counts_births {
                births += line::count(
                    simd,
                    next,
                    (own, 1),
                    mask,
                    #[inline(always)]
                    |next, own| next & !own,
                );
            }
            self.join_strips(simd, left);
        }
        self.start = self.start.checked_sub(1).unwrap_or(row.lines + 1);
        if is_last || pass.counts_each {
            (self.alive, self.births) =
                (alive.reduce_sum(), if pass.counts_births { births.reduce_sum() } else { 0 });
            self.populations.push(if further_planes == 0 {
                self.alive
            } else {
                population.reduce_sum()
            });
        }
    }

    /// Fills the first and the last vector of the line that starts at the word `first` of the ring,
    /// with the rows above and below each strip.
    #[inline(always)]
    fn join_strips<S: Simd>(&mut self, simd: S, first: usize) {
        let (strip, joined) = (self.layout.strip, u64::from(self.grid.wraps).wrapping_neg());
        let line = &mut self.ring.get_mut()[first..][..self.layout.words()];
        let above =
            vector(simd, line, strip).shift_elements_right::<1>(line[self.beyond[0]] & joined);
        let below = vector(simd, line, 1).shift_elements_left::<1>(line[self.beyond[1]] & joined);
        store::<S>(line, 0, above);
        store::<S>(line, strip + 1, below);
    }

    /// Fills the ring's two spare lines: one with the left neighbours of the first line's cells, and
    /// the other with the right neighbours of the last line's.
    #[inline(always)]
    fn fill_spare_lines<S: Simd>(&mut self, simd: S) {
        let (row, words, lanes) = (self.grid.row, self.layout.words(), S::u64s::LEN);
        let (joined, last_bit) = (u64::from(self.grid.wraps), row.bits - 1);
        // The row's last cell is in the last bit that is used, just before the repeats.
        let line_of_last_cell = row.lines - row.repeats();
        let [left, first, last, right, of_last_cell, after_repeats] =
            [0, 1, row.lines, row.lines + 1, line_of_last_cell, 1 + row.repeats()];
        let (left, first, last, right) =
            (self.in_ring(left), self.in_ring(first), self.in_ring(last), self.in_ring(right));
        let (of_last_cell, after_repeats) =
            (self.in_ring(of_last_cell), self.in_ring(after_repeats));
        let ring = self.ring.get_mut();
        for at in (0..words).step_by(lanes) {
            let cells = vector(simd, &ring[last + at..], 0) << 1
                | vector(simd, &ring[of_last_cell + at..], 0) >> last_bit & joined;
            store::<S>(&mut ring[left + at..], 0, cells);
            let cells = vector(simd, &ring[first + at..], 0) >> 1 & low_bits(last_bit.into())
                | (vector(simd, &ring[after_repeats + at..], 0) & joined) << last_bit;
            store::<S>(&mut ring[right + at..], 0, cells);
        }
    }
}
