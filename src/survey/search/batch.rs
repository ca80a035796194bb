//! Running one batch of a search's soups, and adding batches together.
//!
//! The total is the same however the soups were divided into batches. A *record* is a place among
//! the longest-lived soups, or among those with the largest final population.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::inputs::{GivenSoup, Inputs};
use super::job::{SearchJob, SearchSetup};
use crate::HashSet;
use crate::analysis::{Ending, LastGenerations, SoupAnalyzer};
use crate::format::Input;
use crate::model::cells::CellStates;
use crate::model::pattern::Pattern;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::warning::Warning;
use crate::support::workers;
use crate::survey::job::{Batch, Job};

/// The number of example soups that are kept for each kind of object.
pub(super) const SAMPLE_SOUPS: usize = 10;
/// The number of soups that are listed for each kind of record: lifespan and final population.
pub(super) const RECORD_SOUPS: usize = 100;
/// The number of contenders at which a total finds their exact lifespans, so as to drop most of
/// them. It is reached only if many soups have about the same lifespan, as enumerated ones do.
const MOST_CONTENDERS: usize = 1024;

/// The results of some consecutive soups, or the total of several batches. It is stored as a line
/// of a shard file, so its field names are fixed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(in crate::survey) struct SearchBatch {
    /// The numbers of the soups.
    pub(super) seeds: Range<u64>,
    /// The objects found, by apgcode. The empty string counts the objects that have no code.
    pub(super) census: BTreeMap<String, Tally>,
    /// The settled soups that may turn out to hold a record.
    pub(super) contenders: Vec<Contender>,
    /// The number of each soup that did not settle, with `true` if it grows for ever and `false` if
    /// it is undecided.
    pub(super) unsettled: Vec<(u64, bool)>,
    /// In a search of inputs, the soups whose numbers are in the fields above.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) given: BTreeMap<u64, GivenSoup>,
    /// The warnings from reading the inputs, each with its input's label.
    #[serde(skip)]
    pub(super) warnings: Vec<(String, Warning)>,
}

/// The finds of one kind of object, as `(count, samples, soups)`: how many there were, the numbers of
/// the first [`SAMPLE_SOUPS`] soups that left one, and how many soups did. Shards of version 1 lack
/// the last.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Tally(pub u64, pub Vec<u64>, #[serde(default)] pub Option<u64>);

/// A soup that may hold a record, as `(number, (least, most), population)`. Its lifespan is known
/// only to be from `least` to `most`. The population is the greatest in its final period.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Contender(pub u64, pub (u64, u64), pub u128);

impl Job for SearchJob {
    type Results = SearchBatch;

    fn seeds(&self) -> Range<u64> {
        0..self.soups
    }

    fn groups(&self) -> usize {
        1
    }

    fn batch_lengths(&self) -> Result<impl Iterator<Item = u64>> {
        Ok([self.batch_length()].into_iter())
    }

    fn extends(&self, other: &Self) -> bool {
        self.inputs.is_none()
            && self.soups > other.soups
            && *other == Self { soups: other.soups, ..self.clone() }
    }
}

impl Batch for SearchBatch {
    fn seeds(&self) -> Range<u64> {
        self.seeds.clone()
    }
}

/// The best soups so far of a batch that is being run, which are the likeliest to hold a record in the
/// end. Their exact lifespans are found from their last generations, which saves running them again.
struct Leaders {
    /// The batch's share of the records of each kind.
    places: usize,
    /// The best by lifespan and the best by population, each best first, with their figure and number.
    lists: [Vec<(u128, u64, LastGenerations)>; 2],
}

impl Leaders {
    fn new(seeds: &Range<u64>, job: &SearchJob) -> Self {
        let places = (RECORD_SOUPS as u64 * (seeds.end - seeds.start)).div_ceil(job.soups);
        Self { places: places as usize, lists: Default::default() }
    }

    /// Takes note of a soup that `analyzer` has just finished.
    fn offer(
        &mut self,
        Contender(number, (lifespan, _), population): Contender,
        analyzer: &SoupAnalyzer,
    ) {
        for (list, figure) in self.lists.iter_mut().zip([lifespan.into(), population]) {
            let place = list.partition_point(|leader| leader.0 >= figure);
            if let Some(last) = (place < self.places).then(|| analyzer.last_generations()).flatten()
            {
                list.insert(place, (figure, number, last));
                list.truncate(self.places);
            }
        }
    }

    /// Gives the leaders among `contenders`, which are in order, their exact lifespans.
    fn find_lifespans(
        self,
        contenders: &mut [Contender],
        analyzer: &mut SoupAnalyzer,
    ) -> Result<()> {
        for (_, number, last) in self.lists.iter().flatten() {
            let Contender(_, bounds, _) =
                &mut contenders[contenders.partition_point(|soup| soup.0 < *number)];
            if bounds.0 < bounds.1
                && let Some(lifespan) = analyzer.lifespan(last)?
            {
                *bounds = (lifespan, lifespan);
            }
        }
        Ok(())
    }
}

impl Tally {
    /// Adds the finds of later soups.
    fn add(&mut self, count: u64, samples: &[u64], soups: Option<u64>) {
        self.0 += count;
        self.1.extend(samples.iter().take(SAMPLE_SOUPS.saturating_sub(self.1.len())));
        self.2 = self.2.zip(soups).map(|(earlier, later)| earlier + later);
    }
}

impl SearchBatch {
    /// Generates and runs the soups whose numbers are `seeds`.
    pub(super) fn of_generated(
        seeds: Range<u64>,
        setup: &SearchSetup,
        analyzer: &mut SoupAnalyzer,
        limits: &Limits,
    ) -> Result<Self> {
        let mut batch = Self { seeds: seeds.clone(), ..Self::default() };
        let mut leaders = Leaders::new(&seeds, &setup.job);
        for number in seeds {
            batch.run_soup(
                number,
                &setup.generate(number, limits)?.into(),
                analyzer,
                &mut leaders,
            )?;
        }
        leaders.find_lifespans(&mut batch.contenders, analyzer)?;
        batch.prune_contenders();
        Ok(batch)
    }

    /// Reads and runs `soups`, which are the patterns of `inputs` whose numbers are `seeds`.
    pub(super) fn of_given(
        seeds: Range<u64>,
        soups: &[Input],
        (inputs, job): (&Inputs, &SearchJob),
        analyzer: &mut SoupAnalyzer,
        limits: &Limits,
    ) -> Result<Self> {
        let mut batch = Self { seeds: seeds.clone(), ..Self::default() };
        let mut leaders = Leaders::new(&seeds, job);
        for (number, input) in seeds.zip(soups) {
            let (pattern, warnings) = inputs.read(input, limits)?;
            batch.warnings.extend(warnings.into_iter().map(|warning| (input.label(), warning)));
            let mut run = || {
                batch.run_soup(number, &*pattern.cells.flat(limits)?, analyzer, &mut leaders)?;
                GivenSoup::new(input, &pattern, inputs.is_pipe, limits)
            };
            let given = run().map_err(|error| error.in_file(input.label()))?;
            batch.given.insert(number, given);
        }
        leaders.find_lifespans(&mut batch.contenders, analyzer)?;
        batch.prune_contenders();
        batch.prune_given();
        Ok(batch)
    }

    /// Runs the soup with this `number`, and adds what becomes of it.
    fn run_soup(
        &mut self,
        number: u64,
        soup: &CellStates,
        analyzer: &mut SoupAnalyzer,
        leaders: &mut Leaders,
    ) -> Result<()> {
        let count = |code: &str, count| match self.census.get_mut(code) {
            Some(tally) => tally.add(count, &[number], Some(1)),
            None => drop(self.census.insert(code.into(), Tally(count, vec![number], Some(1)))),
        };
        match analyzer.analyze(soup, count)? {
            Ending::Settles { lifespan, population } => {
                let contender = Contender(number, lifespan.into_inner(), population);
                leaders.offer(contender, analyzer);
                self.contenders.push(contender);
            }
            ending => self.unsettled.push((number, matches!(ending, Ending::Grows))),
        }
        Ok(())
    }

    /// What the results call the soup with this `number`.
    pub(super) fn name_of(&self, number: u64, setup: &SearchSetup) -> String {
        self.given.get(&number).map_or_else(|| setup.id(number), |soup| soup.name.clone())
    }

    /// The soup with this `number`, under the search's rule.
    pub(super) fn soup(
        &self,
        number: u64,
        setup: &SearchSetup,
        limits: &Limits,
    ) -> Result<Pattern> {
        let soup = match self.given.get(&number) {
            Some(given) => given.pattern(limits)?,
            None => Pattern::new(setup.generate(number, limits)?),
        };
        Ok(soup.with_rule(setup.rule.clone()))
    }

    /// Adds the census and the contenders of `next`, the batch after those added so far. Its
    /// unsettled soups are left to the caller, because there may be any number of them.
    pub(super) fn absorb(
        &mut self,
        next: Self,
        setup: &SearchSetup,
        limits: &Limits,
    ) -> Result<()> {
        for (code, Tally(count, samples, soups)) in next.census {
            let tally = self.census.entry(code).or_insert(Tally(0, Vec::new(), Some(0)));
            tally.add(count, &samples, soups);
        }
        self.seeds.end = next.seeds.end;
        self.contenders.extend(next.contenders);
        self.given.extend(next.given);
        self.prune_contenders();
        if self.contenders.len() > MOST_CONTENDERS {
            self.find_exact_lifespans(setup, limits)?;
            self.prune_given();
        } else if self.given.len() > 2 * (SAMPLE_SOUPS * self.census.len() + MOST_CONTENDERS) {
            self.prune_given();
        }
        limits.check_memory("the census", self.peak_census_bytes())
    }

    /// About how much memory the census takes at its peak, when it has been made into a
    /// [`Haul`](super::Haul) that spells out each code and the id of each sample. The given soups
    /// that it names are counted too.
    fn peak_census_bytes(&self) -> u128 {
        let bytes = |(code, tally): (&String, &Tally)| 320 + 3 * code.len() + 64 * tally.1.len();
        let given = self.given.values().map(GivenSoup::bytes);
        self.census.iter().map(bytes).chain(given).sum::<usize>() as u128
    }

    /// Runs again each contender whose lifespan is not known exactly.
    pub(super) fn find_exact_lifespans(
        &mut self,
        setup: &SearchSetup,
        limits: &Limits,
    ) -> Result<()> {
        let exact = |&Contender(number, (least, most), _): &Contender, limits: &Limits| {
            if least == most {
                return Ok(least);
            }
            let fate = setup.analyzer(limits).fate(&self.soup(number, setup, limits)?)?;
            Ok(fate.lifespan().unwrap_or(most))
        };
        let mut contenders = Vec::new();
        let soups = self.contenders.iter().copied();
        workers::in_order(soups, RECORD_SOUPS, limits, exact, |soup, lifespan| {
            lifespan.map(|exact| contenders.push(Contender(soup.0, (exact, exact), soup.2)))
        })?;
        self.contenders = contenders;
        self.prune_contenders();
        Ok(())
    }

    /// Drops the given soups that no result names.
    fn prune_given(&mut self) {
        let samples = self.census.values().flat_map(|tally| tally.1.iter().copied());
        let named: HashSet<u64> = samples
            .chain(self.contenders.iter().map(|soup| soup.0))
            .chain(self.unsettled.iter().map(|soup| soup.0))
            .collect();
        self.given.retain(|number, _| named.contains(number));
    }

    /// Drops each contender that at least [`RECORD_SOUPS`] others surely beat in lifespan, and as
    /// many in population. An earlier soup wins a tie.
    fn prune_contenders(&mut self) {
        // The rank of the last soup to hold a record, or `None` if there is room for them all.
        let last_record = |ranks: &mut Vec<(Reverse<u128>, u64)>| {
            (ranks.len() > RECORD_SOUPS).then(|| *ranks.select_nth_unstable(RECORD_SOUPS - 1).1)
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
