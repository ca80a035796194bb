//! The curves of several runs, in one long table and one plot.

use std::io::{BufRead, BufReader, BufWriter, Seek, Write};
use std::ops::ControlFlow;

use tempfile::SpooledTempFile;

use super::observer::{Need, Observer, Sample};
#[cfg(feature = "plot")]
use super::recorders::Lines;
use super::recorders::{Column, ColumnReader};
use crate::engine::simulation::Schedule;
use crate::model::pattern::Pattern;
#[cfg(feature = "plot")]
use crate::render::{Plot, PlotFormat};
use crate::support::error::Result;
use crate::support::file::OutputFile;
use crate::support::record::write_row;
use crate::support::text::table_field;

/// The most bytes of a curve's rows that wait in memory. A longer curve waits in a temporary file.
const MOST_BYTES_IN_MEMORY: usize = 1 << 20;

/// The CSV table and the plot of several runs. It comes from [`Outputs::for_several_runs`](super::Outputs).
///
/// The table starts with the columns `input` and `grid`, and the plot lays the curves over each other.
///
/// ```
/// use torlife::Pattern;
/// use torlife::run::{Outputs, Run};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("curves.csv");
///
/// let outputs = Outputs::new().csv(&path);
/// let mut curves = outputs.for_several_runs()?;
/// for name in ["block", "glider"] {
///     let pattern = Pattern::builtin(name).unwrap();
///     let mut curve = outputs.curve_of(&pattern)?;
///     Run::new(pattern).generations(1).observer(&mut curve).execute()?;
///     curves.add(name, name, curve)?;
/// }
/// curves.finish()?;
/// assert!(std::fs::read_to_string(path)?.ends_with("block,plane,1,4\nglider,plane,0,5\nglider,plane,1,5\n"));
/// # Ok::<(), torlife::Error>(())
/// ```
pub struct Curves {
    pub(super) table: Option<OutputFile>,
    #[cfg(feature = "plot")]
    pub(super) plot: Option<(Plot, PlotFormat, OutputFile)>,
}

/// The curve of one of several runs. It observes that run, on any thread, and is then added to the
/// [`Curves`].
pub struct Curve {
    columns: ColumnReader,
    schedule: Schedule,
    grid: String,
    /// The rows for a table, without their first two columns.
    rows: Option<BufWriter<SpooledTempFile>>,
    #[cfg(feature = "plot")]
    lines: Option<Lines>,
}

impl Curve {
    pub(super) fn new(
        columns: &[Column],
        schedule: Schedule,
        pattern: &Pattern,
        has_rows: bool,
    ) -> Result<Self> {
        Ok(Self {
            columns: ColumnReader::new(columns, pattern)?,
            schedule,
            grid: pattern.topology()?.name(),
            rows: has_rows.then(|| BufWriter::new(SpooledTempFile::new(MOST_BYTES_IN_MEMORY))),
            #[cfg(feature = "plot")]
            lines: None,
        })
    }

    #[cfg(feature = "plot")]
    pub(super) fn with_lines(self, lines: Option<Lines>) -> Self {
        Self { lines, ..self }
    }

    /// Whether a table or a plot will take the samples.
    fn is_wanted(&self) -> bool {
        #[cfg(feature = "plot")]
        if self.lines.is_some() {
            return true;
        }
        self.rows.is_some()
    }
}

impl Observer for Curve {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        self.rows.iter_mut().try_for_each(|rows| self.columns.write_row(sample, rows))?;
        #[cfg(feature = "plot")]
        self.lines.iter_mut().try_for_each(|lines| lines.add(sample))?;
        Ok(ControlFlow::Continue(()))
    }

    fn schedule(&self) -> Schedule {
        if self.is_wanted() { self.schedule } else { Schedule::Every(u64::MAX) }
    }

    fn need(&self) -> Need {
        self.columns.need()
    }
}

impl Curves {
    /// Adds the `curve` of a run. `input` goes in the table's first column, and `label` in the plot's legend.
    pub fn add(&mut self, input: &str, label: &str, curve: Curve) -> Result<()> {
        #[cfg(feature = "plot")]
        if let Some(((plot, ..), lines)) = self.plot.as_mut().zip(curve.lines) {
            lines.add_to(plot, Some(label));
            plot.limit_legend();
        }
        #[cfg(not(feature = "plot"))]
        let _ = label;
        let Some((table, rows)) = self.table.as_mut().zip(curve.rows) else { return Ok(()) };
        let mut start = csv::Writer::from_writer(Vec::new());
        write_row([&table_field(input), &curve.grid, ""], &mut start)?;
        let start = start.into_inner().map_err(|error| error.into_error())?;
        let mut rows = rows.into_inner().map_err(|error| error.into_error())?;
        rows.rewind()?;
        let (mut rows, mut row) = (BufReader::new(rows), start.trim_ascii_end().to_vec());
        let length_of_start = row.len();
        while rows.read_until(b'\n', &mut row)? > 0 {
            table.write_all(&row)?;
            row.truncate(length_of_start);
        }
        Ok(table.flush()?)
    }

    /// Completes the files, and gives them their real names.
    pub fn finish(self) -> Result<()> {
        self.table.map_or(Ok(()), OutputFile::commit)?;
        #[cfg(feature = "plot")]
        if let Some((plot, format, mut file)) = self.plot {
            plot.write(format, &mut file)?;
            file.commit()?;
        }
        Ok(())
    }
}

impl std::fmt::Debug for Curves {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Curves").finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Curve {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Curve").field("grid", &self.grid).finish_non_exhaustive()
    }
}
