//! What users keep. These values are pinned: no release may change them, and no file in
//! `tests/stored` may be rewritten.

use crate::ensemble::assert_same_tables;
use crate::support::*;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(project("tests/stored").join(name)).unwrap()
}

fn with_stored(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for name in names {
        scratch.write(&format!("stored/{name}"), sample(name));
    }
    scratch
}

/// A folder with the rule table and the patterns from which some of the samples were made.
fn with_inputs_of_the_samples() -> Scratch {
    let scratch = Scratch::new();
    for name in ["Fade.rule", "inputs.rle"] {
        scratch.write(name, sample(&format!("shards-2/{name}")));
    }
    scratch
}

#[test]
fn a_seed_gives_the_same_soup_for_ever() {
    let scratch = Scratch::new();
    let soup = |options: &str| scratch.ok(&format!("convert --seed 1 --to cells {options}"));
    assert!(soup("--soup 0.5 --size 8x2").ends_with("\n..O.O...\nOO.OOOOO\n"));
    assert_eq!(scratch.cells("convert --soup 0.5 --size 8x2 --seed 1")[0], (-2, -1));
    // From the independent generator in benches/numpy_soups.py: the count, and the sums of x and y.
    let cells = scratch.cells("convert --soup 0.7% --torus 131x70 --seed 18446744073709551615");
    assert_eq!(
        cells.iter().fold((0, 0, 0), |(count, xs, ys), (x, y)| (count + 1, xs + x, ys + y)),
        (60, 6, -131)
    );
}

#[test]
fn stored_snapshots_continue_their_run() {
    let samples: [(&str, &[&str]); 5] = [
        ("B36/S23", &["snapshot-1.rle", "snapshot-1.mc", "snapshot-1.png", "snapshot-1.gif"]),
        (
            "345/2/4",
            &["states-1.rle", "states-1.mc", "states-1.svg", "states-2.png", "states-2.gif"],
        ),
        ("B2/S34H", &["hexagons-2.png"]),
        ("LifeHistory", &["history-1.rle"]),
        ("Fade.rule", &["table-1.rle", "beside/table-1.mc"]),
    ];
    for (rule, names) in samples {
        // The whole run has a folder of its own, so that a sample must bring its own rule table.
        let whole = with_inputs_of_the_samples()
            .ok(&format!("run --soup 0.3 --seed 7 --rule {rule} --torus 21x13 -g 30 -o -"));
        for name in names {
            let scratch = with_stored(&[name, "beside/Fade.rule"]);
            assert_eq!(scratch.ok(&format!("run stored/{name} -g 20 -o -")), whole, "{name}");
        }
    }
}

#[test]
fn a_shard_of_format_1_merges_with_a_new_one() {
    let scratch = with_stored(&["shard-0000-of-0002.shard"]);
    let job =
        "ensemble --torus 12,300x250 --density 0.3 --seeds 0..4 -g 400 --log-samples 2 --census";
    scratch.ok(&format!("{job} --shard 1/2 --out stored"));
    scratch.ok("merge stored");
    scratch.ok(&format!("{job} --out fresh"));
    assert_same_tables(&scratch, "stored", "fresh");
}

#[test]
fn a_shard_of_a_search_merges_with_a_new_one() {
    let scratch = with_stored(&["search/shard-0000-of-0002.shard"]);
    let job = "search --root k_stored --soups 40 --symmetry D2_x";
    scratch.ok(&format!("{job} --shard 1/2 --out stored/search"));
    scratch.ok("merge stored/search");
    scratch.ok(&format!("{job} --out fresh"));
    assert_eq!(scratch.read("stored/search/notable.csv"), scratch.read("fresh/notable.csv"));
    let [merged, fresh] =
        ["stored/search", "fresh"].map(|name| scratch.rows(&format!("{name}/census.csv")));
    assert!(merged.iter().map(|row| &row[..4]).eq(fresh.iter().map(|row| &row[..4])));
    // The stored shard did not count the soups in which each object turned up.
    assert!(merged[0][4].is_empty() && !fresh[0][4].is_empty());
}

#[test]
fn shards_of_format_2_merge_with_new_ones() {
    let sweep = "ensemble --torus 12 --density 0.3 --seeds 0..4 -g 40 --log-samples 1 \
                 --rule B3/S23 --rule Fade.rule --alpha 0.5,1";
    for (name, job) in [
        ("sweep", sweep),
        ("hashed", "search --root k_stored --soups 20"),
        ("random", "search --soups 20 --size 6x5 --density 0.4"),
        ("inputs", "search --inputs inputs.rle"),
    ] {
        let scratch = with_inputs_of_the_samples();
        scratch.write("stored/shard-0000-of-0002.shard", sample(&format!("shards-2/{name}.shard")));
        scratch.ok(&format!("{job} --shard 1/2 --out stored"));
        scratch.ok("merge stored");
        scratch.ok(&format!("{job} --out fresh"));
        let tables =
            Vec::from_iter(scratch.list("fresh").into_iter().filter(|file| file.ends_with(".csv")));
        assert!(tables.len() >= 2);
        for table in tables {
            let [merged, fresh] =
                ["stored", "fresh"].map(|folder| scratch.read(&format!("{folder}/{table}")));
            assert_eq!(merged, fresh, "{name}: {table}");
        }
    }
}

/// From a Python script that follows the definition in `src/model/pattern/digest.rs`.
#[test]
fn a_digest_is_the_same_for_ever() {
    assert_eq!(Scratch::new().json("info glider")["digest"], "c749963baff06c0ad47b9a6453f3d3cc");
}

/// From a Python script that follows the definition in `docs/command-line.md`.
#[test]
fn the_draws_of_chance_are_the_same_for_ever() {
    let scratch = Scratch::new();
    scratch.write("empty.rle", "#CXRLE Pos=0,0 Gen=5\nx = 0, y = 0, rule = B3/S23:T70,2\n!");
    let rows = "......O...O..O....O........O...O...O.O..........O.O..O.O....OO...O.O.. \
                O..O...O........OO......OOO...O.......O......OO.OOO..O.......O........";
    let flipped = drawn(rows).into_iter().map(|(x, y)| (x - 35, y - 1));
    assert_eq!(scratch.cells("run empty.rle -g 1 --noise 0.3 --seed 9"), Vec::from_iter(flipped));
    let spared = scratch.cells("run 10o! --at -5,-3 --rule B/S -g 1 --alpha 0.5 --seed 9");
    assert_eq!(spared, [-5, -4, -2, -1, 1, 2, 3].map(|x| (x, -3)));
}

#[test]
fn a_stored_run_with_chance_goes_on_under_it() {
    let whole = "run --soup 0.3 --seed 7 --torus 21x13 --alpha 0.5 --noise 0.01 -g 30 -o -";
    for name in ["chance-1.rle", "chance-1.mc", "chance-1.png", "chance-1.svg"] {
        let scratch = with_stored(&[name]);
        assert_eq!(scratch.ok(&format!("run stored/{name} --until 30 -o -")), scratch.ok(whole));
    }
}

#[test]
fn stored_plaintext_keeps_its_rule_and_its_grid() {
    let scratch = with_stored(&["rule-1.cells"]);
    scratch.ok("run --soup 0.3 --seed 7 --rule B36/S23 --torus 21x13 -g 10 -o fresh.rle");
    scratch.ok("diff stored/rule-1.cells fresh.rle");
}

#[test]
fn an_extension_that_was_left_half_done_is_finished() {
    for (folder, shorter, job, table) in [
        (
            "extended-ensemble",
            "0-to-4",
            "ensemble --torus 12 --density 0.3 -g 400 --log-samples 1 --seeds 0..8",
            "runs.csv",
        ),
        ("extended-search", "0-to-20", "search --root k_stored --soups 40", "census.csv"),
    ] {
        let scratch = with_stored(&[
            &format!("{folder}/shard-of-seeds-{shorter}.shard"),
            &format!("{folder}/shard-0000-of-0002.shard"),
        ]);
        scratch.ok(&format!("{job} --shard 1/2 --out stored/{folder}"));
        scratch.ok(&format!("merge stored/{folder}"));
        scratch.ok(&format!("{job} --out fresh"));
        let [merged, fresh] = [format!("stored/{folder}"), "fresh".into()]
            .map(|folder| scratch.read(&format!("{folder}/{table}")));
        assert_eq!(merged, fresh);
    }
}
