//! Counts of objects, and the usual names of the common ones.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::rule::Rule;

/// Names in Conway's Life.
#[rustfmt::skip]
const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"), ("xs4_252", "tub"), ("xs5_253", "boat"), ("xs6_696", "beehive"),
    ("xs6_356", "ship"), ("xs6_25a4", "barge"), ("xs6_39c", "aircraft carrier"), ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"), ("xs7_25ac", "long boat"), ("xs7_178c", "eater 1"), ("xs7_3lo", "long snake"),
    ("xs8_6996", "pond"), ("xs8_69ic", "mango"), ("xs8_25ak8", "long barge"), ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"), ("xs8_178k8", "tub with tail"), ("xs8_312ko", "canoe"),
    ("xs9_31ego", "integral sign"), ("xs9_4aar", "hat"), ("xs10_g8o652z01", "boat-tie"),
    ("xs12_g8o653z11", "ship-tie"), ("xs14_g88m952z121", "half-bakery"), ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"), ("xs16_g88m996z1221", "bi-pond"),
    ("xp2_7", "blinker"), ("xp2_7e", "toad"), ("xp2_318c", "beacon"), ("xp2_2a54", "clock"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"), ("xp15_4r4z4r4", "pentadecathlon"),
    ("xq4_153", "glider"), ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"), ("xq4_27deee6", "heavyweight spaceship"),
];

/// The number of objects with each code. The empty code counts those that have none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Census(BTreeMap<String, u64>);

/// One kind of object in a census.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Species {
    /// Its canonical code. What has no life of its own on the plane has none.
    pub apgcode: Option<String>,
    /// Its usual name, if it is common.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
}

impl Census {
    pub fn add(&mut self, code: Option<String>, count: u64) {
        if count > 0 {
            *self.0.entry(code.unwrap_or_default()).or_default() += count;
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(code, count)| self.add(Some(code), count));
    }

    /// Commonest first, then by code.
    pub fn species(&self, rule: &Rule) -> Vec<Species> {
        let mut all: Vec<_> =
            self.0.iter().map(|(code, &count)| Species::new(code, count, rule)).collect();
        all.sort_by_key(|species| Reverse(species.count));
        all
    }
}

impl Species {
    fn new(code: &str, count: u64, rule: &Rule) -> Self {
        if code.is_empty() {
            return Self { apgcode: None, name: Some("unidentified"), count };
        }
        // A still life is its shape. Under another rule, the rest may share only one phase with
        // Life's.
        let is_familiar =
            rule.is_life() || code.starts_with("xs") || ["xp2_7", "xq4_153"].contains(&code);
        let name =
            NAMES.iter().find(|&&(known, _)| known == code && is_familiar).map(|&(_, name)| name);
        Self { apgcode: Some(code.to_owned()), name, count }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Analyzer;

    #[test]
    fn every_named_code_is_its_own_canonical_form() {
        for (code, _) in NAMES {
            assert_eq!(Analyzer::new().apgcode(&code.parse().unwrap()).unwrap(), *code);
        }
    }
}
