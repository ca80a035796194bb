//! Views that move with a pattern, what a picture warns of, and cancelling one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use image::RgbaImage;
use torlife::render::Style;
use torlife::run::{Outputs, Run, Stage, Stop};
use torlife::{ErrorKind, Format, Limits, Pattern, Writer};

use crate::pictures::{gif, png};
use crate::support::*;

/// Gosper's first puffer. It moves up at c/2 with period 128.
const PUFFER: &str = "b3o6bo5bo6b3o$o2bo5b3o3b3o5bo2bo$3bo4b2obo3bob2o4bo$3bo19bo$3bo2bo13bo2bo$\
                      3bo2b2o11b2o2bo$2bo3b2o11b2o3bo!";

/// The black pixels of a frame, in reading order.
fn black(frame: &RgbaImage) -> Vec<(i64, i64)> {
    let pixels = frame.enumerate_pixels().filter(|pixel| pixel.2.0 == [0, 0, 0, 255]);
    pixels.map(|(x, y, _)| (x.into(), y.into())).collect()
}

/// The frames of a run at one pixel a cell.
fn frames(scratch: &Scratch, run: &str) -> Vec<RgbaImage> {
    scratch.ok(&format!("run {run} --gif a.gif --theme mono --scale 1"));
    gif(scratch, "a.gif")
}

#[test]
fn a_moving_view_shows_every_cell_at_any_margin() {
    let scratch = Scratch::new();
    let runs = [
        ("glider", "--loop"),
        ("copperhead", "--loop"),
        ("lwss", "--loop"),
        ("pentadecathlon", "--loop --view follow"),
        ("hwss", "-g 30 --view follow"),
        ("glider", "-g 60 --view follow --torus 12"),
        ("r-pentomino", "-g 100 --view follow"),
        ("gosper-gun", "-g 100 --view follow"),
    ];
    for ((name, options), margin) in runs.into_iter().flat_map(|run| [(run, 0), (run, 1)]) {
        let mut expected = cells(&Pattern::builtin(name).unwrap());
        for frame in frames(&scratch, &format!("{name} {options} --margin {margin}")) {
            let (drawn, (width, height)) = (black(&frame), frame.dimensions());
            assert_eq!(drawn.len(), expected.len(), "{name} {options}");
            let is_inside = |at: i64, side: u32| (margin..i64::from(side) - margin).contains(&at);
            assert!(drawn.iter().all(|&(x, y)| is_inside(x, width) && is_inside(y, height)));
            expected = next_by_hand(&expected).into_iter().collect();
        }
    }
}

#[test]
fn a_followed_puffer_keeps_its_place_in_the_view() {
    let scratch = Scratch::new();
    scratch.write("puffer.rle", PUFFER);
    let frames = frames(&scratch, "puffer.rle -g 1280 --every 128 --view follow");
    let puffer = black(&frames[0]);
    assert!(puffer.len() == 44 && frames[0].height() < 100);
    assert!(frames.iter().map(black).all(|drawn| puffer.iter().all(|cell| drawn.contains(cell))));
}

#[test]
fn a_view_with_a_scale_does_not_grow_without_bound() {
    let run = "run gosper-gun -g 1e6 --every 5e5 --view follow --scale 2 --gif a.gif";
    Scratch::new().says(0, run, "outgrows");
}

#[test]
fn a_refused_loop_says_what_the_pattern_does() {
    let scratch = Scratch::new();
    scratch.write("puffer.rle", PUFFER);
    scratch.says(1, "run puffer.rle --loop --gif a.gif", "is a puffer");
    scratch.says(1, "run r-pentomino --loop --gif a.gif", "takes 1103 generations");
    scratch.says(1, "run r-pentomino --loop -g 10 --gif a.gif", "within 10 generations");
}

#[test]
fn a_saved_picture_warns_of_every_loss() {
    let scratch = Scratch::new();
    for command in [
        "run glider --torus 4097x9 -g 1 -o a.png",
        "convert glider --torus 4097x9 -o a.png",
        "convert glider --torus 99 --pixels 50 -o a.png",
        "run glider --torus 4097x9 -g 1 --snapshots s --to png",
        "run o5000b2o$5001b2o! -g 1 --snapshots shrinking --to png",
    ] {
        scratch.says(0, command, "zoomed out");
    }
    scratch.says(1, "convert glider --torus 4097x9 -o a.png --strict", "zoomed out");
    scratch.says(0, "run r-pentomino -g 2000 -o a.png", "ships that have escaped");
    scratch.says(0, "convert glider --view 0,0,2,2 -o a.png", "beyond its view");
}

#[test]
fn by_default_every_cell_has_a_pixel_up_to_a_size() {
    let scratch = Scratch::new();
    for (side, saved, frame) in [(1000, 1000, 1000), (2048, 2048, 2048), (4096, 4096, 2048)] {
        let run = format!("run glider --torus {side}x9 -g 0 -o a.png --gif a.gif --frames f");
        assert!(!scratch.exits(0, &run).1.contains("warning"));
        let drawn = [png(&scratch, "f/gen-000000.png"), gif(&scratch, "a.gif").remove(0)];
        assert_eq!(drawn.map(|picture| picture.width()), [frame; 2]);
        assert_eq!(png(&scratch, "a.png").width(), saved);
        assert_eq!(scratch.pattern("a.png").population(), 5);
    }
    // Neither the margin nor a GIF's fixed size may be what zooms a picture out.
    scratch.ok("convert o4093bo! -o a.png --strict");
    scratch.ok("run 2o1500b2o$2o1500b2o! -g 1 --view fit --gif a.gif");
    assert_eq!(scratch.cells("convert a.gif").len(), 8);
}

#[test]
fn an_animation_lets_escaping_ships_go() {
    let scratch = Scratch::new();
    let run = "run r-pentomino -g 20000 --every 1e4";
    scratch.says(0, &format!("{run} --gif auto.gif"), "--view action");
    scratch.ok(&format!("{run} --gif action.gif --view action"));
    assert!(scratch.bytes("auto.gif") == scratch.bytes("action.gif"));
    // A pattern that is nothing but a ship keeps it in view.
    assert!(!scratch.exits(0, "run glider -g 2000 --every 1000 --gif a.gif").1.contains("warning"));
}

#[test]
fn a_trail_has_the_generations_between_distant_frames() {
    let scratch = Scratch::new();
    let last = |every| frames(&scratch, &format!("glider -g 400 --trail --every {every}")).pop();
    assert!(last(400) == last(200));
}

#[test]
fn writing_in_any_format_notices_a_cancellation() {
    let limits = Limits::default().with_cancel_flag(Arc::new(AtomicBool::new(true)));
    for &format in Format::ALL.iter().filter(|format| format.is_writable()) {
        let writer = Writer::new(format).limits(limits.clone());
        let error = writer.write(&Pattern::builtin("glider").unwrap(), Vec::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled, "{format}");
    }
}

#[test]
fn a_cancelled_run_gives_up_a_vast_frame_and_keeps_those_before() {
    let (scratch, cancel) = (Scratch::new(), Arc::new(AtomicBool::new(false)));
    // The trail makes the run pause in generation 1, which would then be its last frame.
    let style = Style::new().scale(1500).trail(true);
    let outputs = Outputs::new().frames(scratch.path("f")).frame_every(2).style(style);
    let run = Run::new(Pattern::builtin("blinker").unwrap()).generations(9).outputs(outputs);
    let run = run.limits(Limits::default().with_cancel_flag(cancel.clone()));
    let run = run.on_progress(|stage, done, _| {
        cancel.store(stage == Stage::Running && done > 0, Ordering::Relaxed);
    });
    let (outcome, errors) = run.attempt().unwrap();
    assert_eq!((outcome.stop(), errors.len()), (Stop::Interrupted, 1));
    assert_eq!(scratch.list("f"), ["gen-000000.png"]);
}
