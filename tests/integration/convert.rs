//! `torlife convert`.

use crate::support::*;

#[test]
fn a_pattern_keeps_its_cells_and_name_along_a_chain_of_formats() {
    let scratch = Scratch::new();
    scratch.ok("convert gosper-gun -o a.cells.gz");
    assert!(scratch.bytes("a.cells.gz").starts_with(&[0x1f, 0x8b]));
    for step in ["a.cells.gz -o b.mc", "b.mc -o c --to life105", "c -o d.png", "d.png -o e.rle"] {
        assert_eq!(scratch.exits(0, &format!("convert {step} --strict")).1, "");
    }
    assert_eq!(
        scratch.read("e.rle"),
        std::fs::read_to_string(project("patterns/gosper-gun.rle")).unwrap()
    );
}

#[test]
fn a_loss_is_named_and_strict_refuses_it() {
    let scratch = Scratch::new();
    scratch.write("a.rle", "#CXRLE Pos=5,-6 Gen=7\n#N A\nx = 1, y = 1, rule = B36/S23:T20\no!");
    scratch.says(0, "convert a.rle -o a.cells", "cannot hold the position (5,-6), generation (7)");
    scratch.says(1, "convert a.rle -o a.lif --strict", "name");
    scratch.says(1, "run a.rle -g 1e18 -o a.lif --strict", "name");
    assert_eq!(scratch.list(""), ["a.cells", "a.rle"]);
}

#[test]
fn a_rule_that_cannot_be_simulated_still_converts() {
    let scratch = Scratch::new();
    for rule in ["R5,C0,M1,S34..58,B34..45,NZ:T400,400", "W111", "B3/S23:Q7", "My Own Rule"] {
        scratch.write("a.rle", format!("x = 2, y = 1, rule = {rule}\n2o!\n"));
        scratch.ok("convert a.rle -o a.mc");
        assert_eq!(scratch.ok("convert a.mc"), scratch.read("a.rle"));
        scratch.says(1, "run a.rle", "cannot simulate");
    }
    assert_eq!(scratch.json("run a.rle --rule Life -g 1")["population"], 0);
}

#[test]
fn a_tree_is_written_as_its_flat_cells_would_be() {
    let scratch = Scratch::new();
    for start in
        ["--soup .9 --seed 1 --size 99x70 --at -41,3", "--soup .01 --seed 1 --size 300", "b!"]
    {
        scratch.ok(&format!("convert {start} -o flat.rle"));
        scratch.ok("convert flat.rle -o tree.mc");
        for format in ["rle", "life105", "life106"] {
            let written = |name| scratch.ok(&format!("convert {name} --to {format}"));
            assert_eq!(written("tree.mc"), written("flat.rle"), "{start} as {format}");
        }
    }
    let corner = "convert glider --at -9223372036854775808,9223372036854775805 -q";
    scratch.ok(&format!("{corner} -o corner.mc"));
    assert_eq!(scratch.ok("convert corner.mc -q"), scratch.ok(corner));
}

#[test]
fn a_vast_tree_is_never_flattened() {
    let scratch = Scratch::new();
    scratch.write("blocks.mc", tiled_macrocell("**$**$", 40));
    scratch.ok("convert blocks.mc --rotate 90 --at 3,5 -o moved.mc");
    scratch.ok("run moved.mc -g 1e9 --csv curve.csv --every 1e9 -o end.png");
    assert_eq!(scratch.rows("curve.csv")[1][1], (1u128 << 76).to_string());
    scratch.says(3, "convert moved.mc -o flat.rle", "--max-cells");
    scratch.says(3, "convert o2000000000bo! -o wide.cells", "--max-cells");
    assert_eq!(
        scratch.ok("convert o2000000000bo! --to life105"),
        "#Life 1.05\n#N\n#P 0 0\n*\n#P 2000000000 0\n.*\n"
    );
}

#[test]
fn a_batch_goes_past_a_bad_file_and_overwrites_nothing() {
    let scratch = Scratch::new();
    for (name, content) in [
        ("in/a.rle", "o!"),
        ("in/a.cells", "OO"),
        ("in/deep/b.rle.gz", "3o!"),
        ("in/bad.rle", "?"),
        ("in/.hidden", "?"),
    ] {
        scratch.write(name, content);
    }
    scratch.write("other/a.rle", "4o!");
    let (_, message) = scratch.exits(1, "convert in other --out-dir out --to mc");
    assert!(
        message.contains("bad.rle:1:1")
            && message.contains("would overwrite")
            && message.contains("2 of 5"),
        "{message}"
    );
    assert_eq!(scratch.list("out"), ["a.cells.mc", "a.rle.mc", "deep"]);
    assert_eq!(
        ["out/a.rle.mc", "out/a.cells.mc", "out/deep/b.mc"]
            .map(|name| scratch.pattern(name).population()),
        [1, 2, 3]
    );
    scratch.says(2, "convert in/a.rle in/a.cells -o x.rle", "--out-dir");
}

#[test]
fn only_a_periodic_pattern_has_an_apgcode() {
    let scratch = Scratch::new();
    assert_eq!(scratch.ok("convert lwss --rotate 90 --to apgcode"), "xq4_6frc\n");
    scratch.says(1, "convert r-pentomino --to apgcode", "settles");
}

#[test]
fn text_from_a_file_cannot_command_a_terminal() {
    let scratch = Scratch::new();
    scratch.write("a.rle", "x = 1, y = 1, rule = \u{1b}[2Jevil\no!");
    let (_, message) = scratch.exits(1, "run a.rle");
    assert!(message.contains("evil") && !message.contains('\u{1b}'));
}
