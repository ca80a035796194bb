//! Choosing what each frame shows.

use super::caption;
use super::picture::Picture;
use super::style::{LIVE, Style, TRAIL, View};
use super::viewport::{Viewport, Zoom};
use crate::error::{Error, Remedy, Result};
use crate::limits::Limits;
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::{LiveCells, Pattern};
use crate::model::topology::Topology;
use crate::warning::{Warning, WarningKind};

const LONG_SIDE: usize = 800;
const LONGEST_PNG_SIDE: u128 = i32::MAX as u128;

/// The picture, the one before it, their difference, and that compressed.
const BYTES_PER_PIXEL: u128 = 4;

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
    /// `whole_run` is the box of every frame, or of its action, which two of the views need. A
    /// picture that is too large is refused here, before any is drawn.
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
                let mut subject = with_margin(whole_run, style);
                let extent = grid.extent();
                if grid.width().is_some() {
                    (subject.min.x, subject.max.x) = (extent.min.x, extent.max.x);
                }
                if grid.height().is_some() {
                    (subject.min.y, subject.max.y) = (extent.min.y, extent.max.y);
                }
                (Motion::Still, subject)
            }
            View::Action => (Motion::Still, with_margin(whole_run, style)),
            View::Fit => (Motion::Fit { same_size: false }, with_margin(first.bounds(), style)),
            View::Follow => {
                // On a torus the pattern may lie across the seam, so it is seen from one of its
                // cells.
                let from = first
                    .cells(&limits.without_cell_cap())
                    .ok()
                    .filter(|_| grid.wraps_plainly())
                    .and_then(|cells| cells.iter().next());
                let bounds =
                    unwrapped(&first.cells, &grid, from.unwrap_or_default().wide(), limits)?
                        .bounds();
                let bounds = bounds.unwrap_or(Rect::centred(1, 1));
                let usual = (bounds.width().max(bounds.height()) / 4) as i64 + 6;
                (Motion::Follow, bounds.padded(style.margin.map_or(usual, i64::from)))
            }
        };
        let mut style = style.clone();
        style.dying_states = first.rule().map_or(0, |rule| rule.states() - 2);
        Ok(Self { motion, viewport: framing(subject, &style, limits)?, style, grid })
    }

    pub fn style(&self) -> &Style {
        &self.style
    }

    /// What its pictures leave of `limits`. A trail, or a view that grows, may take half.
    pub fn leave_of(&self, limits: &Limits) -> Limits {
        let (width, height) = self.size();
        let grows = self.style.trail || !matches!(self.motion, Motion::Still);
        limits.less(width as u128 * height as u128 * BYTES_PER_PIXEL).share(if grows {
            2
        } else {
            1
        })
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
                WarningKind::ZoomedOut,
                "the picture is zoomed out, so it cannot be read back as cells",
            ));
        }
        let view = self.window().ok().filter(|_| matches!(self.style.view, View::Rect(_)))?;
        pattern.bounds().filter(|&bounds| !view.encloses(bounds)).map(|_| {
            Warning::new(WarningKind::OutOfView, "the picture leaves out the cells beyond its view")
        })
    }

    /// Whether a frame that holds `bounds` shows cells as specks, because ships far from its
    /// `action` are in it.
    pub fn chases_ships(
        &self,
        bounds: Option<Rect>,
        action: impl FnOnce() -> Option<Rect>,
    ) -> bool {
        let side =
            |bounds: Option<Rect>| bounds.map_or(0, |bounds| bounds.width().max(bounds.height()));
        let is_automatic = self.style.view == View::Auto && self.style.scale.is_none();
        is_automatic
            && !self.grid.is_finite()
            && self.viewport.zoom.pixels() <= 2
            && 3 * side(action()) < side(bounds)
    }

    /// The cells that a still camera sees.
    pub fn window(&self) -> Result<Rect> {
        let (Viewport { corner: (x, y), .. }, (width, height)) =
            (self.viewport, self.viewport.span());
        Ok(Rect { min: Cell::checked(x, y)?, max: Cell::checked(x + width - 1, y + height - 1)? })
    }

    /// A picture of `pattern`, over the cells of its `trail`.
    pub fn shoot(
        &mut self,
        pattern: &Pattern,
        trail: Option<&LiveCells>,
        limits: &Limits,
    ) -> Result<Picture> {
        let layers = trail.map(|trail| (trail, TRAIL)).into_iter().chain([(&pattern.cells, LIVE)]);
        self.shoot_layers(pattern, layers, limits)
    }

    /// Aims at `pattern`, and draws some cells in some colours.
    pub(super) fn shoot_layers<'a>(
        &mut self,
        pattern: &Pattern,
        layers: impl Iterator<Item = (&'a LiveCells, u8)>,
        limits: &Limits,
    ) -> Result<Picture> {
        self.aim(pattern, limits)?;
        let layers = layers.map(|(cells, colour)| Ok((self.unwrap(cells, limits)?, colour)));
        Picture::draw(
            &layers.collect::<Result<Vec<_>>>()?,
            pattern.generation,
            self.viewport,
            &self.style,
            limits,
        )
    }

    fn aim(&mut self, pattern: &Pattern, limits: &Limits) -> Result<()> {
        match self.motion {
            Motion::Still => {}
            Motion::Fit { same_size: false } => {
                self.viewport =
                    framing(with_margin(pattern.bounds(), &self.style), &self.style, limits)?;
            }
            Motion::Fit { same_size: true } => {
                let subject = with_margin(pattern.bounds(), &self.style);
                let size = self.viewport.size;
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
        Ok(())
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
    fn unwrap(&self, cells: &LiveCells, limits: &Limits) -> Result<LiveCells> {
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
    limits.check_copies("following the pattern", cells.bytes(), 5)?;
    let limits = limits.without_cell_cap().share(2);
    cells.translated(-near.0, -near.1)?.wrapped(grid, &limits)?.translated(x, y)
}

/// A box with room to breathe, unless a stated scale asks for exact pixels.
fn with_margin(bounds: Option<Rect>, style: &Style) -> Rect {
    let bounds = bounds.unwrap_or(Rect { min: Cell::default(), max: Cell::default() });
    let margin =
        if style.scale.is_some() { 0 } else { bounds.width().max(bounds.height()) / 64 + 2 };
    bounds.padded(style.margin.map_or(margin as i64, i64::from))
}

fn framing(subject: Rect, style: &Style, limits: &Limits) -> Result<Viewport> {
    let fitting = Zoom::to_fit(subject.width().max(subject.height()), LONG_SIDE);
    let zoom = style.scale.map_or(fitting, Zoom::In);
    let [columns, rows] =
        [subject.width(), subject.height()].map(|cells| cells.div_ceil(zoom.cells()));
    let [width, height] =
        [columns, rows].map(|squares| squares.saturating_mul(zoom.pixels() as u128));
    let what = format!("a picture of {width}x{height} pixels");
    let area = width.saturating_mul(height);
    let refuse = |error: Error| error.with_remedy(Remedy::DrawLess);
    limits.check_cells(&what, area).map_err(refuse)?;
    limits.check_memory(&what, area.saturating_mul(BYTES_PER_PIXEL)).map_err(refuse)?;
    if width.max(height) > LONGEST_PNG_SIDE {
        return Err(refuse(Error::too_large(format!(
            "{what} is over a PNG's limit of 2^31 a side"
        ))));
    }
    let columns = columns as usize;
    let rows = rows as usize;
    let size = (width as usize, height as usize);
    Ok(Viewport { corner: subject.min.wide(), columns, rows, zoom, size })
}
