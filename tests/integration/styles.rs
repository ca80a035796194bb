//! The colours, the size, the lattice and the format of a picture.

use std::collections::BTreeSet;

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
    scratch.says(0, "convert glider --torus 5000 -o a.svg", "zoomed out");
    scratch.says(1, "info a.svg", "does not hold its cells");
}
