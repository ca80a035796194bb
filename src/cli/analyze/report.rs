//! An analysis as text, JSON or a row of CSV.

use std::io::{self, Write};

use serde::Serialize;

use crate::analysis::{Analysis, Kind, Species};
use crate::error::printable;
use crate::model::rule::Rule;

pub(super) struct Report {
    pub input: String,
    pub population: u128,
    pub rule: Rule,
    pub analysis: Analysis,
}

#[derive(Serialize)]
struct Object<'a> {
    input: &'a str,
    population: u128,
    kind: &'static str,
    period: Option<u64>,
    dx: Option<i64>,
    dy: Option<i64>,
    speed: Option<String>,
    heat: Option<f64>,
    volatility: Option<f64>,
    apgcode: Option<&'a str>,
    lifespan: Option<u64>,
    final_population: Option<Extremes>,
    census: Option<Vec<Species<'a>>>,
}

#[derive(Serialize)]
struct Extremes {
    min: u128,
    max: u128,
}

fn text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl Report {
    fn object(&self) -> Object<'_> {
        let analysis = &self.analysis;
        let (dx, dy) = analysis.displacement.unzip();
        Object {
            input: &self.input,
            population: self.population,
            kind: analysis.kind.name(),
            period: analysis.period,
            dx,
            dy,
            speed: analysis.speed(),
            heat: analysis.heat,
            volatility: analysis.volatility,
            apgcode: analysis.apgcode.as_deref(),
            lifespan: analysis.lifespan,
            final_population: analysis.final_population.map(|(min, max)| Extremes { min, max }),
            census: analysis.census.as_ref().map(|census| census.species(&self.rule)),
        }
    }

    pub fn write_json(&self, output: &mut impl Write) -> io::Result<()> {
        writeln!(output, "{}", serde_json::to_string(&self.object())?)
    }

    pub fn write_csv(&self, with_header: bool, output: &mut impl Write) -> io::Result<()> {
        let (object, (least, most)) = (self.object(), self.analysis.final_population.unzip());
        // A spreadsheet would run a name that starts as a formula does.
        let is_formula =
            self.input != "-" && self.input.trim_start().starts_with(['=', '+', '-', '@']);
        let columns = [
            ("input", format!("{}{}", if is_formula { "'" } else { "" }, printable(&self.input))),
            ("population", object.population.to_string()),
            ("kind", object.kind.into()),
            ("period", text(object.period)),
            ("dx", text(object.dx)),
            ("dy", text(object.dy)),
            ("speed", text(object.speed)),
            ("heat", text(object.heat)),
            ("volatility", text(object.volatility)),
            ("apgcode", text(object.apgcode)),
            ("lifespan", text(object.lifespan)),
            ("final_population_min", text(least)),
            ("final_population_max", text(most)),
        ];
        let mut table = csv::Writer::from_writer(Vec::new());
        if with_header {
            table.write_record(columns.iter().map(|(name, _)| name))?;
        }
        table.write_record(columns.iter().map(|(_, value)| value))?;
        output.write_all(&table.into_inner().map_err(|error| error.into_error())?)
    }

    pub fn write_text(&self, is_first: bool, cap: u64, output: &mut impl Write) -> io::Result<()> {
        let object = self.object();
        let verdict = match self.analysis.kind {
            Kind::Unknown => {
                format!("unknown: undecided within {cap} generations (-g sets the cap)")
            }
            Kind::Settles if self.analysis.final_population == Some((0, 0)) => {
                "settles (dies out)".into()
            }
            kind => kind.name().replace('_', " "),
        };
        writeln!(
            output,
            "{}{}: {verdict}",
            if is_first { "" } else { "\n" },
            printable(&self.input)
        )?;
        let rounded = |value: f64| (value * 100.0).round() / 100.0;
        let range = |(least, most): (u128, u128)| {
            if least == most { least.to_string() } else { format!("{least} to {most}") }
        };
        let moves = self.analysis.displacement.zip(object.speed);
        let lines = [
            ("population", object.population.to_string()),
            ("lifespan", text(object.lifespan.filter(|&it| it > 0))),
            ("period", text(object.period)),
            (
                "speed",
                text(
                    moves.map(|((dx, dy), speed)| format!("{speed}, moving {dx},{dy} in a period")),
                ),
            ),
            ("heat", text(object.heat.map(rounded))),
            ("volatility", text(object.volatility.map(rounded))),
            ("apgcode", text(object.apgcode)),
            ("final population", text(self.analysis.final_population.map(range))),
        ];
        for (name, value) in lines.iter().filter(|(_, value)| !value.is_empty()) {
            writeln!(output, "  {name:<17} {value}")?;
        }
        for (at, species) in object.census.unwrap_or_default().iter().enumerate() {
            let what = match (species.name, species.apgcode) {
                (Some(name), Some(code)) => format!("{name} ({code})"),
                (name, code) => text(name.or(code)),
            };
            writeln!(
                output,
                "  {:<17} {} x {what}",
                if at == 0 { "census" } else { "" },
                species.count
            )?;
        }
        Ok(())
    }
}
