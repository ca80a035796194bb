//! How a picture looks: as keyword arguments say, or in a notebook.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use torlife::Rect;
use torlife::render::{Style, Theme, View};

use crate::arguments::{Coordinate, Count, choice};
use crate::errors::Result;

/// The pixels along the longer side of a picture in a notebook, and at most along a cell's.
const NOTEBOOK_SIDE: u128 = 400;
const NOTEBOOK_SCALE: u128 = 12;

pub fn for_notebook(frame: Option<Rect>) -> Style {
    let side = frame.map_or(1, |frame| frame.width().max(frame.height()));
    Style::new().scale((NOTEBOOK_SIDE / side).min(NOTEBOOK_SCALE) as u32).margin(2)
}

pub fn style(keywords: Option<&Bound<'_, PyDict>>) -> Result<Style> {
    let mut style = Style::new();
    for (key, value) in keywords.into_iter().flatten() {
        let small = || value.extract().map(|Count(count)| count.try_into().unwrap_or(u32::MAX));
        style = match &*key.str()?.to_cow()? {
            "view" => style.view(view(&value)?),
            "scale" => style.scale(small()?),
            "margin" => style.margin(small()?),
            "theme" => {
                let themes =
                    [("light", Theme::Light), ("dark", Theme::Dark), ("mono", Theme::Mono)];
                style.theme(choice("theme", &value.str()?.to_cow()?, themes)?)
            }
            "grid_lines" => style.grid_lines(value.is_truthy()?),
            "caption" => style.caption(value.is_truthy()?),
            "trail" => style.trail(value.is_truthy()?),
            other => Err(PyTypeError::new_err(format!("unexpected keyword argument '{other}'")))?,
        };
    }
    Ok(style)
}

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
    let (Coordinate(x), Coordinate(y), Count(width), Count(height)) = value.extract()?;
    Ok(View::Rect(Rect::new(x, y, width, height)?))
}
