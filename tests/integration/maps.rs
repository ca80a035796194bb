//! `--map`, against sums over every generation.

use std::collections::BTreeMap;

use proptest::prelude::*;
use torlife::analysis::MapKind;
use torlife::{Limits, Pattern, Rect, Simulation, Soup};

use crate::pictures::png;
use crate::support::*;

/// The states of each generation of a run, and the window that they show.
fn frames(pattern: &Pattern, generations: u64, view: Option<Rect>) -> (Vec<Vec<u8>>, Option<Rect>) {
    let trajectory = Simulation::builder().trajectory(pattern, generations, 1, view).unwrap();
    let window = trajectory.window();
    (trajectory.map(Result::unwrap).collect(), window)
}

fn map(
    pattern: &Pattern,
    kind: MapKind,
    generations: u64,
    view: Option<Rect>,
) -> (Vec<u64>, Option<Rect>) {
    let map = Simulation::builder().map(pattern, kind, generations, view).unwrap();
    (map.numbers(&Limits::default()).unwrap(), map.window())
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Some of the longer runs on a torus pass from the dense engine to the tiles, and some the other way.
    #[test]
    fn a_map_is_the_sum_of_a_trajectory(
        (rule, alive) in prop::sample::select(vec![("Life", 255), ("B34/S34", 255), ("345/2/4", 255), ("LifeHistory", 1), ("B0124/S0235", 255)]),
        grid in prop::sample::select(vec!["T130,70", "T130,70", "P67,40", "K40*,30", "P0,0"]),
        side in prop::sample::select(vec![12, 30, 130]),
        generations in prop_oneof![0..20u64, 500..800u64],
        view in prop::option::of((-80..0i64, -40..0i64)),
        seed: u64,
    ) {
        let (limits, is_plane) = (Limits::default(), grid == "P0,0");
        let soup = Pattern::new(Soup::new("0.4".parse().unwrap(), seed).cells(side, side.min(70), &limits).unwrap());
        let soup = soup.with_rule(rule.parse().unwrap()).with_topology(grid.parse().unwrap()).unwrap().fitted(torlife::Oversize::Clip, &limits).unwrap();
        let (view, generations) = (view.map(|(x, y)| Rect::new(x, y, 50, 45).unwrap()), if is_plane { generations % 60 } else { generations });
        let (frames, window) = frames(&soup, generations, view);
        let for_each_cell = |count: &dyn Fn(usize) -> usize| (Vec::from_iter((0..frames[0].len()).map(|at| count(at) as u64)), window);
        let lived = for_each_cell(&|at| frames.iter().filter(|frame| frame[at] & alive == 1).count());
        let changed = for_each_cell(&|at| frames.windows(2).filter(|pair| pair[0][at] != pair[1][at]).count());
        prop_assert!(map(&soup, MapKind::Alive, generations, view) == lived);
        prop_assert!(map(&soup, MapKind::Changes, generations, view) == changed);
    }
}

/// LifeWiki gives the pulsar a rotor of 64 cells and a stator of 24.
#[test]
fn each_cell_of_an_oscillator_has_the_least_period_of_its_own_states() {
    let counts = |pattern: &Pattern, period: usize| {
        let (frames, window) = frames(pattern, 2 * period as u64, None);
        let own = |at: usize| {
            let repeats = |&shift: &usize| {
                (0..period).all(|time| frames[time][at] == frames[time + shift][at])
            };
            (1..=period)
                .find(repeats)
                .filter(|_| frames.iter().any(|frame| frame[at] > 0))
                .unwrap_or(0) as u64
        };
        let expected = Vec::from_iter((0..frames[0].len()).map(own));
        assert_eq!(map(pattern, MapKind::Period, 7, None), (expected.clone(), window));
        let mut counts = BTreeMap::new();
        expected
            .into_iter()
            .filter(|&period| period > 0)
            .for_each(|period| *counts.entry(period).or_insert(0) += 1);
        counts
    };
    assert_eq!(counts(&Pattern::builtin("pulsar").unwrap(), 3), [(1, 24), (3, 64)].into());
    let scratch = Scratch::new();
    scratch
        .write("pieces", "figure-eight\nblinker at=20,0\npulsar at=0,20\npentadecathlon at=25,25");
    scratch.ok("compose --pieces pieces -o all.rle");
    let periods = counts(&scratch.pattern("all.rle"), 120);
    assert!([1, 2, 3, 8, 15].iter().all(|period| periods.contains_key(period)), "{periods:?}");
}

#[test]
fn a_map_is_saved_as_numbers_or_as_a_picture_with_a_key() {
    let scratch = Scratch::new();
    scratch.ok("run blinker -g 300 --map alive --map-out a.npy");
    let bytes = scratch.bytes("a.npy");
    let (header, numbers) = bytes.split_at(bytes.len() - 9 * 8);
    assert!(text(&header[10..]).contains("'<i8', 'fortran_order': False, 'shape': (3, 3)"));
    assert_eq!(
        Vec::from_iter(numbers.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes))),
        [0, 150, 0, 151, 301, 151, 0, 150, 0]
    );

    scratch.ok("run blinker --map period --map-out a.svg");
    assert!([">Period<", ">1<", ">2<"].iter().all(|label| scratch.read("a.svg").contains(label)));
    // The middle cell and an end each have a colour, which the key below them repeats.
    scratch.ok("run blinker --map period --map-out a.png --scale 200");
    let picture = png(&scratch, "a.png");
    let (middle, end, corner) = (picture[(300, 300)], picture[(100, 300)], picture[(100, 100)]);
    assert!(middle != end && end != corner && middle != corner);
    let in_key =
        |colour| picture.enumerate_pixels().any(|(_, y, &pixel)| y >= 600 && pixel == colour);
    assert!(in_key(middle) && in_key(end));

    scratch.says(1, "run glider --map period --map-out b.png", "'spaceship'");
    scratch.says(2, "run glider --map alive --map-out b.gif", ".npy, .png or .svg");
    assert!(!scratch.path("b.png").exists());
}
