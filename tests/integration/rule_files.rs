//! Where a rule's file is found, and which of Golly's kinds of file serve as one.

use torlife::{Limits, Reader, Rule};

use crate::collections::zip;
use crate::support::*;

/// A table under which a cell with one live neighbour is born, and none dies.
const TABLE: &str = "n_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n";

/// A tree under which each cell takes the state of the one to its north.
const TREE: &str = "num_states=2\nnum_neighbors=4\nnum_nodes=9\n\
                    1 0 0\n2 0 0\n3 1 1\n4 2 2\n1 1 1\n2 4 4\n3 5 5\n4 6 6\n5 3 7\n";

fn seed(rule: &str) -> String {
    format!("x = 1, y = 1, rule = {rule}\nA!\n")
}

#[test]
fn a_table_with_the_input_beats_a_common_name_but_no_notation() {
    let scratch = Scratch::new();
    let population =
        |arguments: &str| scratch.json(&format!("run {arguments} -g 1"))["population"].clone();
    for (name, expected) in
        [("Maze", 5), ("Life", 0), ("b3s23", 0), ("BriansBrain", 1), ("LifeHistory", 1)]
    {
        let file = format!("@RULE {name}\n@TABLE\n{TABLE}");
        scratch.write("embedded.rle", seed(name) + &file);
        scratch.write("beside/a.rle", seed(name));
        scratch.write(&format!("beside/{name}.rule"), file);
        for input in ["embedded.rle", "beside/a.rle", &format!("beside/a.rle --rule {name}")] {
            assert_eq!(population(input), expected, "{name}: {input}");
        }
    }
    scratch.write("a.rle", seed("Maze"));
    assert_eq!(population("a.rle --rule-dir beside"), 0);
    scratch.write("beside/a.rle", seed("Maze"));
    scratch.ok("convert beside/a.rle -o copy.rle --strict");
    assert_eq!(population("copy.rle"), 5);
}

#[test]
fn older_files_and_files_of_any_name_serve_as_rules() {
    let scratch = Scratch::new();
    scratch.write("Old.table", format!("# An old file.\n{TABLE}"));
    scratch.write("Down.tree", TREE);
    scratch.write(
        "rules/notes.txt",
        format!("Try this:\n~~~\n@RULE A\n@TABLE is below.\n@TABLE\n{TABLE}~~~\nBye"),
    );
    scratch.write("a.rle", seed("Old"));
    scratch.write(
        "a.zip",
        zip(&[("a.rle", &seed("Old")), ("Old.table", TABLE), ("Old.icons", "ooo\no.o")]),
    );
    for input in ["a.rle", "a.zip", "o! --rule Old.table", "o! --rule rules/notes.txt"] {
        scratch.ok(&format!("run {input} -g 1 -o saved.rle"));
        assert_eq!(scratch.json("run saved.rle -g 1")["population"], 9, "{input}");
    }
    assert_eq!(scratch.cells("run o! --rule Down.tree -g 3"), [(0, 3)]);
    scratch.write("Old.table", "n_states:3\n");
    scratch.says(1, "run a.rle", "Old.table:1:1");
}

#[test]
fn a_file_with_no_table_lends_its_colours() {
    let scratch = Scratch::new();
    scratch.write("rules/A.rule", format!("@RULE A\n@TABLE\n{TABLE}@COLORS\n1 9 9 9\n2 8 8 8\n"));
    scratch.write("rules/Old.table", TABLE);
    scratch.write("rules/Old.colors", "color = 1 1 2 3\ncolor = 2 8 8 8\n");
    scratch.write("in/A.rule", "@RULE A\n@COLORS\n1 1 2 3\n");
    for name in ["A", "Old"] {
        scratch.write("in/a.rle", seed(name));
        let reader = Reader::new().rule_dir(scratch.path("rules"));
        let rule = reader.open(scratch.path("in/a.rle")).unwrap().0.rule().unwrap();
        assert_eq!(rule.colors().unwrap()[1..], [[1, 2, 3], [8, 8, 8]], "{name}");
    }
}

#[test]
fn gollys_other_names_are_taken_or_explained() {
    let rule = |text: &str| text.parse::<Rule>();
    assert_eq!(rule("LifeHHistory").unwrap(), rule("B3/S23HHistory").unwrap());
    assert_eq!(rule("lifevsuper").unwrap(), rule("B3/S23VSuper").unwrap());
    let scratch = Scratch::new();
    scratch.write("a.rle", seed("JvN29"));
    scratch.says(1, "run a.rle", "only as code in Golly");
    assert_eq!(scratch.ok("convert AB! --rule WireWorld --to matrix -q"), "1,2\n");
}

#[test]
fn a_reader_compiles_a_table_once_and_a_conversion_not_at_all() {
    let text = format!("{}@RULE A\n@TABLE\n{TABLE}", seed("A"));
    let reader = Reader::new();
    let [one, other] = [(); 2].map(|()| {
        reader.clone().limits(Limits::default()).read(text.as_bytes()).unwrap().0.rule().unwrap()
    });
    assert!(std::ptr::eq(one.table().unwrap(), other.table().unwrap()));

    // Each of three variables is repeated, so this line stands for too many to compile.
    let values = Vec::from_iter((0..256).map(|state| state.to_string())).join(",");
    let variables =
        String::from_iter(["a", "b", "c"].map(|name| format!("var {name}={{{values}}}\n")));
    let scratch = Scratch::new();
    let table =
        format!("n_states:256\nneighborhood:vonNeumann\nsymmetries:none\n{variables}a,a,b,b,c,c\n");
    scratch.write("a.rle", format!("{}@RULE A\n@TABLE\n{table}", seed("A")));
    assert_eq!(scratch.exits(0, "convert a.rle -o b.mc").1, "");
    scratch.exits(3, "run b.mc");
}
