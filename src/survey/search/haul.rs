//! The results of a search.

use std::cmp::Reverse;
use std::fmt;

use super::batch::{Batch, Contender, RECORDS, Tally};
use super::job::Setup;
use crate::analysis::Species;
use crate::error::Result;
use crate::limits::Limits;
use crate::workers;

/// What a [`Search`](super::Search) found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Haul {
    /// Commonest first, then by code.
    pub census: Vec<Find>,
    /// The 100 longest-lived soups, the 100 with the most cells left, and all that did not settle.
    pub notable: Vec<Notable>,
}

/// One kind of object that was found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Find {
    /// What it is, and how many there were.
    pub species: Species,
    /// The ids of the first ten soups that left one.
    pub samples: Vec<String>,
}

/// A soup that is worth a look.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Notable {
    /// Its id, for [`Pattern::hashsoup`](crate::Pattern::hashsoup).
    pub id: String,
    /// Why it is listed.
    pub reason: Reason,
    /// Its lifespan, if it settles.
    pub lifespan: Option<u64>,
    /// The greatest population of its final period, if it settles.
    pub population: Option<u128>,
}

/// Why a soup is [`Notable`]. It prints as in `notable.csv`: `lifespan`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It is among the longest-lived.
    Lifespan,
    /// It is among those with the most cells left.
    Population,
    /// It grows for ever.
    Grows,
    /// It neither settled nor grew steadily within the cap and the limit on work.
    Undecided,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Notable {
    pub(super) fn unsettled((number, grows): (u64, bool), setup: &Setup) -> Self {
        let reason = if grows { Reason::Grows } else { Reason::Undecided };
        Self { id: setup.id(number), reason, lifespan: None, population: None }
    }
}

impl Haul {
    /// From the sum of all batches, without the unsettled soups. The few that may hold a record are
    /// run again, for their exact lifespans.
    pub(super) fn new(total: Batch, setup: &Setup, limits: &Limits) -> Result<Self> {
        let find = |(code, Tally(count, soups)): (String, Tally)| Find {
            species: Species::new(&code, count, &setup.rule),
            samples: soups.into_iter().map(|number| setup.id(number)).collect(),
        };
        let mut census: Vec<Find> = total.census.into_iter().map(find).collect();
        census.sort_by_key(|find| Reverse(find.species.count));

        let lifespan =
            |&Contender(number, (least, most), _): &Contender, limits: &Limits| match least == most
            {
                true => Ok(least),
                false => {
                    Ok(setup.analyzer(limits).fate(&setup.soup(number))?.lifespan().unwrap_or(most))
                }
            };
        let mut soups = Vec::new();
        workers::in_order(
            total.contenders.into_iter(),
            RECORDS,
            limits,
            lifespan,
            |soup, lifespan| lifespan.map(|lifespan| soups.push((soup.0, lifespan, soup.2))),
        )?;
        let mut notable = Vec::new();
        for reason in [Reason::Lifespan, Reason::Population] {
            soups.sort_by_key(|&(number, lifespan, population)| {
                (
                    Reverse(if reason == Reason::Lifespan { lifespan.into() } else { population }),
                    number,
                )
            });
            notable.extend(soups.iter().take(RECORDS).map(|&(number, lifespan, population)| {
                Notable {
                    id: setup.id(number),
                    reason,
                    lifespan: Some(lifespan),
                    population: Some(population),
                }
            }));
        }
        Ok(Self { census, notable })
    }
}
