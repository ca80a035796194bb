//! The fields of an [`Analysis`], from which its JSON, its row of a table and Python's attributes are
//! all made.

use crate::analysis::Details;
use crate::analysis::findings::{Analysis, Object, RanOut, Species};
use crate::analysis::report::{Report, field};
use crate::model::geometry::Rect;
use crate::model::rule::RuleRange;
use crate::support::record::{Record, Value};

/// The columns that a table also has if the details were asked for.
const DETAIL_COLUMNS: &[&str] = &[
    "mod",
    "symmetry",
    "min_population",
    "max_population",
    "peak_generation",
    "envelope_x",
    "envelope_y",
    "envelope_width",
    "envelope_height",
    "rotor",
    "stator",
    "strict_volatility",
    "temperature",
    "rule_range_min",
    "rule_range_max",
    "rule_range_isotropic_min",
    "rule_range_isotropic_max",
];

impl Analysis {
    fn record(&self) -> Record<'_> {
        let (dx, dy) = self.displacement().unzip();
        let range = |(min, max): (u128, u128)| Record::default().with("min", min).with("max", max);
        let ran_out = self.ran_out().map(|ran_out| match ran_out {
            RanOut::Generations(_) => "generations",
            RanOut::Work => "work",
        });
        let growth = self.growth().map(|growth| {
            Record::default()
                .with("kind", growth.kind.to_string())
                .with("cells_per_period", growth.cells_per_period)
                .with("emits", census(growth.emits.as_deref()))
        });
        Record::default()
            .with("population", self.population())
            .with("kind", self.kind().to_string())
            .with("period", self.period())
            .with("dx", dx)
            .with("dy", dy)
            .with("speed", self.speed())
            .with("heat", self.heat())
            .with("volatility", self.volatility())
            .with("apgcode", self.apgcode())
            .with("lifespan", self.lifespan())
            .with("final_population", self.final_population().map(range))
            .with("census", census(self.census()))
            .with("ran_out", ran_out)
            .with("growth", growth)
            .with("objects", Value::list(self.objects().map(|all| all.iter().map(Object::record))))
            .with("settles_at", self.settles_at())
            .with("name", self.caption.name.as_deref())
            .then(self.details().map(Details::record).unwrap_or_default())
            .with("reached", self.reached())
            .with("last_population", self.last_population())
            .with("growth_exponent", self.growth_exponent())
            .with("rule", self.caption.rule.to_string())
    }
}

fn census(species: Option<&[Species]>) -> Value<'_> {
    Value::list(species.map(|all| all.iter().map(Species::record)))
}

impl Species {
    pub(crate) fn record(&self) -> Record<'_> {
        Record::default()
            .with("apgcode", self.apgcode.as_deref())
            .with("name", self.name)
            .with("count", self.count)
    }
}

impl Object {
    fn record(&self) -> Record<'_> {
        let periodic = Some(self).filter(|object| object.period > 0);
        Record::default()
            .with("apgcode", periodic.map(|object| &*object.apgcode))
            .with("name", self.name)
            .with("x", self.corner.x)
            .with("y", self.corner.y)
            .with("dx", periodic.map(|object| object.displacement.0))
            .with("dy", periodic.map(|object| object.displacement.1))
            .with("period", periodic.map(|object| object.period))
    }
}

impl Details {
    fn record(&self) -> Record<'_> {
        let envelope = |rect: Rect| {
            Record::default()
                .with("x", rect.x())
                .with("y", rect.y())
                .with("width", rect.width())
                .with("height", rect.height())
        };
        let rule_range = |range: &RuleRange| {
            Record::default()
                .with("min", Value::text_of(range.min.as_ref()))
                .with("max", Value::text_of(range.max.as_ref()))
                .with("isotropic_min", Value::text_of(range.isotropic_min.as_ref()))
                .with("isotropic_max", Value::text_of(range.isotropic_max.as_ref()))
        };
        Record::default()
            .with("mod", self.r#mod)
            .with("symmetry", Value::text_of(self.symmetry))
            .with("min_population", self.min_population)
            .with("max_population", self.max_population)
            .with("peak_generation", self.peak_generation)
            .with("envelope", self.envelope.map(envelope))
            .with("rotor", self.rotor)
            .with("stator", self.stator)
            .with("strict_volatility", self.strict_volatility)
            .with("temperature", self.temperature)
            .with("rule_range", self.rule_range.as_ref().map(rule_range))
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
        "reached",
        "last_population",
        "growth_exponent",
        "rule",
    ];

    fn columns(&self) -> Vec<&'static str> {
        // The details keep their places, ahead of the columns that were added after them.
        let count = Self::COLUMNS.iter().take_while(|&&column| column != "reached").count();
        let (older, newer) = Self::COLUMNS.split_at(count);
        [older, self.details().map_or(&[], |_| DETAIL_COLUMNS), newer].concat()
    }

    fn fields(&self) -> Vec<String> {
        let census = self.census().unwrap_or_default().iter().map(|species| {
            let code = field(species.apgcode.as_deref().or(species.name));
            if species.count == 1 { code } else { format!("{}*{code}", species.count) }
        });
        // These two columns are not simply fields of the record.
        let own = Record::default()
            .with("census", Vec::from_iter(census).join(" "))
            .with("cells_per_period", self.growth().map(|growth| growth.cells_per_period));
        own.then(self.record()).fields(&self.columns())
    }

    fn to_json(&self, input: &str) -> String {
        self.record().to_json(input)
    }
}
