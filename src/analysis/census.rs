//! Counts of objects.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::names;
use crate::model::rule::Rule;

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
    pub fn add(&mut self, code: &str, count: u64) {
        if count > 0 {
            *self.0.entry(code.to_owned()).or_default() += count;
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(code, count)| *self.0.entry(code).or_default() += count);
    }

    /// What this has beyond `other`, if that is something and it has all of `other`.
    pub(super) fn without(mut self, other: &Self) -> Option<Self> {
        for (code, &count) in &other.0 {
            let own = self.0.get_mut(code)?;
            *own = own.checked_sub(count)?;
        }
        self.0.retain(|_, count| *count > 0);
        Some(self).filter(|rest| !rest.0.is_empty())
    }

    pub(super) fn is_all_ships(&self) -> bool {
        self.0.keys().all(|code| code.starts_with("xq") || code.starts_with("ov_q"))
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
    pub(crate) fn new(code: &str, count: u64, rule: &Rule) -> Self {
        if code.is_empty() {
            return Self { apgcode: None, name: Some("unidentified"), count };
        }
        Self { apgcode: Some(code.to_owned()), name: names::of(code, rule), count }
    }
}
