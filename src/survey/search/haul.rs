//! The results of a soup search, which Catagolue calls a *haul*: its census and its notable soups.

use std::cmp::Reverse;
use std::fmt;

use super::batch::{Contender, RECORD_SOUPS, SearchBatch, Tally};
use super::job::SearchSetup;
use crate::analysis::Species;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::record::Record;
use crate::support::workers;

/// What a [`Search`](super::Search) found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Haul {
    /// Every kind of object that was found, commonest first. Ties are in order of apgcode.
    pub census: Vec<Find>,
    /// The 100 longest-lived soups, then the 100 with the most cells left, then every soup that did
    /// not settle. A soup can be in both of the first two lists.
    pub notable: Vec<Notable>,
}

/// One kind of object that was found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Find {
    /// The kind of object, and how many of it were found.
    pub species: Species,
    /// The [ids](Notable::id) of the first soups that left this object, up to ten of them.
    pub samples: Vec<String>,
    /// The number of soups that left one or more. It is `None` only in a search's files, if it
    /// was partly run by a release that did not count them.
    pub soups: Option<u64>,
    /// The [speed](crate::analysis::Analysis::speed) of a spaceship, a puffer or a rake.
    pub speed: Option<String>,
}

impl Find {
    /// The samples as one text, with spaces between them. One that has a space of its own is quoted
    /// as it would be for a shell.
    fn sample_list(&self) -> String {
        let quoted = self.samples.iter().map(|id| match id.contains(char::is_whitespace) {
            true => shell_words::quote(id),
            false => id.into(),
        });
        Vec::from_iter(quoted).join(" ")
    }

    /// The fields of this row of `census.csv`.
    #[doc(hidden)]
    pub fn record(&self) -> Record<'_> {
        self.species
            .record()
            .with("samples", self.sample_list())
            .with("soups", self.soups)
            .with("speed", self.speed.as_deref())
    }
}

/// A soup that stands out: it is among the longest-lived or most populous, or it did not settle.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Notable {
    /// The soup's id, from which [`Pattern::hashsoup`](crate::Pattern::hashsoup) recreates it.
    /// For a random soup it is the seed, and for a given one the name of an [`Input`](crate::Input).
    pub id: String,
    /// Why the soup is listed.
    pub reason: Reason,
    /// The soup's lifespan in generations, or `None` if it did not settle.
    pub lifespan: Option<u64>,
    /// The greatest population in the soup's final period, or `None` if it did not settle.
    pub population: Option<u128>,
}

impl Notable {
    /// The fields of this row of `notable.csv`.
    #[doc(hidden)]
    pub fn record(&self) -> Record<'_> {
        Record::default()
            .with("id", &*self.id)
            .with("reason", self.reason.to_string())
            .with("lifespan", self.lifespan)
            .with("population", self.population)
    }
}

/// Why a soup is [`Notable`]. It displays in lower case, as in `notable.csv`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The soup is among the longest-lived.
    Lifespan,
    /// The soup is among those with the most cells left.
    Population,
    /// The soup grows for ever.
    Grows,
    /// The soup neither settled nor grew steadily within the cap and the limit on work.
    #[default]
    Undecided,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How much of a search has been run, and so which of its files to write.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Whole,
    /// The search was stopped and cannot be resumed, so all its files are written as they stand.
    Partial,
    /// The search was stopped and can be resumed, so only its report is written.
    PartialReport,
}

/// The soups of `total` that hold a record for `reason`, best first. That is the lifespan, which must
/// be known exactly, or else the population.
pub(super) fn record_holders(total: &SearchBatch, reason: Reason) -> Vec<Contender> {
    let mut soups = total.contenders.clone();
    soups.sort_by_key(|&Contender(number, (lifespan, _), population)| {
        let record = if reason == Reason::Lifespan { lifespan.into() } else { population };
        (Reverse(record), number)
    });
    soups.truncate(RECORD_SOUPS);
    soups
}

/// An entry for each soup of `batch` that grows for ever or is undecided.
pub(super) fn unsettled(batch: &SearchBatch, setup: &SearchSetup) -> impl Iterator<Item = Notable> {
    batch.unsettled.iter().map(|&(number, grows)| Notable {
        id: batch.name_of(number, setup),
        reason: if grows { Reason::Grows } else { Reason::Undecided },
        lifespan: None,
        population: None,
    })
}

impl Haul {
    /// Builds the haul from `total`, the sum of all the batches. The caller adds the unsettled
    /// soups.
    pub(super) fn new(
        total: &mut SearchBatch,
        setup: &SearchSetup,
        limits: &Limits,
    ) -> Result<Self> {
        total.find_exact_lifespans(setup, limits)?;
        let mut census = Vec::new();
        let speed = |&(code, Tally(_, samples, _)): &(&String, &Tally), limits: &Limits| {
            let may_move = ["xq", "ov_q", "yl"].iter().any(|prefix| code.starts_with(prefix));
            let Some(&sample) = samples.first().filter(|_| may_move) else { return Ok(None) };
            let analyzer = setup.analyzer(limits).objects(true);
            Ok(analyzer.analyze(&total.soup(sample, setup, limits)?)?.speed_of(code))
        };
        workers::in_order(
            total.census.iter(),
            RECORD_SOUPS,
            limits,
            speed,
            |(code, tally), speed| {
                let Tally(count, samples, soups) = tally;
                census.push(Find {
                    species: Species::new(code, *count, &setup.rule),
                    samples: samples.iter().map(|&number| total.name_of(number, setup)).collect(),
                    soups: *soups,
                    speed: speed?,
                });
                Ok(())
            },
        )?;
        census.sort_by_key(|find| Reverse(find.species.count));

        let mut notable = Vec::new();
        for reason in [Reason::Lifespan, Reason::Population] {
            let entry = |&Contender(number, (lifespan, _), population): &Contender| Notable {
                id: total.name_of(number, setup),
                reason,
                lifespan: Some(lifespan),
                population: Some(population),
            };
            notable.extend(record_holders(total, reason).iter().map(entry));
        }
        Ok(Self { census, notable })
    }
}
