//! Plots, read back from their SVG and compared with the samples.

use proptest::prelude::*;
use torlife::render::Plot;

use crate::support::*;

type Point = (f64, f64);

/// The colour of a plot's first curve, and of its tenth, which is dashed.
const FIRST_COLOUR: &str = "#332288";

/// What an SVG plot shows, in pixels.
struct Picture {
    /// The bottom-left and the top-right corner of the area within the axes.
    frame: [Point; 2],
    /// The labels of the ticks on each axis, each with its position along that axis.
    ticks: [Vec<(String, f64)>; 2],
    /// The segments of the first curve. A dot is a segment with no length.
    segments: Vec<[Point; 2]>,
}

impl Picture {
    fn new(svg: &str) -> Self {
        let (mut grid, mut labels, mut segments) = (Vec::new(), Vec::new(), Vec::new());
        for element in svg.split('<') {
            let value =
                |name: &str| element.split_once(&format!(" {name}=\""))?.1.split('"').next();
            let point = |x, y| -> Point {
                (value(x).unwrap().parse().unwrap(), value(y).unwrap().parse().unwrap())
            };
            match element.split(' ').next().unwrap() {
                "line" => grid.push([point("x1", "y1"), point("x2", "y2")]),
                "text" => labels.push(element.split_once('>').unwrap().1.trim().to_owned()),
                "circle" => segments.push([point("cx", "cy"); 2]),
                "polyline" if value("stroke") == Some(FIRST_COLOUR) => {
                    let numbers = value("points").unwrap().split([' ', ',']).flat_map(str::parse);
                    let numbers: Vec<f64> = numbers.collect();
                    let ends = numbers.windows(4).step_by(2);
                    segments.extend(ends.map(|ends| [(ends[0], ends[1]), (ends[2], ends[3])]));
                }
                _ => {}
            }
        }
        // Each tick has a grid line across the frame, and the vertical axis is labelled first.
        let (upright, level): (Vec<[Point; 2]>, _) = grid.iter().partition(|[a, b]| a.0 == b.0);
        let mut labels = labels.into_iter().filter(|label| label.parse::<f64>().is_ok());
        let y_ticks = level.iter().map(|line| (labels.next().unwrap(), line[0].1)).collect();
        let x_ticks = upright.iter().map(|line| (labels.next().unwrap(), line[0].0)).collect();
        let frame = [0, 1].map(|end| (level[0][end].0, upright[0][end].1));
        Self { frame, ticks: [x_ticks, y_ticks], segments }
    }

    /// Checks that both axes have ticks along their whole length, in one notation.
    fn check_ticks(&self) {
        let [start, end] = self.frame;
        for (ticks, (start, end)) in self.ticks.iter().zip([(start.0, end.0), (start.1, end.1)]) {
            let places = ticks.iter().map(|tick| tick.1);
            let places = Vec::from_iter([start].into_iter().chain(places).chain([end]));
            let is_short = |gap: &[f64]| (gap[1] - gap[0]) / (end - start) < 0.4;
            assert!(places.windows(2).all(is_short), "{ticks:?}");
            let labels = || ticks.iter().map(|tick| &tick.0).filter(|label| *label != "0");
            assert_eq!(labels().all(|l| l.contains('e')), labels().any(|l| l.contains('e')));
        }
    }

    /// Checks that the curve and the line through `samples` are within a pixel of each other. The
    /// samples must be those from one end of the horizontal axis to the other.
    fn check_curve(&self, samples: &[Point], (log_x, log_y): (bool, bool), is_dashed: bool) {
        let is_shown = |point: &Point| (point.0 > 0.0 || !log_x) && (point.1 > 0.0 || !log_y);
        let shown = Vec::from_iter(samples.iter().copied().enumerate().filter(|s| is_shown(&s.1)));
        let values = || shown.iter().map(|(_, point)| point.1);
        let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max));
        let y_range = match log_y {
            true => (10f64.powf(least.log10().floor()), most * 1.3),
            false => (least.min(0.0), most * 1.05),
        };
        let x_range = (shown[0].1.0, shown[shown.len() - 1].1.0);
        let scale = |value: f64, (low, high): Point, is_log: bool, (from, to): Point| {
            let [value, low, high] = [value, low, high].map(|x| if is_log { x.ln() } else { x });
            from + (to - from) * (value - low) / (high - low)
        };
        let [start, end] = self.frame;
        let across = |x| scale(x, x_range, log_x, (start.0, end.0));
        let up = |y| scale(y, y_range, log_y, (start.1, end.1));
        // The ranges above are right only if they put each tick where its label says.
        for (ticks, place) in self.ticks.iter().zip([&across as &dyn Fn(f64) -> f64, &up]) {
            for (label, pixel) in ticks {
                assert!((place(label.parse().unwrap()) - pixel).abs() < 0.51, "{label}");
            }
        }

        let pixels = Vec::from_iter(shown.iter().map(|&(at, (x, y))| (at, (across(x), up(y)))));
        let mut line = vec![[pixels[0].1; 2]];
        for (&(before, from), &(at, to)) in pixels.iter().zip(&pixels[1..]) {
            let is_joined = at == before + 1 || to.0 - from.0 < 1.0;
            line.push([if is_joined { from } else { to }, to]);
        }
        for &[from, to] in &self.segments {
            for share in [0.0, 0.2, 0.5, 0.8, 1.0] {
                let point = (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
                assert!(is_within_a_pixel(point, &line), "{point:?} is far from the samples");
            }
        }
        for &(at, point) in &pixels {
            assert!(is_dashed || is_within_a_pixel(point, &self.segments), "{:?}", samples[at]);
        }
    }
}

/// Whether `point` is within a pixel of any of `segments`, which are in order from left to right.
fn is_within_a_pixel((x, y): Point, segments: &[[Point; 2]]) -> bool {
    let first = segments.partition_point(|[_, to]| to.0 < x - 1.0);
    segments[first..].iter().take_while(|[from, _]| from.0 <= x + 1.0).any(|&[from, to]| {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let share = ((x - from.0) * dx + (y - from.1) * dy) / (dx * dx + dy * dy).max(1e-12);
        let share = share.clamp(0.0, 1.0);
        (from.0 + share * dx - x).hypot(from.1 + share * dy - y) <= 1.0
    })
}

/// Curves made of runs of samples. Each run has its own spacing, level and noise, and may be zero
/// throughout or now and then.
fn curves() -> impl Strategy<Value = Vec<(u64, f64)>> {
    let run =
        (1..3000u64, 0..7u32, -4..9i32, 0.0..1.0, prop::sample::select(vec![1, 3, 700, 9999]));
    (0..9u32, prop::collection::vec(run, 1..6)).prop_map(|(start, runs)| {
        let mut curve =
            Vec::from_iter((0..20).map(|at| (10u64.pow(start) - 1 + at, 0.5 * at as f64)));
        for (length, spacing, level, noise, zero_every) in runs {
            for at in 1..=length {
                let value = 10f64.powi(level) * (1.0 + noise * ((at * at) as f64).sin());
                let generation = curve[curve.len() - 1].0 + 10u64.pow(spacing);
                curve.push((generation, if at % zero_every == 0 { 0.0 } else { value }));
            }
        }
        curve
    })
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_curve_is_drawn_within_a_pixel_of_its_samples(
        curve in curves(),
        log_axes: (bool, bool),
        is_dashed in prop::bool::weighted(0.2),
    ) {
        let scratch = Scratch::new();
        let plot = (0..if is_dashed { 9 } else { 0 }).fold(Plot::new(), |plot, _| plot.curve(None, []));
        let plot = plot.curve(None, curve.clone()).log_x(log_axes.0).log_y(log_axes.1);
        plot.save(scratch.path("a.svg")).unwrap();
        let picture = Picture::new(&scratch.read("a.svg"));
        let samples = Vec::from_iter(curve.into_iter().map(|(x, y)| (x as f64, y)));
        picture.check_curve(&samples, log_axes, is_dashed);
        picture.check_ticks();
    }
}

#[test]
fn a_long_run_that_dies_early_keeps_its_shape_on_a_logarithmic_axis() {
    let scratch = Scratch::new();
    scratch.ok("run diehard -g 1e6 --log-y --plot a.svg");
    let mut cells = scratch.cells("convert diehard");
    let mut samples = Vec::new();
    while !cells.is_empty() {
        samples.push((samples.len() as f64, cells.len() as f64));
        cells = next_by_hand(&cells).into_iter().collect();
    }
    Picture::new(&scratch.read("a.svg")).check_curve(&samples, (false, true), false);
}

#[test]
fn an_ensembles_plot_follows_its_table_up_to_where_it_is_cut_off() {
    let scratch = Scratch::new();
    scratch.ok("ensemble --torus 32 --density .5 --seeds 0..20 --every 10 --out e");
    let picture = Picture::new(&scratch.read("e/curves.svg"));
    let (label, pixel) = picture.ticks[0].last().unwrap();
    let [(left, _), (right, _)] = picture.frame;
    let end = label.parse::<f64>().unwrap() * (right - left) / (pixel - left);
    let point =
        |row: &Vec<String>| (row[3].parse().unwrap(), row[5].parse::<f64>().unwrap() / 1024.0);
    let rows = scratch.rows("e/curves.csv");
    let samples = Vec::from_iter(rows.iter().map(point).take_while(|(x, _)| *x < end + 5.0));
    assert!(samples.len() > 20);
    picture.check_curve(&samples, (false, false), false);
}

#[test]
fn any_range_of_floats_gets_ticks() {
    let scratch = Scratch::new();
    for (least, most) in [(1e-5, 0.4), (1e-280, 1e299), (3.0, 7.0), (1e-9, 2e-9), (0.99, 1.01)] {
        for log in [false, true] {
            let plot =
                Plot::new().log_x(log).log_y(log).curve(None, [(1, least), (u64::MAX, most)]);
            plot.save(scratch.path("a.svg")).unwrap();
            Picture::new(&scratch.read("a.svg")).check_ticks();
        }
    }
}

#[test]
fn a_title_names_any_chance_however_long_the_name() {
    let scratch = Scratch::new();
    scratch.write("a.rle", format!("#N {}\nx = 3, y = 1\n3o!", "n".repeat(200)));
    scratch.ok("run a.rle --torus 9 --alpha 0.5 --noise 1% --seed 7 --plot a.svg");
    assert!(scratch.read("a.svg").contains(", alpha 0.5, noise 0.01, seed 7)"));
    scratch.ok("ensemble --torus 9 --density .4 --seeds 0..2 -g 9 --alpha 1,.5 --noise 1% --out e");
    assert!(scratch.read("e/curves.svg").contains("noise 0.01, mean of 2 soups, alpha 0.5 to 1"));
}
