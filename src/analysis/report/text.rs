//! Prints an [`Analysis`] for a person to read.

use std::fmt;

use crate::analysis::Details;
use crate::analysis::findings::{Analysis, Kind, Object, RanOut, Species};
use crate::analysis::report::{field, listed, write_figures};
use crate::model::geometry::Rect;
use crate::model::rule::Rule;
use crate::support::text::printable;

/// Prints the kind of the pattern, and then an indented line for each figure that applies.
impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind(), self.ran_out()) {
            _ if self.outgrows_guns() => {
                f.write_str("unknown: so far it grows faster than a gun or a puffer")
            }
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
            (
                "reached",
                field(
                    self.reached()
                        .zip(self.last_population())
                        .map(|(at, cells)| format!("generation {at}, with {cells} cells")),
                ),
            ),
            (
                "growth exponent",
                field(self.growth_exponent().map(|exponent| format!("about {exponent:.2}"))),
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
        let details = self.details().into_iter().flat_map(detail_lines);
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

/// One line of text for each species, such as `8 x block (xs4_33)`.
fn census_lines(census: Option<&[Species]>) -> impl Iterator<Item = String> {
    census.unwrap_or_default().iter().map(|species| {
        match (species.name, species.apgcode.as_deref()) {
            (Some(name), Some(code)) => format!("{} x {name} ({code})", species.count),
            (name, code) => format!("{} x {}", species.count, field(name.or(code))),
        }
    })
}

/// The label and the value of each line about the `details`.
fn detail_lines(details: &Details) -> [(&'static str, String); 10] {
    let range = details.rule_range.as_ref();
    let span = |least: &Option<Rule>, most: &Option<Rule>| {
        Some(format!("{} to {}", least.as_ref()?, most.as_ref()?))
    };
    let populations =
        details.min_population.zip(details.max_population).zip(details.peak_generation);
    let populations = populations
        .filter(|((least, most), _)| least < most)
        .map(|((least, most), peak)| format!("{least} to {most}, the most in generation {peak}"));
    let envelope =
        |rect: Rect| format!("{}x{} at {},{}", rect.width(), rect.height(), rect.x(), rect.y());
    [
        ("mod", field(details.r#mod)),
        ("symmetry", field(details.symmetry)),
        ("populations", field(populations)),
        ("envelope", field(details.envelope.map(envelope))),
        ("rotor", field(details.rotor)),
        ("stator", field(details.stator)),
        ("strict volatility", field(details.strict_volatility.map(rounded))),
        ("temperature", field(details.temperature.map(rounded))),
        ("rules", field(range.and_then(|range| span(&range.min, &range.max)))),
        (
            "isotropic rules",
            field(range.and_then(|range| span(&range.isotropic_min, &range.isotropic_max))),
        ),
    ]
}

/// `value` to two decimal places.
fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
