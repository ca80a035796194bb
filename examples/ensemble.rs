//! How long random soups live, by the size of their torus and their density.

use torlife::Topology;
use torlife::survey::Ensemble;

fn main() -> torlife::Result<()> {
    let grids = [Topology::torus(16, 16)?, Topology::torus(32, 32)?];
    let densities = ["20%".parse()?, "37.5%".parse()?, "60%".parse()?];
    for row in Ensemble::new(grids, densities, 0..1000).tables()?.summary {
        let (side, density) = (row.group.width, row.group.density);
        let lifespan = row.lifespan_mean.unwrap_or(f64::NAN);
        println!("{side}x{side} at {density}: {lifespan:.0} generations on average");
    }
    Ok(())
}
