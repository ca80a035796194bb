//! The colours, the size, the lattice and the format of a picture.

use std::collections::BTreeSet;

use torlife::Pattern;
use torlife::render::{Style, Theme};

use crate::pictures::{gif, png};
use crate::support::*;

#[test]
fn each_state_has_the_colour_that_was_given() {
    let scratch = Scratch::new();
    let style = "--rule /2/4 --scale 1 --colors navy,#f00,rgb(1,2,3)";
    scratch.ok(&format!("convert A.BC! {style} -o a.png"));
    let pixels =
        Vec::from_iter(png(&scratch, "a.png").pixels().map(|pixel| [0, 1, 2].map(|at| pixel[at])));
    assert_eq!(pixels[..3], [[255, 0, 0], [0, 0, 128], [1, 2, 3]]);
    assert!((4..128).contains(&pixels[3][2]), "the last state fades towards navy");
    scratch.ok(&format!("convert A.BC! {style} -o a.svg"));
    assert!(scratch.read("a.svg").contains(r##"d="M2 0h1v1h-1z" fill="#010203""##));
    scratch.says(2, "convert glider -o a.png --colors white,blew", "'blew' is not a CSS colour");
    scratch.says(2, "convert glider -o a.png --colors transparent,red", "is transparent");
}

#[test]
fn a_picture_has_the_size_that_was_given_and_its_view_is_centred() {
    let scratch = Scratch::new();
    for options in
        ["glider", "glider --caption", "glider --torus 9000x50", "o! --rule B1/SH --hexagons"]
    {
        scratch.ok(&format!("run {options} -g 3 --pixels 301x99 -o a.png --gif a.gif --view fit"));
        assert_eq!(png(&scratch, "a.png").dimensions(), (301, 99), "{options}");
        assert_eq!(gif(&scratch, "a.gif")[0].dimensions(), (301, 99), "{options}");
    }
    scratch.ok("convert block --pixels 30x10 --margin 0 --theme mono -o a.png");
    let picture = png(&scratch, "a.png");
    let dark = picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] == 0).map(|(x, ..)| x);
    assert_eq!(BTreeSet::from_iter(dark), (10..20).collect());
    scratch.ok("convert block --pixels 30x10 -o a.svg");
    assert!(scratch.read("a.svg").starts_with(r#"<svg height="10" viewBox="0 0 6 6" width="30""#));
}

#[test]
fn a_hexagons_six_neighbours_are_equally_far_from_it() {
    let scratch = Scratch::new();
    let centre = |cell: &str| {
        let style = "--hexagons --scale 40 --view -1,-1,3,3 --theme mono";
        scratch.ok(&format!("convert o! --at {cell} --rule B2/S34H {style} -o a.png"));
        let picture = png(&scratch, "a.png");
        let dark = Vec::from_iter(picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] == 0));
        let (xs, ys) = dark.iter().fold((0, 0), |(xs, ys), (x, y, _)| (xs + x, ys + y));
        (f64::from(xs) / dark.len() as f64, f64::from(ys) / dark.len() as f64)
    };
    let (x, y) = centre("0,0");
    for (near_x, near_y) in ["-1,-1", "0,-1", "-1,0", "1,0", "0,1", "1,1"].map(centre) {
        assert!(((near_x - x).hypot(near_y - y) - 40.0).abs() < 0.5);
    }
}

#[test]
fn every_style_reads_back() {
    let scratch = Scratch::new();
    let soup = "run --soup .4 --seed 1 --size 9x7 -g 2";
    for rule in ["B2/S34H", "34/2/5H"] {
        scratch.ok(&format!("{soup} --rule {rule} -o a.rle"));
        let scales = (1..8).map(|scale| format!("--hexagons --grid-lines --scale {scale}"));
        for style in scales.chain(["--pixels 333x111 --grid-lines --caption".into()]) {
            scratch.ok(&format!("convert a.rle {style} -o a.png"));
            assert_eq!(scratch.pattern("a.png"), scratch.pattern("a.rle"), "{rule} {style}");
        }
    }
    let name = "</metadata><script>&amp;";
    scratch.ok(&format!("convert a.rle --name {name} -o a.svg"));
    assert!(!scratch.read("a.svg").contains("<script"));
    assert_eq!(scratch.pattern("a.svg"), scratch.pattern("a.rle"));
    assert_eq!(scratch.pattern("a.svg").name(), Some(name));
    scratch.says(0, "convert glider --torus 50000 -o a.svg", "zoomed out");
    scratch.says(1, "info a.svg", "does not hold its cells");
}

#[test]
fn a_zoomed_out_picture_blends_the_colours_of_the_states() {
    let scratch = Scratch::new();
    // Each pair of columns becomes one pixel: all red, all blue, half of each, and a quarter red.
    scratch.write("a.rle", "x = 8, y = 2, rule = /2/3\n2A2BABA$2A2BAB!");
    scratch.ok("convert a.rle --colors white,red,blue --margin 0 --pixels 4x1 -o a.png");
    let picture = png(&scratch, "a.png");
    let expected = [[255, 0, 0], [0, 0, 255], [128, 0, 128], [255, 38, 38]];
    for (pixel, expected) in picture.pixels().zip(expected) {
        assert!((0..3).all(|at| pixel[at].abs_diff(expected[at]) < 20), "{pixel:?} {expected:?}");
    }
}

#[test]
fn a_gif_may_zoom_out_part_way() {
    let scratch = Scratch::new();
    let run = "run 2o! --rule /2/256 -g 40 --every 5 --view fit --pixels 40 --trail";
    scratch.ok(&format!("{run} --frames f --gif a.gif"));
    let frames = scratch.list("f").into_iter().map(|name| png(&scratch, &format!("f/{name}")));
    assert!(frames.eq(gif(&scratch, "a.gif")));
    scratch.says(1, "info f/gen-000040.png", "zoomed out");
    scratch.ok("info f/gen-000005.png");
}

#[test]
fn in_a_theme_every_live_mark_is_stronger_than_every_dead_one() {
    for rule in ["LifeHistory", "LifeSuper"] {
        let pattern = Pattern::default().with_rule(rule.parse().unwrap());
        let themes = [Theme::Light, Theme::Dark, Theme::Mono].map(|it| Style::new().theme(it));
        let own_colours = themes[0].clone().colors("navy,gold".parse().unwrap());
        for style in themes.into_iter().chain([own_colours]) {
            let colours = style.colors_of(&pattern);
            let strength = |colour: &[u8; 3]| -> u32 {
                (0..3).map(|at| u32::from(colour[at].abs_diff(colours[0][at]))).sum()
            };
            let [live, dead] = [1, 2].map(|first| colours[first..].iter().step_by(2).map(strength));
            assert!(live.min() > dead.clone().max() && dead.min() > Some(0), "{rule} {style:?}");
        }
    }
}

#[test]
fn a_trail_and_grid_lines_never_read_back_as_cells() {
    let scratch = Scratch::new();
    for states in [254, 255, 256] {
        // A lone cell goes through every state and dies. After a domino, every state is in view.
        for start in ["o!", "2o!"] {
            let run = format!("run {start} --rule /2/{states} -g 260");
            scratch.ok(&format!("{run} -o a.rle"));
            scratch.ok(&format!("{run} --trail --grid-lines --scale 3 -o a.png"));
            assert_eq!(scratch.pattern("a.png"), scratch.pattern("a.rle"), "{run}");
        }
        scratch.ok(&format!("run o! --rule /2/{states} -g 260 --trail --margin 1 -o a.png"));
        let picture = png(&scratch, "a.png");
        assert_ne!(picture[(0, 0)], picture[(picture.width() / 2, picture.height() / 2)]);
    }
}
