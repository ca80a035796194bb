//! Colouring the squares of a viewport, which is the part of drawing that all formats share. A
//! square is a cell, or a block of cells if the view is zoomed out.

use super::style::{DEAD, FIRST_SHADE, LIVE, SHADES, index_of_state};
use super::viewport::{Viewport, Zoom};
use crate::error::Result;
use crate::limits::Limits;
use crate::model::pattern::LiveCells;

/// What one picture or frame shows.
pub(crate) struct Squares {
    /// An index into the style's palette for each square, row by row.
    pub colours: Vec<u8>,
    pub viewport: Viewport,
    /// The generation, for a caption.
    pub generation: u64,
}

impl Squares {
    /// Paints each layer of cells in its colour, over those before. In the layer whose colour is
    /// [`LIVE`], each state has its own colour, or if the view is zoomed out, each square is shaded
    /// by density.
    pub fn draw(
        layers: &[(LiveCells, u8)],
        generation: u64,
        viewport: Viewport,
        limits: &Limits,
    ) -> Result<Self> {
        let mut squares = vec![DEAD; viewport.columns * viewport.rows];
        for (cells, colour) in layers {
            let (Zoom::Out(side), LIVE) = (viewport.zoom, *colour) else {
                viewport.tally(cells, limits, |at, _| squares[at] = *colour)?;
                if *colour == LIVE && cells.has_states() {
                    colour_states(&mut squares, cells, &viewport, limits)?;
                }
                continue;
            };
            let mut counts = vec![0u128; squares.len()];
            viewport.tally(cells, limits, |at, count| counts[at] += count)?;
            for (square, count) in squares.iter_mut().zip(counts).filter(|&(_, count)| count > 0) {
                *square = shade(count as f64 / (side as f64 * side as f64));
            }
            enlarge_specks(&mut squares, viewport.columns);
        }
        Ok(Self { colours: squares, viewport, generation })
    }
}

/// Recolours the squares whose cells are in states above 1.
fn colour_states(
    squares: &mut [u8],
    cells: &LiveCells,
    viewport: &Viewport,
    limits: &Limits,
) -> Result<()> {
    let mut states_less_one = vec![0; squares.len()];
    for plane in 1..cells.plane_count() {
        viewport
            .tally(&cells.plane(plane)?, limits, |at, _| states_less_one[at] |= 1 << (plane - 1))?;
    }
    let higher = squares.iter_mut().zip(states_less_one).filter(|&(_, less_one)| less_one > 0);
    higher.for_each(|(square, less_one)| *square = index_of_state(less_one + 1));
    Ok(())
}

/// The colour of a pixel in which this share of the cells is alive. The square root spreads out the
/// low densities that nearly all patterns have.
fn shade(density: f64) -> u8 {
    FIRST_SHADE + (((2.0 * density).sqrt() * f64::from(SHADES)) as u8).min(SHADES - 1)
}

/// Draws each shaded pixel at full strength and with a halo, if there are very few. One pale pixel
/// in an empty picture would not be seen.
fn enlarge_specks(squares: &mut [u8], columns: usize) {
    let most = squares.len() / 2000;
    let specks: Vec<usize> =
        (0..squares.len()).filter(|&at| squares[at] >= FIRST_SHADE).take(most + 1).collect();
    if specks.len() > most {
        return;
    }
    let near = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
    for &speck in &specks {
        for y in near(speck / columns, squares.len() / columns) {
            near(speck % columns, columns).for_each(|x| squares[y * columns + x] = FIRST_SHADE);
        }
    }
    specks.into_iter().for_each(|speck| squares[speck] = LIVE);
}
