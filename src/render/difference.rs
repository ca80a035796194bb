//! Drawing how two patterns differ.

use std::io::Write;

use super::camera::Camera;
use super::picture::Picture;
use super::style::{Style, View};
use super::{png, svg};
use crate::format::Format;
use crate::model::geometry::Rect;
use crate::model::pattern::{LiveCells, Pattern};
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The colours for comparing two patterns: grey for the cells in both, orange for those only in the
/// first, and blue for those only in the second. The last two follow Okabe and Ito's palette, which
/// colour-blind readers can tell apart.
const COLOURS: [[u8; 3]; 3] = [[150, 150, 150], [230, 120, 0], [0, 114, 178]];

/// Writes a PNG or an SVG that compares two patterns. `kinds` holds the cells in both, those only in
/// the first, and those only in the second. `differing` supplies the rule, the grid and the
/// generation. The picture is not of any one pattern, so it cannot be read back.
pub(crate) fn write(
    differing: &Pattern,
    kinds: &[LiveCells; 3],
    (format, style): (Format, &Style),
    limits: &Limits,
    output: impl Write,
) -> Result<()> {
    let bounds = kinds.iter().filter_map(LiveCells::bounds).reduce(Rect::union);
    let view =
        if matches!(style.view, View::Fit | View::Follow) { View::Action } else { style.view };
    let style = style.clone().view(view);
    // The picture has none of the rule's states, and so takes the colours of a two-state rule.
    let blank = Pattern { cells: LiveCells::default(), ..differing.clone() };
    let mut camera = Camera::new(&style.for_format(format), &blank, bounds, limits)?;
    camera.take_colours_of(&Pattern::default());
    let mut squares = camera.draw(&blank, None, limits)?;
    for (cells, colour) in kinds.iter().zip(COLOURS) {
        squares.paint(&camera.in_view(cells, limits)?, colour, limits)?;
    }
    match format {
        Format::Svg => svg::write(&squares, &style, None, limits, output),
        _ => png::encode(&Picture::new(squares, &style, limits)?, None, limits, output),
    }
}
