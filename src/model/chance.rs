//! [`Chance`]: asynchronous updates and noise, and the random draws that decide them.
//!
//! No generator carries a state from one draw to the next. A draw is a hash of where and when it is
//! made, so it is the same in any engine, on any thread, and after any interruption. Users store
//! seeds, so nothing here may ever change.

use std::fmt;

use super::soup::Density;

/// What SplitMix64 adds to its state for each output.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// Makes a simulation random: each generation follows the rule only in part.
///
/// In each generation, each cell takes the rule's answer with the probability
/// [`alpha`](Self::alpha), and otherwise keeps its state. All cells read the old grid. Then each is
/// flipped with the probability [`noise`](Self::noise). The default, with alpha 1 and noise 0, is
/// an ordinary simulation.
///
/// Every draw depends only on the seed, the generation and the cell, and is the same in every
/// release. So two copies of a pattern get the same draws. A pattern that is saved from such a run
/// records its chance, and [goes on under it](crate::Pattern::chance) when it is read again.
///
/// ```
/// use torlife::{Chance, Pattern, Simulation};
///
/// let builder = Simulation::builder().chance(Chance::new(7).alpha("0.5".parse()?));
/// let (mut whole, mut half) = (builder.start(&"3o!".parse()?)?, builder.start(&"3o!".parse()?)?);
/// whole.advance(2)?;
/// half.advance(1)?;
/// let mut resumed = builder.start(&half.pattern()?)?;
/// resumed.advance(1)?;
/// assert_eq!(resumed.pattern()?, whole.pattern()?);
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chance {
    seed: u64,
    pub(crate) alpha: Density,
    pub(crate) noise: Density,
    /// The pattern's index in a batch of [`Boards`](crate::Boards), and otherwise 0.
    pub(crate) board: u64,
}

impl Default for Chance {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Chance {
    /// Creates a `Chance` whose random draws use `seed`. It has no effect until alpha or noise is
    /// set.
    pub fn new(seed: u64) -> Self {
        Self { seed, alpha: Density::FULL, noise: Density::EMPTY, board: 0 }
    }

    /// Sets the probability that a cell is updated by the rule in each generation. Under a rule
    /// with B0, a probability below 1 needs a finite grid.
    #[must_use]
    pub fn alpha(self, alpha: Density) -> Self {
        Self { alpha, ..self }
    }

    /// Sets the probability that a cell is flipped. Anything more than 0 needs a finite grid, and a
    /// rule with two states.
    #[must_use]
    pub fn noise(self, noise: Density) -> Self {
        Self { noise, ..self }
    }

    /// The seed of the draws.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether a simulation would be random: alpha is below 1, or noise is above 0.
    pub fn is_random(&self) -> bool {
        self.alpha != Density::FULL || self.has_noise()
    }

    pub(crate) fn has_noise(&self) -> bool {
        self.noise != Density::EMPTY
    }

    /// The draws of a simulation that starts in `generation`, or `None` if it needs none.
    pub(crate) fn draws_from(&self, generation: u64) -> Option<Draws> {
        self.is_random().then(|| Draws {
            seed: self.seed,
            board: self.board,
            first_generation: generation,
            thresholds: [self.alpha, self.noise].map(Density::threshold),
        })
    }
}

/// Prints as in `alpha=0.5 noise=0 seed=7`, which is how a pattern file records it.
impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "alpha={} noise={} seed={}", self.alpha, self.noise, self.seed)
    }
}

impl Chance {
    /// Parses the form that `Display` prints. Returns `None` if `text` is malformed.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut fields = text.split_whitespace();
        let mut value = |key: &str| fields.next()?.strip_prefix(key);
        let (alpha, noise) = (value("alpha=")?.parse().ok()?, value("noise=")?.parse().ok()?);
        Some(Self::new(value("seed=")?.parse().ok()?).alpha(alpha).noise(noise))
    }
}

/// The draws of one simulation.
#[derive(Clone, Copy)]
pub(crate) struct Draws {
    seed: u64,
    board: u64,
    first_generation: u64,
    /// The numbers that a draw must be below for a cell to be updated, and for it to be flipped.
    thresholds: [u128; 2],
}

impl Draws {
    /// Returns the choice of the cells to update and the choice of the cells to flip, for the step
    /// that follows the simulation's first `steps` steps.
    pub fn after(&self, steps: u64) -> [RandomChoice; 2] {
        let generation = self.first_generation.wrapping_add(steps);
        [0, 1].map(|purpose| RandomChoice {
            key: hash(0, [self.seed, self.board, purpose, generation]),
            threshold: self.thresholds[purpose as usize],
        })
    }

    /// The draws for the board with this index in a batch.
    pub fn for_board(self, board: u64) -> Self {
        Self { board, ..self }
    }

    pub fn has_noise(&self) -> bool {
        self.thresholds[1] > 0
    }

    /// Whether no cell can ever change, since none is updated and none is flipped.
    pub fn is_idle(&self) -> bool {
        self.thresholds == [0, 0]
    }
}

/// One draw for each cell, in one generation. A cell is *chosen* if its draw, a number of 64 bits,
/// is below a threshold.
///
/// The x and y of a cell are counted from the grid's top-left cell, or from 0 along an infinite
/// side. The 64 cells of a row that share x / 64 also share a stream of SplitMix64. Its first output
/// has the highest bit of each of their draws, its second the next bit, and so on.
#[derive(Clone, Copy)]
pub(crate) struct RandomChoice {
    key: u64,
    threshold: u128,
}

impl RandomChoice {
    /// The stream for the cells from `64 * column` on, in row `y`.
    #[inline(always)]
    fn stream(&self, column: i64, y: i64) -> impl Iterator<Item = u64> {
        let seed = hash(self.key, [y as u64, column as u64]);
        (0..64).map(move |at: u64| split_mix(seed.wrapping_add(at.wrapping_mul(GOLDEN_GAMMA))))
    }

    /// Whether the cell at `x`, `y` is chosen. This is the reference definition, which
    /// [`Self::choose_among`] computes for 64 cells at once.
    pub fn chooses(&self, x: i64, y: i64) -> bool {
        let bits = self.stream(x.div_euclid(64), y).map(|word| word >> x.rem_euclid(64) & 1);
        u128::from(bits.fold(0, |draw, bit| draw << 1 | bit)) < self.threshold
    }

    /// Those of `cells` that are chosen, where bit 0 is the cell at `64 * column`, `y`.
    ///
    /// It compares all their draws with the threshold at once, from the highest bit down. Each bit
    /// decides half of the cells that are left, so about seven bits decide a whole word.
    #[inline(always)]
    pub fn choose_among(&self, cells: u64, column: i64, y: i64) -> u64 {
        let Ok(mut threshold) = u64::try_from(self.threshold) else { return cells };
        if threshold == 0 || cells == 0 {
            return 0;
        }
        let (mut chosen, mut undecided) = (0, cells);
        for bits in self.stream(column, y) {
            let ones = (threshold as i64 >> 63) as u64;
            chosen |= undecided & ones & !bits;
            undecided &= !(ones ^ bits);
            threshold <<= 1;
            if threshold == 0 || undecided == 0 {
                break;
            }
        }
        chosen
    }
}

/// The first output of the generator SplitMix64, when it is seeded with `state`.
#[inline(always)]
fn split_mix(state: u64) -> u64 {
    let mixed = state.wrapping_add(GOLDEN_GAMMA);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

/// Mixes each of `numbers` in turn into the hash `start`.
#[inline(always)]
fn hash<const N: usize>(start: u64, numbers: [u64; N]) -> u64 {
    numbers.into_iter().fold(start, |hash, number| split_mix(hash ^ number))
}
