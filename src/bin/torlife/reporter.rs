//! Printing a report on each input: as text, as JSON or into a table.

use std::fmt::Display;
use std::io::{self, Write};

use torlife::{Destination, Input, Report, Result, Table};

use crate::Context;
use crate::world::Source;

pub enum Reporter<R> {
    Text { is_first: bool },
    Json,
    Table(Box<Table<R>>),
}

impl<R: Report> Reporter<R> {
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

    /// `text` is the report as a person should see it.
    pub fn add(&mut self, source: &Source, report: &R, text: impl Display) -> Result<()> {
        match self {
            Self::Table(table) => table.add(&source.name, report),
            Self::Json => Ok(writeln!(io::stdout(), "{}", report.to_json(&source.name))?),
            Self::Text { is_first } => {
                let text = text.to_string();
                let gap = if std::mem::take(is_first) || !text.contains('\n') { "" } else { "\n" };
                Ok(writeln!(io::stdout(), "{gap}{}: {text}", source.label)?)
            }
        }
    }

    /// Passes on the `outcome` of the work. A failure with nothing to show leaves no file.
    pub fn finish(self, outcome: Result<()>) -> Result<()> {
        match self {
            Self::Table(table) if outcome.is_ok() || !table.is_empty() => {
                table.finish().and(outcome)
            }
            _ => outcome,
        }
    }
}
