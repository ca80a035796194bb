//! The fate of a pattern on the plane, where gliders may fly off for ever.
//!
//! The pattern is run in stretches, and its population curve is inspected after each. If the curve
//! has become periodic, the cells are tested for having settled. If it rises steadily, they are
//! tested for lasting growth.

use super::encounters;
use super::history::{History, first_generation};
use super::leaping::PeriodSearch;
use crate::analysis::findings::{Depth, Fate, Growth, GrowthKind, RanOut, Undecided};
use crate::analysis::growth::{anatomy, confirmation};
use crate::analysis::objects::decomposer::Decomposer;
use crate::analysis::objects::decomposition::Objects;
use crate::analysis::objects::recogniser::{Ash, LONGEST_PERIOD, Recogniser};
use crate::engine::simulation::{Simulation, Simulator};
use crate::model::pattern::LiveCells;
use crate::support::error::{ErrorKind, Limit, Result};

/// The usual minimum of generations between two inspections of the population curve. Later on, the
/// interval grows to a quarter of the generations so far.
const CHECK_INTERVAL: u64 = 32;

/// However low the cap is, a pattern whose population stays periodic may be run to this generation
/// for a proof that it settled within the cap.
const TIME_FOR_PROOF: u64 = 1 << 16;

/// The work after which a search for a long period starts beside the usual one. It is about half a second.
const HEAD_START: u64 = 1 << 22;

/// Finds the fate of `start` on the plane. It counts as settled only if its lifespan plus its final
/// period is at most `cap` generations.
pub(super) fn fate(
    simulator: &Simulator,
    start: &LiveCells,
    cap: u64,
    depth: Depth,
) -> Result<Fate> {
    let recogniser = &mut Recogniser::new(simulator);
    let mut periods = PeriodSearch::new(simulator, start, cap);
    let mut search = FateSearch::new(simulator, start, recogniser, cap)?;
    let ran_out = match run(&mut search, &mut periods, depth) {
        Ok(Some(fate)) => return Ok(fate),
        Ok(None) => Ok(RanOut::Generations(cap)),
        Err(error) if error.limit() == Some(Limit::Work) => Ok(RanOut::Work),
        Err(error) if error.kind() == ErrorKind::Limit => Err(error),
        Err(error) => return Err(error),
    };
    let FateSearch { history, .. } = { search };
    // Within a short cap, the populations would have shown any period.
    if cap > History::LONGEST_PERIOD || !matches!(ran_out, Ok(RanOut::Generations(_))) {
        periods.run(u64::MAX, &history)?;
    }
    if let Some(fate) = periods.fate() {
        return Ok(fate);
    }
    let last = history.at(history.now()).map(|population| (history.now(), population));
    Ok(Fate::Unknown(Undecided {
        ran_out: ran_out?,
        last,
        growth_exponent: history.growth_exponent(),
    }))
}

/// Runs the `search` until it has a fate, and gives the search for `periods` its turns. Returns `None` if the
/// pattern is undecided at the cap.
fn run(
    search: &mut FateSearch<'_>,
    periods: &mut PeriodSearch<'_>,
    depth: Depth,
) -> Result<Option<Fate>> {
    let FateSearch { simulator, start, cap, .. } = *search;
    let budget = simulator.budget.left();
    // A pattern that settles just within the cap shows a periodic population only some time later,
    // so the run may go on past the cap, as far as `horizon`.
    let margin = cap.saturating_mul(8).clamp(CHECK_INTERVAL, 8 * CHECK_INTERVAL);
    let horizon = cap.saturating_mul(2).saturating_add(margin);
    // Testing the cells is costly. If a test fails, the periodic end of the curve must grow to
    // three times its length then, or be broken off, before the next.
    let mut failed_length: Option<u64> = None;
    let mut next_growth_check = 8 * CHECK_INTERVAL;
    loop {
        let now = search.simulation.generation();
        let next = match now.checked_sub(cap) {
            None => (now + (now / 4).max(CHECK_INTERVAL)).min(cap),
            Some(beyond) => now.saturating_add(beyond.max(CHECK_INTERVAL)).min(horizon),
        };
        search.advance_to(next)?;
        // The search for a period gets as much work as this one has had, and as its next test may take.
        let work = (budget - simulator.budget.left()).max(search.simulation.engine().work());
        let testing = u64::try_from(start.population().saturating_mul(16)).unwrap_or(u64::MAX);
        if let turn @ 1.. =
            work.saturating_add(testing).min(u64::MAX - 1).saturating_sub(HEAD_START)
        {
            periods.run(turn, &search.history)?;
            let per_generation = (budget - simulator.budget.left()) / next.max(1);
            if periods.rules_out_census(simulator.budget.left(), per_generation) {
                return Ok(periods.fate());
            }
        }
        if let Some((period, length)) = search.history.periodic_end()
            && (failed_length.is_none_or(|failed| !(failed..3 * failed).contains(&length))
                || next == horizon)
        {
            if let Some(fate) =
                search.settled_fate(period, longest_period(period, length), depth)?
            {
                return Ok(Some(fate).filter(|fate| !matches!(fate, Fate::Unknown(_))));
            }
            failed_length = Some(length);
        }
        if (next_growth_check.min(cap)..=cap).contains(&next)
            && let Some((lag, gain)) = search.history.steady_growth(&simulator.world.limits)?
        {
            if let Some(period) =
                confirmation::lasting_period(simulator, &search.simulation, lag, gain)?
            {
                return search.growing_fate(period, lag, depth).map(Some);
            }
            next_growth_check = next.saturating_mul(4);
        }
        if next == horizon || next > cap && !search.history.may_repeat_since(cap) {
            let fate = match search.late_proof(depth) {
                Err(error) if error.kind() == ErrorKind::Limit => None,
                fate => fate?,
            };
            return Ok(fate.filter(|fate| !matches!(fate, Fate::Unknown(_))));
        }
    }
}

/// The fate of `start`, which is known to have settled by `generation` into objects whose periods divide
/// 4. `None` if that cannot be confirmed. The `recogniser` may know shapes from earlier patterns.
pub(in crate::analysis) fn fate_if_settled_by(
    generation: u64,
    simulator: &Simulator,
    start: &LiveCells,
    recogniser: &mut Recogniser,
    depth: Depth,
) -> Result<Option<Fate>> {
    let mut search = FateSearch::new(simulator, start, recogniser, generation + 4)?;
    search.advance_to(generation)?;
    Ok(search.settled_fate(4, 4, depth)?.filter(|fate| matches!(fate, Fate::Settles { .. })))
}

/// The longest period that is tried for an object, once the population has had the period
/// `population_period` for `length` generations. An object's period may be any multiple of its
/// population's: a glider has period 4, and always five cells.
fn longest_period(population_period: u64, length: u64) -> u64 {
    (4 * population_period).max(32).max((length / 8).min(1024))
}

/// A pattern that is being run on the plane, with all that is needed to test its fate.
struct FateSearch<'a> {
    simulator: &'a Simulator,
    /// The cells in generation 0, from which the pattern is replayed to find its lifespan.
    start: &'a LiveCells,
    simulation: Simulation,
    history: History,
    recogniser: &'a mut Recogniser,
    decomposer: Decomposer,
    cap: u64,
}

impl<'a> FateSearch<'a> {
    fn new(
        simulator: &'a Simulator,
        start: &'a LiveCells,
        recogniser: &'a mut Recogniser,
        cap: u64,
    ) -> Result<Self> {
        let (mut history, decomposer) = (History::full(), Decomposer::new(simulator));
        history.push(start.population());
        Ok(Self {
            simulator,
            start,
            simulation: simulator.start(start)?,
            history,
            recogniser,
            decomposer,
            cap,
        })
    }

    /// Runs the pattern to `generation`, and records each population on the way.
    fn advance_to(&mut self, generation: u64) -> Result<()> {
        self.history.make_room(&self.simulator.world.limits, generation)?;
        let generations = generation - self.simulation.generation();
        self.simulation.advance_with(generations, |_, population| self.history.push(population))
    }

    /// Goes on testing a pattern that is past the cap, for as long as its population allows that it
    /// settled within the cap. The proof can need much longer than the settling did: a ship may
    /// have to get clear of the ash, or have a far longer period than its population has.
    fn late_proof(&mut self, depth: Depth) -> Result<Option<Fate>> {
        let curve = self.history.periodic_end().filter(|_| self.history.may_repeat_since(self.cap));
        let Some((period, _)) = curve else { return Ok(None) };
        let mut next_test = 0;
        loop {
            let now = self.simulation.generation();
            if self.history.at(now) != self.history.at(now - period) {
                return Ok(None);
            }
            if now >= next_test {
                let fate =
                    self.settled_fate(period, longest_period(period, now).max(self.cap), depth)?;
                if fate.is_some() || now >= TIME_FOR_PROOF {
                    return Ok(fate);
                }
                next_test = (2 * now).min(TIME_FOR_PROOF);
            }
            self.advance_to((now + (now / 16).max(CHECK_INTERVAL)).min(next_test))?;
        }
    }

    /// Describes growth that has been confirmed with `period`, and whose population gains a fixed
    /// amount every `lag` generations. If finding the guns or puffers would exceed a limit, the
    /// pattern is still reported as growing, without those details.
    fn growing_fate(&mut self, period: u64, lag: u64, depth: Depth) -> Result<Fate> {
        let mut dissect = || {
            let cells = self.simulation.owned_cells()?;
            anatomy::dissect(&cells, (period, lag), &mut self.decomposer, self.simulator)
        };
        let anatomy = match (depth >= Depth::Full).then(&mut dissect).transpose() {
            Err(error) if error.kind() == ErrorKind::Limit => None,
            anatomy => anatomy?.flatten(),
        };
        let rule = &self.simulator.world.rule;
        let growth = Growth {
            kind: anatomy.as_ref().map_or(GrowthKind::Other, |anatomy| anatomy.kind),
            cells_per_period: self.history.mean_gain(lag, period),
            emits: anatomy.as_ref().map(|anatomy| anatomy.emits.species(rule)),
            displacement: anatomy.as_ref().and_then(|anatomy| anatomy.displacement),
        };
        let census = anatomy.and_then(|anatomy| anatomy.census).map(|census| census.species(rule));
        Ok(Fate::Grows { period, growth, census })
    }

    /// Tests whether the pattern has settled into objects with periods of at most `longest`, given
    /// that its population has `period`. Returns `None` if that is not yet proved, and
    /// [`Fate::Unknown`] if it has settled but not within the cap.
    fn settled_fate(&mut self, period: u64, longest: u64, depth: Depth) -> Result<Option<Fate>> {
        let now = self.simulation.generation();
        let Some(objects) = self.independent_objects(period, longest)? else { return Ok(None) };
        let lifespan = self.lifespan(&objects, now + objects.time)?;
        // The last interaction happened while the cells were being separated, so objects that are
        // now independent may have been merged. A later attempt will keep them apart.
        if lifespan > now {
            return Ok(None);
        }
        let period = objects.period();
        if lifespan.saturating_add(period) > self.cap {
            return Ok(Some(Fate::Unknown(RanOut::Generations(self.cap).into())));
        }
        let census = (depth >= Depth::Full).then(|| objects.census()).transpose()?;
        let time = i128::from(lifespan) - i128::from(now + objects.time);
        Ok(Some(Fate::Settles {
            objects: (depth == Depth::EachObject)
                .then(|| objects.list(time, &self.simulator.world))
                .transpose()?,
            lifespan,
            period,
            displacement: objects.displacement(),
            populations: objects.population_range(&self.simulator.world.limits)?,
            census: census.map(|census| census.species(&self.simulator.world.rule)),
        }))
    }

    /// Cuts the present cells into periodic objects that never interact again, or returns `None` if
    /// it cannot. `period` and `longest` are as in [`Self::settled_fate`].
    ///
    /// Three methods are tried in turn: recognising common ash, decomposing the cells, and taking
    /// all that is stationary as one object. Objects with different velocities are checked where
    /// their paths come close. Those with the same velocity are run through their common period.
    fn independent_objects(&mut self, period: u64, longest: u64) -> Result<Option<Objects>> {
        let Self { simulator, cap, .. } = *self;
        let cells = self.simulation.owned_cells()?;
        if period <= LONGEST_PERIOD / 2 {
            let mut copy = simulator.in_isolation().start(&cells.clone().into())?;
            let ash = Ash::watch(&mut copy, num_integer::lcm(period, 2))?;
            let (objects, rest) = self.recogniser.recognise(&ash, simulator)?;
            if rest.is_empty()
                && objects.period() <= cap
                && encounters::ships_never_interact(&objects, simulator)?
            {
                return Ok(Some(objects));
            }
        }
        let is_ruled_out = |objects: &Objects| -> Result<bool> {
            Ok(objects.period() > cap || encounters::may_collide(objects, simulator)?)
        };
        let stay_independent =
            |objects: &Objects| objects.stay_independent(0, objects.period(), simulator);
        let mut was_ruled_out = false;
        let is_final = |objects: &Objects| {
            was_ruled_out = is_ruled_out(objects)?;
            Ok(was_ruled_out || stay_independent(objects)?)
        };
        let first_groups = self.decomposer.first_groups(&cells)?;
        if let Ok(objects) = self.decomposer.decompose(&cells, &first_groups, longest, is_final)?
            && !was_ruled_out
        {
            return Ok(Some(objects));
        }
        match self.decomposer.decompose_coarsely(&cells, first_groups, 4 * period)? {
            Some(objects) if !is_ruled_out(&objects)? && stay_independent(&objects)? => {
                Ok(Some(objects))
            }
            _ => Ok(None),
        }
    }

    /// The first generation in which the pattern equals `objects`, each run backwards on its own.
    /// `moment` is the generation that is time 0 for the objects.
    ///
    /// The lifespan comes after the last generation whose population the objects get wrong, and
    /// nearly always straight after it.
    fn lifespan(&self, objects: &Objects, moment: u64) -> Result<u64> {
        let time = |generation: u64| i128::from(generation) - i128::from(moment);
        let earliest = self.history.after_last(
            self.history.now(),
            &self.simulator.world.limits,
            |generation, population| objects.population_at(time(generation)) != population,
        )?;
        let mut replay = self.simulator.start(self.start)?;
        replay.advance(earliest)?;
        let (lifespan, ()) =
            first_generation(earliest..=moment.max(earliest), replay, |simulation| {
                Ok(objects
                    .match_simulation(time(simulation.generation()), simulation)?
                    .then_some(()))
            })?;
        Ok(lifespan)
    }
}
