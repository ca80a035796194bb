//! Runs the acorn until it first has 500 cells, and saves that generation as `grown.rle`.

use std::ops::ControlFlow;

use torlife::run::{Observer, Outputs, Run, Sample};
use torlife::{Pattern, Result};

struct UntilLarge {
    population: u128,
}

impl Observer for UntilLarge {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        let is_large = sample.population() >= self.population;
        Ok(if is_large { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

fn main() -> Result<()> {
    let acorn: Pattern = "bo$3bo$2o2b3o!".parse()?;
    let outcome = Run::new(acorn)
        .generations(5206)
        .outputs(Outputs::new().pattern("grown.rle"))
        .observer(&mut UntilLarge { population: 500 })
        .execute()?;
    println!("{} cells in generation {}", outcome.population(), outcome.generation());
    Ok(())
}
