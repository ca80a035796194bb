//! Frames, GIFs and plots, decoded and compared with the cells.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbaImage};

use crate::support::*;

pub fn png(scratch: &Scratch, name: &str) -> RgbaImage {
    image::load_from_memory(&scratch.bytes(name)).unwrap().into_rgba8()
}

pub fn gif(scratch: &Scratch, name: &str) -> Vec<RgbaImage> {
    let frames = GifDecoder::new(Cursor::new(scratch.bytes(name))).unwrap().into_frames();
    frames.map(|frame| frame.unwrap().into_buffer()).collect()
}

/// The black pixels, in reading order.
fn black(picture: &RgbaImage) -> Vec<(i64, i64)> {
    picture
        .enumerate_pixels()
        .filter(|pixel| pixel.2.0 == [0, 0, 0, 255])
        .map(|(x, y, _)| (x.into(), y.into()))
        .collect()
}

fn inked(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel.0 != [255; 4]).count()
}

#[test]
fn frame_n_shows_generation_n_across_a_seam() {
    let scratch = Scratch::new();
    let start = "run glider --torus 9x7 --at 2,1";
    scratch.ok(&format!("{start} -g 20 --every 3 --frames f --gif a.gif --theme mono --scale 2"));
    let frames = gif(&scratch, "a.gif");
    assert_eq!((frames.len(), scratch.list("f").len()), (8, 8));
    for (frame, generation) in frames.iter().zip([0, 3, 6, 9, 12, 15, 18, 20]) {
        let cells = scratch.cells(&format!("{start} -g {generation}"));
        let pixels = (0..14).flat_map(|y| (0..18).map(move |x| (x, y)));
        let expected: Vec<_> =
            pixels.filter(|(x, y)| cells.contains(&(x / 2 - 4, y / 2 - 3))).collect();
        assert_eq!((frame.dimensions(), black(frame)), ((18, 14), expected));
        assert_eq!(*frame, png(&scratch, &format!("f/gen-{generation:06}.png")));
    }
}

#[test]
fn a_soup_is_the_same_in_the_gif_and_the_frames_in_every_style() {
    let (plain, decorated) = ("--scale 1", "--scale 3 --grid-lines --trail --caption --theme dark");
    for style in [plain, decorated, "--torus 2700x90", "--torus 2700x90 --rule 345/2/4"] {
        let scratch = Scratch::new();
        let torus = if style.contains("torus") { "" } else { "--torus 301x200" };
        scratch.ok(&format!("run --soup .4 --seed 1 {torus} -g 3 --frames f --gif a.gif {style}"));
        let frames: Vec<_> =
            scratch.list("f").iter().map(|name| png(&scratch, &format!("f/{name}"))).collect();
        assert!(gif(&scratch, "a.gif") == frames, "{style}");
        if torus.is_empty() {
            scratch.says(1, "convert f/gen-000003.png", "zoomed out");
        } else {
            assert_eq!(
                scratch.ok("convert f/gen-000003.png"),
                scratch.ok(&format!("run --soup .4 --seed 1 {torus} -g 3 -o -"))
            );
        }
    }
}

#[test]
fn views() {
    let scratch = Scratch::new();
    let frames = |options: &str| {
        scratch.ok(&format!("run glider --gif a.gif --theme mono --scale 1 {options}"));
        gif(&scratch, "a.gif")
    };
    let auto = frames("-g 40 --every 40");
    assert_eq!(
        (auto[0].dimensions(), black(&auto[0]), black(&auto[1])),
        ((13, 13), GLIDER.into(), GLIDER.map(|(x, y)| (x + 10, y + 10)).into())
    );
    assert_eq!(black(&frames("-g 0 --view -2,1,4,9")[0]), [(2, 1), (3, 1)]);
    for view in ["follow", "follow --torus 20", "fit"] {
        let followed = frames(&format!("-g 200 --every 4 --view {view}"));
        assert!(
            followed[3..].iter().all(|frame| *frame == followed[3] && black(frame).len() == 5),
            "{view}"
        );
    }
    assert_eq!(inked(frames("-g 4 --every 4 --trail").last().unwrap()), 11);
}

#[test]
fn a_loop_is_one_period_that_joins_up() {
    let scratch = Scratch::new();
    for (name, period) in [("pulsar", 3), ("weekender", 7)] {
        scratch.ok(&format!("run {name} --loop --gif a.gif --theme mono --scale 1"));
        let frames = gif(&scratch, "a.gif");
        assert_eq!(frames.len(), period);
        // The generation after the last frame is the first frame, to within the camera's one step.
        scratch.write("last.lif", life106(black(&frames[period - 1])));
        let (next, first) = (scratch.cells("run last.lif -g 1"), black(&frames[0]));
        let step = if name == "pulsar" { 0 } else { 1 };
        assert_eq!(next.iter().map(|&(x, y)| (x, y + step)).collect::<Vec<_>>(), first);
    }
    scratch.says(1, "run acorn --loop --gif a.gif", "an oscillator, a spaceship or a gun");
}

#[test]
fn a_lone_glider_shows_on_a_vast_torus() {
    let scratch = Scratch::new();
    scratch.ok("convert glider --torus 2^62 -o a.png --theme mono");
    let picture = png(&scratch, "a.png");
    assert!((640..=800).contains(&picture.width()) && (1..=16).contains(&inked(&picture)));
}

#[test]
fn any_picture_reads_as_one_pixel_a_cell() {
    let scratch = Scratch::new();
    let picture = image::RgbImage::from_fn(3, 3, |x, y| {
        image::Rgb([if GLIDER.contains(&(x.into(), y.into())) { 40 } else { 220 }; 3])
    });
    for name in ["a.png", "a.bmp", "a.gif"] {
        picture.save(scratch.path(name)).unwrap();
        assert_eq!(scratch.cells(&format!("convert {name}")), GLIDER);
        assert_eq!(scratch.cells(&format!("convert {name} --invert")), drawn("O.O OO"));
    }
}

#[test]
fn a_picture_too_large_is_refused_before_the_run() {
    let scratch = Scratch::new();
    scratch.says(3, "run glider --torus 1e6 --scale 1 --frames f -g 1e15", "--scale");
    scratch.says(3, "run glider --torus 70000x4 --scale 1 --gif a.gif --frames f -g 1e15", "65535");
    assert!(scratch.list("").is_empty());
}

#[test]
fn frames_of_an_earlier_run_are_never_mixed_in() {
    let scratch = Scratch::new();
    scratch.ok("run glider -g 4 --frames f --scale 1");
    scratch.ok("run block -g 4 --frames f --scale 1");
    scratch.says(1, "run glider -g 2 --frames f", "--force");
    scratch.write("f/notes.txt", "mine");
    scratch.ok("run glider -g 1 --frames f --force");
    assert_eq!(scratch.list("f"), ["gen-000000.png", "gen-000001.png", "notes.txt"]);
}

#[test]
fn plots_have_a_title_axes_and_a_curve() {
    let scratch = Scratch::new();
    scratch.write("a.rle", "#N <script>&\u{1}\nx = 3, y = 3\nb2o$2o$bo!");
    scratch.ok("run a.rle -g 500 --plot a.svg --log-x --log-y");
    let svg = scratch.read("a.svg");
    assert!(
        ["&lt;script&gt;&amp;", "Generation", "Population", "polyline"]
            .iter()
            .all(|part| svg.contains(part))
            && !svg.contains('\u{1}')
    );
    for run in ["a.rle -g 500", "b! -g 0", "diehard --log-y", "block -g 1e18 --log-samples 3"] {
        scratch.ok(&format!("run {run} --plot a.png"));
        assert!(
            png(&scratch, "a.png").pixels().any(|pixel| pixel[2] > pixel[0].saturating_add(60)),
            "{run}"
        );
    }
}

#[test]
fn a_gif_is_the_same_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let run = "run --soup 0.4 --seed 1 --torus 200 -g 30 --scale 1";
    scratch.ok(&format!("{run} --gif one.gif -j 1 --frames f"));
    scratch.ok(&format!("{run} --gif two.gif -j 2"));
    assert!(scratch.bytes("one.gif") == scratch.bytes("two.gif"));
    assert!(gif(&scratch, "two.gif")[30] == png(&scratch, "f/gen-000030.png"));
}

#[test]
fn a_gif_can_need_all_256_colours() {
    let scratch = Scratch::new();
    scratch.ok("run 2o! --rule /2/256 --torus 9 -g 260 --scale 1 --frames f --gif a.gif");
    let frames = gif(&scratch, "a.gif");
    assert_eq!(frames.len(), 261);
    for (generation, frame) in frames.iter().enumerate() {
        assert_eq!(*frame, png(&scratch, &format!("f/gen-{generation:06}.png")));
    }
}
