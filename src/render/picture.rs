//! Turning squares into pixels, each of which is an index into a palette.

use super::caption;
use super::palette::{DEAD, Palette};
use super::squares::Squares;
use super::style::Style;
use super::viewport::Viewport;
use crate::format::picture::{Lattice, Legend};
use crate::model::geometry::Cell;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// One picture or frame.
pub(crate) struct Picture {
    pub width: usize,
    pub height: usize,
    /// An index into the palette for each pixel, row by row.
    pub pixels: Vec<u8>,
    pub palette: Palette,
    pub viewport: Viewport,
}

impl Picture {
    pub fn new(squares: Squares, style: &Style, limits: &Limits) -> Result<Self> {
        let Squares { colours, palette, viewport, generation } = squares;
        let (width, mut height) = viewport.size;
        let lines = palette.grid.filter(|_| style.has_lines_at(viewport.zoom));
        let mut pixels = match viewport.has_hexagons {
            true => as_hexagons(&colours, &viewport, lines, limits)?,
            false => magnified(colours, &viewport, lines, limits)?,
        };
        if style.caption {
            pixels.extend(caption::band(width, generation));
            height += caption::height(width);
        }
        Ok(Self { width, height, pixels, palette, viewport })
    }

    /// What a file must record for this picture to be read back as cells.
    pub fn legend(&self) -> Legend {
        let (corner, lattice) = (self.viewport.corner, self.viewport.lattice());
        let corner = Cell::checked(corner.0, corner.1);
        let shows_cells = corner.is_ok() && !self.viewport.is_zoomed_out();
        Legend {
            corner: corner.unwrap_or_default(),
            lattice: Lattice { scale: if shows_cells { lattice.scale } else { 0 }, ..lattice },
            width: self.width as u32,
            colours: self.palette.states[1..].to_vec(),
        }
    }
}

/// Gives each square its pixels. Grid lines take the top row and the left column of each, if there
/// is a colour for such `lines`.
fn magnified(
    squares: Vec<u8>,
    viewport: &Viewport,
    lines: Option<u8>,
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
            if let Some(line) = lines {
                span[0] = line;
            }
        }
        (1..scale).for_each(|y| band.copy_within(..width, y * width));
        if let Some(line) = lines {
            band[left..][..columns * scale].fill(line);
        }
    }
    // Where there is room, a last line to the right and below closes the grid.
    let (right, bottom) = (left + columns * scale, top + rows * scale);
    if let Some(line) = lines.filter(|_| (left, top) != (0, 0)) {
        (top..bottom).filter(|_| right < width).for_each(|y| pixels[y * width + right] = line);
        let last_line = pixels.chunks_exact_mut(width).nth(bottom);
        last_line.into_iter().for_each(|row| row[left..width.min(right + 1)].fill(line));
    }
    Ok(pixels)
}

/// Gives each pixel the colour of the hexagon that it is in. Grid lines take the pixels that are in
/// a different hexagon from the one to their left or above them.
fn as_hexagons(
    squares: &[u8],
    viewport: &Viewport,
    lines: Option<u8>,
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
            let line = lines.filter(|_| own != before || own != *above);
            pixels.push(line.or(own.map(|at| squares[at])).unwrap_or(DEAD));
            (before, *above) = (own, own);
        }
    }
    Ok(pixels)
}
