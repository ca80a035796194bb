//! Writes an [`Analysis`] as text, as JSON, or as a row of a CSV table.

mod details;

use std::fmt;

use serde::Serialize;

use super::findings::{Analysis, Kind, Object, RanOut, Species};
use crate::report::{Report, field, listed, write_figures};
use crate::text::{printable, table_field};
use details::{DetailsEntry, rounded};

/// An analysis as JSON. The fields of this struct, and of those nested in it, are the keys in the
/// order in which they are written.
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
    final_population: Option<PopulationRange>,
    census: Option<Vec<SpeciesEntry<'a>>>,
    ran_out: Option<&'static str>,
    growth: Option<GrowthEntry<'a>>,
    objects: Option<Vec<ObjectEntry<'a>>>,
    settles_at: Option<u128>,
    name: Option<&'a str>,
    #[serde(flatten)]
    details: Option<DetailsEntry>,
}

impl Analysis {
    fn detail_columns(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.details().into_iter().flat_map(|details| DetailsEntry::from(details).columns())
    }
}

#[derive(Serialize)]
struct GrowthEntry<'a> {
    kind: String,
    cells_per_period: f64,
    emits: Option<Vec<SpeciesEntry<'a>>>,
}

#[derive(Serialize)]
struct ObjectEntry<'a> {
    apgcode: &'a str,
    name: Option<&'a str>,
    x: i64,
    y: i64,
    dx: i64,
    dy: i64,
    period: u64,
}

#[derive(Serialize)]
struct PopulationRange {
    min: u128,
    max: u128,
}

#[derive(Serialize)]
struct SpeciesEntry<'a> {
    apgcode: Option<&'a str>,
    name: Option<&'a str>,
    count: u64,
}

fn species_entries(census: &[Species]) -> Vec<SpeciesEntry<'_>> {
    let entries = census.iter().map(|species| SpeciesEntry {
        apgcode: species.apgcode.as_deref(),
        name: species.name,
        count: species.count,
    });
    entries.collect()
}

fn object_entry(object: &Object) -> ObjectEntry<'_> {
    let &Object { name, corner, displacement: (dx, dy), period, .. } = object;
    ObjectEntry { apgcode: &object.apgcode, name, x: corner.x, y: corner.y, dx, dy, period }
}

/// One line of text for each species, such as `8 x block (xs4_33)`.
fn census_lines(census: Option<&[Species]>) -> impl Iterator<Item = String> {
    census.unwrap_or_default().iter().map(|species| {
        match (species.name, species.apgcode.as_deref()) {
            (Some(name), Some(code)) => format!("{} x {name} ({code})", species.count),
            (name, code) => format!("{} x {}", species.count, field(name.or(code))),
        }
    })
}

/// The value of the `ran_out` key in JSON and of the `ran_out` column in CSV.
fn ran_out_name(ran_out: RanOut) -> &'static str {
    match ran_out {
        RanOut::Generations(_) => "generations",
        RanOut::Work => "work",
    }
}

/// A row of a table leaves out the list of objects, and what a gun or puffer emits.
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
        "settles_at",
        "growth_kind",
        "cells_per_period",
        "name",
        "census",
    ];

    fn columns(&self) -> Vec<&'static str> {
        Self::COLUMNS.iter().copied().chain(self.detail_columns().map(|(name, _)| name)).collect()
    }

    fn to_json(&self, input: &str) -> String {
        let (dx, dy) = self.displacement().unzip();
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
            final_population: self
                .final_population()
                .map(|(min, max)| PopulationRange { min, max }),
            census: self.census().map(species_entries),
            ran_out: self.ran_out().map(ran_out_name),
            growth: self.growth().map(|growth| GrowthEntry {
                kind: growth.kind.to_string(),
                cells_per_period: growth.cells_per_period,
                emits: growth.emits.as_deref().map(species_entries),
            }),
            objects: self.objects().map(|objects| objects.iter().map(object_entry).collect()),
            settles_at: self.settles_at(),
            name: self.caption.name.as_deref(),
            details: self.details().map(Into::into),
        };
        crate::text::json_line(&json)
    }

    fn fields(&self) -> Vec<String> {
        let (dx, dy) = self.displacement().unzip();
        let (least, most) = self.final_population().unzip();
        let census = self.census().unwrap_or_default().iter().map(|species| {
            let code = field(species.apgcode.as_deref().or(species.name));
            if species.count == 1 { code } else { format!("{}*{code}", species.count) }
        });
        let fields = [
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
            field(self.ran_out().map(ran_out_name)),
            field(self.settles_at()),
            field(self.growth().map(|growth| growth.kind)),
            field(self.growth().map(|growth| growth.cells_per_period)),
            field(self.caption.name.as_deref().map(table_field)),
            Vec::from_iter(census).join(" "),
        ];
        fields.into_iter().chain(self.detail_columns().map(|(_, value)| value)).collect()
    }
}

/// Prints the kind of the pattern, and then an indented line for each figure that applies.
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
        let range = |(least, most): (u128, u128)| {
            if least == most { least.to_string() } else { format!("{least} to {most}") }
        };
        let motion = |((dx, dy), speed)| format!("{speed}, moving {dx},{dy} in a period");
        let lines = [
            ("name", field(self.caption.name.as_deref().map(printable))),
            ("rule", printable(&self.caption.rule.to_string())),
            ("population", self.population().to_string()),
            ("lifespan", field(self.lifespan().filter(|&lifespan| lifespan > 0))),
            (
                "settles at",
                field(self.settles_at().filter(|&at| Some(at) != self.lifespan().map(u128::from))),
            ),
            (
                "growth",
                field(self.growth().map(|growth| {
                    format!("{}, {} cells a period", growth.kind, rounded(growth.cells_per_period))
                })),
            ),
            ("period", field(self.period())),
            ("speed", field(self.displacement().zip(self.speed()).map(motion))),
            ("heat", field(self.heat().map(rounded))),
            ("volatility", field(self.volatility().map(rounded))),
            ("apgcode", field(self.apgcode())),
            ("final population", field(self.final_population().map(range))),
        ];
        let emits =
            listed("emits", census_lines(self.growth().and_then(|growth| growth.emits.as_deref())));
        let objects = self.objects().unwrap_or_default().iter().map(|object| {
            let Object { corner, displacement: (dx, dy), .. } = *object;
            let motion = Some(format!(", moving {dx},{dy}")).filter(|_| (dx, dy) != (0, 0));
            format!(
                "{} at {},{}{}",
                object.name.unwrap_or(&object.apgcode),
                corner.x,
                corner.y,
                field(motion)
            )
        });
        let census = listed("census", census_lines(self.census()));
        let details = self.details().into_iter().flat_map(|own| DetailsEntry::from(own).lines());
        write_figures(
            f,
            lines
                .into_iter()
                .chain(details)
                .chain(emits)
                .chain(census)
                .chain(listed("objects", objects)),
        )
    }
}
