//! Choosing a picture's zoom and its size in pixels.

use super::caption;
use super::style::Style;
use super::viewport::{Viewport, Zoom};
use crate::format::picture::Lattice;
use crate::model::geometry::{Cell, Rect};
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;

/// The pixels to aim for along a picture's longer side, when the style sets no size and no scale.
pub(super) const USUAL_SIDE: usize = 800;
/// The most cells along a pixel's side at which objects can still be told apart. A picture that must
/// zoom out further shows only densities, and so gains nothing from being larger than usual.
const MOST_DETAILED_ZOOM: u128 = 4;
/// The PNG format's limit on a picture's width and height, in pixels.
const MAX_PNG_SIDE: u128 = i32::MAX as u128;

/// The memory to allow for each pixel: a byte each for the picture, the previous GIF frame, their
/// difference, and the compressed difference.
pub(super) const BYTES_PER_PIXEL: u128 = 4;

/// `bounds` with the style's margin added on each side, where `None` stands for one cell at the
/// origin.
///
/// The default margin grows with the box, but never makes the picture zoom out. It is 0 if the style
/// sets a scale, so that the picture is then exactly the box's size times the scale.
pub(super) fn with_margin(bounds: Option<Rect>, style: &Style) -> Rect {
    let bounds = bounds.unwrap_or(Rect { min: Cell::default(), max: Cell::default() });
    let side = bounds.width().max(bounds.height());
    let room = (style.largest_default_side() as u128).checked_sub(side).unwrap_or(u128::MAX);
    let margin = if style.scale.is_some() { 0 } else { (side / 64 + 2).min(room / 2) };
    bounds.padded(style.margin.map_or(margin as i64, i64::from))
}

/// The width and height in pixels that `subject` takes up at `zoom`.
fn extent(subject: Rect, zoom: Zoom, style: &Style) -> (u128, u128) {
    let [columns, rows] =
        [subject.width(), subject.height()].map(|cells| cells.div_ceil(zoom.cells()));
    Lattice::size_of((columns, rows), zoom.pixels() as u128, style.hexagons)
}

/// The closest zoom at which `subject` fits in `room`, a width and a height in pixels.
pub(super) fn zoom_to_fit(subject: Rect, room: (usize, usize), style: &Style) -> Zoom {
    let fits = |zoom: &Zoom| {
        let (width, height) = extent(subject, *zoom, style);
        width <= room.0 as u128 && height <= room.1 as u128
    };
    // A row of hexagons is lower than it is wide, but by less than a half.
    let closest = (room.0 as u128 / subject.width()).min(2 * room.1 as u128 / subject.height());
    let zooms_in = (1..=closest as usize).rev().map(Zoom::In);
    let (width, height) = extent(subject, Zoom::In(1), style);
    let least = width.div_ceil(room.0 as u128).max(height.div_ceil(room.1 as u128));
    let wider = |zoom: &Zoom| Some(Zoom::to_fit(zoom.cells() + 1, 1));
    let zooms_out = std::iter::successors(Some(Zoom::to_fit(least.max(2), 1)), wider);
    let whole = subject.width().max(subject.height());
    zooms_in
        .chain(zooms_out)
        .find(|zoom| fits(zoom) || zoom.cells() >= 2 * whole)
        .unwrap_or(Zoom::In(1))
}

/// The zoom for `subject` if the style sets no size and no scale. A small subject is enlarged to the
/// [`USUAL_SIDE`], and a larger one gets a pixel for each cell if the style's largest side allows.
fn default_zoom(subject: Rect, style: &Style) -> Zoom {
    let fitting = |side| zoom_to_fit(subject, (side, side), style);
    match (fitting(USUAL_SIDE), fitting(style.largest_default_side())) {
        (usual @ Zoom::In(_), _) => usual,
        (_, Zoom::In(_)) => Zoom::In(1),
        (_, largest @ Zoom::Out(..=MOST_DETAILED_ZOOM)) => largest,
        (usual, _) => usual,
    }
}

/// The size of the frames of a GIF that zooms to fit each one, none of which has a box wider or
/// taller than `largest`. It is 800x600 pixels, or more if that gives every cell a pixel.
pub(super) fn size_for_fitted_frames(largest: Rect, style: &Style) -> (usize, usize) {
    let (width, height) = match default_zoom(largest, style) {
        Zoom::In(_) => extent(largest, Zoom::In(1), style),
        Zoom::Out(_) => (0, 0),
    };
    (USUAL_SIDE.max(width as usize), (USUAL_SIDE * 3 / 4).max(height as usize))
}

/// The viewport that shows `subject` in the style's size or at its scale, or else at the
/// [`default_zoom`]. It fails if the picture would be over `limits` or too large a PNG.
pub(super) fn viewport_for(subject: Rect, style: &Style, limits: &Limits) -> Result<Viewport> {
    let band = |width| if style.caption { caption::height(width) } else { 0 };
    let room = style.pixels.map(|(width, height)| (width, height.saturating_sub(band(width))));
    if room.is_some_and(|(width, height)| width.min(height) <= style.hexagons.into()) {
        return Err(Error::usage("a picture of this size has no room for its cells"));
    }
    let fitting = |room| zoom_to_fit(subject, room, style);
    if let Some((width, height)) = room {
        check_size((width as u128, height as u128), limits)?;
    }
    let zoom = match (room.map(fitting), style.scale) {
        (Some(Zoom::In(most)), Some(scale)) => Zoom::In(scale.min(most)),
        (Some(zoom), _) => zoom,
        (None, Some(scale)) => Zoom::In(scale),
        (None, None) => default_zoom(subject, style),
    };
    let (width, height) = check_size(extent(subject, zoom, style), limits)?;
    let size = room.unwrap_or((width, height));
    let [columns, rows] =
        [subject.width(), subject.height()].map(|cells| cells.div_ceil(zoom.cells()) as usize);
    let inset = (size.0.saturating_sub(width) / 2, size.1.saturating_sub(height) / 2);
    let (corner, has_hexagons) = (subject.min.wide(), style.hexagons);
    Ok(Viewport { corner, columns, rows, zoom, size, inset, has_hexagons })
}

/// Checks a picture's width and height in pixels against `limits` and the PNG format's maximum, and
/// returns them as `usize`.
pub(super) fn check_size((width, height): (u128, u128), limits: &Limits) -> Result<(usize, usize)> {
    let what = format!("a picture of {width}x{height} pixels");
    let area = width.saturating_mul(height);
    let refuse = |error: Error| error.with_remedy(Remedy::DrawLess);
    limits.check_cells(&what, area).map_err(refuse)?;
    limits.check_memory(&what, area.saturating_mul(BYTES_PER_PIXEL)).map_err(refuse)?;
    if width.max(height) > MAX_PNG_SIDE {
        return Err(refuse(Error::too_large(format!(
            "{what} is over a PNG's limit of 2^31 a side"
        ))));
    }
    Ok((width as usize, height as usize))
}
