//! Prints the population curve of a pattern file: `cargo run --example curve -- FILE`.

use torlife::{Pattern, Simulation};

fn main() -> torlife::Result<()> {
    let file = std::env::args().nth(1).unwrap_or("patterns/acorn.rle".into());
    let mut life = Simulation::new(&Pattern::open(file)?)?;
    println!("generation,population\n{},{}", life.generation(), life.population());
    life.advance_with(100, |generation, population| println!("{generation},{population}"))
}
