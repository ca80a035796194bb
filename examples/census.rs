//! Counts what the R-pentomino leaves, and draws its ash in `ash.png`.

use torlife::render::{Style, Theme, View};
use torlife::{Format, Pattern, Rect, Simulation, Writer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pentomino = Pattern::builtin("r-pentomino").ok_or("no such pattern")?;
    let analysis = pentomino.analyze()?;
    for species in analysis.census().unwrap_or_default() {
        println!("{} x {}", species.count, species.name.unwrap_or("other"));
    }

    let mut life = Simulation::new(&pentomino)?;
    life.advance(analysis.lifespan().ok_or("it never settles")?)?;
    // The gliders are far off by now, so the view leaves them out.
    let style = Style::new().theme(Theme::Dark).view(View::Rect(Rect::new(-50, -25, 130, 70)?));
    Writer::new(Format::Png).style(style).save(&life.pattern()?, "ash.png")?;
    Ok(())
}
