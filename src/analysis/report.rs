//! An analysis as text, as JSON, or as a row of a table.

use std::fmt;

use serde::Serialize;

use super::findings::{Analysis, Kind, RanOut};
use crate::report::{Report, field, listed, write_figures};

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

fn name_of(ran_out: RanOut) -> &'static str {
    match ran_out {
        RanOut::Generations(_) => "generations",
        RanOut::Work => "work",
    }
}

/// Its row of a table has no census.
impl Report for Analysis {
    const COLUMNS: &[&str] = &[
        "population",
        "kind",
        "period",
        "dx",
        "dy",
        "speed",
        "heat",
        "volatility",
        "apgcode",
        "lifespan",
        "final_population_min",
        "final_population_max",
        "ran_out",
    ];

    fn to_json(&self, input: &str) -> String {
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

    fn fields(&self) -> Vec<String> {
        let (dx, dy) = self.displacement().unzip();
        let (least, most) = self.final_population().unzip();
        vec![
            self.population().to_string(),
            self.kind().to_string(),
            field(self.period()),
            field(dx),
            field(dy),
            field(self.speed()),
            field(self.heat()),
            field(self.volatility()),
            field(self.apgcode()),
            field(self.lifespan()),
            field(least),
            field(most),
            field(self.ran_out().map(name_of)),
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
            ("lifespan", field(self.lifespan().filter(|&lifespan| lifespan > 0))),
            ("period", field(self.period())),
            ("speed", field(self.displacement().zip(self.speed()).map(motion))),
            ("heat", field(self.heat().map(rounded))),
            ("volatility", field(self.volatility().map(rounded))),
            ("apgcode", field(self.apgcode())),
            ("final population", field(self.final_population().map(range))),
        ];
        let census = self.census().unwrap_or_default().iter().map(|species| {
            match (species.name, species.apgcode.as_deref()) {
                (Some(name), Some(code)) => format!("{} x {name} ({code})", species.count),
                (name, code) => format!("{} x {}", species.count, field(name.or(code))),
            }
        });
        write_figures(f, lines.into_iter().chain(listed("census", census)))
    }
}
