//! Choosing what each frame shows.

use super::{Style, Viewport, Zoom, caption};
use crate::error::{Error, Result};
use crate::format::Warning;
use crate::limits::Limits;
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::{LiveCells, Pattern};
use crate::model::topology::Topology;

const LONG_SIDE: usize = 800;
const LONGEST_PNG_SIDE: u128 = i32::MAX as u128;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum View {
    /// The whole of a finite grid, or else the box that holds the whole run.
    #[default]
    Auto,
    /// Each frame's own box.
    Fit,
    /// A window that moves with the pattern.
    Follow,
    Rect(Rect),
}

pub(crate) struct Camera {
    motion: Motion,
    /// The last frame's, or the first's before there has been one.
    viewport: Viewport,
    style: Style,
    grid: Topology,
}

enum Motion {
    Still,
    Fit {
        same_size: bool,
    },
    Follow,
    /// With a spaceship whose velocity is known, so that one period joins up with the next.
    Steady {
        first: u64,
        corner: (i128, i128),
        step: (i64, i64),
        period: u64,
    },
}

impl Camera {
    /// `whole_run` is the box of every frame, which only the automatic view needs. A picture that
    /// is too large is refused here, before any is drawn.
    pub fn new(
        style: &Style,
        first: &Pattern,
        whole_run: Option<Rect>,
        limits: &Limits,
    ) -> Result<Self> {
        let grid = first.topology().unwrap_or_default();
        let (motion, subject) = match style.view {
            View::Rect(rect) => (Motion::Still, rect),
            View::Auto => {
                let (mut subject, extent) = (with_margin(whole_run, style), grid.extent());
                if grid.width().is_some() {
                    (subject.min.x, subject.max.x) = (extent.min.x, extent.max.x);
                }
                if grid.height().is_some() {
                    (subject.min.y, subject.max.y) = (extent.min.y, extent.max.y);
                }
                (Motion::Still, subject)
            }
            View::Fit => (Motion::Fit { same_size: false }, with_margin(first.bounds(), style)),
            View::Follow => {
                // On a torus the pattern may lie across the seam, so it is seen from one of its cells.
                let from = first
                    .cells(limits)
                    .ok()
                    .filter(|_| grid.wraps_plainly())
                    .and_then(|it| it.iter().next());
                let bounds =
                    unwrapped(&first.cells, &grid, from.unwrap_or_default().wide(), limits)?
                        .bounds();
                let bounds = bounds.unwrap_or(Rect::centred(1, 1));
                (
                    Motion::Follow,
                    bounds.padded((bounds.width().max(bounds.height()) / 4) as i64 + 6),
                )
            }
        };
        Ok(Self { motion, viewport: framing(subject, style, limits)?, style: style.clone(), grid })
    }

    /// Makes every frame the size of the first, as a GIF needs.
    pub fn keep_size(&mut self) {
        if let Motion::Fit { same_size } = &mut self.motion {
            *same_size = true;
            self.viewport.size = (LONG_SIDE, LONG_SIDE * 3 / 4);
        }
    }

    /// Makes a following camera move by exactly `step` in each `period`, from generation `first`.
    pub fn keep_pace(&mut self, first: u64, step: (i64, i64), period: u64) {
        if matches!(self.motion, Motion::Follow) && self.grid.is_plane() {
            self.motion = Motion::Steady { first, corner: self.viewport.corner, step, period };
        }
    }

    /// The width and height of the first frame, with its caption.
    pub fn size(&self) -> (usize, usize) {
        let (width, height) = self.viewport.size;
        (width, height + if self.style.caption { caption::height(width) } else { 0 })
    }

    pub fn may_zoom_out(&self) -> bool {
        self.viewport.is_zoomed_out() || matches!(self.motion, Motion::Fit { .. })
    }

    /// What a still picture of `pattern` would not give back.
    pub fn loss(&self, pattern: &Pattern) -> Option<Warning> {
        if self.viewport.is_zoomed_out() {
            return Some(Warning::new(
                "the picture is zoomed out, so it cannot be read back as cells (--scale 1 can)",
            ));
        }
        let View::Rect(view) = self.style.view else { return None };
        pattern
            .bounds()
            .filter(|&it| !view.encloses(it))
            .map(|_| Warning::new("the picture leaves out the cells beyond --view"))
    }

    /// The viewport for a frame, and its cells as that viewport should see them.
    pub fn aim(&mut self, pattern: &Pattern, limits: &Limits) -> Result<(Viewport, LiveCells)> {
        match self.motion {
            Motion::Still => {}
            Motion::Fit { same_size: false } => {
                self.viewport =
                    framing(with_margin(pattern.bounds(), &self.style), &self.style, limits)?;
            }
            Motion::Fit { same_size: true } => {
                let (subject, size) =
                    (with_margin(pattern.bounds(), &self.style), self.viewport.size);
                let zoom = match Zoom::to_fit(
                    (subject.height() * 4).div_ceil(3).max(subject.width()),
                    size.0,
                ) {
                    Zoom::In(scale) => {
                        Zoom::In(scale.min(size.1).min(self.style.scale.unwrap_or(scale)))
                    }
                    out => out,
                };
                self.viewport = Viewport::around(subject.centre(), size, zoom);
            }
            Motion::Follow => self.follow(&pattern.cells, limits)?,
            Motion::Steady { first, corner, step, period } => {
                let moved = |step: i64| {
                    i128::from(step) * i128::from(pattern.generation - first) / i128::from(period)
                };
                self.viewport.corner = (corner.0 + moved(step.0), corner.1 + moved(step.1));
            }
        }
        Ok((self.viewport, self.unwrap(&pattern.cells, limits)?))
    }

    /// A spaceship's box wobbles with its phase, so the window lags by up to a cell, and glides.
    fn follow(&mut self, cells: &LiveCells, limits: &Limits) -> Result<()> {
        if let Some(bounds) = self.unwrap(cells, limits)?.bounds() {
            let (target, centre) = (bounds.centre(), self.centre());
            let beyond_slack = |gap: i128| gap - gap.clamp(-1, 1);
            let (x, y) = self.viewport.corner;
            self.viewport.corner =
                (x + beyond_slack(target.0 - centre.0), y + beyond_slack(target.1 - centre.1));
        }
        Ok(())
    }

    /// On a torus, a following camera sees each cell at whichever of its places is nearest.
    pub fn unwrap(&self, cells: &LiveCells, limits: &Limits) -> Result<LiveCells> {
        match self.motion {
            Motion::Follow => unwrapped(cells, &self.grid, self.centre(), limits),
            _ => Ok(cells.clone()),
        }
    }

    fn centre(&self) -> (i128, i128) {
        let Viewport { corner, columns, rows, zoom, .. } = self.viewport;
        let half = |squares: usize| (squares as u128 * zoom.cells() / 2) as i128;
        (corner.0 + half(columns), corner.1 + half(rows))
    }
}

fn unwrapped(
    cells: &LiveCells,
    grid: &Topology,
    (x, y): (i128, i128),
    limits: &Limits,
) -> Result<LiveCells> {
    if !grid.wraps_plainly() {
        return Ok(cells.clone());
    }
    let near = grid.wrap(x, y);
    cells.translated(-near.0, -near.1)?.wrapped(grid, limits)?.translated(x, y)
}

/// A box with room to breathe, unless a stated scale asks for exact pixels.
fn with_margin(bounds: Option<Rect>, style: &Style) -> Rect {
    let bounds = bounds.unwrap_or(Rect { min: Cell::default(), max: Cell::default() });
    let margin =
        if style.scale.is_some() { 0 } else { bounds.width().max(bounds.height()) / 64 + 2 };
    bounds.padded(margin as i64)
}

fn framing(subject: Rect, style: &Style, limits: &Limits) -> Result<Viewport> {
    let fitting = Zoom::to_fit(subject.width().max(subject.height()), LONG_SIDE);
    let zoom = style.scale.map_or(fitting, Zoom::In);
    let [columns, rows] =
        [subject.width(), subject.height()].map(|cells| cells.div_ceil(zoom.cells()));
    let [width, height] =
        [columns, rows].map(|squares| squares.saturating_mul(zoom.pixels() as u128));
    let refuse = |error: Error| {
        Error::limit(format!(
            "{error}, or draw less than {width}x{height} pixels with a lower --scale or a narrower --view"
        ))
    };
    limits.check_cells("the picture's area", width.saturating_mul(height)).map_err(refuse)?;
    // The picture, the one before it, and their difference.
    limits
        .check_memory("the picture", width.saturating_mul(height).saturating_mul(4))
        .map_err(refuse)?;
    if width.max(height) > LONGEST_PNG_SIDE {
        return Err(refuse(Error::limit("a PNG's sides stop at 2^31 pixels: save cells instead")));
    }
    let (columns, rows, size) =
        (columns as usize, rows as usize, (width as usize, height as usize));
    Ok(Viewport { corner: subject.min.wide(), columns, rows, zoom, size })
}
