//! The options `--alpha` and `--noise`, which leave each generation of `run` and `watch` partly to
//! chance.

use clap::Args;
use torlife::{Chance, Density, Engine};

use crate::world::{Source, WorldOptions};
use crate::{Context, random_seed, values};

#[derive(Args)]
#[command(next_help_heading = "Chance")]
pub struct ChanceOptions {
    /// Update asynchronously: in each generation a cell follows the rule with this probability, and
    /// otherwise keeps its state. --seed makes the run repeatable [default: 1]
    #[arg(long, value_name = "P", allow_negative_numbers = true, value_parser = values::probability)]
    alpha: Option<Density>,

    /// Flip each cell with this probability after each generation. This needs a finite grid and a
    /// rule with two states [default: 0]
    #[arg(long, value_name = "P", allow_negative_numbers = true, value_parser = values::probability)]
    noise: Option<Density>,
}

impl ChanceOptions {
    fn with_seed(&self, seed: u64) -> Chance {
        let chance = self.alpha.into_iter().fold(Chance::new(seed), Chance::alpha);
        self.noise.into_iter().fold(chance, Chance::noise)
    }

    /// Takes note that chance uses `--seed`, and warns if it overrules `engine`. Call this before the
    /// world's options warn that the seed is idle.
    pub fn warn_of_idle_options(&self, engine: Engine, context: &Context) {
        let is_random = self.with_seed(0).is_random();
        if self.alpha.or(self.noise).is_some() {
            context.record_use(true, "seed", "");
        }
        warn_if_engine_is_overruled(engine, is_random, context);
    }

    /// The chance that the options ask for. Its seed is that of the soup from `source`, or else that
    /// of `--seed`, or else is drawn. It is noted in `source`, so that it is reported.
    pub fn chance(&self, world: &WorldOptions, source: &mut Source) -> Chance {
        if !self.with_seed(0).is_random() {
            return Chance::default();
        }
        self.with_seed(*source.seed.get_or_insert_with(|| world.seed.unwrap_or_else(random_seed)))
    }
}

/// Warns that HashLife, which can only leap, is not used for a run that `is_random`.
pub fn warn_if_engine_is_overruled(engine: Engine, is_random: bool, context: &Context) {
    let is_overruled = is_random && engine == Engine::HashLife;
    context.warn_unless(!is_overruled, &["engine"], "as hashlife with --alpha or --noise");
}
