//! An analysis as text, as JSON, or as a row of a table.

use std::fmt;
use std::io::{self, Write};

use serde::Serialize;

use super::findings::{Analysis, Kind, RanOut};
use crate::error::Result;
use crate::file::{Destination, OutputFile};
use crate::format::Input;
use crate::text::table_field;

#[derive(Serialize)]
struct Json<'a> {
    input: &'a str,
    population: u128,
    kind: String,
    period: Option<u64>,
    dx: Option<i64>,
    dy: Option<i64>,
    speed: Option<String>,
    heat: Option<f64>,
    volatility: Option<f64>,
    apgcode: Option<&'a str>,
    lifespan: Option<u64>,
    final_population: Option<Extremes>,
    census: Option<Vec<Entry<'a>>>,
    ran_out: Option<&'static str>,
}

#[derive(Serialize)]
struct Extremes {
    min: u128,
    max: u128,
}

#[derive(Serialize)]
struct Entry<'a> {
    apgcode: Option<&'a str>,
    name: Option<&'a str>,
    count: u64,
}

fn text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn name_of(ran_out: RanOut) -> &'static str {
    match ran_out {
        RanOut::Generations(_) => "generations",
        RanOut::Work => "work",
    }
}

impl Analysis {
    /// One line of JSON, which calls the pattern `input`.
    pub fn to_json(&self, input: &str) -> String {
        let (dx, dy) = self.displacement().unzip();
        let census = self.census().map(|census| {
            let entries = census.iter().map(|species| Entry {
                apgcode: species.apgcode.as_deref(),
                name: species.name,
                count: species.count,
            });
            entries.collect()
        });
        let json = Json {
            input,
            population: self.population(),
            kind: self.kind().to_string(),
            period: self.period(),
            dx,
            dy,
            speed: self.speed(),
            heat: self.heat(),
            volatility: self.volatility(),
            apgcode: self.apgcode(),
            lifespan: self.lifespan(),
            final_population: self.final_population().map(|(min, max)| Extremes { min, max }),
            census,
            ran_out: self.ran_out().map(name_of),
        };
        serde_json::to_string(&json).unwrap_or_default()
    }

    fn columns(&self, input: &str) -> [(&'static str, String); 14] {
        let (dx, dy) = self.displacement().unzip();
        let (least, most) = self.final_population().unzip();
        [
            ("input", table_field(input)),
            ("population", self.population().to_string()),
            ("kind", self.kind().to_string()),
            ("period", text(self.period())),
            ("dx", text(dx)),
            ("dy", text(dy)),
            ("speed", text(self.speed())),
            ("heat", text(self.heat())),
            ("volatility", text(self.volatility())),
            ("apgcode", text(self.apgcode())),
            ("lifespan", text(self.lifespan())),
            ("final_population_min", text(least)),
            ("final_population_max", text(most)),
            ("ran_out", text(self.ran_out().map(name_of))),
        ]
    }
}

/// The verdict, then an indented line for each figure.
impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind(), self.ran_out()) {
            (_, Some(RanOut::Generations(cap))) => {
                write!(f, "unknown: undecided within {cap} generations")
            }
            (_, Some(RanOut::Work)) => f.write_str("unknown: undecided within the limit on work"),
            (Kind::Settles, _) if self.final_population() == Some((0, 0)) => {
                f.write_str("settles (dies out)")
            }
            (kind, _) => f.write_str(&kind.to_string().replace('_', " ")),
        }?;
        let rounded = |value: f64| (value * 100.0).round() / 100.0;
        let range = |(least, most): (u128, u128)| {
            if least == most { least.to_string() } else { format!("{least} to {most}") }
        };
        let motion = |((dx, dy), speed)| format!("{speed}, moving {dx},{dy} in a period");
        let lines = [
            ("population", self.population().to_string()),
            ("lifespan", text(self.lifespan().filter(|&lifespan| lifespan > 0))),
            ("period", text(self.period())),
            ("speed", text(self.displacement().zip(self.speed()).map(motion))),
            ("heat", text(self.heat().map(rounded))),
            ("volatility", text(self.volatility().map(rounded))),
            ("apgcode", text(self.apgcode())),
            ("final population", text(self.final_population().map(range))),
        ];
        for (name, value) in lines.iter().filter(|(_, value)| !value.is_empty()) {
            write!(f, "\n  {name:<17} {value}")?;
        }
        for (at, species) in self.census().unwrap_or_default().iter().enumerate() {
            let what = match (species.name, species.apgcode.as_deref()) {
                (Some(name), Some(code)) => format!("{name} ({code})"),
                (name, code) => text(name.or(code)),
            };
            write!(
                f,
                "\n  {:<17} {} x {what}",
                if at == 0 { "census" } else { "" },
                species.count
            )?;
        }
        Ok(())
    }
}

/// A CSV file with a row for each analysis, and no census. It appears when it is finished.
pub struct Table {
    destination: Destination,
    /// Opened with the first row, so that nothing is left behind if there never is one.
    file: Option<OutputFile>,
}

impl Table {
    /// Checks that the table can be written, and would replace none of `inputs`.
    pub fn new(to: impl Into<Destination>, inputs: &[Input]) -> Result<Self> {
        let destination = to.into();
        destination.check_spares(&Vec::from_iter(inputs.iter().filter_map(Input::file)))?;
        destination.check()?;
        Ok(Self { destination, file: None })
    }

    /// Adds a row, which calls the pattern `input`.
    pub fn add(&mut self, input: &str, analysis: &Analysis) -> Result<()> {
        let columns = analysis.columns(input);
        let mut rows = csv::Writer::from_writer(Vec::new());
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                rows.write_record(columns.iter().map(|(name, _)| name)).map_err(io::Error::from)?;
                self.file.insert(OutputFile::create(&self.destination)?)
            }
        };
        rows.write_record(columns.iter().map(|(_, value)| value)).map_err(io::Error::from)?;
        file.write_all(&rows.into_inner().map_err(|error| error.into_error())?)?;
        Ok(file.flush()?)
    }

    /// Gives the file its name.
    pub fn finish(self) -> Result<()> {
        self.file.map_or(Ok(()), OutputFile::commit)
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("destination", &self.destination).finish_non_exhaustive()
    }
}
