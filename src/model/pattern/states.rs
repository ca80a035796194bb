//! A pattern's cells as numbers: one at a time, or a whole window of them.

use super::Pattern;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::cells::{CellSet, CellStates, Word};
use crate::model::geometry::{Cell, Rect};

/// # States
///
/// A cell is dead in state 0 and alive in state 1. A rule with more [states](crate::Rule::states)
/// has dying cells too. Every method that tells of live cells counts those among them, as Golly does.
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
    /// The state of `cell`.
    pub fn state(&self, cell: Cell) -> u8 {
        self.cells.state(cell)
    }

    /// Gives `cell` a state that the rule has, and tells the one before. Unless that is 0, the cell
    /// must be on the grid.
    pub fn set_state(&mut self, cell: Cell, state: u8) -> Result<u8> {
        self.check_state(state)?;
        let is_outside = |grid: &crate::Topology| state > 0 && !grid.extent().contains(cell);
        if let Some(grid) = self.topology().ok().filter(is_outside) {
            return Err(Error::input(format!("{},{} is outside the grid {grid}", cell.x, cell.y)));
        }
        let before = self.state(cell);
        if before != state {
            self.cells.change(cell, state)?;
            self.unplaced = None;
        }
        Ok(before)
    }

    /// The state of every cell in `window`, row by row.
    pub fn matrix(&self, window: Rect, limits: &Limits) -> Result<Vec<u8>> {
        limits.check_cells("the area of the matrix", window.area())?;
        limits.check_copies("the matrix", window.area(), 2)?;
        let cells = match self.bounds() {
            Some(bounds) if !window.encloses(bounds) => self.cells.cropped(window, limits)?,
            _ => self.cells.clone(),
        };
        let mut matrix = vec![0; window.area() as usize];
        add_plane(&mut matrix, window, &*cells.flat(limits)?, 1);
        for (bit, plane) in cells.states().iter().flat_map(|cells| cells.ages()).enumerate() {
            add_plane(&mut matrix, window, plane, 1 << bit);
        }
        Ok(matrix)
    }

    /// The same pattern with no cells but those of `window`, which has these states, row by row.
    pub fn with_matrix(self, window: Rect, states: &[u8], limits: &Limits) -> Result<Self> {
        if states.len() as u128 != window.area() {
            let (count, width, height) = (states.len(), window.width(), window.height());
            return Err(Error::usage(format!("{count} states do not fill {width}x{height} cells")));
        }
        let highest = states.iter().copied().fold(0, u8::max);
        self.check_state(highest)?;
        let ages = u8::BITS - highest.saturating_sub(1).leading_zeros();
        let blocks = window.width().div_ceil(64) * window.height().div_ceil(8);
        limits.check_copies("the pattern", CellSet::bytes_for(blocks), 1 + ages as usize)?;
        let age = |bit| plane_of(states, window, |state| state.saturating_sub(1) >> bit & 1);
        let occupied = plane_of(states, window, |state| state.min(1));
        self.holding(CellStates::new(occupied, (0..ages).map(age).collect()).into(), limits)
    }

    /// Refuses cells that came from a rule with more states.
    pub(crate) fn check_states(&self) -> Result<()> {
        let states = self.cells.states().into_iter().flat_map(CellStates::iter);
        self.check_state(states.map(|(_, state)| state).max().unwrap_or(0))
    }

    fn check_state(&self, state: u8) -> Result<()> {
        if state < 2 || self.rule().is_ok_and(|rule| u16::from(state) < rule.states()) {
            return Ok(());
        }
        let last = self.rule().map_or(1, |rule| rule.states() - 1);
        let rule = crate::text::excerpt(&self.rule_line.to_string());
        Err(Error::input(format!(
            "a cell has state {state}, but those of {rule} go from 0 to {last}"
        )))
    }
}

/// Multiplying by this gathers the lowest bits of eight bytes into the top byte.
const GATHER: u64 = 0x0102_0408_1020_4080;
const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;

/// The cells of a matrix for which `bit` gives 1.
fn plane_of(matrix: &[u8], window: Rect, bit: impl Fn(u8) -> u8) -> CellSet {
    let width = window.width() as usize;
    let mut plane = CellSet::new();
    // Bands of rows stay in the cache while their columns of words are taken one by one.
    for (band, top) in matrix.chunks(64 * width).zip((0..).step_by(64)) {
        for left in (0..width).step_by(64) {
            let word = |row: &[u8]| {
                let mut bytes = [0; 64];
                bytes.iter_mut().zip(&row[left..]).for_each(|(byte, &state)| *byte = bit(state));
                let eights = bytes.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
                eights.rev().fold(0, |bits, eight| bits << 8 | eight.wrapping_mul(GATHER) >> 56)
            };
            plane.insert_rows(window.min.offset(left as i64, top), band.chunks(width).map(word));
        }
    }
    plane
}

/// Adds `value` to the matrix at each cell of `plane`, which is within its window.
fn add_plane(matrix: &mut [u8], window: Rect, plane: &CellSet, value: u8) {
    let width = window.width() as usize;
    for Word { start, bits } in plane.unordered_words() {
        let skipped = if start.x < window.min.x { start.x.abs_diff(window.min.x) } else { 0 };
        let left = start.offset(skipped as i64, 0).x.abs_diff(window.min.x) as usize;
        let row = &mut matrix[start.y.abs_diff(window.min.y) as usize * width..][left..width];
        let spread = |byte: u8| {
            let own_bits = (u64::from(byte) * LOWEST_BITS) & 0x8040_2010_0804_0201;
            ((own_bits + 0x7f * LOWEST_BITS) >> 7 & LOWEST_BITS) * u64::from(value)
        };
        let values = (bits >> skipped).to_le_bytes().map(|byte| spread(byte).to_le_bytes());
        row.iter_mut().zip(values.as_flattened()).for_each(|(state, value)| *state += value);
    }
}
