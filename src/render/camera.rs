//! The camera, which chooses the part of the plane that each picture shows, and at what zoom.
//!
//! A pattern's *action* is everything but the spaceships that are flying away from the rest.

use super::caption;
use super::squares::Squares;
use super::style::{LIVE, Style, TRAIL, View};
use super::track::Track;
use super::viewport::{Viewport, Zoom};
use crate::error::{Error, Remedy, Result};
use crate::format::picture::Lattice;
use crate::limits::Limits;
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::{LiveCells, Pattern};
use crate::model::topology::Topology;
use crate::warning::{Warning, WarningKind};

/// The most pixels along a picture's longer side, when the style sets no scale.
const DEFAULT_LONG_SIDE: usize = 800;
/// The PNG format's limit on a picture's width and height, in pixels.
const MAX_PNG_SIDE: u128 = i32::MAX as u128;

/// The memory to allow for each pixel: a byte each for the picture, the previous GIF frame, their
/// difference, and the compressed difference.
const BYTES_PER_PIXEL: u128 = 4;

/// Draws one picture or a series of frames in a [`Style`], moving the view as the style asks.
pub(crate) struct Camera {
    motion: Motion,
    /// The view of the latest frame, or the initial view if none has been drawn.
    viewport: Viewport,
    style: Style,
    grid: Topology,
}

/// How the view changes from one frame to the next.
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
        style.state_colours = style.colors_of(first);
        style.hexagons &= first.rule().is_ok_and(|rule| rule.is_hexagonal());
        Ok(Self { motion, viewport: viewport_for(subject, &style, limits)?, style, grid })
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

    /// Gives every frame the same size, as a GIF needs. Only [`View::Fit`] would vary the size, and
    /// unless the style gives one, its frames become 800x600 pixels.
    pub fn fix_frame_size(&mut self) {
        if let (Motion::Fit { fills_frame }, None) = (&mut self.motion, self.style.pixels) {
            self.viewport.size = (DEFAULT_LONG_SIDE, DEFAULT_LONG_SIDE * 3 / 4);
            // Hexagons cannot fill a rectangle, so they are fitted into it as into a given size.
            *fills_frame = !self.style.hexagons;
            self.style.pixels = Some(self.size());
        }
    }

    /// The width and height of the current view in pixels, including any caption.
    pub fn size(&self) -> (usize, usize) {
        let (width, height) = self.viewport.size;
        (width, height + if self.style.caption { caption::height(width) } else { 0 })
    }

    /// Whether any frame may have several cells to a pixel, and so need the palette's shades.
    pub fn may_zoom_out(&self) -> bool {
        self.viewport.is_zoomed_out() || matches!(self.motion, Motion::Fit { .. })
    }

    /// A warning if `pattern` could not be read back from its picture, because the picture is
    /// zoomed out or leaves some cells out of view.
    pub fn loss(&self, pattern: &Pattern) -> Option<Warning> {
        if self.viewport.is_zoomed_out() {
            return Some(Warning::new(
                WarningKind::ZoomedOut,
                "the picture is zoomed out, so it cannot be read back as cells",
            ));
        }
        self.cropping(pattern)
    }

    /// A warning if the view is a stated rectangle that leaves out some cells of `pattern`.
    pub fn cropping(&self, pattern: &Pattern) -> Option<Warning> {
        let view = self.window().ok().filter(|_| matches!(self.style.view, View::Rect(_)))?;
        pattern.bounds().filter(|&bounds| !view.encloses(bounds)).map(|_| {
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
        let layers = trail.map(|trail| (trail, TRAIL)).into_iter().chain([(&pattern.cells, LIVE)]);
        self.draw_layers(pattern, layers, limits)
    }

    /// Moves the view as needed for `pattern`, and draws `layers` in order, each over the last. A
    /// layer is some cells and the palette index to draw them in.
    pub(super) fn draw_layers<'a>(
        &mut self,
        pattern: &Pattern,
        layers: impl Iterator<Item = (&'a LiveCells, u8)>,
        limits: &Limits,
    ) -> Result<Squares> {
        self.update_view(pattern, limits)?;
        let layers =
            layers.map(|(cells, colour)| Ok((self.unwrap_if_following(cells, limits)?, colour)));
        let layers = layers.collect::<Result<Vec<_>>>()?;
        Squares::draw(&layers, pattern.generation, self.viewport, limits)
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
            Motion::Follow { track, corner } => {
                track.move_to(pattern, limits)?;
                let (dx, dy) = track.moved();
                self.viewport.corner = (corner.0 + dx, corner.1 + dy);
            }
        }
        Ok(())
    }

    /// Returns `cells` as this camera should draw them. A following camera on a torus moves each
    /// cell to its copy nearest the centre of the view. Any other camera leaves them as they are.
    fn unwrap_if_following(&self, cells: &LiveCells, limits: &Limits) -> Result<LiveCells> {
        match &self.motion {
            Motion::Follow { track, .. } => track.unwrapped(cells, limits),
            _ => Ok(cells.clone()),
        }
    }
}

/// `bounds` with the style's margin added on each side, where `None` stands for one cell at the
/// origin. The default margin grows with the box, but is 0 if the style sets a scale, so that the
/// picture is then exactly the box's size times the scale.
fn with_margin(bounds: Option<Rect>, style: &Style) -> Rect {
    let bounds = bounds.unwrap_or(Rect { min: Cell::default(), max: Cell::default() });
    let margin =
        if style.scale.is_some() { 0 } else { bounds.width().max(bounds.height()) / 64 + 2 };
    bounds.padded(style.margin.map_or(margin as i64, i64::from))
}

/// The width and height in pixels that `subject` takes up at `zoom`.
fn extent(subject: Rect, zoom: Zoom, style: &Style) -> (u128, u128) {
    let [columns, rows] =
        [subject.width(), subject.height()].map(|cells| cells.div_ceil(zoom.cells()));
    Lattice::size_of((columns, rows), zoom.pixels() as u128, style.hexagons)
}

/// The closest zoom at which `subject` fits in `room`, a width and a height in pixels.
fn zoom_to_fit(subject: Rect, room: (usize, usize), style: &Style) -> Zoom {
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

/// The viewport that shows `subject` in the style's size or at its scale, or else at the closest
/// zoom that fits in [`DEFAULT_LONG_SIDE`] pixels. It fails if the picture would be over `limits` or
/// too large a PNG.
fn viewport_for(subject: Rect, style: &Style, limits: &Limits) -> Result<Viewport> {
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
        (None, None) => fitting((DEFAULT_LONG_SIDE, DEFAULT_LONG_SIDE)),
    };
    let (width, height) = check_size(extent(subject, zoom, style), limits)?;
    let size = room.unwrap_or((width, height));
    let [columns, rows] =
        [subject.width(), subject.height()].map(|cells| cells.div_ceil(zoom.cells()) as usize);
    let inset = (size.0.saturating_sub(width) / 2, size.1.saturating_sub(height) / 2);
    let (corner, has_hexagons) = (subject.min.wide(), style.hexagons);
    Ok(Viewport { corner, columns, rows, zoom, size, inset, has_hexagons })
}

/// Returns a picture's size in pixels as it is given, or fails if that is too large.
fn check_size((width, height): (u128, u128), limits: &Limits) -> Result<(usize, usize)> {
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
