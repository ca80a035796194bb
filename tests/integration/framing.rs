//! Views that leave out escaping ships, loops of guns, and slips on the command line.

use crate::pictures::{gif, png};
use crate::support::*;

/// LifeWiki has the R-pentomino's ash, without its gliders, as 109x51.
#[test]
fn the_action_is_all_but_the_escaping_ships() {
    let scratch = Scratch::new();
    scratch.says(0, "run r-pentomino -g 1103 -o a.png --strict", "--view action");
    scratch.says(0, "run r-pentomino -g 1103 --every 1103 --gif a.gif", "--view action");
    assert_eq!(
        scratch.exits(0, "run r-pentomino -g 1103 -o a.png --view action --scale 1 --margin 3").1,
        ""
    );
    assert_eq!(png(&scratch, "a.png").dimensions(), (115, 57));
    scratch.write("pieces", "block\nglider at=-30,-20");
    scratch.ok("compose --pieces pieces --view action --scale 1 -o a.png");
    assert_eq!(png(&scratch, "a.png").dimensions(), (32, 22));
}

#[test]
fn a_gun_loops_once_its_stream_has_crossed_the_view() {
    let scratch = Scratch::new();
    let end =
        scratch.json("run gosper-gun --loop --view 0,0,50,40 --scale 1 --gif a.gif")["generation"]
            .clone();
    let frames = gif(&scratch, "a.gif");
    scratch
        .ok(&format!("run gosper-gun -g {end} --view 0,0,50,40 --scale 1 --every 1e9 --gif b.gif"));
    assert!(frames.len() == 30 && frames[0] == gif(&scratch, "b.gif")[1]);
    scratch.says(1, "run infinite-growth --loop --gif a.gif", "a gun");
}

#[test]
fn a_final_picture_has_a_trail() {
    let scratch = Scratch::new();
    scratch.ok("run blinker -g 2 --trail --scale 1 -o a.png");
    let picture = png(&scratch, "a.png");
    let [dead, live, trail] = [(0, 0), (1, 1), (1, 0)].map(|place| picture[place]);
    assert!(picture.dimensions() == (3, 3) && trail != dead && trail != live);
}

#[test]
fn a_plot_draws_each_column() {
    let scratch = Scratch::new();
    scratch.ok("run r-pentomino --plot a.svg --columns generation,births,deaths,x");
    let plot = scratch.read("a.svg");
    assert!(plot.contains("Births, deaths\n") && plot.contains("\nX\n"));
}

#[test]
fn a_slip_gets_a_tip() {
    let scratch = Scratch::new();
    scratch.says(0, "run glider -g 1 --gif a.mp4", "GIF");
    scratch.says(0, "run glider -g 1 --csv a.png", "CSV");
    scratch.says(2, "run --density 0.3", "--soup");
    scratch.says(2, "run glider --steps 5", "-g N");
    scratch.says(2, "run glider -o a.gif", "--gif");
    assert_eq!(
        scratch.ok("convert glider --rotate -90"),
        scratch.ok("convert glider --rotate 270")
    );
}
