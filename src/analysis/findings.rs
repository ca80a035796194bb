//! What an analysis found.

use std::fmt;

use num_integer::gcd;

use super::census::Species;
use crate::model::geometry::Cell;
use crate::model::pattern::Pattern;

/// What a pattern is. It prints as in JSON: `still_life`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It has no cells, and never will.
    Empty,
    /// It never changes.
    StillLife,
    /// It comes back in the same place.
    Oscillator,
    /// It comes back in another place.
    Spaceship,
    /// It becomes periodic objects, or dies.
    Settles,
    /// It gains the same number of cells in each period, as a gun or a puffer does.
    Grows,
    /// It was none of these before something [ran out](Analysis::ran_out).
    Unknown,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Empty => "empty",
            Self::StillLife => "still_life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Settles => "settles",
            Self::Grows => "grows",
            Self::Unknown => "unknown",
        })
    }
}

/// Why a pattern's kind is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RanOut {
    /// The [cap](super::Analyzer::cap), of this many generations.
    Generations(u64),
    /// The limit on [work](crate::Limits::with_max_work).
    Work,
}

/// Whether to find only what ends a run or closes a loop, or also all that describes the pattern.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Depth {
    Fate,
    Full,
    EachObject,
}

/// What does the growing. It prints as in JSON: `gun`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GrowthKind {
    /// It stays in place, and emits spaceships.
    Gun,
    /// It moves, and leaves something behind that stays there.
    Puffer,
    /// It moves, and emits only spaceships.
    Rake,
    /// Anything else, such as a stretching wick or engines that part.
    Other,
}

impl fmt::Display for GrowthKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How a pattern grows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// What does the growing.
    pub kind: GrowthKind,
    /// The cells gained in a period, averaged over the phases of what is emitted.
    pub cells_per_period: f64,
    /// The objects that are added in a period, if that is what is added.
    pub emits: Option<Vec<Species>>,
    pub(super) displacement: Option<(i64, i64)>,
}

/// One object, as it is at the lifespan.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Object {
    /// Its canonical code.
    pub apgcode: String,
    /// Its usual name, if it is common.
    pub name: Option<&'static str>,
    /// The top-left corner of its box.
    pub corner: Cell,
    /// How far it moves in a period.
    pub displacement: (i64, i64),
    /// Its period.
    pub period: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fate {
    Settles {
        lifespan: u64,
        period: u64,
        /// How far what remains moves in a period, if it all moves together.
        displacement: Option<(i64, i64)>,
        /// The least and the greatest over a period.
        populations: (u128, u128),
        census: Option<Vec<Species>>,
        objects: Option<Vec<Object>>,
    },
    Grows {
        period: u64,
        growth: Growth,
        census: Option<Vec<Species>>,
    },
    Unknown(RanOut),
}

/// What a pattern is and what it becomes. Generations are counted from the pattern's own, and what
/// does not apply is `None`. It prints as a few lines of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    population: u128,
    generation: u64,
    fate: Fate,
    pub(super) heat: Option<f64>,
    pub(super) volatility: Option<f64>,
    pub(super) apgcode: Option<String>,
}

impl Analysis {
    pub(super) fn new(pattern: &Pattern, fate: Fate) -> Self {
        Self {
            population: pattern.population(),
            generation: pattern.generation,
            fate,
            heat: None,
            volatility: None,
            apgcode: None,
        }
    }

    /// The live cells at the start.
    pub fn population(&self) -> u128 {
        self.population
    }

    /// What the pattern is.
    pub fn kind(&self) -> Kind {
        match (&self.fate, self.displacement()) {
            (Fate::Unknown(_), _) => Kind::Unknown,
            (Fate::Grows { .. }, _) => Kind::Grows,
            (_, None) => Kind::Settles,
            (Fate::Settles { period: 1, .. }, _) if self.population == 0 => Kind::Empty,
            (Fate::Settles { period: 1, .. }, Some((0, 0))) => Kind::StillLife,
            (_, Some((0, 0))) => Kind::Oscillator,
            _ => Kind::Spaceship,
        }
    }

    /// What ran out, if the kind is unknown.
    pub fn ran_out(&self) -> Option<RanOut> {
        let Fate::Unknown(ran_out) = self.fate else { return None };
        Some(ran_out)
    }

    /// The period of the pattern, of what remains of it, or of its growth. It is 1 if all dies.
    pub fn period(&self) -> Option<u64> {
        let (Fate::Settles { period, .. } | Fate::Grows { period, .. }) = self.fate else {
            return None;
        };
        Some(period)
    }

    /// How far a pattern that is periodic from the start, or the engine of one that grows, moves in
    /// one period.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        match &self.fate {
            Fate::Settles { lifespan: 0, displacement, .. } => *displacement,
            _ => self.growth()?.displacement,
        }
    }

    /// A spaceship's or an engine's speed, as in `c/4 diagonal`, `2c/7 orthogonal` or `(2,1)c/6`.
    pub fn speed(&self) -> Option<String> {
        let (dx, dy) = self.displacement().filter(|&step| step != (0, 0))?;
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        let divisor = gcd(gcd(dx, dy), self.period()?);
        let (far, near) = (dx.max(dy) / divisor, dx.min(dy) / divisor);
        let period = self.period()? / divisor;
        let cells = if far == 1 { String::new() } else { far.to_string() };
        let per = if period == 1 { String::new() } else { format!("/{period}") };
        Some(match near {
            0 => format!("{cells}c{per} orthogonal"),
            _ if near == far => format!("{cells}c{per} diagonal"),
            _ => format!("({far},{near})c{per}"),
        })
    }

    /// The mean number of cells that change in a generation.
    pub fn heat(&self) -> Option<f64> {
        self.heat
    }

    /// Of the cells that are ever alive, the share that are not always alive.
    pub fn volatility(&self) -> Option<f64> {
        self.volatility
    }

    /// Catagolue's name for the pattern, which is the same in every phase, place and orientation.
    pub fn apgcode(&self) -> Option<&str> {
        self.apgcode.as_deref()
    }

    /// The generations until it has settled.
    pub fn lifespan(&self) -> Option<u64> {
        let Fate::Settles { lifespan, .. } = self.fate else { return None };
        Some(lifespan)
    }

    /// The least and the greatest population over one final period.
    pub fn final_population(&self) -> Option<(u128, u128)> {
        let Fate::Settles { populations, .. } = self.fate else { return None };
        Some(populations)
    }

    /// The number of the generation in which it has settled, counted as the pattern counts its own.
    pub fn settles_at(&self) -> Option<u128> {
        Some(u128::from(self.generation) + u128::from(self.lifespan()?))
    }

    /// The objects that remain, commonest first. A growing engine and all its output are one.
    pub fn census(&self) -> Option<&[Species]> {
        let (Fate::Settles { census, .. } | Fate::Grows { census, .. }) = &self.fate else {
            return None;
        };
        census.as_deref()
    }

    /// How it grows.
    pub fn growth(&self) -> Option<&Growth> {
        let Fate::Grows { growth, .. } = &self.fate else { return None };
        Some(growth)
    }

    /// Each object at the lifespan in reading order, if they were [asked
    /// for](super::Analyzer::objects).
    pub fn objects(&self) -> Option<&[Object]> {
        let Fate::Settles { objects, .. } = &self.fate else { return None };
        objects.as_deref()
    }
}
