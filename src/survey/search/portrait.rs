//! Drawing an object as an animated SVG, for a search's report.
//!
//! The object's phases are drawn side by side in one path. A CSS animation (`phases` in
//! `report.css`) slides the path along, so that one phase is in view at a time.

use std::convert::Infallible;
use std::fmt::Write;

use maud::{Markup, html};

use crate::error::Result;
use crate::limits::Limits;
use crate::model::cells::{CellSet, Span, try_for_each_span};
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::simulation::Simulation;

/// An object is not animated if its population times its period is more than this.
const MAX_ANIMATED_CELLS: u128 = 20_000;

/// The smallest side of a picture, in cells, so that all small objects are drawn to one scale.
const MIN_SIDE: u128 = 12;

/// The speed of the animation. A long period is played faster, to last about eight seconds.
const PHASES_PER_SECOND: u64 = 6;

/// Returns an `<svg>` element that loops through `period` generations of `object`.
pub(super) fn draw(object: &Pattern, period: u64, limits: &Limits) -> Result<Markup> {
    let period =
        if object.population() * u128::from(period) > MAX_ANIMATED_CELLS { 1 } else { period };
    let mut simulation = Simulation::builder().limits(limits.clone()).start(object)?;
    let mut phases = vec![simulation.owned_cells()?.occupied];
    for _ in 1..period {
        simulation.advance(1)?;
        phases.push(simulation.owned_cells()?.occupied);
    }
    let bounds = phases
        .iter()
        .filter_map(CellSet::bounds)
        .reduce(Rect::union)
        .unwrap_or(Rect::centred(1, 1));
    let side = (bounds.width().max(bounds.height()) + 2).max(MIN_SIDE);
    let [left, top] = [(bounds.x(), bounds.width()), (bounds.y(), bounds.height())]
        .map(|(start, length)| i128::from(start) - ((side - length) / 2) as i128);

    let mut path = String::new();
    for (cells, shift) in phases.iter().zip((0..).step_by(side as usize)) {
        let Ok(()) = try_for_each_span(cells.words(), |Span { start, length }| {
            let (x, y) = start.wide();
            write!(path, "M{} {}h{length}v1h-{length}z", x - left + shift, y - top).ok();
            Ok::<_, Infallible>(())
        });
    }
    let seconds = period as f64 / PHASES_PER_SECOND.max(period / 8) as f64;
    let style = format!(
        "--end:-{}px;animation:phases {seconds:.2}s steps({period}) infinite",
        side * u128::from(period)
    );
    Ok(html! {
        svg viewBox={ "0 0 " (side) " " (side) } role="img" {
            path d=(path) style=[(period > 1).then_some(style)] {}
        }
    })
}
