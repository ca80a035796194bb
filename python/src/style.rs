//! The style of pictures: parsed from the keyword arguments of `Pattern.save` and `Pattern.gif`, or
//! chosen for display in a notebook.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use torlife::Rect;
use torlife::render::{Style, Theme, View};

use crate::arguments::{Count, Size, Window, choice};
use crate::errors::Result;

/// The size in pixels to aim for along the longer side of a picture in a notebook.
const NOTEBOOK_SIDE: u128 = 400;
/// The longest side to which such a picture grows so that each cell has a pixel.
const LARGEST_NOTEBOOK_SIDE: u128 = 2048;
/// The largest side of a cell in a notebook, in pixels.
const NOTEBOOK_SCALE: u128 = 12;

/// Returns the style in which a notebook shows the cells in `frame`, which is `None` for an empty
/// pattern on the plane.
pub fn for_notebook(frame: Option<Rect>) -> Style {
    let (width, height) = frame.map_or((1, 1), |frame| (frame.width(), frame.height()));
    let (side, style) = (width.max(height), Style::new().margin(2));
    if side > LARGEST_NOTEBOOK_SIDE {
        let pixels = |cells: u128| (cells * LARGEST_NOTEBOOK_SIDE).div_ceil(side) as u32;
        return style.pixels(pixels(width).max(8), pixels(height).max(8));
    }
    style.scale((NOTEBOOK_SIDE / side).clamp(1, NOTEBOOK_SCALE) as u32)
}

/// Builds a style from the `**style` keyword arguments. An unknown keyword is a `TypeError`.
pub fn style(keywords: Option<&Bound<'_, PyDict>>) -> Result<Style> {
    let mut style = Style::new();
    for (key, value) in keywords.into_iter().flatten() {
        let as_u32 = || value.extract().map(|Count(count)| count.try_into().unwrap_or(u32::MAX));
        style = match &*key.str()?.to_cow()? {
            "view" => style.view(view(&value)?),
            "scale" => style.scale(as_u32()?),
            "margin" => style.margin(as_u32()?),
            "theme" => {
                style.theme(crate::arguments::variant::<Theme>("theme", &value.str()?.to_cow()?)?)
            }
            "pixels" => {
                let Size(width, height) = value.extract()?;
                let [width, height] =
                    [width, height].map(|side| side.try_into().unwrap_or(u32::MAX));
                style.pixels(width, height)
            }
            "colors" if value.is_instance_of::<PyString>() => {
                style.colors(value.str()?.to_cow()?.parse()?)
            }
            "colors" => style.colors(value.extract::<Vec<String>>()?.join(",").parse()?),
            "hexagons" => style.hexagons(value.is_truthy()?),
            "grid_lines" => style.grid_lines(value.is_truthy()?),
            "caption" => style.caption(value.is_truthy()?),
            "trail" => style.trail(value.is_truthy()?),
            other => Err(PyTypeError::new_err(format!("unexpected keyword argument '{other}'")))?,
        };
    }
    Ok(style)
}

/// Parses the keyword `view`: a name, or a tuple `(x, y, width, height)`.
fn view(value: &Bound<'_, PyAny>) -> Result<View> {
    if let Ok(name) = value.cast::<PyString>() {
        let views = [
            ("auto", View::Auto),
            ("action", View::Action),
            ("fit", View::Fit),
            ("follow", View::Follow),
        ];
        return choice("view", &name.to_cow()?, views);
    }
    Ok(View::Rect(value.extract::<Window>()?.0))
}
