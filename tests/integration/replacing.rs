//! An input may be replaced only by a pattern that keeps all that its file holds.

use crate::support::*;

const MARKED: &str = "#N Marked\nx = 5, y = 3, rule = LifeHistory\n.B$3A.D$.B!\n";
const TABLE: &str =
    "@RULE Mine\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n";

#[test]
fn a_command_that_would_lose_part_of_an_input_is_refused_and_changes_nothing() {
    let folder = Scratch::new();
    let files = [
        ("many.rle", "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n"),
        ("marked.rle", MARKED),
        ("post.txt", "Look at this:\n[code]\nx = 3, y = 1\n3o!\n[/code]\n"),
        ("named.lif", "#Life 1.05\n#D A blinker\n#P 0 0\n***\n"),
        ("labelled.csv", "a,b,c\n0,0,0\n1,1,1\n"),
        ("Mine.rule", TABLE),
        ("mine.rle", "x = 1, y = 1, rule = Mine\no!\n"),
        ("pieces.txt", "glider\nblock at=9,9\n"),
        ("block.rle", "2o$2o!\n"),
    ];
    files.iter().for_each(|(name, text)| folder.write(name, text));
    folder.ok("run glider -g 3 --gif a.gif --trajectory a.npy");
    let contents = || Vec::from_iter(folder.list("").iter().map(|name| folder.bytes(name)));
    let before = contents();
    for (command, cause) in [
        ("convert many.rle#2 -o many.rle", "other patterns"),
        ("run many.rle -o many.rle", "pattern"),
        ("convert marked.rle --to cells -o marked.rle", "marks"),
        ("convert post.txt --to rle -o post.txt", "text"),
        ("convert named.lif -o named.lif", "comments"),
        ("convert named.lif --out-dir . --to life106", "comments"),
        ("convert labelled.csv -o labelled.csv", "header"),
        ("convert a.gif --to rle -o a.gif", "frame"),
        ("convert a.npy#1 -o a.npy", "other patterns"),
        ("run glider --rule Mine.rule --csv Mine.rule", "rule file"),
        ("run mine.rle --csv Mine.rule", "rule file"),
        ("analyze mine.rle --csv ./Mine.rule", "rule file"),
        ("compose --pieces pieces.txt -o pieces.txt", "an input"),
        ("compose many.rle#1 glider -o many.rle", "other patterns"),
        ("diff block.rle glider -o block.rle", "an input"),
        ("find block.rle gosper-gun --remove -o block.rle", "an input"),
        ("find block.rle gosper-gun --csv block.rle", "an input"),
    ] {
        folder.says(2, command, cause);
        assert!(contents() == before, "{command}");
    }
}

#[test]
fn a_pattern_that_keeps_everything_may_replace_its_input() {
    let folder = Scratch::new();
    folder.write("marked.rle", MARKED);
    folder.ok("convert marked.rle --author Me -o marked.rle");
    assert_eq!(folder.read("marked.rle"), MARKED.replace("\nx", "\n#O Me\nx"));

    folder.write("board.csv", "0,0,0,0\n1,1,1,0\n0,0,0,0\n0,0,0,0\n");
    folder.ok("run board.csv --torus fit --rule HighLife -g 1 -o board.csv");
    assert_eq!(folder.read("board.csv"), "0,1,0,0\n0,1,0,0\n0,1,0,0\n0,0,0,0\n");

    folder.write("many.rle", "#N One\nx = 3, y = 1\n3o!\n#N Two\nx = 2, y = 2\n2o$2o!\n");
    folder.ok("convert --each many.rle --author Me -o many.rle");
    assert_eq!(folder.read("many.rle").matches("#O Me").count(), 2);

    folder.write("built.rle", "#N Built\n#C A note\n2o$2o!\n");
    folder.ok("compose built.rle xp2_7 -o built.rle");
    assert!(folder.read("built.rle").starts_with("#N Built\n#C A note\n"));
}

#[test]
fn a_table_is_saved_beside_a_format_that_can_only_name_it() {
    let folder = Scratch::new();
    folder.write(
        "in/Life copy.rule",
        format!("{TABLE}\n#C An example\nx = 1, y = 1, rule = Mine\no!\n"),
    );
    for output in ["a.rle", "a.mc", "a.cells"] {
        let mut command = folder.command(&format!("convert block -o {output} --rule"));
        assert!(command.arg("in/Life copy.rule").output().unwrap().status.success());
        // Each of the two columns grows by a cell, where a lone cell has only a northern neighbour.
        assert_eq!(folder.json(&format!("run {output} -g 1"))["population"], 6, "{output}");
    }
    assert!(folder.read("Life_copy.rule").contains("010001"));

    folder.write("in/Mine.rule", TABLE);
    folder.write("Mine.rule", TABLE.replace("010001", "000011"));
    folder.says(1, "convert block --rule in/Mine.rule -o b.mc", "Mine.rule");
    assert!(folder.read("Mine.rule").contains("000011") && !folder.path("b.mc").exists());
}
