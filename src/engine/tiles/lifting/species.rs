//! Telling whether a small island of cells is a spaceship, by running it alone.

use std::sync::Arc;

use crate::HashMap;
use crate::model::cells::{Word, bounds_of_rows, set_bits};
use crate::model::geometry::{Cell, Rect};
use crate::model::rule::Rule;

/// With a margin for its next generation, a row of this many cells fits in a word.
pub(super) const LONGEST_SIDE: u128 = 60;

/// Anything larger or slower is left on the tiles. Ships that arise by themselves are well within
/// both, and each doubling makes a failed trial cost twice as much.
const MOST_CELLS: u64 = 100;
const LONGEST_PERIOD: usize = 64;

/// The catalogue starts afresh at this size.
const MOST_BYTES: usize = 1 << 18;

/// Some live cells, as the rows of the box round them.
#[derive(Clone)]
pub(super) struct Island {
    pub bounds: Rect,
    rows: Vec<u64>,
}

impl Island {
    /// From at most 64 rows that start at `corner`. `None` if they are empty or too large.
    pub fn new(corner: Cell, rows: &[u64]) -> Option<Self> {
        let [(left, top), (right, bottom)] = bounds_of_rows(rows.iter().copied())?;
        let bounds = Rect { min: corner.offset(left, top), max: corner.offset(right, bottom) };
        let rows = rows[top as usize..=bottom as usize].iter().map(|row| row >> left).collect();
        let island = Self { bounds, rows };
        let is_small = bounds.width().max(bounds.height()) <= LONGEST_SIDE;
        (is_small && island.population() <= MOST_CELLS).then_some(island)
    }

    pub fn population(&self) -> u64 {
        self.rows.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    /// Its cells, if its coordinates count from `origin`.
    pub fn words(&self, origin: Cell) -> impl Iterator<Item = Word> + '_ {
        let corner = origin.offset(self.bounds.min.x, self.bounds.min.y);
        self.rows.iter().zip(0..).map(move |(&bits, y)| Word { start: corner.offset(0, y), bits })
    }

    /// Its next generation, and the births that make it.
    fn next(&self, rule: &Rule) -> Option<(Self, u64)> {
        let framed: Vec<u64> = [&[0; 2], &self.rows[..], &[0; 2]].concat();
        let mut rows = Vec::with_capacity(framed.len());
        let mut births = 0;
        for three in framed.windows(3) {
            let three = [three[0] << 2, three[1] << 2, three[2] << 2];
            let any = three[0] | three[1] | three[2];
            let lives = |&x: &usize| {
                let west_first = |row: u64| ((row >> (x - 1)) as u16).reverse_bits() >> 13;
                rule.lives(three.into_iter().fold(0, |cells, row| cells << 3 | west_first(row)))
            };
            let row =
                set_bits(any << 1 | any | any >> 1).filter(lives).map(|x| 1 << x).sum::<u64>();
            births += u64::from((row & !three[1]).count_ones());
            rows.push(row);
        }
        Some((Self::new(self.bounds.min.offset(-2, -1), &rows)?, births))
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.rows[..]) + 32
    }
}

/// One period of a spaceship. Coordinates count from the corner of its first phase.
pub(super) struct Species {
    pub phases: Vec<Island>,
    /// The births that lead from each phase to the next.
    pub births: Vec<u64>,
    pub displacement: Cell,
    /// The box round every phase, and round the first when it has moved.
    pub hull: Rect,
}

impl Species {
    /// `None` if the island is not seen to move. `work` grows by about the steps that this took.
    fn of(island: &Island, rule: &Rule, work: &mut u64) -> Option<Self> {
        let mut phases = vec![Island::new(Cell::default(), &island.rows)?];
        let mut births = Vec::new();
        let mut hull = phases[0].bounds;
        while phases.len() <= LONGEST_PERIOD {
            let (next, born) = phases.last()?.next(rule)?;
            *work += 2 + next.population() / 4;
            births.push(born);
            hull = hull.union(next.bounds);
            if next.rows == island.rows {
                let displacement = next.bounds.min;
                let moves = displacement != Cell::default();
                return moves.then_some(Self { phases, births, displacement, hull });
            }
            phases.push(next);
        }
        None
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    /// The cells that it goes in a period, along the axis that it favours.
    pub fn stride(&self) -> i64 {
        self.displacement.x.abs().max(self.displacement.y.abs())
    }

    pub fn has_velocity_of(&self, other: &Self) -> bool {
        let scaled = |Cell { x, y }, period: u64| (x * period as i64, y * period as i64);
        scaled(self.displacement, other.period()) == scaled(other.displacement, self.period())
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.phases.iter().map(Island::bytes).sum::<usize>()
    }
}

/// What is known of the shapes that islands have had.
///
/// A spaceship has few shapes and keeps them, while debris seldom repeats one. So a shape is run
/// only when it is seen for the second time.
#[derive(Clone, Default)]
pub(super) struct Catalogue {
    verdicts: HashMap<Vec<u64>, Verdict>,
    bytes: usize,
}

#[derive(Clone)]
enum Verdict {
    SeenOnce,
    Run(Option<Arc<Species>>),
}

impl Catalogue {
    /// The spaceship whose first phase has the island's shape, if that is known.
    pub fn identify(
        &mut self,
        island: &Island,
        rule: &Rule,
        work: &mut u64,
    ) -> Option<Arc<Species>> {
        if self.bytes > MOST_BYTES {
            *self = Self::default();
        }
        match self.verdicts.get_mut(&island.rows) {
            Some(Verdict::Run(species)) => species.clone(),
            Some(verdict) => {
                let species = Species::of(island, rule, work).map(Arc::new);
                self.bytes += species.as_ref().map_or(0, |species| species.bytes());
                *verdict = Verdict::Run(species.clone());
                species
            }
            None => {
                self.bytes += island.bytes();
                self.verdicts.insert(island.rows.clone(), Verdict::SeenOnce);
                None
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
