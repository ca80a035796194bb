//! Writes the [`Details`] of an analysis as keys of JSON, columns of a table or lines of text.

use serde::Serialize;

use crate::analysis::Details;
use crate::model::rule::Rule;
use crate::report::field;

/// The details as JSON. The fields are the keys, in the order in which they are written.
#[derive(Serialize)]
pub(super) struct DetailsEntry {
    r#mod: Option<u64>,
    symmetry: Option<String>,
    min_population: Option<u128>,
    max_population: Option<u128>,
    peak_generation: Option<u64>,
    envelope: Option<RectEntry>,
    rotor: Option<u128>,
    stator: Option<u128>,
    strict_volatility: Option<f64>,
    temperature: Option<f64>,
    rule_range: Option<RuleRangeEntry>,
}

#[derive(Serialize)]
struct RectEntry {
    x: i64,
    y: i64,
    width: u128,
    height: u128,
}

#[derive(Default, Serialize)]
struct RuleRangeEntry {
    min: Option<String>,
    max: Option<String>,
    isotropic_min: Option<String>,
    isotropic_max: Option<String>,
}

impl From<&Details> for DetailsEntry {
    fn from(details: &Details) -> Self {
        let text = |rule: &Option<Rule>| rule.as_ref().map(Rule::to_string);
        Self {
            r#mod: details.r#mod,
            symmetry: details.symmetry.map(|symmetry| symmetry.to_string()),
            min_population: details.min_population,
            max_population: details.max_population,
            peak_generation: details.peak_generation,
            envelope: details.envelope.map(|rect| RectEntry {
                x: rect.x(),
                y: rect.y(),
                width: rect.width(),
                height: rect.height(),
            }),
            rotor: details.rotor,
            stator: details.stator,
            strict_volatility: details.strict_volatility,
            temperature: details.temperature,
            rule_range: details.rule_range.as_ref().map(|range| RuleRangeEntry {
                min: text(&range.min),
                max: text(&range.max),
                isotropic_min: text(&range.isotropic_min),
                isotropic_max: text(&range.isotropic_max),
            }),
        }
    }
}

impl DetailsEntry {
    /// The name and the value of each further column of a table.
    pub fn columns(self) -> Vec<(&'static str, String)> {
        let (envelope, range) = (self.envelope.as_ref(), self.rule_range.unwrap_or_default());
        vec![
            ("mod", field(self.r#mod)),
            ("symmetry", field(self.symmetry)),
            ("min_population", field(self.min_population)),
            ("max_population", field(self.max_population)),
            ("peak_generation", field(self.peak_generation)),
            ("envelope_x", field(envelope.map(|rect| rect.x))),
            ("envelope_y", field(envelope.map(|rect| rect.y))),
            ("envelope_width", field(envelope.map(|rect| rect.width))),
            ("envelope_height", field(envelope.map(|rect| rect.height))),
            ("rotor", field(self.rotor)),
            ("stator", field(self.stator)),
            ("strict_volatility", field(self.strict_volatility)),
            ("temperature", field(self.temperature)),
            ("rule_range_min", field(range.min)),
            ("rule_range_max", field(range.max)),
            ("rule_range_isotropic_min", field(range.isotropic_min)),
            ("rule_range_isotropic_max", field(range.isotropic_max)),
        ]
    }

    /// The label and the value of each further line of text.
    pub fn lines(self) -> Vec<(&'static str, String)> {
        let range = self.rule_range.unwrap_or_default();
        let span = |least: Option<String>, most| {
            field(least.zip(most).map(|(least, most): (_, String)| format!("{least} to {most}")))
        };
        let populations = self.min_population.zip(self.max_population).zip(self.peak_generation);
        let populations = populations.filter(|((least, most), _)| least < most);
        let envelope = |RectEntry { x, y, width, height }| format!("{width}x{height} at {x},{y}");
        vec![
            ("mod", field(self.r#mod)),
            ("symmetry", field(self.symmetry)),
            (
                "populations",
                field(populations.map(|((least, most), peak)| {
                    format!("{least} to {most}, the most in generation {peak}")
                })),
            ),
            ("envelope", field(self.envelope.map(envelope))),
            ("rotor", field(self.rotor)),
            ("stator", field(self.stator)),
            ("strict volatility", field(self.strict_volatility.map(rounded))),
            ("temperature", field(self.temperature.map(rounded))),
            ("rules", span(range.min, range.max)),
            ("isotropic rules", span(range.isotropic_min, range.isotropic_max)),
        ]
    }
}

/// `value` to two decimal places.
pub(super) fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
