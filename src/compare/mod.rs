//! Telling whether two patterns are the same, and finding one within another.
//!
//! A [`Comparison`] says how two patterns differ. A [`Needle`] is a pattern to find, remove or
//! replace in a larger one, the *haystack*.
//!
//! ```
//! use torlife::compare::{Comparison, Needle};
//! use torlife::{Limits, Pattern};
//!
//! let limits = Limits::default();
//! let glider = Pattern::builtin("glider").unwrap();
//! let later = glider.advanced(7, &limits)?;
//! assert!(Comparison::new().ignore_position().ignore_phase().compare(&glider, &later)?.is_none());
//!
//! let ash = Pattern::builtin("r-pentomino").unwrap().advanced(1103, &limits)?;
//! let needle = Needle::new(&glider, &limits)?;
//! assert_eq!(needle.find_in(&ash)?.len(), 6);
//! assert_eq!(needle.remove_from(ash)?.population(), 116 - 6 * 5);
//! # Ok::<(), torlife::Error>(())
//! ```

mod comparison;
pub(crate) mod description;
mod matches;
mod needle;
mod shift;
mod template;

pub use comparison::{Comparison, Difference};
pub use matches::Match;
pub use needle::Needle;

use crate::analysis::Analyzer;
use crate::engine::simulation::Simulation;
use crate::model::pattern::Pattern;
use crate::support::error::{Limit, Result};
use crate::support::limits::Limits;

/// The longest period that is looked for, in generations. A pattern that has not recurred by then
/// is treated as having a single phase.
const LONGEST_PERIOD: u64 = 1 << 16;

/// A copy of `pattern`, which takes the rule of `other` if it names none of its own.
fn under_rule_of(pattern: &Pattern, other: &Pattern) -> Pattern {
    if pattern.is_rule_assumed { pattern.clone().with_rule_of(other) } else { pattern.clone() }
}

/// Yields each phase of `pattern`, starting with the pattern itself. It yields only that if the
/// pattern is not periodic from the start, is left to chance, cannot be simulated, or takes too much
/// work to analyze.
pub(crate) fn phases(
    pattern: &Pattern,
    limits: &Limits,
) -> Result<impl Iterator<Item = Result<Pattern>> + use<>> {
    let blank = Pattern { cells: Default::default(), ..pattern.clone() };
    let can_run = !pattern.chance().is_random()
        && Simulation::builder().limits(Limits::none()).simulator(&blank).is_ok();
    let analyzer = Analyzer::new().cap(LONGEST_PERIOD).limits(limits.clone());
    let period = match can_run.then(|| analyzer.fate(pattern)).transpose() {
        Err(error) if error.limit() == Some(Limit::Work) => None,
        fate => fate?.filter(|fate| fate.lifespan() == Some(0)).and_then(|fate| fate.period()),
    };
    let start = || Simulation::builder().limits(limits.clone()).start(pattern);
    let later = period.map(|period| Ok::<_, crate::Error>((start()?, period))).transpose()?;
    let later = later.into_iter().flat_map(|(mut simulation, period)| {
        (1..period).map(move |_| simulation.advance(1).and_then(|()| simulation.pattern()))
    });
    Ok([Ok(pattern.clone())].into_iter().chain(later))
}
