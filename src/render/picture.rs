//! Turning squares into pixels, each of which is an index into a style's palette.

use super::caption;
use super::squares::Squares;
use super::style::{DEAD, GRID, Style, index_of_state};
use super::viewport::Viewport;
use crate::error::Result;
use crate::format::picture::{Lattice, Legend};
use crate::limits::Limits;
use crate::model::geometry::Cell;

/// One picture or frame.
pub(crate) struct Picture {
    pub width: usize,
    pub height: usize,
    /// An index into the style's palette for each pixel, row by row.
    pub pixels: Vec<u8>,
    pub viewport: Viewport,
}

impl Picture {
    pub fn new(squares: Squares, style: &Style, limits: &Limits) -> Result<Self> {
        let Squares { colours, viewport, generation } = squares;
        let ((width, mut height), has_lines) = (viewport.size, style.has_lines_at(viewport.zoom));
        let mut pixels = match viewport.has_hexagons {
            true => as_hexagons(&colours, &viewport, has_lines, limits)?,
            false => magnified(colours, &viewport, has_lines, limits)?,
        };
        if style.caption {
            pixels.extend(caption::band(width, generation));
            height += caption::height(width);
        }
        Ok(Self { width, height, pixels, viewport })
    }

    /// What a file must record for this picture to be read back as cells.
    pub fn legend(&self, style: &Style) -> Legend {
        let (corner, lattice) = (self.viewport.corner, self.viewport.lattice());
        let corner = Cell::checked(corner.0, corner.1);
        let shows_cells = corner.is_ok() && !self.viewport.is_zoomed_out();
        let palette = style.palette(false);
        let colour = |state: usize| palette[usize::from(index_of_state(state as u8))];
        Legend {
            corner: corner.unwrap_or_default(),
            lattice: Lattice { scale: if shows_cells { lattice.scale } else { 0 }, ..lattice },
            width: self.width as u32,
            colours: (1..style.state_colours.len().max(2)).map(colour).collect(),
        }
    }
}

/// Gives each square its pixels. Grid lines take the top row and the left column of each.
fn magnified(
    squares: Vec<u8>,
    viewport: &Viewport,
    has_lines: bool,
    limits: &Limits,
) -> Result<Vec<u8>> {
    let Viewport { size: (width, height), inset: (left, top), columns, rows, zoom, .. } = *viewport;
    if (width, height) == (columns, rows) {
        return Ok(squares);
    }
    let scale = zoom.pixels();
    let mut pixels = vec![DEAD; width * height];
    let bands = pixels[top * width..].chunks_exact_mut(width * scale);
    for (band, row) in bands.zip(squares.chunks_exact(columns)) {
        limits.check_cancel()?;
        for (span, &square) in band[left..].chunks_exact_mut(scale).zip(row) {
            span.fill(square);
            if has_lines {
                span[0] = GRID;
            }
        }
        (1..scale).for_each(|y| band.copy_within(..width, y * width));
        if has_lines {
            band[left..][..columns * scale].fill(GRID);
        }
    }
    // Where there is room, a last line to the right and below closes the grid.
    let (right, bottom) = (left + columns * scale, top + rows * scale);
    if has_lines && (left, top) != (0, 0) {
        (top..bottom).filter(|_| right < width).for_each(|y| pixels[y * width + right] = GRID);
        let last_line = pixels.chunks_exact_mut(width).nth(bottom);
        last_line.into_iter().for_each(|line| line[left..width.min(right + 1)].fill(GRID));
    }
    Ok(pixels)
}

/// Gives each pixel the colour of the hexagon that it is in. Grid lines take the pixels that are in
/// a different hexagon from the one to their left or above them.
fn as_hexagons(
    squares: &[u8],
    viewport: &Viewport,
    has_lines: bool,
    limits: &Limits,
) -> Result<Vec<u8>> {
    let Viewport { size: (width, height), columns, rows, .. } = *viewport;
    let square_at = |(column, row): (i64, i64)| {
        let is_inside = (0..columns as i64).contains(&column) && (0..rows as i64).contains(&row);
        is_inside.then(|| row as usize * columns + column as usize)
    };
    let (mut pixels, mut above) = (Vec::with_capacity(width * height), vec![None; width]);
    for y in 0..height {
        limits.check_cancel()?;
        let mut before = None;
        for (above, hexagon) in above.iter_mut().zip(viewport.lattice().hexagons_along(y as i64)) {
            let own = square_at(hexagon);
            let is_line = has_lines && (own != before || own != *above);
            pixels.push(if is_line { GRID } else { own.map_or(DEAD, |at| squares[at]) });
            (before, *above) = (own, own);
        }
    }
    Ok(pixels)
}
