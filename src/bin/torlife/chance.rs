//! The options `--alpha` and `--noise`, which leave each generation partly to chance, or replace the
//! chance that a saved pattern records.

use clap::Args;
use torlife::{Chance, Density, Engine, Pattern, Warning};

use crate::idle::Need;
use crate::world::{Source, WorldOptions};
use crate::{Context, random_seed, values};

#[derive(Args)]
#[command(next_help_heading = "Chance")]
pub struct ChanceOptions {
    /// Update asynchronously: in each generation a cell follows the rule with this probability, and
    /// otherwise keeps its state. --seed makes the run repeatable [default: the file's, else 1]
    #[arg(long, value_name = "P", allow_negative_numbers = true, value_parser = values::probability)]
    alpha: Option<Density>,

    /// Flip each cell with this probability after each generation. This needs a finite grid and a
    /// rule with two states [default: the file's, else 0]
    #[arg(long, value_name = "P", allow_negative_numbers = true, value_parser = values::probability)]
    noise: Option<Density>,
}

impl ChanceOptions {
    /// Returns `pattern` under its own chance, with the options in place of what its file records.
    /// Also returns a warning that says what is taken from the file, if anything is.
    ///
    /// The seed is that of the soup from `source`, or else that of `--seed` or of the file, or else
    /// is drawn. It is noted in `source`, so that it is reported.
    pub fn apply(
        &self,
        pattern: Pattern,
        world: &WorldOptions,
        source: &mut Source,
        context: &Context,
    ) -> (Pattern, Option<Warning>) {
        let seed = source.seed.or(world.seed);
        let (chance, warning) = pattern.chance_for_run((self.alpha, self.noise), seed, random_seed);
        if chance.is_random() || self.alpha.or(self.noise).is_some() {
            context.record_use(Need::RandomChoice, || true);
        }
        if chance.is_random() {
            source.seed = Some(chance.seed());
        }
        (pattern.with_chance(chance), warning)
    }

    /// Each option that was given, as a plot's title names it.
    pub fn in_words(&self) -> impl Iterator<Item = String> {
        let options = [("alpha", self.alpha), ("noise", self.noise)];
        options.into_iter().filter_map(|(name, value)| Some(format!("{name} {}", value?)))
    }

    /// As [`Self::apply`], for a pattern that is about to be run on `engine`. It prints any
    /// warnings, and also returns the chance.
    pub fn apply_to_run(
        &self,
        pattern: Pattern,
        (world, engine): (&WorldOptions, Engine),
        source: &mut Source,
        context: &Context,
    ) -> (Pattern, Chance) {
        let (pattern, warning) = self.apply(pattern, world, source, context);
        context.console.warn_about(&source.label, warning.as_slice());
        let chance = pattern.chance();
        warn_if_engine_is_overruled(engine, chance.is_random(), context);
        (pattern, chance)
    }
}

/// Warns that HashLife, which can only leap, is not used for a run that `is_random`.
pub fn warn_if_engine_is_overruled(engine: Engine, is_random: bool, context: &Context) {
    let is_overruled = is_random && engine == Engine::HashLife;
    context.warn_unless(Need::UsableEngine, !is_overruled);
}
