//! Several patterns in one file: `--each`, `FILE#N`, and the ranges of `compose`.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::Stdio;

use serde_json::Value;
use torlife::{Input, Pattern, Reader};

use crate::collections::zip;
use crate::support::*;

const POST: &str = "\
Some finds, in which `O` is a cell.

[code]
#N Glider
x = 3, y = 3, rule = B3/S23
bo$2bo$3o!
[/code]
A replicator: [code]x = 5, y = 5, rule = B36/S23
2b3o$bo2bo$o3bo$o2bo$3o![/code] and more...

> .O.
> O.O
> OO.

!Name: Two rows
OO.OO

OO.OO
xs6_696
2o$2o! 3o!
```text
#Life 1.06
0 0
0 1
```
";

/// The populations of the patterns in [`POST`].
const POPULATIONS: [u64; 8] = [5, 12, 5, 8, 6, 4, 3, 2];

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn populations(scratch: &Scratch, input: &str) -> Vec<u64> {
    let lines = json_lines(&scratch.ok(&format!("info --each {input} --json")));
    lines.iter().map(|line| line["population"].as_u64().unwrap()).collect()
}

fn each(text: &str) -> Vec<Pattern> {
    let reader = Reader::new();
    Input::new(text).each(&reader).map(|input| input.read(&reader).unwrap().0).collect()
}

/// Runs the command with `input` on its standard input, and returns its standard output.
pub fn piped(scratch: &Scratch, arguments: &str, input: &[u8]) -> (Option<i32>, String) {
    let mut command = scratch.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut pipe, input) = (child.stdin.take().unwrap(), input.to_vec());
    std::thread::spawn(move || pipe.write_all(&input));
    let output = child.wait_with_output().unwrap();
    (output.status.code(), text(&output.stdout))
}

#[test]
fn a_post_gives_the_same_patterns_however_it_was_saved() {
    let scratch = Scratch::new();
    let utf16 = format!("\u{feff}{POST}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(POST.as_bytes()).unwrap();
    let variants = [
        POST.into(),
        POST.replace('\n', "\r\n").into(),
        POST.replace('\n', "\r").into(),
        utf16,
        gzip.finish().unwrap(),
        zip(&[("post.txt", POST)]),
    ];
    for (number, bytes) in variants.iter().enumerate() {
        scratch.write("post", bytes);
        assert_eq!(populations(&scratch, "post"), POPULATIONS, "variant {number}");
    }
    let (code, lines) = piped(&scratch, "info --each - --json", POST.as_bytes());
    assert_eq!((code, &json_lines(&lines)[7]["input"]), (Some(0), &"-#8".into()));
}

#[test]
fn a_numbered_name_is_an_input_anywhere() {
    let scratch = Scratch::new();
    scratch.write("in/post.txt", POST);
    scratch.write("a.zip", zip(&[("post.txt", POST)]));
    for name in ["in/post.txt#2", "a.zip/post.txt#2"] {
        assert_eq!(scratch.json(&format!("run {name} -g 0"))["rule"], "B36/S23");
    }
    scratch.write("in/list", "post.txt#6 at=9,9 # a block");
    assert_eq!(scratch.cells("compose --pieces in/list")[0], (9, 9));
    scratch.says(1, "run in/post.txt#9", "from 1 to 8");
    scratch.says(2, "run in/post.txt#1 --csv in/post.txt", "is an input");
    scratch.says(0, "run in/post.txt", "FILE#2");
    scratch.write("in/post.txt#2", "o!");
    assert_eq!(scratch.cells("convert in/post.txt#2"), [(0, 0)]);
    scratch.write("one.csv", "0,1,1\n1,1,0");
    assert_eq!(scratch.json("info --each one.csv")["input"], "one.csv");
    assert_eq!(scratch.json("info one.csv#1")["population"], 4);
}

#[test]
fn comments_positions_and_tables_stay_with_their_patterns() {
    let table =
        "@RULE Flip\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n100000";
    let patterns = each(&format!(
        "#N One\nx = 1, y = 1\no!\nAbout one\n#CXRLE Pos=5,6\n#N Two\nx = 2, y = 1, rule = Flip\n\
         2o!\n#C About two\n\n{table}\n#N Three\nx = 3, y = 1, rule = Flip\n3o!\n"
    ));
    let about = |pattern: &Pattern| {
        let comments = Vec::from_iter(pattern.comments()).join("|");
        let has_table = pattern.rule().unwrap().table().is_some();
        format!("{} {:?} {comments} {has_table}", pattern.name().unwrap(), cells(pattern)[0])
    };
    let expected =
        ["One (0, 0) About one false", "Two (5, 6) About two true", "Three (0, 0)  true"];
    assert_eq!(Vec::from_iter(patterns.iter().map(about)), expected);
}

#[test]
fn prose_is_neither_a_header_nor_a_comment_on_the_wrong_pattern() {
    let advice = "Put the eater at\nx = 10, y = 4 relative to the glider.\n\n";
    let glider = "x = 3, y = 3\nbo$2bo$3o!\n\n";
    assert_eq!(cells(&read(format!("{advice}{glider}")).0), GLIDER);
    let patterns = each(&format!("{advice}{glider}A block:\n[code]2o$2o![/code]\n{advice}"));
    assert_eq!(Vec::from_iter(patterns.iter().map(Pattern::population)), [5, 4]);
    assert!(patterns[0].comments().all(|comment| !comment.contains("block")));
}

#[test]
fn code_that_is_no_pattern_is_left_out_with_a_warning() {
    let (pattern, other) =
        ("[code]\nx = 1, y = 1\no!\n[/code]\n", "[code]\n\n./apgluxe -n 10\n[/code]\n");
    for (post, line) in [(format!("{pattern}{other}"), 7), (format!("Try:\n{other}{pattern}"), 4)] {
        let (_, warnings) = Reader::new().read(post.as_bytes()).unwrap();
        let expected = format!("the code from line {line} is no pattern, and was left out");
        assert_eq!(Vec::from_iter(warnings.iter().map(ToString::to_string)), [expected]);
    }
    assert!(Reader::new().read(format!("Try:\n{pattern}Bye").as_bytes()).unwrap().1.is_empty());
}

#[test]
fn a_damaged_pattern_is_named_with_its_line_and_the_rest_are_read() {
    let scratch = Scratch::new();
    for (content, place) in [
        ("x = 1, y = 1\no!\n\nx = 2, y = 9\n2o$\nx = 1, y = 1\no!", "a#2:5:4"),
        ("xs4_33\nsx4_33\nxp2_7", "a#2:2:1"),
        ("OO\nOO\n\n.O.\n.Q.\n\nOOO", "a#2:5:2"),
    ] {
        scratch.write("a", content);
        let (lines, message) = scratch.exits(1, "info --each a --json");
        assert!(lines.lines().count() == 2 && message.contains(place), "{content}: {message}");
        scratch.exits(1, "convert --each a -o a");
        assert_eq!(scratch.read("a"), content);
    }
}

#[test]
fn lists_of_ships_and_stacks_of_boards_are_collections() {
    let scratch = Scratch::new();
    let ships =
        "# Ships\n5, B3/S23, 1, 1, 4, bo$2bo$3o!\n9, R1,C0,S2-3,B3, 2, 0, 4, bo2bo$o$o3bo$4o!\n";
    scratch.write("a.sss", ships);
    assert_eq!(populations(&scratch, "a.sss"), [5, 9]);
    let npy = |order: &str| {
        let header =
            format!("{{'descr': '>i2', 'fortran_order': {order}, 'shape': (3, 1, 2), }}\n");
        let values = [0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1];
        [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &values].concat()
    };
    scratch.write("a.npy", npy("False"));
    assert_eq!(populations(&scratch, "a.npy"), [2, 0, 1]);
    assert_eq!(scratch.cells("convert a.npy#3"), [(1, 0)]);
    scratch.write("a.npy", npy("True"));
    scratch.says(1, "info --each a.npy", "Fortran order");
}

#[test]
fn a_collection_converts_to_one_file_or_to_many() {
    let scratch = Scratch::new();
    scratch.write("post.txt", POST);
    for name in ["all.rle", "all.cells"] {
        scratch.ok(&format!("convert --each post.txt -o {name}"));
        assert_eq!(populations(&scratch, name), POPULATIONS, "{name}");
    }
    scratch.ok("convert --each post.txt glider --out-dir out --to mc --gzip");
    assert_eq!(scratch.list("out")[..2], ["glider.mc.gz", "post#1.mc.gz"]);
    assert_eq!(scratch.pattern("out/post#8.mc.gz").population(), 2);
    scratch.says(2, "convert --each post.txt -o all.mc", "--out-dir");
}

#[test]
fn ranges_give_every_combination_under_its_own_name() {
    let scratch = Scratch::new();
    scratch.write("pieces", "glider advance=0..2\ntub at=20,20\nblock at=-1..1,7..10");
    let patterns = each(&scratch.ok("compose --pieces pieces"));
    assert_eq!(patterns.len(), 2 * 2 * 3);
    assert_eq!(patterns[7].name(), Some("'glider advance=1' 'tub at=20,20' 'block at=-1,8'"));
    for pattern in patterns {
        scratch.write("one", pattern.name().unwrap().replace("' '", "\n"));
        assert_eq!(scratch.cells("compose --pieces one"), cells(&pattern));
    }
    for (code, piece, output, cause) in [
        (2, "block at=3..3,0", "", "is empty"),
        (3, "block at=0..1e5,0..1e5", "", "the most is 1e9"),
        (2, "block at=0..2,0", "-o a.png", "holds only one pattern"),
        (0, "block at=0..9,0", "", "overlap in 2 of 9"),
    ] {
        scratch.write("pieces", format!("block\n{piece}"));
        scratch.says(code, &format!("compose --pieces pieces {output}"), cause);
    }
}

/// The outcomes are those of the Life Lexicon's entry "2-glider collision".
#[test]
fn two_gliders_collide_in_71_ways() {
    let scratch = Scratch::new();
    let mut outcomes: BTreeMap<String, u32> = BTreeMap::new();
    for pieces in [
        "glider advance=0..19\nglider flip=x at=30..32,0",
        "glider advance=0..3\nglider rotate=180 at=19,20",
        "glider advance=0..5\nglider rotate=180 at=20..26,20",
    ] {
        scratch.write("pieces", pieces);
        scratch.ok("compose --pieces pieces -o pairs.rle");
        scratch.ok("analyze --each pairs.rle --csv pairs.csv");
        for row in scratch.rows("pairs.csv") {
            *outcomes.entry(row[row.len() - 5].clone()).or_default() += 1;
        }
    }
    assert_eq!(outcomes.values().sum::<u32>(), 71);
    for (result, census, ways) in [
        ("nothing", "", 11 + 17),
        ("beehive", "xs6_696", 1),
        ("B-heptomino", "3*xs4_33 2*xq4_153 xs6_356", 1 + 2),
        ("blinker", "xp2_7", 2 + 1),
        ("block", "xs4_33", 3 + 3),
        ("boat", "xs5_253", 1),
        ("eater1", "xs7_178c", 1),
        ("glider", "xq4_153", 1 + 1),
        ("honey farm", "4*xs6_696", 3 + 2),
        ("interchange", "6*xp2_7", 1),
        ("loaf", "xs7_2596", 1),
        ("lumps of muck, and four skewed blocks", "4*xs4_33", 1 + 1),
        ("pi-heptomino", "6*xs4_33 5*xp2_7 2*xs8_6996", 2 + 1),
        ("pond", "xs8_6996", 1 + 1),
        ("traffic light", "4*xp2_7", 2 + 1),
        ("2-glider mess", "8*xp2_7 4*xq4_153 4*xs4_33 xs6_356 xs6_696", 1),
    ] {
        assert_eq!(outcomes.get(census), Some(&ways), "{result}");
    }
}

#[test]
fn duplicates_may_differ_in_phase() {
    let scratch = Scratch::new();
    let inputs = "glider obo$b2o$bo! r-pentomino 3o$o$2o! --duplicates --json";
    assert_eq!(scratch.ok(&format!("info {inputs}")), "");
    let group = json_lines(&scratch.ok(&format!("info {inputs} --ignore phase")));
    assert!(group.len() == 2 && group[0]["digest"] == group[1]["digest"]);
}
