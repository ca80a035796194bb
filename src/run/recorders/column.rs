//! The columns that a run can measure at each sample.

use std::fmt;

use crate::model::geometry::Rect;
use crate::run::observer::{Need, Sample};

/// A column of a run's CSV table, or a curve of its plot. It displays as its name in the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// The generation number.
    Generation,
    /// The number of cells that are not dead.
    Population,
    /// The number of cells born since the previous generation (not the previous sample).
    Births,
    /// The number of cells that died since the previous generation (not the previous sample).
    Deaths,
    /// The population divided by the area of a finite grid, or else by that of the bounding box.
    Density,
    /// The x coordinate of the bounding box's left column. It is blank if there are no cells.
    X,
    /// The y coordinate of the bounding box's top row. It is blank if there are no cells.
    Y,
    /// The width of the bounding box, or 0 if there are no cells.
    Width,
    /// The height of the bounding box, or 0 if there are no cells.
    Height,
    /// The number of cells that [count as alive](crate::Pattern::alive), which leaves out dying
    /// cells and the trails of History and Super.
    Alive,
}

impl Column {
    /// Every column.
    pub const ALL: &[Self] = &[
        Self::Generation,
        Self::Population,
        Self::Births,
        Self::Deaths,
        Self::Density,
        Self::X,
        Self::Y,
        Self::Width,
        Self::Height,
        Self::Alive,
    ];

    /// Whether this column is computed from the bounding box. `area` is the grid's area in cells,
    /// or `None` if the grid is not finite.
    pub(super) fn needs_bounds(self, area: Option<u128>) -> bool {
        matches!(self, Self::X | Self::Y | Self::Width | Self::Height)
            || self == Self::Density && area.is_none()
    }

    /// The least that a recorder must ask of its samples to compute all of `columns`.
    pub(super) fn need_of(columns: &[Self], area: Option<u128>) -> Need {
        if columns.iter().any(|column| matches!(column, Self::Births | Self::Deaths)) {
            Need::Changes
        } else if columns.iter().any(|&column| column == Self::Alive || column.needs_bounds(area)) {
            Need::Cells
        } else {
            Need::Population
        }
    }

    /// This column's value in `sample`, whose bounding box is `bounds`. Returns `None` if the value
    /// is unknown, or if the column is not a count (x, y and density).
    #[inline(always)]
    pub(super) fn count(self, sample: &Sample<'_>, bounds: Option<Rect>) -> Option<u128> {
        match self {
            Self::Generation => Some(sample.generation.into()),
            Self::Population => Some(sample.population),
            Self::Alive => sample.alive().ok(),
            Self::Births => sample.births(),
            Self::Deaths => sample.deaths(),
            Self::Width => Some(bounds.map_or(0, |bounds| bounds.width())),
            Self::Height => Some(bounds.map_or(0, |bounds| bounds.height())),
            Self::X | Self::Y | Self::Density => None,
        }
    }
}

/// The population divided by the grid's `area` if it is finite, or else by the area of `bounds`.
pub(super) fn density(population: u128, area: Option<u128>, bounds: Option<Rect>) -> f64 {
    population as f64 / area.or(bounds.map(|bounds| bounds.area())).unwrap_or(1) as f64
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
