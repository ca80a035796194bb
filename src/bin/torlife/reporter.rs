//! Prints the results of `info`, `analyze` and `find` as they arrive: as text, as lines of JSON, or
//! as rows of a CSV table.

use std::io::{self, BufWriter, Write};

use torlife::{Destination, Input, OutputFiles, Report, Result, Table};

use crate::Context;
use crate::world::Source;

/// The context for a subcommand whose only output is the file of `--csv`, if that is given.
pub fn writing_table<'a>(csv: Option<&Destination>, context: &Context<'a>) -> Result<Context<'a>> {
    let mut outputs = OutputFiles::new();
    csv.into_iter().try_for_each(|csv| outputs.add(csv))?;
    Ok(context.writing(outputs))
}

/// Writes reports of type `R` in the form that `--json` or `--csv` chose, or else as text.
pub enum Reporter<R> {
    Text {
        /// True until a report is printed. Later ones of several lines follow a blank line.
        is_first: bool,
    },
    Json,
    Table(Box<Table<R>>),
}

impl<R: Report> Reporter<R> {
    /// Chooses the form from the values of `--json` and `--csv`. The CSV may not overwrite any of
    /// `inputs`.
    pub fn new(
        json: bool,
        csv: Option<&Destination>,
        inputs: &[Input],
        context: &Context,
    ) -> Result<Self> {
        csv.iter().for_each(|csv| context.console.warn_unless_named_as_csv(csv));
        Ok(match csv {
            Some(destination) => Self::Table(Table::new(destination.clone(), inputs)?.into()),
            None if json => Self::Json,
            None => Self::Text { is_first: true },
        })
    }

    /// Writes the `reports` on the pattern from `source`, and flushes the output once after them.
    /// The text form prints what `text` makes of each.
    pub fn add<'a>(
        &mut self,
        source: &Source,
        reports: impl IntoIterator<Item = &'a R>,
        text: impl Fn(&R) -> String,
    ) -> Result<()>
    where
        R: 'a,
    {
        let mut output = BufWriter::new(io::stdout());
        match self {
            Self::Table(table) => return table.add_all(&source.name, reports),
            Self::Json => {
                for report in reports {
                    writeln!(output, "{}", report.to_json(&source.name))?;
                }
            }
            Self::Text { is_first } => {
                for text in reports.into_iter().map(text) {
                    let is_apart = !std::mem::take(is_first) && text.contains('\n');
                    let gap = if is_apart { "\n" } else { "" };
                    writeln!(output, "{gap}{}: {text}", source.label)?;
                }
            }
        }
        Ok(output.flush()?)
    }

    /// Completes the CSV file, if there is one, and returns `outcome`, the result of the whole
    /// batch. If the batch failed before any row was added, no file is left.
    pub fn finish(self, outcome: Result<()>) -> Result<()> {
        match self {
            Self::Table(table) if outcome.is_ok() || !table.is_empty() => {
                table.finish().and(outcome)
            }
            _ => outcome,
        }
    }
}
