//! Zip archives, `info`, and the metadata of a copy.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use zip::write::SimpleFileOptions;

use crate::support::*;

const RLE: &str = "#N =Glider\n#C one\nx = 3, y = 3\nbo$2bo$3o!\n";

pub fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_archive_is_a_folder_that_nothing_leads_out_of() {
    let scratch = Scratch::new();
    let members =
        [("ships/a.rle", RLE), ("../up.cells", "OO"), ("/root.cells", "O"), ("__MACOSX/._a", "?")];
    scratch.write("in/all.zip", zip(&members));
    scratch.ok("convert in/all.zip --out-dir out --to mc");
    assert_eq!(scratch.list("out"), ["root.mc", "ships", "up.mc"]);
    scratch.ok("convert in --out-dir nested --to rle");
    assert_eq!(scratch.list("nested/all/ships"), ["a.rle"]);
    assert_eq!(scratch.list(""), ["in", "nested", "out"]);
    let member = scratch.json("analyze in/all.zip/ships")["input"].as_str().map(PathBuf::from);
    assert_eq!(member, Some("in/all.zip/ships/a.rle".into()));
    assert_eq!(scratch.cells("run in/all.zip/ships/a.rle -g 0"), GLIDER);
    scratch.says(2, "run in/all.zip -o one.rle", "needs one input");
    scratch.says(1, "run in/all.zip/none.rle", "no such pattern");
    scratch.says(2, "info in/all.zip --csv in/all.zip", "is an input");
}

#[test]
fn an_archive_of_one_pattern_is_that_pattern() {
    let (pattern, warning) = read(zip(&[("README", "Hello there."), ("a.rle", RLE)]));
    assert!(cells(&pattern) == GLIDER && warning.contains("only a.rle"));
    let whole = zip(&[("a.rle", RLE)]);
    assert!(refusal(&whole[..whole.len() - 30]).to_string().contains("zip"));
    let mut damaged = whole;
    damaged[45] ^= 1;
    assert!(refusal(damaged).to_string().contains("damaged"));
}

#[test]
fn an_archive_that_inflates_past_the_limit_is_refused() {
    let scratch = Scratch::new();
    scratch.write("a.zip", zip(&[("a.rle", RLE), ("b.cells", &".".repeat(3 << 20))]));
    scratch.says(3, "info a.zip --max-memory 1M", "b.cells");
    scratch.says(3, "convert a.zip --out-dir out --to rle --max-memory 1M", "--max-memory");
}

#[test]
fn info_describes_and_groups_what_is_the_same() {
    let scratch = Scratch::new();
    scratch.write("in/a.rle", RLE);
    scratch.write("in/b.cells", "OO\nOO");
    scratch.write("in/c.csv", "1,1,1\n1,0,0\n0,1,0");
    scratch.ok("convert in/a.rle --rule HighLife -o in/d.mc");
    let info = scratch.json("info in/a.rle");
    assert_eq!(
        (&info["format"], &info["comments"][0], &info["width"]),
        (&"rle".into(), &"one".into(), &3.into())
    );
    scratch.ok("info in --duplicates --csv same.csv");
    assert!(scratch.read("same.csv").starts_with(
        "input,format,name,author,rule,generation,population,x,y,width,height,digest\n"
    ));
    let rows = Vec::from_iter(scratch.rows("same.csv").into_iter().map(|row| row[..3].join(" ")));
    let expected = ["in/a.rle rle '=Glider", "in/c.csv matrix "];
    assert_eq!(rows, expected.map(|row| row.replace('/', std::path::MAIN_SEPARATOR_STR)));
    assert_eq!(scratch.ok("info in/a.rle in/b.cells --duplicates --csv -").lines().count(), 1);
}

#[test]
fn a_digest_allows_only_the_turns_that_the_rule_does() {
    let scratch = Scratch::new();
    let digest = |arguments: &str| scratch.json(&format!("info {arguments}"))["digest"].clone();
    assert_ne!(digest("2o$o! --rule W30"), digest("o$2o! --rule W30"));
    // On the sheared hexagonal lattice these are neighbours, and the last pair are not.
    assert_eq!(digest("2o! --rule B2/S34H"), digest("o$bo! --rule B2/S34H"));
    assert_ne!(digest("2o! --rule B2/S34H"), digest("bo$o! --rule B2/S34H"));
    scratch.write("vast.mc", tiled_macrocell("*$", 50));
    assert_eq!(digest("vast.mc"), digest("vast.mc --rotate 90 --at 3,1"));
}

#[test]
fn convert_edits_metadata_and_warns_of_what_golly_cannot_load() {
    let scratch = Scratch::new();
    scratch.write("a.rle", RLE);
    let copy =
        scratch.ok("convert a.rle --name Flier --author Guy --no-comments --comment a --comment b");
    assert!(copy.starts_with("#N Flier\n#O Guy\n#C a\n#C b\nx = 3"), "{copy}");
    scratch.says(0, "convert a.rle --at 2147483646,0 --strict", "Golly cannot load");
    assert_eq!(scratch.exits(0, "convert a.rle --at 2147483645,0").1, "");
}
