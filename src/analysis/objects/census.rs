//! A *census*: the number of objects of each kind in a settled pattern, or in many patterns.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::names;
use crate::analysis::findings::Species;
use crate::model::rule::Rule;

/// The number of objects with each apgcode. The empty code counts the unidentified objects, which
/// have no apgcode.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Census(BTreeMap<String, u64>);

impl Census {
    /// Counts `count` more objects with the apgcode `code`.
    pub fn add(&mut self, code: &str, count: u64) {
        if count > 0 {
            *self.0.entry(code.to_owned()).or_default() += count;
        }
    }

    /// Each apgcode with its count.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(code, &count)| (&**code, count))
    }

    /// Adds all the counts of `other` to this census.
    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(code, count)| *self.0.entry(code).or_default() += count);
    }

    /// Subtracts the counts of `other`. Returns `None` if `other` has more of any object than this
    /// census has, or if nothing is left.
    pub fn without(mut self, other: &Self) -> Option<Self> {
        for (code, &count) in &other.0 {
            let own = self.0.get_mut(code)?;
            *own = own.checked_sub(count)?;
        }
        self.0.retain(|_, count| *count > 0);
        Some(self).filter(|rest| !rest.0.is_empty())
    }

    /// Whether every object in the census is a spaceship.
    pub fn is_all_ships(&self) -> bool {
        self.0.keys().all(|code| code.starts_with("xq") || code.starts_with("ov_q"))
    }

    /// Lists the census with the commonest species first, and ties in order of apgcode. `rule`
    /// decides which of Life's names apply.
    pub fn species(&self, rule: &Rule) -> Vec<Species> {
        let mut all: Vec<_> =
            self.0.iter().map(|(code, &count)| Species::new(code, count, rule)).collect();
        all.sort_by_key(|species| Reverse(species.count));
        all
    }
}

impl Species {
    /// The species with the apgcode `code`, named as it is under `rule`. The empty code gives the
    /// species `unidentified`.
    pub(crate) fn new(code: &str, count: u64, rule: &Rule) -> Self {
        if code.is_empty() {
            return Self { apgcode: None, name: Some("unidentified"), count };
        }
        Self { apgcode: Some(code.to_owned()), name: names::of(code, rule), count }
    }
}
