//! Taking a construction apart: `analyze --now`, rewinding and `find -g`. Also very long periods.

use proptest::prelude::*;
use serde_json::{Value, json};
use torlife::analysis::{Analyzer, Kind};
use torlife::{Cell, Limits, Pattern};

use crate::support::*;

fn counts(analysis: &Value) -> Vec<(String, u64)> {
    let species = analysis["census"].as_array().unwrap().iter();
    species
        .map(|one| (one["name"].as_str().unwrap().into(), one["count"].as_u64().unwrap()))
        .collect()
}

fn compose(scratch: &Scratch, pieces: &str) {
    scratch.write("pieces.txt", pieces.replace("; ", "\n"));
    scratch.ok("compose --pieces pieces.txt -o built.rle");
}

#[test]
fn a_census_of_the_present_counts_and_aims_gliders_that_will_collide() {
    let scratch = Scratch::new();
    compose(
        &scratch,
        "glider; glider rotate=180 at=9,10; r-pentomino at=100,0; pentadecathlon advance=3 at=0,100",
    );
    let analysis = scratch.json("analyze built.rle --now -g 5");
    assert_eq!(analysis["kind"], "unknown");
    assert_eq!(
        counts(&analysis),
        [("glider".into(), 2), ("pentadecathlon".into(), 1), ("active".into(), 1)]
    );
    assert_eq!(
        analysis["objects"].as_array().unwrap()[..3],
        [
            json!({"apgcode": "xq4_153", "name": "glider", "x": 0, "y": 0, "dx": 1, "dy": 1, "period": 4}),
            json!({"apgcode": null, "name": "active", "x": 100, "y": 0, "dx": null, "dy": null, "period": null}),
            json!({"apgcode": "xq4_153", "name": "glider", "x": 9, "y": 10, "dx": -1, "dy": -1, "period": 4}),
        ]
    );
}

#[test]
fn an_object_is_whole_in_every_phase_and_across_a_seam() {
    let limits = Limits::default();
    for (name, period) in [
        ("pulsar", 3),
        ("pentadecathlon", 15),
        ("queen-bee-shuttle", 30),
        ("hwss", 4),
        ("copperhead", 10),
    ] {
        let pattern = Pattern::builtin(name).unwrap();
        let expected = pattern.analyze().unwrap();
        for phase in 0..period {
            let plane = pattern.advanced(phase, &limits).unwrap();
            let torus = plane
                .clone()
                .with_topology("T60,60".parse().unwrap())
                .unwrap()
                .shifted(27, 28, &limits)
                .unwrap();
            for pattern in [plane, torus] {
                let analysis = Analyzer::new().cap(1).now(true).analyze(&pattern).unwrap();
                assert_eq!(analysis.census(), expected.census(), "{name} {phase}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn rewinding_undoes_advancing(
        generations in 0..300u64,
        phase in 0..30u64,
        line in prop::sample::select(vec!["P0,0", "T700,700", "K700*,700"]),
    ) {
        let (limits, mut start) = (Limits::default(), Pattern::default());
        for (name, y) in [("glider", 200), ("lwss", 150), ("queen-bee-shuttle", 0), ("loafer", -100), ("block", -200)] {
            let piece = Pattern::builtin(name).unwrap().advanced(phase, &limits).unwrap().shifted(0, y, &limits).unwrap();
            start = start.union(&piece, &limits).unwrap();
        }
        let start = start.with_topology(line.parse().unwrap()).unwrap();
        let back = start.advanced(generations, &limits).unwrap().rewound(generations, &limits).unwrap();
        prop_assert_eq!((back.generation(), cells(&back)), (start.generation(), cells(&start)));
    }
}

#[test]
fn a_negative_number_rewinds_and_the_generation_stops_at_0() {
    let scratch = Scratch::new();
    let far = Vec::from_iter(
        scratch.cells("convert glider").into_iter().map(|(x, y)| (x - 250_000, y - 250_000)),
    );
    assert_eq!(scratch.cells("run glider -g -1e6"), far);
    scratch.write("pieces.txt", "glider advance=-1e6");
    assert_eq!(scratch.cells("compose --pieces pieces.txt"), far);
    scratch.ok("run glider -g 10 -o later.rle");
    assert_eq!(scratch.json("run later.rle -g -4")["generation"], 6);
    assert_eq!(scratch.json("run later.rle -g -11")["generation"], 0);
}

/// Under B0 without S8, a rule and its dual take turns, so this pattern is known only from running it.
#[test]
fn a_flashing_background_keeps_its_parity() {
    let limits = Limits::default();
    let dot: Pattern = "x = 1, y = 1, rule = B017/S1\no!".parse().unwrap();
    let ash = torlife::Simulation::builder().settle(&dot, 100).unwrap();
    assert!(ash.lifespan.is_some());
    let back = ash.ash.generation() + 3;
    let earlier = ash.ash.rewound(back, &limits).unwrap();
    assert_eq!(earlier.generation(), 1);
    assert_eq!(earlier.advanced(back, &limits).unwrap(), ash.ash);
}

#[test]
fn what_cannot_be_rewound_is_named() {
    let scratch = Scratch::new();
    compose(&scratch, "glider at=20,20; block; beehive at=40,0");
    scratch.ok("run built.rle -g -40");
    let (_, error) = scratch.exits(1, "run built.rle -g -400");
    assert!(error.contains("the glider at 20,20") && error.contains("the block at 0,0"), "{error}");
    scratch.says(1, "run r-pentomino -g -1", "the cells at 0,0");
    scratch.says(2, "run glider -g -1 --csv curve.csv", "run it forwards");
    scratch.says(3, "run lwss -g -18446744073709551615", "range");
}

/// The Gosper gun has period 30.
#[test]
fn each_object_is_found_once_where_it_first_appears() {
    let scratch = Scratch::new();
    let generations = |arguments: &str| {
        scratch.ok(&format!("find glider {arguments} --csv found.csv"));
        Vec::from_iter(
            scratch.rows("found.csv").iter().filter_map(|row| row.last()?.parse::<u64>().ok()),
        )
    };
    let gun = generations("gosper-gun -g 130");
    assert_eq!(gun, [0, 30, 60, 90].map(|later| gun[0] + later));
    assert_eq!(generations("glider --rule :K9*,8 -g 100"), [0]);
    assert!(
        scratch
            .ok("find glider gosper-gun -g 50")
            .contains(&format!("generation {}: advance=", gun[0]))
    );
}

/// An electron goes round a loop of WireWorld in as many generations as the loop has cells. The idle wire
/// only adds to the cost.
#[test]
fn a_long_period_is_reported_without_waiting_for_the_heat() {
    let mut loops = Pattern::default().with_rule("WireWorld".parse().unwrap());
    for (length, top) in [(60, 0), (66, 10), (70, 20)] {
        let rows = (1..=length).flat_map(|x| [(x, 0), (x, 2)]);
        for (x, y) in rows.chain([(0, 1), (length + 1, 1)]) {
            let state = if y == 0 && (5..7).contains(&x) { 7 - x as u8 } else { 3 };
            loops.set_state(Cell::new(x, top + y), state).unwrap();
        }
    }
    for at in 0..8192 {
        loops.set_state(Cell::new(at % 64, 64 + at / 64), 3).unwrap();
    }
    let (analysis, period) = (loops.analyze().unwrap(), 2 * 61 * 67 * 71);
    assert_eq!(
        (analysis.kind(), analysis.period(), analysis.heat()),
        (Kind::Oscillator, Some(period), None)
    );
    assert_eq!(analysis.apgcode(), Some(&*format!("ov_p{period}")));
}

/// Seeds fills a region that widens at a fixed speed, so its population grows with the square of time.
#[test]
fn a_pattern_that_outgrows_guns_is_not_promised_an_answer() {
    let scratch = Scratch::new();
    let command = "analyze --soup 0.5 --seed 1 --rule Seeds -g 500";
    let analysis = scratch.json(command);
    assert!((analysis["growth_exponent"].as_f64().unwrap() - 2.0).abs() < 0.25, "{analysis}");
    let later =
        scratch.json(&format!("run --soup 0.5 --seed 1 --rule Seeds -g {}", analysis["reached"]));
    assert_eq!(analysis["last_population"], later["population"]);
    let text = scratch.ok(command);
    assert!(text.contains("growth exponent") && !text.contains("-g"), "{text}");
    // One of these settles and the other is a puffer, though both grow quickly at first.
    for young in ["r-pentomino -g 100", "puffer-train -g 1000"] {
        assert!(scratch.ok(&format!("analyze {young}")).contains("-g sets the cap"), "{young}");
    }
}

/// Finding this cycle takes less work than dividing its cells into objects.
#[test]
fn the_period_on_a_torus_does_not_wait_for_the_census() {
    let scratch = Scratch::new();
    let command = "analyze --soup 0.4 --seed 1 --torus 64 --max-work";
    let whole = scratch.json(&format!("{command} 1e8"));
    let budgets = (8..40).map(|power| 1.4f64.powi(power) as u64);
    let mut analyses = budgets.map(|work| scratch.json(&format!("{command} {work}")));
    let first_known = analyses.find(|analysis| analysis["reached"].is_null()).unwrap();
    assert_eq!(first_known["lifespan"], whole["lifespan"]);
}
