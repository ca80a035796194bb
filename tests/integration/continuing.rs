//! A run that is saved and continued equals one that is not, and a conversion changes no run.

use proptest::prelude::*;
use proptest::sample::select;
use torlife::run::{Outputs, Run};
use torlife::{
    Chance, Format, Input, Limits, Pattern, Reader, Schedule, Simulation, Soup, Topology, Writer,
};

use crate::support::*;

/// A table that is installed nowhere. A cell copies its northern neighbour if that is in state 1,
/// and state 1 otherwise decays through state 2.
const TABLE: &str = "@RULE Falling\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n\
    var a={0,1,2}\nvar b={a}\nvar c={a}\nvar d={a}\nvar e={a}\na,1,b,c,d,1\n1,a,b,c,d,2\n2,a,b,c,d,0\n";

/// A rule of each family, and of each kind of background.
const RULES: &[&str] = &[
    "B3/S23",
    "B36/S23",
    "B2-a/S12",
    "B2/S34H",
    "B026/S1",
    "B0123478/S34678",
    "345/2/4",
    "R2,C0,M1,S6-8,11,B7-8,NM",
    "LifeHistory",
    "B36/S23Super",
    "WireWorld",
    TABLE,
];
const GRIDS: &[&str] = &["", "T20,17", "P16,16", "T16,0", "K16*,14"];

fn soup(rule: &str, grid: &str, seed: u64) -> Pattern {
    let cells = Soup::new("0.4".parse().unwrap(), seed).cells(12, 12, &Limits::default());
    let grid = if grid.is_empty() { Topology::plane() } else { grid.parse().unwrap() };
    Pattern::new(cells.unwrap()).with_rule(rule.parse().unwrap()).with_topology(grid).unwrap()
}

fn later(pattern: &Pattern, generations: u64) -> Pattern {
    pattern.advanced(generations, &Limits::default()).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_run_that_is_saved_and_continued_equals_one_that_is_not(
        rule in select(RULES),
        grid in select(GRIDS),
        (alpha, noise) in select(&[("1", "0"), ("0.6", "0"), ("1", "0.02"), ("0.7", "0.01")][..]),
        extension in select(&["rle", "mc", "png", "svg", "rle.gz"][..]),
        (seed, stop, every) in (0..1000u64, 1..12u64, 1..5u64),
    ) {
        let start = soup(rule, grid, seed);
        let chance = Chance::new(seed).alpha(alpha.parse()?).noise(noise.parse()?);
        prop_assume!(Simulation::builder().chance(chance).start(&start).is_ok());
        let folder = Scratch::new();
        let saved = format!("saved.{extension}");
        let run = |pattern: Pattern, last: u64, csv: &str| {
            let outputs = Outputs::new().pattern(folder.path(&saved)).csv(folder.path(csv));
            Run::new(pattern).until(last).outputs(outputs.samples(Schedule::Every(every)))
        };
        let whole = run(start.clone(), 15, "whole.csv").chance(chance).execute()?;
        run(start, stop, "parts.csv").chance(chance).execute()?;
        let continued = run(folder.pattern(&saved), 15, "parts.csv").execute()?;

        let says_so = continued.warnings().iter().any(|warning| warning.to_string().contains("alpha="));
        prop_assert_eq!(says_so, chance.is_random());
        prop_assert_eq!(continued.into_simulation().pattern()?, whole.into_simulation().pattern()?);
        let mut rows = folder.rows("parts.csv");
        rows.retain(|row| row[0] != stop.to_string() || stop % every == 0);
        prop_assert_eq!(rows, folder.rows("whole.csv"));
    }
}

/// Every pair of formats is tried under every rule, since it is the rare pair that loses something.
#[test]
fn a_conversion_runs_the_same_or_is_refused_or_has_no_place_for_a_rule_or_a_position() {
    use Format::*;
    let formats = [Rle, Macrocell, Png, Svg, Life105, Plaintext, Life106, Matrix, Npy, Coordinates];
    let (limits, mut same, mut refused) = (Limits::default(), 0, 0);
    for (number, rule) in RULES.iter().enumerate() {
        let start = later(&soup(rule, GRIDS[number % 4], number as u64), 3);
        for pair in formats.iter().flat_map(|&first| formats.map(|second| [first, second])) {
            let folder = Scratch::new();
            let convert = |pattern: Pattern, format: Format| {
                let path = folder.path(&format!("a.{}", format.extension()));
                Writer::new(format).save(&pattern, &path)?;
                match [Life106, Matrix, Npy, Coordinates].contains(&format) {
                    // These have no place for a rule or a grid, which the user must give again.
                    true => {
                        let reader = Reader::new().format(format);
                        let (_, read, _) = Input::new(path).identify_under(rule, &reader).unwrap();
                        read.with_topology(start.topology()?)
                    }
                    false => Ok(Pattern::open(path).unwrap()),
                }
            };
            let Ok(converted) = pair.into_iter().try_fold(start.clone(), convert) else {
                refused += 1;
                continue;
            };
            let uses = |formats: &[Format]| pair.iter().any(|format| formats.contains(format));
            let has_lost_parity =
                start.is_in_odd_phase() && uses(&[Life106, Matrix, Npy, Coordinates]);
            let has_lost_position = uses(&[Plaintext, Matrix, Npy]);
            if has_lost_parity || has_lost_position && GRIDS[number % 4].starts_with('P') {
                continue;
            }
            let [wanted, got] = [&start, &converted].map(|pattern| later(pattern, 5));
            if !uses(&[Life105, Plaintext, Life106, Matrix, Npy, Coordinates]) {
                assert_eq!(got, wanted, "{rule} {pair:?}");
            }
            let [wanted, got] = [wanted, got].map(|pattern| pattern.flatten(&limits).unwrap());
            let comparison = torlife::compare::Comparison::new().ignore_position();
            assert!(comparison.compare(&wanted, &got).unwrap().is_none(), "{rule} {pair:?}");
            same += 1;
        }
    }
    assert!(same > 700 && refused > 100, "{same} ran the same, and {refused} were refused");
}

#[test]
fn the_command_goes_on_under_the_saved_chance_and_says_so() {
    let folder = Scratch::new();
    let start = "run --soup 0.5 --torus 64 --seed 3 --alpha 0.5 --noise 0.001";
    let whole = folder.json(&format!("{start} -g 40 --log-samples 5 --csv whole.csv"));
    folder.ok(&format!("{start} -g 16 --log-samples 5 --csv parts.csv -o a.rle"));
    folder.ok("convert a.rle --no-comments -o a.mc");
    folder.says(0, "run a.mc -g 0", "alpha=0.5 noise=0.001 seed=3");
    assert_eq!(folder.json("run a.mc --until 40 --log-samples 5 --csv parts.csv"), whole);
    assert_eq!(folder.read("parts.csv"), folder.read("whole.csv"));
    folder.says(2, "run a.mc --until 15", "past 15");

    folder.says(0, "convert a.rle -o a.cells", "chance");
    folder.says(1, "analyze a.rle", "--alpha 1");
    folder.ok("analyze a.rle --alpha 1 --noise 0");
    folder.says(1, "search --inputs a.rle --out s", "--alpha 1");
    folder.ok("run a.rle --noise 0 -g 1 -o b.rle");
    assert!(folder.read("b.rle").contains("#C Chance: alpha=0.5 noise=0 seed=3\n"));
    folder.ok("run b.rle --alpha 1 -g 1 -o c.rle");
    assert!(!folder.read("c.rle").contains("Chance"));
}

#[test]
fn a_csv_of_another_run_is_replaced() {
    let folder = Scratch::new();
    folder.ok("run acorn -g 10 -o acorn.rle");
    folder.ok("run r-pentomino -g 20 --csv a.csv");
    folder.ok("run acorn.rle -g 2 --csv a.csv");
    assert_eq!(Vec::from_iter(folder.rows("a.csv").iter().map(|row| &*row[0])), ["10", "11", "12"]);
}

#[test]
fn earlier_rows_under_other_columns_are_not_lost() {
    let folder = Scratch::new();
    folder.ok("run acorn -g 10 -o acorn.rle --csv a.csv");
    folder.says(1, "run acorn.rle -g 2 --csv a.csv --columns generation,births", "earlier rows");
    assert_eq!(folder.rows("a.csv").len(), 11);
}

#[test]
fn snapshots_keep_their_spacing_and_refuse_to_mix_with_another_runs() {
    let folder = Scratch::new();
    let outputs = "--every 10 --csv a.csv.gz --snapshots s";
    folder.ok(&format!("run acorn -g 13 {outputs}"));
    folder.ok(&format!("run s/gen-000013.rle --until 30 {outputs}"));
    let names = [0, 10, 13, 20, 30].map(|generation| format!("gen-{generation:06}.rle"));
    assert_eq!(folder.list("s"), names);
    folder.says(1, "run glider -g 10 --every 10 --snapshots s", "--force");
    assert_eq!(folder.pattern("s/gen-000000.rle").population(), 7);
    folder.ok("run glider -g 10 --every 10 --snapshots s --force");
    assert_eq!(folder.list("s"), names[..2]);
}
