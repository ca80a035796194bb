//! Summarizes a pattern in square blocks of cells, for a program that does its own drawing.

use super::squares;
use super::viewport::{Viewport, Zoom};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::{LiveCells, Pattern};
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

impl Pattern {
    /// The population of each block in a window of `columns` by `rows` square blocks, row by row.
    /// The first block starts at `corner`, and the window [wraps](Self#windows) round a torus. The
    /// time depends on the number of live cells in view and of blocks, and not on the area.
    ///
    /// ```
    /// use torlife::{Cell, Limits, Pattern};
    ///
    /// let glider: Pattern = "bo$2bo$3o!".parse()?;
    /// let blocks = glider.coarse_grained(Cell::new(0, 0), 2, (2, 2), &Limits::default())?;
    /// assert_eq!(blocks, [1, 1, 2, 1]);
    /// # Ok::<(), torlife::Error>(())
    /// ```
    pub fn coarse_grained(
        &self,
        corner: Cell,
        block_side: u64,
        (columns, rows): (u32, u32),
        limits: &Limits,
    ) -> Result<Vec<u128>> {
        let (viewport, cells) = self.blocks(corner, block_side, (columns, rows), limits)?;
        let mut counts = vec![0; viewport.columns * viewport.rows];
        viewport.tally(&cells, limits, |at, count| counts[at] += count)?;
        Ok(counts)
    }

    /// As [`Self::coarse_grained`], but it gives the mean colour of each block's cells that are not
    /// dead, or `None` if it has none. `colours` has the colour of each state, from 0 on.
    #[doc(hidden)]
    pub fn mean_colours(
        &self,
        colours: &[[u8; 3]],
        corner: Cell,
        block_side: u64,
        size: (u32, u32),
        limits: &Limits,
    ) -> Result<Vec<Option<[u8; 3]>>> {
        let (viewport, cells) = self.blocks(corner, block_side, size, limits)?;
        squares::of_mean_colours(&cells, colours, &viewport, limits, None, |mean, _| Some(mean))
    }

    /// A viewport whose squares are the blocks of [`Self::coarse_grained`], and the cells to count.
    fn blocks(
        &self,
        corner: Cell,
        block_side: u64,
        (columns, rows): (u32, u32),
        limits: &Limits,
    ) -> Result<(Viewport, LiveCells)> {
        if block_side == 0 || columns == 0 || rows == 0 {
            return Err(Error::usage("a window needs at least one block of one cell"));
        }
        limits.check_memory("the blocks", u128::from(columns) * u128::from(rows) * 16)?;
        let (size, zoom) = ((columns as usize, rows as usize), Zoom::Out(block_side.into()));
        let viewport = Viewport { corner: corner.wide(), ..Viewport::around((0, 0), size, zoom) };
        let last = |first: i64, span: i128| (i128::from(first) + span - 1).min(i64::MAX.into());
        let (width, height) = viewport.span();
        let max = Cell::checked(last(corner.x, width), last(corner.y, height))?;
        Ok((viewport, self.cells_for(Rect { min: corner, max }, limits)?))
    }
}
