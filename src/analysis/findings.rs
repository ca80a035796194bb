//! The results of an analysis: [`Analysis`], and the types that its methods return.

use std::fmt;

use num_integer::gcd;

use super::details::Details;
use crate::model::geometry::Cell;
use crate::model::pattern::{Pattern, RuleLine};

/// What sort of pattern an [`Analysis`] found. A kind prints as it is spelled in JSON, such as
/// `still_life`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A pattern that has no cells, and never will.
    Empty,
    /// A pattern that never changes.
    StillLife,
    /// A pattern that returns to its first generation in the same place, with a period of 2 or
    /// more.
    Oscillator,
    /// A pattern that returns to its first generation in another place.
    Spaceship,
    /// A pattern that dies out or ends as periodic objects, but is not itself one still life,
    /// oscillator or spaceship.
    Settles,
    /// A pattern that gains the same number of cells in each period, as a gun or a puffer does.
    Grows,
    /// A pattern that was not classified before the generations or the work [ran
    /// out](Analysis::ran_out).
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
    /// The analysis reached its [cap](super::Analyzer::cap), which is this many generations.
    Generations(u64),
    /// The analysis reached the limit on [work](crate::Limits::with_max_work).
    Work,
}

/// How much detail an analysis finds. Each level includes the ones before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Depth {
    /// The kind, lifespan, period and displacement. All growth is of the kind [`GrowthKind::Other`]
    /// at this depth, and has no displacement.
    Fate,
    /// Also the census, heat, volatility and apgcode, and what a growing pattern is made of.
    Full,
    /// Also each object with its position.
    EachObject,
}

/// What makes a pattern grow. A kind prints as it is spelled in JSON, such as `gun`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GrowthKind {
    /// A stationary pattern that emits only spaceships.
    Gun,
    /// A moving pattern that leaves still lifes or oscillators behind, and perhaps spaceships too.
    Puffer,
    /// A moving pattern that emits only spaceships.
    Rake,
    /// Any other growth, such as a wickstretcher or two puffers that move apart.
    Other,
}

impl fmt::Display for GrowthKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How a pattern of the kind [`Kind::Grows`] grows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// Whether the pattern is a gun, a puffer, a rake or something else.
    pub kind: GrowthKind,
    /// The number of cells gained in one [period](Analysis::period), averaged over the phases of
    /// what is emitted.
    pub cells_per_period: f64,
    /// The objects that are added in each period. `None` if the growth was not resolved into
    /// separate objects, as a stretching wick cannot be.
    pub emits: Option<Vec<Species>>,
    /// How far the gun, puffer or rake moves in one period, as (dx, dy). `None` if none was found,
    /// or there are several with different velocities.
    pub(super) displacement: Option<(i64, i64)>,
}

/// One line of a census: a kind of object, and how many of it there are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Species {
    /// The object's canonical apgcode. `None` for an object that cannot exist on the plane, such as
    /// a ring round a torus.
    pub apgcode: Option<String>,
    /// The object's usual name, such as `block`, if it is a common one. Objects with no apgcode are
    /// named `unidentified`, or `active` if they are not periodic.
    pub name: Option<&'static str>,
    /// The number of objects of this kind.
    pub count: u64,
}

/// One object of a settled pattern, as it is in the generation in which the pattern settles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Object {
    /// The object's canonical apgcode. It is empty for a group of cells that is named `active`.
    pub apgcode: String,
    /// The object's usual name, such as `block`, if it is a common one.
    pub name: Option<&'static str>,
    /// The top-left corner of the object's bounding box.
    pub corner: Cell,
    /// How far the object moves in one period, as (dx, dy) in cells.
    pub displacement: (i64, i64),
    /// The object's period in generations, which is 1 for a still life, and 0 for an `active` group.
    pub period: u64,
}

/// What a pattern does in the long run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fate {
    /// The pattern is periodic from generation `lifespan` on. For a still life, an oscillator or a
    /// spaceship, the lifespan is 0.
    Settles {
        lifespan: u64,
        period: u64,
        /// How far the remains move in one period. `None` if their parts have different velocities.
        displacement: Option<(i64, i64)>,
        /// The least and the greatest population over one period.
        populations: (u128, u128),
        census: Option<Vec<Species>>,
        objects: Option<Vec<Object>>,
    },
    /// The pattern gains the same number of cells every `period` generations, for ever.
    Grows {
        period: u64,
        growth: Growth,
        census: Option<Vec<Species>>,
    },
    /// The pattern is periodic from the start, and anything more would cost too much to find.
    Recurs {
        period: u64,
        displacement: (i64, i64),
    },
    Unknown(Undecided),
}

/// How far an analysis got before it gave up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Undecided {
    pub ran_out: RanOut,
    /// The last generation that was run, and its population.
    pub last: Option<(u64, u128)>,
    pub growth_exponent: Option<f64>,
}

impl From<RanOut> for Undecided {
    fn from(ran_out: RanOut) -> Self {
        Self { ran_out, last: None, growth_exponent: None }
    }
}

/// What a pattern is and what it becomes, as [`Pattern::analyze`] finds it.
///
/// Generations are counted from the pattern as it was given. A method returns `None` if its figure
/// does not apply to this kind of pattern. An analysis prints as a few lines of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    pub(super) caption: Caption,
    population: u128,
    /// The generation number that the pattern had when it was given.
    generation: u64,
    fate: Fate,
    pub(super) heat: Option<f64>,
    pub(super) volatility: Option<f64>,
    pub(super) apgcode: Option<String>,
    pub(super) details: Option<Box<Details>>,
    /// The census and the objects of the pattern as it was given, if those were asked for.
    pub(super) now: Option<(Vec<Species>, Vec<Object>)>,
}

/// What a report says about the pattern that was analyzed. It plays no part in comparing two
/// analyses.
#[derive(Clone, Debug)]
pub(super) struct Caption {
    pub name: Option<String>,
    pub rule: RuleLine,
}

impl PartialEq for Caption {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Analysis {
    pub(super) fn new(pattern: &Pattern, fate: Fate) -> Self {
        Self {
            caption: Caption { name: pattern.name.clone(), rule: pattern.rule_line.clone() },
            population: pattern.population(),
            generation: pattern.generation,
            fate,
            heat: None,
            volatility: None,
            apgcode: None,
            details: None,
            now: None,
        }
    }

    /// The population of the pattern as it was given.
    pub fn population(&self) -> u128 {
        self.population
    }

    /// Whether the pattern is a still life, an oscillator or a spaceship, or else settles or grows.
    pub fn kind(&self) -> Kind {
        match (&self.fate, self.displacement()) {
            (Fate::Unknown(_), _) => Kind::Unknown,
            (Fate::Grows { .. }, _) => Kind::Grows,
            (_, None) => Kind::Settles,
            _ if self.period() == Some(1) && self.population == 0 => Kind::Empty,
            (_, Some((0, 0))) if self.period() == Some(1) => Kind::StillLife,
            (_, Some((0, 0))) => Kind::Oscillator,
            _ => Kind::Spaceship,
        }
    }

    /// Which limit stopped the analysis, if the kind is [`Kind::Unknown`].
    pub fn ran_out(&self) -> Option<RanOut> {
        Some(self.undecided()?.ran_out)
    }

    fn undecided(&self) -> Option<Undecided> {
        let Fate::Unknown(undecided) = self.fate else { return None };
        Some(undecided)
    }

    /// The generation at which the analysis gave up, if the kind is [`Kind::Unknown`].
    pub fn reached(&self) -> Option<u64> {
        Some(self.undecided()?.last?.0)
    }

    /// The population in the generation that was [reached](Self::reached).
    pub fn last_population(&self) -> Option<u128> {
        Some(self.undecided()?.last?.1)
    }

    /// For a pattern of unknown kind on the plane, an estimate of the power of the generation with which its
    /// population grows: about 2 for a breeder. It is the slope of log population against log generation over
    /// the last three quarters of the run.
    pub fn growth_exponent(&self) -> Option<f64> {
        self.undecided()?.growth_exponent
    }

    /// Whether the kind is unknown, and the population was growing faster than a gun's or a puffer's does. More
    /// generations or work are then unlikely to classify the pattern. It takes 10,000 cells to say so, since
    /// anything small may grow that fast for a while.
    pub fn outgrows_guns(&self) -> bool {
        self.growth_exponent() >= Some(1.2) && self.last_population() >= Some(10_000)
    }

    /// The period in generations of the pattern, of what remains once it has settled, or of its
    /// growth. A pattern that dies out has period 1. `None` if the kind is unknown.
    pub fn period(&self) -> Option<u64> {
        let (Fate::Settles { period, .. }
        | Fate::Recurs { period, .. }
        | Fate::Grows { period, .. }) = self.fate
        else {
            return None;
        };
        Some(period)
    }

    /// How far the pattern moves in one period, as (dx, dy) in cells. For a growing pattern, this
    /// is how far its gun, puffer or rake moves. `None` for a pattern that takes time to settle, or
    /// whose parts have different velocities.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        match &self.fate {
            Fate::Settles { lifespan: 0, displacement, .. } => *displacement,
            Fate::Recurs { displacement, .. } => Some(*displacement),
            _ => self.growth()?.displacement,
        }
    }

    /// The speed of a spaceship, puffer or rake, such as `c/4 diagonal`, `2c/7 orthogonal` or
    /// `(2,1)c/6`.
    pub fn speed(&self) -> Option<String> {
        speed(self.displacement()?, self.period()?)
    }

    /// The mean number of births and deaths in a generation, for a still life, oscillator or
    /// spaceship. It is left out, with the volatility, if it would take more work than the limit.
    pub fn heat(&self) -> Option<f64> {
        self.heat
    }

    /// The fraction of a still life's or oscillator's cells that are in its rotor: of the cells
    /// that are ever alive, those that are not always alive.
    pub fn volatility(&self) -> Option<f64> {
        self.volatility
    }

    /// The apgcode of a still life, oscillator or spaceship, such as `xq4_153`. This is Catagolue's
    /// name for it, which is the same in every phase, position and orientation.
    pub fn apgcode(&self) -> Option<&str> {
        self.apgcode.as_deref()
    }

    /// The number of generations until the pattern has settled, which is 0 if it is periodic from
    /// the start. `None` if it grows or its kind is unknown.
    pub fn lifespan(&self) -> Option<u64> {
        match self.fate {
            Fate::Settles { lifespan, .. } => Some(lifespan),
            Fate::Recurs { .. } => Some(0),
            _ => None,
        }
    }

    /// The least and the greatest population over one period, once the pattern has settled.
    pub fn final_population(&self) -> Option<(u128, u128)> {
        let Fate::Settles { populations, .. } = self.fate else { return None };
        Some(populations)
    }

    /// The generation number at which the pattern has settled: the number that it had when it was
    /// given, plus its [lifespan](Self::lifespan).
    pub fn settles_at(&self) -> Option<u128> {
        Some(u128::from(self.generation) + u128::from(self.lifespan()?))
    }

    /// The objects that remain, commonest first. A gun or puffer and all its output count as one
    /// object.
    ///
    /// `None` if no census could be taken: the kind is unknown, the growth was not resolved into
    /// objects, the grid is infinite in just one direction, or it is finite and the rule has B0. A giant
    /// oscillator or spaceship has none either, nor a final population, if those would take more work than
    /// the limit.
    ///
    /// With [`Analyzer::now`](super::Analyzer::now), this is the census of the pattern as it was given.
    pub fn census(&self) -> Option<&[Species]> {
        if let Some((census, _)) = &self.now {
            return Some(census);
        }
        let (Fate::Settles { census, .. } | Fate::Grows { census, .. }) = &self.fate else {
            return None;
        };
        census.as_deref()
    }

    /// How the pattern grows, if the kind is [`Kind::Grows`].
    pub fn growth(&self) -> Option<&Growth> {
        let Fate::Grows { growth, .. } = &self.fate else { return None };
        Some(growth)
    }

    /// Each object of the settled pattern, ordered by the row and then the column of its corner.
    /// `None` unless the list was requested with [`Analyzer::objects`](super::Analyzer::objects).
    /// With [`Analyzer::now`](super::Analyzer::now), these are the objects of the pattern as it was given.
    pub fn objects(&self) -> Option<&[Object]> {
        if let Some((_, objects)) = &self.now {
            return Some(objects);
        }
        let Fate::Settles { objects, .. } = &self.fate else { return None };
        objects.as_deref()
    }

    /// The speed of the spaceship, puffer or rake with this `apgcode` in the census. The objects must have
    /// been listed.
    pub(crate) fn speed_of(&self, apgcode: &str) -> Option<String> {
        let Some(objects) = self.objects() else {
            return self.speed().filter(|_| apgcode.starts_with("yl"));
        };
        let object = objects.iter().find(|object| object.apgcode == apgcode)?;
        speed(object.displacement, object.period)
    }

    /// The further figures, if they were requested with
    /// [`Analyzer::details`](super::Analyzer::details).
    pub fn details(&self) -> Option<&Details> {
        self.details.as_deref()
    }
}

/// The speed of something that moves by `displacement` in each `period`, or `None` if it does not move.
fn speed(displacement: (i64, i64), period: u64) -> Option<String> {
    let (dx, dy) = Some(displacement).filter(|&step| step != (0, 0))?;
    let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
    let divisor = gcd(gcd(dx, dy), period);
    let (far, near) = (dx.max(dy) / divisor, dx.min(dy) / divisor);
    let period = period / divisor;
    let cells = if far == 1 { String::new() } else { far.to_string() };
    let per = if period == 1 { String::new() } else { format!("/{period}") };
    Some(match near {
        0 => format!("{cells}c{per} orthogonal"),
        _ if near == far => format!("{cells}c{per} diagonal"),
        _ => format!("({far},{near})c{per}"),
    })
}
