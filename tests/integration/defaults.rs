//! Under default settings, no state, rule, size or parity is lost, and no result is known to be wrong.

use torlife::{Limits, Pattern};

use crate::support::*;

/// A blinker with a trail above and below it, and a marked place to its right.
const MARKED: &str = "x = 5, y = 3, rule = LifeHistory\n.B$3A.D$.B!\n";

#[test]
fn marks_are_kept_unless_the_pattern_is_flattened() {
    let folder = Scratch::new();
    folder.write("a.rle", MARKED);
    assert_eq!(folder.exits(0, "convert a.rle"), (MARKED.into(), String::new()));
    assert!(folder.ok("run a.rle -g 1 --csv a.csv").contains("population 6 (3 alive)"));
    assert_eq!(folder.read("a.csv"), "generation,population,alive\n0,6,3\n1,6,3\n");

    let digest = |arguments: &str| folder.json(&format!("info {arguments}"))["digest"].clone();
    assert_eq!(digest("a.rle --flatten"), digest("blinker"));
    assert_ne!(digest("a.rle"), digest("blinker"));
    assert_eq!(folder.ok("convert a.rle --rule B36/S23"), "x = 5, y = 3, rule = B36/S23\n$3o!\n");
    let kept = folder.ok("convert a.rle --rule B36/S23 --keep-states");
    assert_eq!(kept, MARKED.replace("Life", "B36/S23"));
    folder.says(1, "convert a.rle --rule Bosco --keep-states", "range of 1");
}

#[test]
fn a_format_with_two_states_takes_the_live_cells_only_if_they_run_the_same() {
    let folder = Scratch::new();
    folder.write("a.rle", MARKED.replace("Life", "B36/S23"));
    let (text, warning) = folder.exits(0, "convert a.rle --to cells");
    assert_eq!(text, "!Rule: B36/S23\n.....\nOOO..\n.....\n");
    assert!(warning.contains("marks"), "{warning}");

    folder.write("walled.rle", "x = 7, y = 1, rule = LifeHistory\n3A2B.F!");
    for command in ["convert walled.rle", "convert sawfish", "run block --rule 345/2/4 --csv a.csv"]
    {
        folder.says(1, &format!("{command} -o a.cells"), "--flatten");
        assert_eq!(folder.list(""), ["a.rle", "walled.rle"]);
    }
    assert_eq!(folder.ok("convert walled.rle --flatten --to cells"), "OOO....\n");
    // Every cell of a block has three neighbours, and all eight cells beside it have two.
    assert_eq!(folder.cells("run block --rule /2/4 -g 1 --flatten -q").len(), 8);
}

#[test]
fn a_comment_never_changes_the_rule_of_plaintext() {
    let folder = Scratch::new();
    folder.write("a.rle", "#C Rule: B36/S23\nx = 3, y = 1\n3o!");
    folder.ok("convert a.rle -o a.cells");
    assert_eq!(folder.pattern("a.cells").rule_line(), "B3/S23");
    folder.ok("convert blinker --rule B36/S23:T8,8 -o b.cells");
    assert_eq!(folder.pattern("b.cells").rule_line(), "B36/S23:T8,8");
    assert!(!folder.ok("convert b.cells --rule Life --plane --to cells").contains("Rule"));
}

#[test]
fn marks_neither_hide_nor_erase_the_live_cells_of_other_pieces() {
    let (marked, limits): (Pattern, _) = (MARKED.parse().unwrap(), Limits::default());
    let on_trail: Pattern = "x = 2, y = 1, rule = Life\nbo!".parse().unwrap();
    let wanted: Pattern = MARKED.replace(".B$3", ".A$3").parse().unwrap();
    assert_eq!((&marked | &on_trail).unwrap(), wanted);
    assert_eq!((&on_trail | &marked).unwrap(), wanted);
    assert_eq!((&on_trail - &marked).unwrap().alive(&limits).unwrap(), 1);
    assert_eq!((&marked ^ &marked).unwrap().population(), 0);

    let folder = Scratch::new();
    folder.write("marked.rle", MARKED);
    folder.write("cell.rle", "x = 2, y = 1, rule = Life\nbo!");
    let (text, warnings) = folder.exits(0, "compose cell.rle marked.rle");
    assert_eq!((text.parse::<Pattern>().unwrap(), &*warnings), (wanted, ""));
    assert_eq!(folder.ok("find blinker marked.rle").lines().count(), 1);
    folder.ok("find blinker marked.rle --remove -o rest.rle");
    assert_eq!(cells(&folder.pattern("rest.rle")), [(1, 0), (4, 1), (1, 2)]);
}

#[test]
fn a_board_keeps_its_size_until_its_cells_step() {
    let folder = Scratch::new();
    let board = "0,0,0,0,0\n0,0,0,0,0\n0,1,1,1,0\n0,0,0,0,0\n0,0,0,0,0\n";
    folder.write("a.csv", board);
    for (from, to) in
        [("a.csv", "b.npy"), ("b.npy", "c.rle"), ("c.rle", "d.cells"), ("d.cells", "e.csv")]
    {
        folder.ok(&format!("convert {from} -o {to} --strict"));
        assert_eq!(folder.json(&format!("run {to} --torus fit -g 1"))["rule"], "B3/S23:T5,5");
    }
    assert_eq!(folder.read("e.csv"), board);
    folder.says(1, "convert a.csv -o a.mc --strict", "size (5x5)");
    folder.write("placed.rle", "#CXRLE Pos=7,-9\nx = 5, y = 4, rule = B3/S23\n2$b3o!\n");
    assert_eq!(folder.ok("convert placed.rle"), folder.read("placed.rle"));
    assert_eq!(folder.ok("run a.csv -g 2 --to matrix -q"), "1,1,1\n");
}

#[test]
fn the_parity_of_the_generation_is_part_of_a_pattern_whose_background_flashes() {
    let folder = Scratch::new();
    folder.ok("convert xq4_1a --rule B026/S1 -o ship.rle");
    folder.write("odd.txt", "ship.rle advance=1\n");
    folder.ok("compose --pieces odd.txt -o odd.rle");
    assert_eq!(folder.json("analyze odd.rle")["kind"], "spaceship");
    assert_eq!(folder.json("run odd.rle -g 1")["rule"], "B026/S1");
    folder.says(1, "compose ship.rle odd.rle", "even generation");
    folder.says(1, "convert odd.rle -o odd.cells", "odd generation");

    let (odd, limits) = (folder.pattern("odd.rle"), Limits::default());
    let even = odd.clone().with_generation(2);
    assert!(odd != even && odd == odd.clone().with_generation(3));
    assert_ne!(odd.digest(&limits).unwrap(), even.digest(&limits).unwrap());
    even.save(folder.path("even.rle")).unwrap();
    folder.exits(4, "diff odd.rle even.rle");
    folder.ok("diff ship.rle odd.rle --ignore position,phase");
    folder.exits(4, "find ship.rle even.rle");
}

#[test]
fn orientations_are_those_of_the_rule() {
    let folder = Scratch::new();
    // On hexagons a row is a sixth of a turn from the main diagonal, but not from the other one.
    folder.ok("diff 3o! o$bo$2bo! --rule B2/S34H --ignore orientation");
    folder.exits(4, "diff o$bo$2bo! 2bo$bo$o! --rule B2/S34H --ignore orientation");
    folder.ok("diff o$bo$2bo! 2bo$bo$o! --ignore orientation");
    folder.says(0, "convert 3o! --rule B2/S34H --flip x", "not a symmetry");
    assert_eq!(folder.exits(0, "convert 3o! --rule B2/S34H --rotate 180").1, "");
}

/// The notations that Golly takes are those of its help on Larger than Life.
#[test]
fn files_are_written_as_golly_loads_them_or_get_a_warning() {
    let folder = Scratch::new();
    let written = folder.ok("convert block --rule R2,C0,M1,S0-2,5-6,B4,NM");
    assert!(written.contains("rule = R2,C0,S0-1,4-5,B4,NM\n"), "{written}");
    folder.says(0, "convert block --rule B026/S1 -o a.mc", "Golly cannot");
    folder.write("Own.rule", "@RULE Own\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n");
    folder.says(0, "convert block --rule Own.rule -o a.rle.gz", "Golly cannot");
}
