//! What some consecutive soups left. Batches add up to the same, however they were cut.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::job::Setup;
use crate::analysis::{Ending, SoupAnalyzer};
use crate::error::Result;

/// The soups that are named for each object, and for each kind of record.
pub(super) const SAMPLES: usize = 10;
pub(super) const RECORDS: usize = 100;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(in crate::survey) struct Batch {
    seeds: Range<u64>,
    /// By code. The empty code counts the objects that have none.
    pub(super) census: BTreeMap<String, Tally>,
    /// The soups that may hold a record.
    pub(super) contenders: Vec<Contender>,
    /// Each soup that did not settle, and whether it grows.
    pub(super) unsettled: Vec<(u64, bool)>,
}

/// The objects of one kind, and the first soups that left one.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally(pub u64, pub Vec<u64>);

/// A soup's number, the least and the greatest that its lifespan can be, and its final population.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Contender(pub u64, pub (u64, u64), pub u128);

impl crate::survey::job::Batch for Batch {
    fn seeds(&self) -> Range<u64> {
        self.seeds.clone()
    }
}

impl Tally {
    fn add(&mut self, count: u64, soups: impl IntoIterator<Item = u64>) {
        self.0 += count;
        for soup in soups {
            if self.1.len() < SAMPLES && self.1.last() != Some(&soup) {
                self.1.push(soup);
            }
        }
    }
}

impl Batch {
    pub(super) fn run(
        setup: &Setup,
        seeds: Range<u64>,
        analyzer: &mut SoupAnalyzer,
    ) -> Result<Self> {
        let mut batch = Self { seeds: seeds.clone(), ..Self::default() };
        for number in seeds {
            let count = |code: &str, count| match batch.census.get_mut(code) {
                Some(tally) => tally.add(count, [number]),
                None => drop(batch.census.insert(code.to_owned(), Tally(count, vec![number]))),
            };
            match analyzer.analyze(&setup.symmetry.soup(&setup.id(number)), count)? {
                Ending::Settles { lifespan, population } => {
                    batch.contenders.push(Contender(number, lifespan.into_inner(), population));
                }
                ending => batch.unsettled.push((number, matches!(ending, Ending::Grows))),
            }
        }
        batch.thin_contenders();
        Ok(batch)
    }

    /// Takes in the batch that follows it, and gives back that one's unsettled soups.
    pub(super) fn absorb(&mut self, next: Self) -> Vec<(u64, bool)> {
        for (code, Tally(count, soups)) in next.census {
            self.census.entry(code).or_default().add(count, soups);
        }
        self.contenders.extend(next.contenders);
        self.thin_contenders();
        next.unsettled
    }

    /// Drops each soup that enough others surely beat, on both counts. An earlier soup wins a tie.
    fn thin_contenders(&mut self) {
        let last_record = |ranks: &mut Vec<(Reverse<u128>, u64)>| {
            (ranks.len() > RECORDS).then(|| *ranks.select_nth_unstable(RECORDS - 1).1)
        };
        let ranks = |key: fn(&Contender) -> u128| {
            Vec::from_iter(self.contenders.iter().map(|soup| (Reverse(key(soup)), soup.0)))
        };
        let oldest = last_record(&mut ranks(|soup| soup.1.0.into()));
        let largest = last_record(&mut ranks(|soup| soup.2));
        let Some((oldest, largest)) = oldest.zip(largest) else { return };
        self.contenders.retain(|&Contender(number, (_, lifespan), population)| {
            (Reverse(lifespan.into()), number) <= oldest || (Reverse(population), number) <= largest
        });
        self.contenders.shrink_to_fit();
    }
}
