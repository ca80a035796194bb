//! What decides a pattern's future besides its cells, its rule and its grid: the chance of the run
//! that it was saved from, and the parity of its generation under a rule whose background flashes.

use super::Pattern;
use crate::model::chance::Chance;
use crate::model::soup::Density;
use crate::support::error::{Error, Remedy, Result};
use crate::support::warning::{Warning, WarningKind};

impl Pattern {
    /// The random settings that a run of this pattern uses, unless the run is given others. They
    /// are the default unless the pattern was read from a file that a run with [`Chance`] wrote, or
    /// they were set with [`Self::with_chance`].
    pub fn chance(&self) -> Chance {
        if self.continues_chance { self.chance } else { Chance::default() }
    }

    /// Returns this pattern with `chance` as the random settings for its runs. A saved file records
    /// them. [`Chance::default`] turns randomness off.
    #[must_use]
    pub fn with_chance(self, chance: Chance) -> Self {
        Self { chance, continues_chance: chance.is_random(), ..self }
    }

    /// Returns the random settings for a run of this pattern: its [own](Self::chance), overridden
    /// by whichever of `alpha`, `noise` and `seed` are given. If neither the caller nor the pattern
    /// has a seed, `draw_seed` supplies one. The warning is present if the run is random and any
    /// setting came from the pattern's file.
    pub fn chance_for_run(
        &self,
        (alpha, noise): (Option<Density>, Option<Density>),
        seed: Option<u64>,
        draw_seed: impl FnOnce() -> u64,
    ) -> (Chance, Option<Warning>) {
        let own = self.chance();
        let given = |seed, others: Chance| {
            let chance = Chance::new(seed).alpha(alpha.unwrap_or(others.alpha));
            chance.noise(noise.unwrap_or(others.noise))
        };
        let own_seed = own.is_random().then(|| own.seed());
        let chance = given(seed.or(own_seed).unwrap_or_else(draw_seed), own);
        let is_all_given = seed.is_some() && chance == given(chance.seed(), Chance::default());
        let warning = (own.is_random() && chance.is_random() && !is_all_given).then(|| {
            let message =
                format!("the run goes on under the chance that was saved with it: {chance}");
            Warning::new(WarningKind::SavedChance, message)
        });
        (chance, warning)
    }

    /// Fails if runs of this pattern are random. This guards jobs that need a deterministic run,
    /// such as finding a period or a census.
    pub(crate) fn check_has_no_chance(&self) -> Result<()> {
        if !self.chance().is_random() {
            return Ok(());
        }
        let message = format!(
            "the pattern was saved from a run with {}, and has no period or census under that",
            self.chance
        );
        Err(Error::input(message).with_remedy(Remedy::TurnOffChance))
    }

    /// Returns the number of generations from the pattern's generation to generation `last`. Fails
    /// if the pattern is already past `last`.
    pub fn generations_until(&self, last: u64) -> Result<u64> {
        last.checked_sub(self.generation).ok_or_else(|| {
            Error::usage(format!(
                "the pattern is in generation {}, which is past {last}",
                self.generation
            ))
        })
    }

    /// Whether the pattern is in an odd generation of a rule whose empty space flashes, on an
    /// infinite grid. Its cells are then the dead ones on a live background, so they are not the
    /// same pattern as those cells in an even generation.
    pub fn is_in_odd_phase(&self) -> bool {
        self.generation % 2 == 1 && self.has_flashing_background()
    }

    /// Whether the grid is infinite, and its empty space is alive in odd generations only.
    pub(crate) fn has_flashing_background(&self) -> bool {
        !self.topology().is_ok_and(|grid| grid.is_finite())
            && self.rule_line.known_rule().is_some_and(|rule| rule.has_flashing_background())
    }
}
