//! Reading and setting the states of a pattern's cells: one at a time, or a matrix of them.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::{Layout, Pattern};
use crate::model::cells::{CellSet, CellStates, planes_for};
use crate::model::geometry::{Cell, Rect};
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// # States
///
/// A cell is dead in state 0 and alive in state 1. A rule with more [states](crate::Rule::states)
/// has other cells too, such as dying ones. Every method that tells of live cells counts those
/// among them, as Golly does.
///
/// ```
/// use torlife::{Cell, Limits, Pattern, Rect};
///
/// let limits = Limits::default();
/// let mut ship = Pattern::default().with_rule("Brian's Brain".parse()?);
/// ship = ship.with_matrix(Rect::new(0, 0, 2, 2)?, &[2, 1, 2, 1], &limits)?;
/// ship = ship.advanced(1, &limits)?;
/// assert_eq!(ship.matrix(Rect::new(0, 0, 3, 1)?, &limits)?, [0, 2, 1]);
/// assert_eq!((ship.state(Cell::new(1, 1)), ship.population()), (2, 4));
/// # Ok::<(), torlife::Error>(())
/// ```
impl Pattern {
    /// The state of `cell`, whose coordinates [wrap](Self#windows) round the grid.
    pub fn state(&self, cell: Cell) -> u8 {
        self.cell_seen_at(cell).map_or(0, |cell| self.cells.state(cell))
    }

    /// Gives `cell` a state that the rule has, and returns the state that it had. The coordinates
    /// wrap round the grid, and beyond a wall the state must be 0. A quadtree is never flattened.
    pub fn set_state(&mut self, cell: Cell, state: u8) -> Result<u8> {
        self.check_state(state)?;
        let cell = match self.cell_seen_at(cell) {
            Some(cell) => cell,
            None if state == 0 => return Ok(0),
            None => {
                let (Cell { x, y }, grid) = (cell, self.topology()?);
                return Err(Error::input(format!("{x},{y} is outside the grid {grid}")));
            }
        };
        let before = self.cells.state(cell);
        if before != state {
            self.cells.set(cell, state)?;
            self.layout = None;
        }
        Ok(before)
    }

    /// The state of every cell that `window` [shows](Self#windows), row by row.
    pub fn matrix(&self, window: Rect, limits: &Limits) -> Result<Vec<u8>> {
        limits.check_cells("the area of the matrix", window.area())?;
        limits.check_copies("the matrix", window.area(), 2)?;
        let cells = self.cells_for(window, limits)?;
        let cells = match cells.bounds() {
            Some(bounds) if !window.encloses(bounds) => cells.cropped(window, limits)?,
            _ => cells,
        };
        let mut matrix = vec![0; window.area() as usize];
        for (number, plane) in cells.flat(limits)?.planes().enumerate() {
            add_plane(&mut matrix, window, plane, 1 << number.saturating_sub(1));
        }
        Ok(matrix)
    }

    /// This pattern with its cells replaced by a matrix: the `states` of `window`, row by row.
    /// The window becomes its [board](Self::board).
    pub fn with_matrix(self, window: Rect, states: &[u8], limits: &Limits) -> Result<Self> {
        if states.len() as u128 != window.area() {
            let (count, width, height) = (states.len(), window.width(), window.height());
            return Err(Error::usage(format!("{count} states do not fill {width}x{height} cells")));
        }
        let highest = states.iter().copied().fold(0, u8::max);
        self.check_state(highest)?;
        let blocks = window.width().div_ceil(64) * window.height().div_ceil(8);
        limits.check_copies("the pattern", CellSet::bytes_for(blocks), planes_for(highest))?;
        let planes = (0..planes_for(highest)).map(|plane| plane_of(states, window, plane));
        let mut pattern = self.holding(CellStates::from_planes(planes.collect()).into(), limits)?;
        if pattern.topology().is_ok_and(|grid| grid.extent().encloses(window)) {
            let layout = Layout::of_board(window, pattern.bounds());
            pattern.layout = Some(Layout { has_position: true, ..layout });
        }
        Ok(pattern)
    }

    /// Refuses a pattern that has a state that its rule lacks.
    ///
    /// Such a pattern can arise on the way to another rule, through [`Pattern::with_rule`] or a
    /// union. Everything that runs, writes or draws a pattern calls this first.
    pub(crate) fn check_states(&self) -> Result<()> {
        // Finding the highest state is slow, and is not needed if the planes can hold no wrong one.
        let highest_possible = (1u16 << (self.cells.plane_count() - 1)).min(255) as u8;
        self.check_state(highest_possible)
            .or_else(|_| self.check_state(self.cells.highest_state()?))
    }

    fn check_state(&self, state: u8) -> Result<()> {
        // A rule that cannot be simulated may have any states.
        let states = if state < 2 { 2 } else { self.rule_line.states().unwrap_or(256) };
        if u16::from(state) < states {
            return Ok(());
        }
        let last = states - 1;
        let rule = crate::support::text::excerpt(&self.rule_line.to_string());
        Err(Error::input(format!(
            "a cell has state {state}, but those of {rule} go from 0 to {last}"
        )))
    }
}

/// One bit plane of the states in a matrix that fills `window`.
fn plane_of(matrix: &[u8], window: Rect, plane: usize) -> CellSet {
    // A cell is in the plane if its state minus `lowered` has any of `bits` set.
    let (lowered, bits): (u8, u8) = if plane == 0 { (0, u8::MAX) } else { (1, 1 << (plane - 1)) };
    let (width, columns) = (window.width() as usize, window.width().div_ceil(64) as usize);
    let mut words = Vec::with_capacity(columns * window.height() as usize);
    dispatch!(Level::new(), simd => for cells in matrix.chunks(width).flat_map(|row| row.chunks(64)) {
        let states = load_states(simd, cells).max(lowered) - lowered;
        words.push(!(states & bits).simd_eq(0).to_bitmask());
    });
    let filled = words.iter().filter(|&&word| word != 0).count();
    let mut plane = CellSet::with_room_for(filled.min(words.len() / 8));
    for column in 0..columns {
        let rows = words[column..].iter().step_by(columns).copied();
        plane.insert_rows(window.min.offset(64 * column as i64, 0), rows);
    }
    plane
}

/// Adds `value` to the matrix at each cell of `plane`, which is within its window.
fn add_plane(matrix: &mut [u8], window: Rect, plane: &CellSet, value: u8) {
    let width = window.width() as usize;
    dispatch!(Level::new(), simd => for (corner, rows) in plane.rows() {
        let skipped = if corner.x < window.min.x { corner.x.abs_diff(window.min.x) } else { 0 };
        let left = corner.offset(skipped as i64, 0).x.abs_diff(window.min.x) as usize;
        for (&bits, dy) in rows.iter().zip(0..).filter(|&(&bits, _)| bits != 0) {
            let start = (corner.y + dy).abs_diff(window.min.y) as usize * width + left;
            let chosen = mask8x64::from_bitmask(simd, bits >> skipped).to_vector().cast_unsigned();
            // Past the end of its row, a word adds nothing.
            let sums = load_states(simd, &matrix[start..]) + (chosen & value);
            match matrix[start..].first_chunk_mut::<64>() {
                Some(cells) => sums.store_slice(cells),
                None => matrix[start..].iter_mut().zip(sums.to_array()).for_each(|(cell, sum)| *cell = sum),
            }
        }
    });
}

/// The first 64 of `states` as a vector, which is filled up with zeros if there are fewer.
#[inline(always)]
pub(crate) fn load_states<S: Simd>(simd: S, states: &[u8]) -> u8x64<S> {
    if let Some(whole) = states.first_chunk::<64>() {
        return u8x64::from_slice(simd, whole);
    }
    let mut padded = [0; 64];
    padded[..states.len()].copy_from_slice(states);
    u8x64::from_slice(simd, &padded)
}
