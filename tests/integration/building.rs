//! `compose`, `diff` and `find`.

use crate::support::*;

/// The cells of pieces that are parted by `;`.
fn composed(scratch: &Scratch, pieces: &str, options: &str) -> Vec<(i64, i64)> {
    scratch.write("pieces", pieces.replace("; ", "\n"));
    scratch.cells(&format!("compose --pieces pieces {options}"))
}

#[test]
fn pieces_are_laid_down_in_order() {
    let scratch = Scratch::new();
    scratch.write("a at=9,9", "O");
    for (pieces, expected) in [
        ("# none; glider advance=1 flip=y at=0,0  # one", ".O .OO O.O"),
        ("glider crop=0,1,3,2 rotate=-90 at=0,0", "OO .O .O"),
        ("o! repeat=3x2 step=2,1", "O.O.O O.O.O"),
        ("block repeat=2x1", "OO..OO OO..OO"),
        ("3o$3o!; bo$o! mode=xor", "O.O .OO"),
        ("3o$3o!; bo$o! mode=and", ".O O"),
        ("3o$3o!; 4o! mode=not", ". OOO"),
        ("3o$3o!; bo$o! mode=copy", ".OO O.O"),
        ("a at=9,9; a at=9,9 at=2,0", "O.O"),
    ] {
        assert_eq!(composed(&scratch, pieces, ""), drawn(expected), "{pieces}");
    }
    assert_eq!(composed(&scratch, "3o! at=1,0", "--torus 5"), [(-2, 0), (1, 0), (2, 0)]);
    scratch.says(0, "compose block block", "4 live cells overlap");
    scratch.write("high.rle", "x = 1, y = 1, rule = B36/S23\no!");
    scratch.says(1, "compose glider high.rle", "piece 2, high.rle: its rule");
    assert!(scratch.ok("compose high.rle $2o!").contains("B36/S23"));
    scratch.write("pieces", "glider\nblock turn=90");
    scratch.says(2, "compose --pieces pieces", "pieces:2: 'turn=90'");
    assert_eq!(scratch.cells("convert glider --crop 0,2,2,1 --rotate 90"), [(0, 2), (0, 3)]);
}

#[test]
fn diff_answers_with_its_exit_code() {
    let scratch = Scratch::new();
    scratch.ok("run glider -g 5 --rotate 90 -o b.mc");
    scratch.exits(0, "diff glider bo$2bo$3o!");
    scratch.exits(0, "diff glider b.mc --ignore position,orientation,phase");
    scratch.exits(4, "diff glider b.mc --ignore position,orientation");
    scratch.ok("run glider -g 1 -o next.rle");
    scratch.exits(0, "diff glider next.rle --ignore phase");
    scratch.ok("convert glider --rule HighLife -o high.rle");
    assert!(scratch.exits(4, "diff glider high.rle").0.contains("B3/S23 and B36/S23"));
    scratch.exits(0, "diff glider high.rle --ignore rule");

    let (json, _) = scratch.exits(4, "diff 4o! 2b3o$o! --json -o d.rle");
    assert!(json.contains(r#""only_a":2,"only_b":2,"both":2"#), "{json}");
    assert_eq!(cells(&scratch.pattern("d.rle")), drawn("OO..O O"));
    scratch.exits(4, "diff 2o! b2o! --scale 1 -o d.png");
    let picture = crate::pictures::png(&scratch, "d.png");
    assert_eq!(
        [0, 1, 2].map(|x| picture[(x, 0)].0[..3].to_vec()),
        [[230, 120, 0], [150; 3], [0, 114, 178]]
    );
}

/// The counts are those of every account of the R-pentomino.
#[test]
fn each_match_replays_through_compose() {
    let scratch = Scratch::new();
    scratch.ok("run r-pentomino -g 1103 -o ash.rle");
    for (needle, count) in [("glider", 6), ("block", 8), ("blinker", 4)] {
        scratch.ok(&format!("find {needle} ash.rle --csv found.csv --remove -o rest.rle"));
        let piece = |row: &Vec<String>| {
            format!(
                "; {needle} advance={} rotate={} flip={} at={},{}",
                row[5], row[3], row[4], row[1], row[2]
            )
        };
        let pieces: Vec<String> = scratch.rows("found.csv").iter().map(piece).collect();
        assert_eq!(pieces.len(), count);
        assert_eq!(
            composed(&scratch, &format!("rest.rle{}", pieces.concat()), ""),
            cells(&scratch.pattern("ash.rle"))
        );
        scratch.exits(4, &format!("find {needle} rest.rle"));
        assert_eq!(
            scratch.cells(&format!("find {needle} ash.rle --replace {needle}")),
            cells(&scratch.pattern("ash.rle"))
        );
    }
    assert_eq!(
        scratch.exits(4, "find block 2o$2o$2bo! --csv -").0,
        "input,x,y,rotate,flip,phase,generation\n"
    );
    assert_eq!(scratch.cells("find 2o$o! 2o$bo! --replace 3bo!"), [(1, 3)]);
}

#[test]
fn a_glider_is_found_all_the_way_through_any_seam() {
    let scratch = Scratch::new();
    for grid in ["T12,9", "T12+5,9", "K12*,9", "K12*+1,9", "S21"] {
        let corner = if grid == "S21" { "6,-3" } else { "2,-1" };
        // Windows allows no star in a name.
        let folder = grid.replace('*', "x");
        scratch.ok(&format!("run glider --at {corner} --rule :{grid} -g 22 --snapshots {folder}"));
        for name in scratch.list(&folder).iter().step_by(3) {
            let (found, _) = scratch.exits(0, &format!("find glider {folder}/{name}"));
            let (_, words) = found.trim().split_once(": ").unwrap();
            let replayed =
                composed(&scratch, &format!("glider {words}"), &format!("--rule :{grid}"));
            assert_eq!(
                replayed,
                cells(&scratch.pattern(&format!("{folder}/{name}"))),
                "{grid} {name}"
            );
        }
    }
}
