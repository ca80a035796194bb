//! The camera, which chooses the part of the plane that each picture shows, and at what zoom.
//!
//! A pattern's *action* is everything but the spaceships that are flying away from the rest.

use super::caption;
use super::palette::{ColourScheme, Palette};
use super::size::{self, BYTES_PER_PIXEL, viewport_for, with_margin};
use super::squares::Squares;
use super::style::{Style, View};
use super::track::Track;
use super::viewport::{Viewport, Zoom};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::{LiveCells, Pattern};
use crate::model::topology::Topology;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::warning::{Warning, WarningKind};

/// Draws one picture or a series of frames in a [`Style`], moving the view as the style asks.
#[derive(Clone)]
pub(crate) struct Camera {
    motion: Motion,
    /// The view of the latest frame, or the initial view if none has been drawn.
    viewport: Viewport,
    style: Style,
    scheme: ColourScheme,
    grid: Topology,
}

/// How the view changes from one frame to the next.
#[derive(Clone)]
enum Motion {
    /// The view never changes.
    Still,
    /// Each frame is fitted to the pattern's current bounding box.
    Fit {
        /// Whether each frame shows as many cells as fill its fixed size, and not just the box.
        fills_frame: bool,
    },
    /// The view keeps its size and zoom, and moves along a track.
    Follow {
        track: Box<Track>,
        /// The view's top-left cell in the first frame.
        corner: (i128, i128),
    },
}

impl Camera {
    /// Creates a camera for frames that start with the pattern `first`. It fails if the picture
    /// would be too large, so that this is known before anything is drawn.
    ///
    /// `whole_run` is the box to show with [`View::Auto`] or [`View::Action`]: the one that holds
    /// the pattern, or its action, in every frame. The other views ignore it.
    pub fn new(
        style: &Style,
        first: &Pattern,
        whole_run: Option<Rect>,
        limits: &Limits,
    ) -> Result<Self> {
        let grid = first.topology().unwrap_or_default();
        let (motion, subject) = match style.view {
            View::Rect(rect) => (Motion::Still, grid.check_window(rect).map(|()| rect)?),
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
            View::Fit => (Motion::Fit { fills_frame: false }, with_margin(first.bounds(), style)),
            View::Follow => {
                return Self::following(style, first, Track::new(first, limits)?, None, limits);
            }
        };
        Self::showing(subject, motion, style, first, limits)
    }

    /// Creates a camera that moves along `track`, with the view that [`Self::following_view`]
    /// gives for `seen`.
    pub fn following(
        style: &Style,
        first: &Pattern,
        track: Track,
        seen: Option<Rect>,
        limits: &Limits,
    ) -> Result<Self> {
        let subject = Self::following_view(style, &track, seen);
        let motion = Motion::Follow { track: Box::new(track), corner: subject.min.wide() };
        Self::showing(subject, motion, style, first, limits)
    }

    /// The cells that a camera on `track` shows in its first frame. `seen` is the box that later
    /// frames need, in the coordinates of the first.
    pub fn following_view(style: &Style, track: &Track, seen: Option<Rect>) -> Rect {
        let start = track.start();
        let seen = seen.unwrap_or(start);
        match style.margin {
            Some(margin) => start.union(seen).padded(margin.into()),
            None => {
                let margin = (start.width().max(start.height()) / 4) as i64 + 6;
                start.padded(margin).union(seen.padded(2))
            }
        }
    }

    /// Creates a camera whose first frame shows the cells in `subject`.
    fn showing(
        subject: Rect,
        motion: Motion,
        style: &Style,
        first: &Pattern,
        limits: &Limits,
    ) -> Result<Self> {
        let (mut style, grid) = (style.clone(), first.topology().unwrap_or_default());
        style.hexagons &= first.rule().is_ok_and(|rule| rule.is_hexagonal());
        let (viewport, scheme) = (viewport_for(subject, &style, limits)?, style.scheme_for(first));
        Ok(Self { motion, viewport, style, scheme, grid })
    }

    /// Draws in the colours that the style gives to the rule of `pattern` from now on.
    pub(super) fn take_colours_of(&mut self, pattern: &Pattern) {
        self.scheme = self.style.scheme_for(pattern);
    }

    pub fn style(&self) -> &Style {
        &self.style
    }

    /// The part of `limits` that is left for a simulation once memory is set aside for the
    /// pictures. A trail or a moving view needs an unknown amount more, so it gets half of what
    /// remains.
    pub fn limits_for_simulation(&self, limits: &Limits) -> Limits {
        let (width, height) = self.size();
        let grows = self.style.trail || !matches!(self.motion, Motion::Still);
        limits.less(width as u128 * height as u128 * BYTES_PER_PIXEL).share(if grows {
            2
        } else {
            1
        })
    }

    /// Whether the frames may differ in size, which those of a GIF cannot.
    pub fn varies_frame_size(&self) -> bool {
        matches!(self.motion, Motion::Fit { .. }) && self.style.pixels.is_none()
    }

    /// Gives one size to all the frames of [`View::Fit`], none of which has a bounding box wider or
    /// taller than `largest`.
    pub fn fix_frame_size(&mut self, largest: Option<Rect>, limits: &Limits) -> Result<()> {
        let (width, height) =
            size::size_for_fitted_frames(with_margin(largest, &self.style), &self.style);
        self.viewport.size = size::check_size((width as u128, height as u128), limits)?;
        // Hexagons cannot fill a rectangle, so they are fitted into it as into a given size.
        self.motion = Motion::Fit { fills_frame: !self.style.hexagons };
        self.style.pixels = Some(self.size());
        Ok(())
    }

    /// The width and height of the current view in pixels, including any caption.
    pub fn size(&self) -> (usize, usize) {
        let (width, height) = self.viewport.size;
        (width, height + if self.style.caption { caption::height(width) } else { 0 })
    }

    /// The palette that most frames will have.
    pub fn usual_palette(&self) -> Palette {
        let has_lines = self.style.has_lines_at(self.viewport.zoom);
        match self.viewport.zoom {
            Zoom::In(_) => self.scheme.zoomed_in(&[], has_lines, self.style.trail),
            Zoom::Out(_) => self.scheme.zoomed_out(),
        }
    }

    /// The palette that stands for the usual one in the dark theme, if `pattern` is drawn in the default
    /// colours. Zoomed out, the blends of several states have none.
    pub fn dark_palette(&self, pattern: &Pattern) -> Option<Palette> {
        let style = self.style.darkened(pattern)?;
        let has_blends = self.viewport.is_zoomed_out() && self.scheme.states().len() > 2;
        (!has_blends)
            .then(|| Self { scheme: style.scheme_for(pattern), ..self.clone() }.usual_palette())
    }

    /// Whether every frame is the same rectangle of squares, with nothing drawn between or beside them.
    pub fn has_plain_squares(&self) -> bool {
        let Style { hexagons, caption, .. } = self.style;
        !(hexagons
            || caption
            || self.style.has_lines_at(self.viewport.zoom)
            || matches!(self.motion, Motion::Fit { .. }))
    }

    /// A warning if `pattern` could not be read back from its picture, because the picture is
    /// zoomed out, or its view is a stated rectangle that leaves some cells out.
    pub fn loss(&self, pattern: &Pattern, limits: &Limits) -> Option<Warning> {
        if self.viewport.is_zoomed_out() {
            return Some(Warning::new(
                WarningKind::ZoomedOut,
                "the picture is zoomed out, so it cannot be read back as cells",
            ));
        }
        let View::Rect(view) = self.style.view else { return None };
        let shows_all = pattern.bounds().is_none_or(|bounds| view.encloses(bounds))
            || (pattern.clone().cropped(view, limits))
                .is_ok_and(|shown| shown.population() == pattern.population());
        (!shows_all).then(|| {
            Warning::new(WarningKind::OutOfView, "the picture leaves out the cells beyond its view")
        })
    }

    /// Whether the automatic view has shrunk the cells to two pixels or less in order to include
    /// spaceships that have escaped. That is so if the pattern's `bounds` are over three times as
    /// long as the box of its `action`, which is computed only if needed.
    pub fn is_widened_by_ships(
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

    /// The rectangle of cells that is currently in view.
    pub fn window(&self) -> Result<Rect> {
        let (Viewport { corner: (x, y), .. }, (width, height)) =
            (self.viewport, self.viewport.span());
        Ok(Rect { min: Cell::checked(x, y)?, max: Cell::checked(x + width - 1, y + height - 1)? })
    }

    /// Moves the view as needed, and draws `pattern` on top of the cells of any `trail`.
    pub fn draw(
        &mut self,
        pattern: &Pattern,
        trail: Option<&LiveCells>,
        limits: &Limits,
    ) -> Result<Squares> {
        self.update_view(pattern, limits)?;
        let cells = self.in_view(&pattern.cells, limits)?;
        let trail = trail.map(|trail| self.in_view(trail, limits)).transpose()?;
        let colours = (&self.style, &self.scheme);
        Squares::draw(&cells, trail.as_ref(), pattern.generation, self.viewport, colours, limits)
    }

    /// Moves and zooms the view for a frame of `pattern`, according to the camera's motion.
    fn update_view(&mut self, pattern: &Pattern, limits: &Limits) -> Result<()> {
        match &mut self.motion {
            Motion::Still => {}
            Motion::Fit { fills_frame: false } => {
                self.viewport =
                    viewport_for(with_margin(pattern.bounds(), &self.style), &self.style, limits)?;
            }
            Motion::Fit { fills_frame: true } => {
                let subject = with_margin(pattern.bounds(), &self.style);
                let size = self.viewport.size;
                let zoom = match size::zoom_to_fit(subject, size, &self.style) {
                    Zoom::In(most) => Zoom::In(self.style.scale.unwrap_or(most).min(most)),
                    out => out,
                };
                self.viewport = Viewport::around(subject.centre(), size, zoom);
            }
            Motion::Follow { track, corner } => {
                track.move_to(pattern, limits)?;
                let (dx, dy) = track.moved();
                self.viewport.corner = (corner.0 + dx, corner.1 + dy);
            }
        }
        Ok(())
    }

    /// Returns `cells` in the places where the current view shows them. A stated rectangle wraps
    /// round the grid, and a view that follows a pattern on a torus has each cell at its copy nearest
    /// the centre. In any other view, the margin stays empty.
    pub(super) fn in_view(&self, cells: &LiveCells, limits: &Limits) -> Result<LiveCells> {
        match (&self.motion, self.style.view) {
            (Motion::Follow { track, .. }, _) => track.unwrapped(cells, limits),
            (_, View::Rect(view)) => cells.for_window(view, &self.grid, limits),
            _ => Ok(cells.clone()),
        }
    }
}
