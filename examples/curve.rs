//! Runs a pattern file on a torus, and writes its population curve to `curve.csv`:
//! `cargo run --example curve -- FILE`.

use torlife::run::{Outputs, Run};
use torlife::{Pattern, Topology};

fn main() -> torlife::Result<()> {
    let file = std::env::args().nth(1).unwrap_or("patterns/acorn.rle".into());
    let pattern = Pattern::open(file)?.with_topology(Topology::torus(100, 100)?)?;
    let outcome =
        Run::new(pattern).generations(1000).outputs(Outputs::new().csv("curve.csv")).execute()?;
    println!("{} cells in generation {}", outcome.population(), outcome.generation());
    Ok(())
}
