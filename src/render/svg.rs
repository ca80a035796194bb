//! Writing a picture as an SVG, with one path for each colour. Its unit of length is the width of a
//! square.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write;

use maud::html;

use super::caption;
use super::colors::css_colour;
use super::palette::{DEAD, LIVE};
use super::squares::Squares;
use super::style::Style;
use crate::format::picture::KEYWORD;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// The distance from one row of hexagons to the next, which is half the square root of 3.
const ROW_PITCH: f64 = 0.866;

/// The outline of a hexagon, clockwise from its top.
const HEXAGON: &str = "l.5 .2887v.5773l-.5 .2887-.5-.2887v-.5773z";

/// The most bytes that one square adds to a path, with the copies made in writing it.
const BYTES_PER_SQUARE: u128 = 3 * 64;

/// Writes `squares`. `rle` is the text to embed so that the picture can be read back, if it can.
pub(crate) fn write(
    squares: &Squares,
    style: &Style,
    rle: Option<String>,
    limits: &Limits,
    mut output: impl Write,
) -> Result<()> {
    let Squares { ref palette, viewport, generation, .. } = *squares;
    let colour = |index: u8| css_colour(palette.colours[usize::from(index)]);
    let (columns, rows) = (viewport.columns as f64, viewport.rows as f64);
    let (width, height) = match viewport.has_hexagons {
        true => (columns + (rows - 1.0) / 2.0, (rows + 1.0 / 3.0) * ROW_PITCH),
        false => (columns, rows),
    };
    let band_in = |width| if style.caption { caption::height(width) } else { 0 };
    let size =
        style.pixels.unwrap_or((viewport.size.0, viewport.size.1 + band_in(viewport.size.0)));
    let room = size.1.saturating_sub(band_in(size.0));
    if size.0.min(room) == 0 {
        return Err(Error::usage("a picture of this size has no room for its cells"));
    }
    let pixel = (width / size.0 as f64).max(height / room as f64);
    let band = band_in(size.0) as f64 * pixel;
    // A viewer centres the cells in the picture's size, so the background must reach beyond them.
    let (far_x, far_y) = (pixel * size.0 as f64, pixel * size.1 as f64);
    let grid = palette.grid.filter(|_| style.has_lines_at(viewport.zoom));
    let view_box = format!("0 0 {} {}", rounded(width), rounded(height + band));
    let edges = (!viewport.has_hexagons).then_some("crispEdges");
    let document = html! {
        svg height=(size.1) viewBox=(view_box) width=(size.0) xmlns="http://www.w3.org/2000/svg" {
            rect x=(rounded(-far_x)) y=(rounded(-far_y)) width=(rounded(3.0 * far_x))
                height=(rounded(3.0 * far_y)) fill=(colour(DEAD)) {}
            @if let Some(rle) = rle {
                metadata id=(KEYWORD) { "\n" (rle) }
            }
            @for (index, outlines) in paths(squares, grid, limits)? {
                "\n"
                @if Some(index) == grid {
                    path d=(outlines) fill="none" stroke=(colour(index))
                        stroke-width=(rounded(pixel)) {}
                } @else {
                    path d=(outlines) fill=(colour(index)) shape-rendering=[edges] {}
                }
            }
            @if style.caption {
                text x=(rounded(band / 4.0)) y=(rounded(height + 0.75 * band)) fill=(colour(LIVE))
                    font-family="monospace" font-size=(rounded(0.8 * band))
                {
                    (caption::text((width / pixel) as usize, generation))
                }
            }
        }
    };
    Ok(writeln!(output, "{}", document.into_string())?)
}

/// The outlines of the squares in each colour but the dead one, and last the grid lines, if
/// there is a colour for a `grid`.
fn paths(squares: &Squares, grid: Option<u8>, limits: &Limits) -> Result<Vec<(u8, String)>> {
    let (columns, rows) = (squares.viewport.columns, squares.viewport.rows);
    let (has_hexagons, has_lines) = (squares.viewport.has_hexagons, grid.is_some());
    let drawn =
        squares.colours.iter().filter(|&&colour| colour != DEAD || has_lines && has_hexagons);
    limits.check_memory("the picture", drawn.count() as u128 * BYTES_PER_SQUARE)?;
    let hexagon = |path: &mut String, column: usize, row: usize| {
        let x = column as f64 + (rows - row) as f64 / 2.0;
        write!(path, "M{x} {}{HEXAGON}", rounded(row as f64 * ROW_PITCH)).ok();
    };
    let (mut paths, mut lines) = (BTreeMap::<u8, String>::new(), String::new());
    for (y, row) in squares.colours.chunks_exact(columns).enumerate() {
        limits.check_cancel()?;
        let mut x = 0;
        for run in row.chunk_by(|one, other| one == other) {
            let path = (run[0] != DEAD).then(|| paths.entry(run[0]).or_default());
            match path {
                Some(path) if has_hexagons => (x..x + run.len()).for_each(|x| hexagon(path, x, y)),
                Some(path) => drop(write!(path, "M{x} {y}h{0}v1h-{0}z", run.len())),
                None => {}
            }
            x += run.len();
        }
        if has_lines && has_hexagons {
            (0..columns).for_each(|x| hexagon(&mut lines, x, y));
        }
    }
    if has_lines && !has_hexagons {
        lines.extend((0..=rows).map(|y| format!("M0 {y}h{columns}")));
        lines.extend((0..=columns).map(|x| format!("M{x} 0v{rows}")));
    }
    Ok(paths.into_iter().chain(grid.zip(Some(lines))).collect())
}

/// `length` to four decimal places, which is finer than any viewer shows.
fn rounded(length: f64) -> f64 {
    (length * 1e4).round() / 1e4
}
