//! Where a pattern's cells go on its grid.

use super::{Layout, Pattern};
use crate::model::geometry::{Cell, Rect, Transform};
use crate::model::rule::Symmetry;
use crate::model::topology::Topology;
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use crate::support::warning::{Warning, WarningKind};

/// What to do with a pattern that is larger than its grid.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Oversize {
    /// Refuse it.
    #[default]
    Error,
    /// Take coordinates modulo the grid's sides, so that cells may fall on each other.
    Wrap,
    /// Drop the cells outside the grid.
    Clip,
}

impl Pattern {
    /// The same pattern on another grid.
    ///
    /// Cells stay where they are, unless they come from a file that states no position: those are
    /// centred on a bounded grid, and start at the origin on the plane.
    pub fn with_topology(mut self, topology: Topology) -> Result<Self> {
        if let Some(layout) = self.layout.filter(|layout| !layout.has_position)
            && let Some(bounds) = self.bounds()
        {
            self.move_corner(bounds, layout.default_corner(bounds, &topology))?;
        }
        self.rule_line.set_grid(topology);
        Ok(self)
    }

    /// The same pattern on a torus of its own size: that of its [board](Self::board), or else of its
    /// live cells.
    pub fn on_own_torus(mut self) -> Result<Self> {
        let bounds = self.bounds();
        let frame = self.board_round(bounds).or(bounds);
        let frame = frame
            .ok_or_else(|| Error::input("the pattern is empty, and has no size for a torus"))?;
        self.layout = Some(Layout::of_board(frame, bounds));
        let side = |cells: u128| cells.try_into().unwrap_or(u64::MAX);
        self.with_topology(Topology::torus(side(frame.width()), side(frame.height()))?)
    }

    /// A warning if the pattern will behave differently after `transform`, because that is not a
    /// symmetry of its rule.
    pub fn transform_warning(&self, transform: Transform) -> Option<Warning> {
        let rule = self.rule().ok().filter(|_| transform != Transform::IDENTITY)?;
        (!rule.symmetries().contains(&Symmetry::from(transform))).then(|| {
            let message = format!(
                "this turn or flip is not a symmetry of {rule}, so the pattern will behave differently"
            );
            Warning::new(WarningKind::Asymmetric, message)
        })
    }

    /// The same pattern turned or mirrored. The top-left corner of its box stays put.
    pub fn transformed(mut self, transform: Transform, limits: &Limits) -> Result<Self> {
        if transform != Transform::IDENTITY {
            self.cells = self.cells.transformed(transform, limits)?;
            self.layout = None;
        }
        Ok(self)
    }

    /// The same pattern with the top-left corner of its box at `corner`.
    pub fn placed_at(mut self, corner: Cell) -> Result<Self> {
        if let Some(bounds) = self.bounds() {
            self.move_corner(bounds, corner.wide())?;
        }
        Ok(Self { layout: None, ..self })
    }

    /// The same pattern with every cell on its grid.
    ///
    /// A pattern that is no larger than a torus is wrapped onto it, wherever it lies. Otherwise
    /// `oversize` decides.
    pub fn fitted(mut self, oversize: Oversize, limits: &Limits) -> Result<Self> {
        let (Ok(grid), Some(bounds)) = (self.topology(), self.bounds()) else { return Ok(self) };
        let extent = grid.extent();
        if extent.encloses(bounds) {
            return Ok(self);
        }
        let fits = bounds.width() <= extent.width() && bounds.height() <= extent.height();
        self.cells = match oversize {
            _ if fits && grid.wraps_plainly() => self.cells.wrapped(&grid, limits)?,
            Oversize::Wrap => self.cells.wrapped(&grid, limits)?,
            Oversize::Clip => self.cells.cropped(extent, limits)?,
            Oversize::Error => {
                let side =
                    |side: Option<u64>| side.map_or("infinity".into(), |side| side.to_string());
                let (width, height) = (bounds.width(), bounds.height());
                let fault = if fits { "lies outside" } else { "is larger than" };
                return Err(Error::input(format!(
                    "the {width}x{height} pattern {fault} its {}x{} grid",
                    side(grid.width()),
                    side(grid.height()),
                ))
                .with_remedy(Remedy::WrapOrClip));
            }
        };
        Ok(Self { layout: None, ..self })
    }

    /// Moves the cells, whose box is `bounds`, so that the top-left corner of that box is at `to`.
    fn move_corner(&mut self, bounds: Rect, to: (i128, i128)) -> Result<()> {
        let from = bounds.min.wide();
        self.cells = self.cells.translated(to.0 - from.0, to.1 - from.1)?;
        Ok(())
    }
}
