//! The columns of an ensemble's four tables, for its CSV files and for Python.

use super::job::Group;
use super::tables::{CensusRow, CurveRow, RunRow, SummaryRow};
use crate::model::rule::Rule;
use crate::support::record::{Record, Value};

/// The columns that identify a group, which every table has. Their text is worked out once for all
/// the group's rows.
#[derive(Default)]
pub struct GroupColumns {
    /// The group that these are the columns of.
    pub group: Group,
    rule: String,
    density: String,
    alpha: String,
    noise: String,
}

impl GroupColumns {
    /// The columns of `group`, which is of an ensemble with these `rules`.
    pub fn new(group: Group, rules: &[Rule]) -> Self {
        let [density, alpha, noise] =
            [group.density, group.alpha, group.noise].map(|value| value.to_string());
        Self { group, rule: rules[group.rule].to_string(), density, alpha, noise }
    }

    /// A record of a table's `own` columns, with the group's before and after them.
    fn record_with<'a>(&'a self, own: impl FnOnce(Record<'a>) -> Record<'a>) -> Record<'a> {
        let start = Record(Vec::with_capacity(16))
            .with("width", self.group.width)
            .with("height", self.group.height)
            .with("density", Value::Decimal(&self.density));
        own(start)
            .with("rule", &*self.rule)
            .with("alpha", Value::Decimal(&self.alpha))
            .with("noise", Value::Decimal(&self.noise))
    }
}

/// A row of one of an ensemble's tables. The default row serves to list the columns.
pub trait TableRow: Default {
    /// The group of soups that the row is about.
    fn group(&self) -> Group;

    /// The row's fields, with those of its `group`.
    fn record<'a>(&'a self, group: &'a GroupColumns) -> Record<'a>;
}

impl TableRow for RunRow {
    fn group(&self) -> Group {
        self.group
    }

    fn record<'a>(&'a self, group: &'a GroupColumns) -> Record<'a> {
        group.record_with(|record| {
            record
                .with("seed", self.seed)
                .with("status", if self.lifespan.is_some() { "stable" } else { "capped" })
                .with("lifespan", self.lifespan)
                .with("period", self.period)
                .with("population", self.population)
        })
    }
}

impl TableRow for CurveRow {
    fn group(&self) -> Group {
        self.group
    }

    fn record<'a>(&'a self, group: &'a GroupColumns) -> Record<'a> {
        group.record_with(|record| {
            record
                .with("generation", self.generation)
                .with("runs", self.runs)
                .with("mean_population", self.mean_population)
                .with("sem", self.sem)
        })
    }
}

impl TableRow for SummaryRow {
    fn group(&self) -> Group {
        self.group
    }

    fn record<'a>(&'a self, group: &'a GroupColumns) -> Record<'a> {
        let record = group.record_with(|record| {
            record
                .with("runs", self.runs)
                .with("capped", self.capped)
                .with("lifespan_mean", self.lifespan_mean)
                .with("lifespan_median", self.lifespan_median)
                .with("lifespan_sd", self.lifespan_sd)
                .with("final_density", self.final_density)
                .with("final_density_sem", self.final_density_sem)
        });
        record.with("end_density", self.end_density).with("end_density_sem", self.end_density_sem)
    }
}

impl TableRow for CensusRow {
    fn group(&self) -> Group {
        self.group
    }

    fn record<'a>(&'a self, group: &'a GroupColumns) -> Record<'a> {
        group.record_with(|record| record.then(self.species.record()))
    }
}
