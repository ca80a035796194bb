//! The columns that a run can measure at each sample.

use std::fmt;
use std::io::{self, Write};

use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::run::observer::{Need, Sample};
use crate::support::error::Result;
use crate::support::record::Value;

/// A column of a run's CSV table, or a curve of its plot. It displays as its name in the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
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
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// This column's value in `sample`, whose bounding box is `bounds`. Returns `None` if the value
    /// is unknown, or if the column is not a count (x, y and density).
    #[inline(always)]
    fn count(self, sample: &Sample<'_>, bounds: Option<Rect>) -> Option<u128> {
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

/// Takes the values of some columns from the samples of one run.
#[derive(Clone, Debug)]
pub struct ColumnReader {
    columns: Vec<Column>,
    /// The grid's area in cells, or `None` if the grid is not finite.
    area: Option<u128>,
    /// Whether any column is computed from the bounding box.
    needs_bounds: bool,
}

impl ColumnReader {
    /// Prepares to read `columns` from a run of `pattern`.
    pub fn new(columns: &[Column], pattern: &Pattern) -> Result<Self> {
        use Column::*;
        let area = pattern.topology()?.bounds().map(|grid| grid.area());
        let needs_bounds = |&column: &Column| {
            matches!(column, X | Y | Width | Height) || column == Density && area.is_none()
        };
        Ok(Self { columns: columns.to_vec(), area, needs_bounds: columns.iter().any(needs_bounds) })
    }

    /// The least that an observer must ask of its samples.
    pub fn need(&self) -> Need {
        if self.columns.iter().any(|column| matches!(column, Column::Births | Column::Deaths)) {
            Need::Changes
        } else if self.needs_bounds || self.columns.contains(&Column::Alive) {
            Need::Cells
        } else {
            Need::Population
        }
    }

    /// Each column with its value in `sample`.
    pub fn values<'a>(
        &'a self,
        sample: &'a Sample<'_>,
    ) -> Result<impl Iterator<Item = (Column, Value<'static>)> + 'a> {
        let bounds = if self.needs_bounds { sample.bounds()? } else { None };
        Ok(self.columns.iter().map(move |&column| (column, self.value(column, sample, bounds))))
    }

    /// This is never inlined, because the compiler would then do the density's slow conversions from `u128`
    /// to `f64` for every row, even in tables with no density column.
    #[inline(never)]
    fn value(&self, column: Column, sample: &Sample<'_>, bounds: Option<Rect>) -> Value<'static> {
        let area = || self.area.or(bounds.map(|bounds| bounds.area())).unwrap_or(1);
        match column {
            Column::X => bounds.map(|bounds| bounds.x()).into(),
            Column::Y => bounds.map(|bounds| bounds.y()).into(),
            Column::Density => (sample.population as f64 / area() as f64).into(),
            _ => column.count(sample, bounds).into(),
        }
    }

    /// Writes the values in `sample` as a row of CSV.
    #[inline(always)]
    pub(in crate::run) fn write_row(
        &self,
        sample: &Sample<'_>,
        output: &mut impl Write,
    ) -> Result<()> {
        let mut buffer = itoa::Buffer::new();
        let bounds = if self.needs_bounds { sample.bounds()? } else { None };
        for (at, &column) in self.columns.iter().enumerate() {
            // Nearly every value is a count that fits in 64 bits, and those are the fastest to format.
            match column.count(sample, bounds).map(u64::try_from) {
                Some(Ok(count)) => output.write_all(buffer.format(count).as_bytes())?,
                _ => write_value(self.value(column, sample, bounds), output)?,
            }
            output.write_all(if at + 1 == self.columns.len() { b"\n" } else { b"," })?;
        }
        Ok(())
    }
}

/// Writes a real number with its point even if it is whole, so that pandas gives the whole column one type.
#[inline(never)]
fn write_value(value: Value<'_>, output: &mut impl Write) -> io::Result<()> {
    match value {
        Value::Real(Some(real)) => write!(output, "{real:?}"),
        value => write!(output, "{value}"),
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.into())
    }
}
