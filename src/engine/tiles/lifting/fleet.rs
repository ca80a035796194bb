//! The ships that are in flight: where each is, and which tiles it has claimed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::species::{Island, Species};
use crate::model::cells::Word;
use crate::model::geometry::{Cell, Rect};

/// A spaceship, for all time.
#[derive(Clone)]
pub(super) struct Ship {
    pub species: Arc<Species>,
    /// A generation in which it had its first phase, and that phase's corner then.
    pub since: u64,
    pub origin: Cell,
}

impl Ship {
    fn phase_number(&self, generation: u64) -> usize {
        ((generation - self.since) % self.species.period()) as usize
    }

    /// Its phase in `generation`, and the cell that the phase's coordinates count from.
    fn phase(&self, generation: u64) -> (&Island, Cell) {
        let periods = ((generation - self.since) / self.species.period()) as i64;
        let Cell { x, y } = self.species.displacement;
        let origin = self.origin.offset(x.wrapping_mul(periods), y.wrapping_mul(periods));
        (&self.species.phases[self.phase_number(generation)], origin)
    }

    pub fn words(&self, generation: u64) -> impl Iterator<Item = Word> + '_ {
        let (phase, origin) = self.phase(generation);
        phase.words(origin)
    }

    pub fn bounds(&self, generation: u64) -> Rect {
        let (phase, Cell { x, y }) = self.phase(generation);
        Rect { min: phase.bounds.min.offset(x, y), max: phase.bounds.max.offset(x, y) }
    }

    /// The box round all that it does in so many `periods`, of which the first holds `generation`,
    /// and the generation that they end with. `None` if either is out of range.
    pub fn course(&self, generation: u64, periods: i64) -> Option<(Rect, u64)> {
        let Species { hull, displacement, .. } = *self.species;
        let origin = self.phase(generation).1;
        let last = hull.moved(displacement.x * (periods - 1), displacement.y * (periods - 1))?;
        let start = generation - self.phase_number(generation) as u64;
        let end = start.checked_add(periods as u64 * self.species.period())?;
        Some((hull.union(last).moved(origin.x, origin.y)?, end))
    }
}

/// A ship on a leg of its journey, and the keys of the tiles that it has claimed for that.
#[derive(Clone)]
struct Flight {
    ship: Ship,
    tiles: Rect,
}

/// Flights are named, and ordered, by the generation in which they end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FlightNumber {
    end: u64,
    serial: u64,
}

#[derive(Clone, Default)]
pub(in crate::engine::tiles) struct Fleet {
    flights: BTreeMap<FlightNumber, Flight>,
    claims: BTreeSet<(Cell, FlightNumber)>,
    next_serial: u64,
    /// For each period, the population of all its ships in each generation modulo that period.
    populations: Vec<Vec<u64>>,
    bytes: usize,
}

impl Fleet {
    /// A flight and its nine claims, in trees that may be half empty.
    const BYTES_PER_FLIGHT: usize =
        2 * (size_of::<(FlightNumber, Flight)>() + 9 * size_of::<(Cell, FlightNumber)>());

    pub(super) fn add(&mut self, ship: Ship, tiles: Rect, end: u64) {
        let number = FlightNumber { end, serial: self.next_serial };
        self.next_serial += 1;
        self.claims.extend(tiles.cells().map(|key| (key, number)));
        self.count(&ship, 1);
        self.flights.insert(number, Flight { ship, tiles });
    }

    pub(super) fn remove(&mut self, number: FlightNumber) -> Option<Ship> {
        let Flight { ship, tiles } = self.flights.remove(&number)?;
        for key in tiles.cells() {
            self.claims.remove(&(key, number));
        }
        self.count(&ship, -1);
        Some(ship)
    }

    /// Adds a ship to the totals, or takes it from them.
    fn count(&mut self, ship: &Ship, sign: i64) {
        let phases = &ship.species.phases;
        let known = self.populations.iter().position(|totals| totals.len() == phases.len());
        let at = known.unwrap_or_else(|| {
            self.populations.push(vec![0; phases.len()]);
            self.populations.len() - 1
        });
        let first = (ship.since % ship.species.period()) as usize;
        let (before, from_first) = self.populations[at].split_at_mut(first);
        for (total, phase) in from_first.iter_mut().chain(before).zip(phases) {
            *total = total.wrapping_add_signed(sign * phase.population() as i64);
        }
        let bytes = (Self::BYTES_PER_FLIGHT + ship.species.bytes()) as isize;
        self.bytes = self.bytes.wrapping_add_signed(sign as isize * bytes);
    }

    /// The flights that have claimed a tile.
    pub(super) fn claimants(&self, key: Cell) -> impl Iterator<Item = FlightNumber> + '_ {
        let claims = self.claims.range((key, FlightNumber { end: 0, serial: 0 })..);
        claims.take_while(move |claim| claim.0 == key).map(|claim| claim.1)
    }

    pub(super) fn ship(&self, number: FlightNumber) -> &Ship {
        &self.flights[&number].ship
    }

    /// The flight that ends first, and when.
    pub(super) fn next_to_end(&self) -> Option<(FlightNumber, u64)> {
        self.flights.first_key_value().map(|(&number, _)| (number, number.end))
    }

    fn ships(&self) -> impl Iterator<Item = &Ship> {
        self.flights.values().map(|flight| &flight.ship)
    }

    pub fn len(&self) -> usize {
        self.flights.len()
    }

    #[inline]
    pub fn population(&self, generation: u64) -> u64 {
        self.populations
            .iter()
            .map(|totals| totals[(generation % totals.len() as u64) as usize])
            .sum()
    }

    /// The births since the generation just before.
    pub fn births(&self, generation: u64) -> u64 {
        self.ships().map(|ship| ship.species.births[ship.phase_number(generation - 1)]).sum()
    }

    pub fn bounds(&self, generation: u64) -> Option<Rect> {
        self.ships().map(|ship| ship.bounds(generation)).reduce(Rect::union)
    }

    pub fn words(&self, generation: u64) -> impl Iterator<Item = Word> + '_ {
        self.ships().flat_map(move |ship| ship.words(generation))
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
