//! Generations and Larger than Life, from their files to their tables and pictures.

use serde_json::json;
use torlife::{Cell, Limits, Pattern, Rect, Transform};

use crate::pictures::png;
use crate::support::*;

/// An L in the states 1, 2, 25 and 255.
const ELL: &str = "x = 2, y = 3, rule = 345/2/256\nA$B$pAyO!";

fn states(pattern: &Pattern) -> Vec<u8> {
    pattern.matrix(pattern.bounds().unwrap(), &Limits::default()).unwrap()
}

#[test]
fn states_survive_each_format_that_has_them_and_the_rest_refuse() {
    let scratch = Scratch::new();
    scratch.write("ell.rle", ELL);
    assert_eq!(states(&scratch.pattern("ell.rle")), [1, 0, 2, 0, 25, 255]);
    for name in ["a.rle", "a.mc", "a.csv", "a.json", "a.npy"] {
        scratch.ok(&format!("convert ell.rle -o {name}"));
        assert_eq!(
            scratch.ok(&format!("convert {name} --rule 345/2/256 -o -")),
            format!("{ELL}\n")
        );
    }
    assert_eq!(scratch.read("a.csv"), "1,0\n2,0\n25,255\n".to_owned());
    for name in ["a.cells", "a.lif"] {
        scratch.says(1, &format!("convert ell.rle -o {name}"), "--flatten");
    }
    let mcell = "#MCell 4.20\n#GAME Generations\n#RULE 345/2/256\n#L A$B$aAjO";
    assert_eq!(states(&read(mcell).0), [1, 0, 2, 0, 25, 255]);
}

#[test]
fn a_matrix_of_states_is_not_taken_for_one_with_a_header_or_an_index() {
    let scratch = Scratch::new();
    scratch.write("m.csv", "0,1,2\n1,0,0\n2,0,3\n");
    scratch.says(0, "convert m.csv --rule 345/2/4 -o m.rle", "not taken for a header");
    assert_eq!(states(&scratch.pattern("m.rle")), [0, 1, 2, 1, 0, 0, 2, 0, 3]);
}

#[test]
fn a_state_or_a_grid_that_the_rule_lacks_is_an_error() {
    let scratch = Scratch::new();
    assert!(refusal("x = 1, y = 1, rule = /2/3\nC!").to_string().contains("state 3"));
    scratch.write("many.rle", "x = 1, y = 1, rule = /2/300\nC!");
    for (code, command, cause) in [
        (1, "run many.rle", "from 2 to 256"),
        (1, "run sawfish --rule /2/3", "state 3"),
        (1, "convert sawfish --rule Life -o a.rle", "state 3"),
        (1, "run bosco --rule :K64*,64", "a range above 1"),
        (2, "run bosco --engine hashlife", "a large neighbourhood"),
    ] {
        scratch.says(code, command, cause);
    }
    let mut ship = Pattern::builtin("brain-ship").unwrap();
    assert!(ship.set_state(Cell::new(0, 0), 3).is_err());
}

#[test]
fn states_are_moved_joined_and_compared_with_their_cells() {
    let limits = &Limits::default();
    let ell: Pattern = ELL.parse().unwrap();
    let turned = ell.clone().transformed(Transform::ROTATE_90, limits).unwrap();
    assert_eq!(states(&turned), [25, 2, 1, 255, 0, 0]);
    assert_eq!(states(&(&ell | &turned).unwrap()), [1, 2, 1, 2, 0, 0, 25, 255, 0]);
    assert_eq!(states(&(&turned & &ell).unwrap()), [25, 255]);
    let cropped = ell
        .clone()
        .shifted(-70, 3, limits)
        .unwrap()
        .cropped(Rect::new(-70, 4, 1, 2).unwrap(), limits);
    assert_eq!(states(&cropped.unwrap()), [2, 25]);

    let mut older = ell.clone();
    assert_eq!(older.set_state(Cell::new(0, 1), 3).unwrap(), 2);
    let digest = |pattern: &Pattern| pattern.digest(limits).unwrap();
    assert!(older != ell && digest(&older) != digest(&ell) && digest(&turned) == digest(&ell));
    let difference = torlife::compare::Comparison::new().compare(&ell, &older).unwrap();
    assert_eq!((difference.only_a(), difference.only_b(), difference.both()), (1, 1, 3));

    // The four cells of the ship are a square, so only its states tell which way it goes.
    let scratch = Scratch::new();
    scratch.write("pieces", "brain-ship\nbrain-ship rotate=180 at=9,0\n2o$2o! at=20,0");
    scratch.ok("compose --pieces pieces -o both.rle");
    let found = scratch.ok("find brain-ship both.rle");
    assert!(found.lines().count() == 2 && found.contains("rotate=180 flip=none at=9,0"), "{found}");
}

/// Each of the ship's two live cells starts dying, and two are born ahead of them.
#[test]
fn the_columns_count_what_the_definition_says() {
    let table =
        Scratch::new().ok("run brain-ship -g 1 --columns population,alive,births,deaths,x --csv -");
    assert_eq!(table, "population,alive,births,deaths,x\n4,2,0,0,0\n4,2,2,2,1\n");
}

#[test]
fn a_snapshot_continues_its_run() {
    let scratch = Scratch::new();
    for rule in ["345/2/4:K40*,30", "R3,C5,S6-12,B7-9,NC:T50,9"] {
        let soup = format!("run --soup 0.3 --seed 1 --rule {rule}");
        for name in ["half.rle", "half.mc"] {
            scratch.ok(&format!("{soup} -g 9 -o {name}"));
            assert_eq!(
                scratch.ok(&format!("run {name} -g 9 -o -")),
                scratch.ok(&format!("{soup} -g 18 -o -"))
            );
        }
    }
}

#[test]
fn analysis_tells_states_apart_and_lets_ships_part() {
    let scratch = Scratch::new();
    let facts = |input: &str| {
        let analysis = scratch.json(&format!("analyze {input}"));
        json!([analysis["kind"], analysis["period"], analysis["lifespan"]])
    };
    // A lone cell goes through nine states, with the same shape and population in all of them.
    assert_eq!(facts("o! --rule /2/10"), json!(["settles", 1, 9]));
    assert_eq!(facts("o! --rule /2/10:T9"), json!(["settles", 1, 9]));
    scratch.write("parting.rle", "x = 7, y = 2, rule = /2/3\nAB3.BA$AB3.BA!");
    assert_eq!(facts("parting.rle"), json!(["settles", 1, 0]));
    // The population is steady for 200 generations, and bgolly has nothing left in the 203rd.
    scratch.write("meeting.rle", "x = 405, y = 2, rule = /2/3\nBA401.AB$BA401.AB!");
    assert_eq!(facts("meeting.rle"), json!(["settles", 1, 203]));
    // The gun of Mirek Wojtowicz's Steeplechase.
    scratch
        .write("gun.rle", "x = 8, y = 6, rule = 345/2/4\n4.CB$6.C$3.A.A.B$A.6A$B2A2.A.A$C.BA.CB!");
    assert_eq!(facts("gun.rle"), json!(["grows", 20, null]));
}

#[test]
fn an_ensembles_rows_replay() {
    let scratch = Scratch::new();
    scratch.ok("ensemble --rule 23/3/4 --torus 16 --density 0.4 --seeds 0..4 --out e");
    for row in scratch.rows("e/runs.csv") {
        let run = |generations: u64| {
            let soup = format!("run --soup 0.4 --seed {} --rule 23/3/4:T16 --engine cells", row[3]);
            scratch.ok(&format!("{soup} -g {generations} --to matrix -o -"))
        };
        let (lifespan, period): (u64, u64) = (row[5].parse().unwrap(), row[6].parse().unwrap());
        assert!(
            run(lifespan) == run(lifespan + period)
                && run(lifespan - 1) != run(lifespan - 1 + period)
        );
    }
}

#[test]
fn dying_cells_fade() {
    let scratch = Scratch::new();
    scratch.write("row.rle", "x = 5, y = 1, rule = /2/5\nABC.D!");
    scratch.ok("convert row.rle --theme mono --scale 1 -o row.png");
    let greys = Vec::from_iter(png(&scratch, "row.png").pixels().map(|pixel| pixel[0]));
    assert!([0, 1, 2, 4, 3].map(|x| greys[x]).is_sorted_by(|a, b| a < b), "{greys:?}");
    assert!(scratch.ok("convert row.png --strict").ends_with("\nABC.D!\n"));
}

#[test]
fn a_rule_that_fills_the_plane_stops_with_valid_outputs() {
    let scratch = Scratch::new();
    let run = "run o! --rule R20,C3,S0-1680,B1-1680";
    scratch.says(3, &format!("{run} -g 1e6 --max-memory 4M --csv a.csv -o a.rle"), "--max-memory");
    let (last, pattern) = (scratch.rows("a.csv").pop().unwrap(), scratch.pattern("a.rle"));
    let population = u128::from(40 * pattern.generation() + 1).pow(2);
    assert!(pattern.generation() > 3 && pattern.population() == population);
    assert_eq!(last, [pattern.generation().to_string(), population.to_string()]);
}
