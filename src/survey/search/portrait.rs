//! Drawing an object as an animated SVG, for a search's report.
//!
//! The object's phases are drawn side by side, in one path for each state. A CSS animation
//! (`phases` in `report.css`) slides the paths along, so that one phase is in view at a time.

use std::collections::BTreeMap;
use std::fmt::Write;

use maud::{Markup, html};

use crate::engine::simulation::Simulation;
use crate::model::cells::{CellStates, Span};
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::render::css_colour;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The most cells in one picture, over all its phases. An object that has more is drawn in one phase
/// only, or if that too has more, not at all.
const MAX_CELLS: u128 = 20_000;

/// The smallest side of a picture, in cells, so that all small objects are drawn to one scale.
const MIN_SIDE: u128 = 12;

/// The speed of the animation. A long period is played faster, to last about eight seconds.
const PHASES_PER_SECOND: u64 = 6;

/// Returns an `<svg>` element that loops through `period` generations of `object`.
pub(super) fn draw(object: &Pattern, period: u64, limits: &Limits) -> Result<Markup> {
    if object.population() > MAX_CELLS {
        return Ok(html! { small { "Too large to draw" } });
    }
    let mut simulation = Simulation::builder().limits(limits.clone()).start(object)?;
    let (mut phases, mut cells) = (vec![simulation.owned_cells()?], object.population());
    for _ in 1..period {
        simulation.advance(1)?;
        cells += simulation.population();
        if cells > MAX_CELLS {
            phases.truncate(1);
            break;
        }
        phases.push(simulation.owned_cells()?);
    }
    let period = phases.len() as u64;
    let bounds = phases
        .iter()
        .filter_map(CellStates::bounds)
        .reduce(Rect::union)
        .unwrap_or(Rect::centred(1, 1));
    let side = (bounds.width().max(bounds.height()) + 2).max(MIN_SIDE);
    let [left, top] = [(bounds.x(), bounds.width()), (bounds.y(), bounds.height())]
        .map(|(start, length)| i128::from(start) - ((side - length) / 2) as i128);

    let mut paths: BTreeMap<u8, String> = BTreeMap::new();
    for (cells, shift) in phases.iter().zip((0..).step_by(side as usize)) {
        for (Span { start, length }, state) in cells.runs() {
            let ((x, y), path) = (start.wide(), paths.entry(state).or_default());
            write!(path, "M{} {}h{length}v1h-{length}z", x - left + shift, y - top).ok();
        }
    }
    // Without colours of its own, a rule's dying cells fade from the colour of the card.
    let rule = object.rule()?;
    let colours = rule.colors().unwrap_or_default();
    let colour = |state: u8| colours.get(usize::from(state)).copied().map(css_colour);
    let opacity = |state: u8| {
        let left = f64::from(rule.states() - u16::from(state)) / f64::from(rule.states());
        (state > 1 && colours.is_empty()).then(|| format!("{:.2}", 0.15 + 0.6 * left))
    };
    let seconds = period as f64 / PHASES_PER_SECOND.max(period / 8) as f64;
    let style = format!(
        "--end:-{}px;animation:phases {seconds:.2}s steps({period}) infinite",
        side * u128::from(period)
    );
    Ok(html! {
        svg viewBox={ "0 0 " (side) " " (side) } role="img" style=[colour(0).map(|dead| format!("background:{dead}"))] {
            @for (&state, path) in &paths {
                path d=(path) fill=[colour(state)] opacity=[opacity(state)] style=[(period > 1).then_some(&style)] {}
            }
        }
    })
}
