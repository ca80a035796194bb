//! Files that could easily be misread: each is read rightly, or with a warning, or is refused.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use torlife::{ErrorKind, Format, Input, Limits, Pattern, Reader, Remedy, Rule, Writer};

use crate::collections::zip;
use crate::support::*;

const RLE: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

/// A glider row by row, with 255 for a live cell.
const PIXELS: [u8; 9] = [0, 255, 0, 0, 0, 255, 255, 255, 255];

#[track_caller]
fn is_glider(bytes: impl AsRef<[u8]>) -> Pattern {
    let (pattern, warnings) = read(&bytes);
    assert_eq!((cells(&pattern), &*warnings), (GLIDER.into(), ""), "{}", text(bytes.as_ref()));
    pattern
}

#[track_caller]
fn is_refused(bytes: impl AsRef<[u8]>, wanted: &str) {
    let message = refusal(&bytes).to_string();
    assert!(message.contains(wanted), "{}: {message}", text(bytes.as_ref()));
}

fn npy(dtype: &str, shape: &str, by_column: bool, data: &[u8]) -> Vec<u8> {
    let order = if by_column { "True" } else { "False" };
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), data].concat()
}

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

/// The rules are those of LifeWiki's list and of LifeViewer's aliases.
#[test]
fn a_name_is_matched_without_case_or_spaces_but_with_its_signs() {
    for (names, notation) in [
        (
            &["Pedestrian Life", "pedestrianlife", "PEDESTRIAN_LIFE", "pedestrian-life"][..],
            "B38/S23",
        ),
        (&["Day & Night", "day and night", "DayNight", "Day-&-Night"], "B3678/S34678"),
        (&["3-4 Life", "34 life"], "B34/S34"),
        (&["Rings 'n' Slugs"], "B56/S14568"),
        (&["Vote 4/5"], "B4678/S35678"),
        (&["2×2 2"], "B3678/S1258"),
        (&["Just Friends", "Just\u{a0}Friends"], "B2-a/S12"),
        (&["Conway--"], "B3/S2-ei3"),
        (&["Brian’s Brain", "brians-brain"], "/2/3"),
        (&["r5b34t45s34t58", "Bugs"], "R5,C0,M1,S34..58,B34..45,NM"),
        (&["g255r10b3t3s2t3"], "R10,C255,M1,S2..3,B3..3,NM"),
    ] {
        for name in names {
            let stated = read(format!("x = 1, y = 1, rule = {name}\no!")).0.rule().unwrap();
            assert_eq!([rule(name), stated], [rule(notation), rule(notation)], "{name}");
        }
    }
    for name in ["Life-", "-Life", "Life'", "Life&", "Conway---", "High--Life", "Life 2333"] {
        let (pattern, _) = read(format!("x = 1, y = 1, rule = {name}\no!"));
        assert!(pattern.rule().is_err() && pattern.population() == 1, "{name}");
    }
}

#[test]
fn an_apgcode_may_name_its_rule() {
    let (pattern, _) = Input::new("xq4_153/b36s23").read(&Reader::new()).unwrap();
    assert_eq!((cells(&pattern), pattern.rule().unwrap()), (drawn("OOO ..O .O"), rule("B36/S23")));
    let scratch = Scratch::new();
    scratch.ok("convert xq4_153/b3s23 xs4_33/b3s23 --out-dir out --to rle");
    assert_eq!(scratch.list("out"), ["xq4_153_b3s23.rle", "xs4_33_b3s23.rle"]);
}

#[test]
fn no_state_is_dropped_in_silence() {
    for (body, wanted) in [
        (".A$2.A$3A$2B!", "'B' seems to be state 2"),
        ("2B$2B!", "state 2"),
        ("AO!", "state 15"),
        ("AX", "state 24"),
    ] {
        is_refused(format!("x = 3, y = 1, rule = B3/S23\n{body}"), wanted);
    }
    is_glider("x = 3, y = 3\nBo$2Bo$3o!");
    is_glider("x = 3, y = 3\n.O$2.O$3O!");
    for name in ["History", "Super", "Life-History"] {
        let (pattern, warning) = read(format!("x = 3, y = 3, rule = {name}\nBA$2.C$3A!"));
        assert_eq!((pattern.population(), &*warning), (6, ""));
        let flat = pattern.flatten(&Default::default()).unwrap();
        assert_eq!((cells(&flat), flat.rule().unwrap()), (GLIDER.into(), Rule::default()));
    }
}

#[test]
fn a_body_with_states_and_no_header_needs_a_rule() {
    let scratch = Scratch::new();
    for (body, matrix) in [("AC$.B!", "1,3\n0,2\n"), (".A$BC!", "0,1\n2,3\n")] {
        assert_eq!(refusal(body).remedy(), Some(&Remedy::StateRule));
        assert_eq!(scratch.ok(&format!("convert {body} --rule 345/2/4 --to matrix")), matrix);
    }
    is_refused("HELLO!", "no pattern");
}

#[test]
fn pixels_are_dead_and_alive_unless_255_is_a_state() {
    is_glider("0,255,0\n0,0,255\n255,255,255\n");
    for shape in ["(3, 3)", "(1, 3, 3)", "(3, 3, 1)", "(1, 3, 1, 3)"] {
        is_glider(npy("|u1", shape, false, &PIXELS));
        is_glider(npy("|b1", shape, false, &PIXELS));
    }
    is_refused(npy("|u1", "(3, 3, 3)", false, &[0; 27]), "[3, 3, 3], not two dimensions");
    is_refused("0,255,1\n", "1:7: expected a matrix's 0 or 255, not '1'");
    is_refused("1,0,255\n", "1:5: expected a matrix's 0 or 1, not '255'");
    let scratch = Scratch::new();
    scratch.write("a.csv", "0,255,255\n");
    scratch.write("b.csv", "# rule = /2/256\n0,255,255\n");
    assert_eq!(scratch.ok("convert a.csv --rule /2/255 --to matrix"), "0,1,1\n");
    assert_eq!(scratch.ok("convert a.csv --rule /2/256 --to matrix"), "0,255,255\n");
    assert_eq!(scratch.ok("convert b.csv --to matrix"), "0,255,255\n");
}

#[test]
fn an_array_of_two_columns_can_be_coordinates() {
    const FAR: i64 = (1 << 53) + 1;
    let reader = Reader::new().format(Format::Coordinates);
    for (by_column, numbers) in [(false, [-5, 2, FAR, 7]), (true, [-5, FAR, 2, 7])] {
        let array = npy("<i8", "(2, 2)", by_column, numbers.map(i64::to_le_bytes).as_flattened());
        assert_eq!(cells(&reader.read(&array[..]).unwrap().0), [(-5, 2), (FAR, 7)]);
        assert_eq!(refusal(array).remedy(), Some(&Remedy::ReadAs("coordinates")));
    }
    let fraction = npy("<f4", "(1, 2)", false, [1f32, 0.5].map(f32::to_le_bytes).as_flattened());
    for (array, wanted) in
        [(fraction, "0.5"), (npy("|u1", "(3, 3)", false, &PIXELS), "two columns")]
    {
        assert!(reader.read(&array[..]).unwrap_err().to_string().contains(wanted));
    }
}

/// The layouts are those that pandas documents for `to_json`.
#[test]
fn the_one_table_in_a_json_object_is_the_pattern() {
    let board = "[[0,1,0],[0,0,1],[1,1,1]]";
    let records = r#"[{"index":0,"0":0,"1":1,"2":0},{"index":1,"0":0,"1":0,"2":1},
                      {"index":2,"0":1,"1":1,"2":1}]"#;
    let by_index =
        GLIDER.iter().zip(0..).map(|((x, y), at)| format!(r#""{at}":{{"x":{x},"y":{y}}}"#));
    for text in [
        format!(r#"{{"board": {board}}}"#),
        format!(r#"{{"columns":[4,5,6],"index":[7,8,9],"data":{board}}}"#),
        format!(r#"{{"schema":{{"fields":[],"pandas_version":"1.4.0"}},"data":{records}}}"#),
        format!(r#"{{"live": {}}}"#, serde_json::json!(GLIDER)),
        format!("{{{}}}", Vec::from_iter(by_index).join(",")),
        r#"{"columns":["y","x"],"data":[[0,1],[1,2],[2,0],[2,1],[2,2]]}"#.into(),
        r#"{"cells": {"x": [1,2,0,1,2], "y": [0,1,2,2,2]}}"#.into(),
    ] {
        is_glider(text);
    }
    let named = is_glider(format!(r#"{{"name": "Ant", "rule": "B36/S23", "grid": {board}}}"#));
    assert_eq!((named.name(), named.rule().unwrap()), (Some("Ant"), rule("B36/S23")));
    assert!(read(format!(r#"{{"wrap": true, "grid": {board}}}"#)).1.contains("not read: wrap"));
    is_refused(format!(r#"{{"before": {board}, "after": {board}}}"#), "2 tables");
    is_refused(format!(r#"{{"survival": [2, 3], "grid": {board}}}"#), "'survival'");
}

#[test]
fn json_that_may_be_by_rows_or_by_columns_names_the_other_reading() {
    let scratch = Scratch::new();
    scratch.write(
        "columns",
        r#"{"0":{"0":0,"1":0,"2":1},"1":{"0":1,"1":0,"2":1},"2":{"0":0,"1":1,"2":1}}"#,
    );
    scratch.write(
        "rows",
        r#"{"0":{"0":0,"1":1,"2":0},"1":{"0":0,"1":0,"2":1},"2":{"0":1,"1":1,"2":1}}"#,
    );
    scratch.says(0, "convert rows --strict", "--rotate 90 --flip x");
    assert_eq!(scratch.cells("convert columns --strict"), GLIDER);
    assert_eq!(scratch.cells("convert rows --rotate 90 --flip x"), GLIDER);
    assert_eq!(read(r#"{"0":{"0":1,"1":0},"1":{"0":0,"1":1}}"#).1, "");
}

#[test]
fn tables_are_read_as_their_writers_meant() {
    for text in [
        ",7,8,9\n4,0,1,0\n5,0,0,1\n6,1,1,1\n",
        "   7  8  9\n4  0  1  0\n5  0  0  1\n6  1  1  1\n",
        "id,c0,c1,c2\n5,0,1,0\n6,0,0,1\n7,1,1,1\n",
        "A1,B1,C1\n0,1,0\n0,0,1\n1,1,1\n",
        "0\t\t1\t\t0\n0\t\t0\t\t1\n1\t\t1\t\t1\n",
        "# y;x\n1;2\n0;1\n2;0\n2;1\n2;2\n",
        "## (row, col)\n1,2\n0,1\n2,0\n2,1\n2,2\n",
        "\tx\ty\tid\n0\t1\t0\t\n1\t2\t1\t\n2\t0\t2\t\n3\t1\t2\t\n4\t2\t2\t\n",
        "[0 1 0; 0 0 1; 1 1 1]",
        "A = [0, 1, 0;\n     0, 0, 1\n     1, 1, 1];",
        "array([[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]], dtype=uint8)",
    ] {
        is_glider(text);
    }
}

#[test]
fn what_is_not_one_board_is_refused_by_name() {
    for (text, wanted) in [
        ("id,delta,c0,c1,c2\n0,1,1,0,1\n1,1,0,1,1\n", "'delta' suggests that each row is a board"),
        ("id,start.1,start.2,start.3\n1,1,0,1\n2,0,1,1\n", "each row is a board"),
        ("\t1\t\n1\t\t\n\t\t1\n", "2:1: the tabs up to this row leave a field empty"),
        ("0\t\t1\t1\n1\t0\t\t1\n", "field empty"),
        ("\t1\t1\t1\n1\t1\t1\t\n", "left empty"),
        (",1,\n1,1,1\n", "left empty"),
        ("id\tx\ty\tnote\n\t1\t2\t7\n", "empty"),
        ("[0, 0, 1, 0, -1, 5]", "Golly cell list"),
        ("MATLAB 5.0 MAT-file\0", "MATLAB"),
    ] {
        is_refused(text, wanted);
    }
    let boards = "start_0,start_1,start_2\n0,1,0\n0,0,1\n1,1,1\n".as_bytes();
    assert_eq!(cells(&Reader::new().format(Format::Matrix).read(boards).unwrap().0), GLIDER);
}

#[test]
fn a_zipped_document_is_not_read_as_its_thumbnail() {
    let scratch = Scratch::new();
    for (names, wanted) in [
        (["mimetype", "content.xml", "meta.xml"], "spreadsheet"),
        (["[Content_Types].xml", "xl/workbook.xml", "xl/styles.xml"], "spreadsheet"),
        (["format.npy", "shape.npy", "data.npy"], "sparse"),
    ] {
        let mut members = Vec::from(names.map(|name| (name, "?")));
        members.push(("thumbnail.pbm", "P1\n2 1\n0 1\n"));
        is_refused(zip(&members), wanted);
        scratch.write("a", zip(&members));
        scratch.says(1, "info a", wanted);
        assert_eq!(scratch.cells("convert a/thumbnail.pbm"), [(1, 0)]);
    }
}

#[test]
fn an_archive_gives_the_error_of_its_one_pattern() {
    let with_notes = |name, content| zip(&[("README", "Hello there."), (name, content)]);
    is_refused(with_notes("ship", "x = 1, y = 1\no%!"), "ship:2:2: unexpected '%'");
    is_refused(with_notes("ship.rle", "?"), "ship.rle:1:1: no pattern");
    is_refused(with_notes("notes", "More words."), "no such pattern");
    let table = "@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none";
    let with_rule = [("rules/Mine.rule", table), ("ship", "x = 1, y = 1, rule = Mine\nB!")];
    let (pattern, warning) = read(zip(&with_rule));
    assert_eq!((pattern.rule().unwrap().states(), &*warning), (3, ""));

    // A member's entry in the directory has the flag for encryption at 8, and its method at 10.
    for (field, value, wanted) in [(8, 1, "password"), (10, 12, "compression")] {
        let mut archive = with_notes("ship.rle", RLE);
        let entry = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        archive[entry + field] = value;
        let message = refusal(archive).to_string().to_lowercase();
        assert!(message.starts_with("ship.rle: ") && message.contains(wanted), "{message}");
    }
    let (_, warning) = read(zip(&[("a.rle", "x = 1, y = 1\no%!"), ("b.rle", RLE)]));
    assert!(warning.contains("only b.rle can be read (a.rle:2:2"), "{warning}");
}

#[test]
fn an_archive_is_listed_once_for_all_the_inputs_in_it() {
    let scratch = Scratch::new();
    scratch.write("g.zip", zip(&[("a/1", "o!"), ("a.b", "2o!"), ("a/2", "3o!"), ("ab", "4o!")]));
    let names = ["ab", "a", "a.b", "b"].map(|name| scratch.path("g.zip").join(name));
    let inputs = Input::list(&names, None, &Limits::default());
    let population = |input: &Input| input.read(&Reader::new()).map(|read| read.0.population());
    let found = Vec::from_iter(inputs.iter().map(|input| population(input).ok()));
    assert_eq!(found, [Some(4), Some(1), Some(3), Some(2), None]);
    // A missing member is known from the listing, with no second look at the archive.
    scratch.write("g.zip", "");
    assert!(population(&inputs[4]).unwrap_err().to_string().contains("no such pattern"));
}

#[test]
fn the_marks_of_a_code_block_are_no_comments() {
    for (text, comments) in [
        (format!("{RLE}[/code]"), &[][..]),
        (format!("{}[/CODE] Bye", RLE.trim_end()), &[]),
        (format!("{RLE}```"), &[]),
        (format!("{RLE}#C [[ ZOOM 4 ]][/code]"), &["[[ ZOOM 4 ]]"]),
        (format!("[code]{RLE}#C [[ ZOOM 4 ]][/code]\nBye"), &["[[ ZOOM 4 ]]"]),
        (format!("[code]#C End with [/code]\n{RLE}[/code]"), &["End with [/code]"]),
    ] {
        assert_eq!(Vec::from_iter(is_glider(&text).comments()), comments, "{text}");
    }
}

/// Golly reads macrocell only into its hashing algorithms, and none of those takes this notation.
#[test]
fn macrocell_under_larger_than_life_warns_of_golly() {
    let scratch = Scratch::new();
    scratch.write("cross.rle", "x = 1, y = 1, rule = R2,C0,S2-3,B3,N+\no!");
    for input in ["bosco", "glider --rule R1,C0,S2-3,B3", "cross.rle"] {
        scratch.says(
            0,
            &format!("convert {input} --strict -o a.mc"),
            "Golly cannot load macrocell",
        );
    }
    for arguments in ["bosco -o a.rle", "sawfish -o a.mc"] {
        assert!(!scratch.exits(0, &format!("convert {arguments}")).1.contains("Golly"));
    }
}

/// A reader with no bytes, which sets a flag when it is read.
struct Cancels(Arc<AtomicBool>);

impl Read for Cancels {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.store(true, Ordering::Relaxed);
        Ok(0)
    }
}

#[test]
fn a_cancellation_is_never_taken_for_the_end_of_the_input() {
    let glider = is_glider(RLE);
    for &format in Format::ALL.iter().filter(|format| format.is_writable()) {
        let mut file = Vec::new();
        Writer::new(format).write(&glider, &mut file).unwrap();
        let flag = Arc::new(AtomicBool::new(false));
        let limits = Limits::default().with_cancel_flag(flag.clone());
        let read = Reader::new().limits(limits.clone()).read(file.chain(Cancels(flag)));
        let written = Writer::new(format).limits(limits).write(&glider, io::sink());
        let kinds = [read.unwrap_err().kind(), written.unwrap_err().kind()];
        assert_eq!(kinds, [ErrorKind::Cancelled; 2], "{format}");
    }
}

/// The bits are those of 0, 1 and the least positive number in IEEE 754's binary16.
#[test]
fn a_tiny_half_float_is_not_taken_for_zero() {
    let array =
        |bits: [u16; 2]| npy("<f2", "(1, 2)", false, bits.map(u16::to_le_bytes).as_flattened());
    assert_eq!(cells(&read(array([0, 0x3c00])).0), [(1, 0)]);
    is_refused(array([1, 0x3c00]), "holds 0.0000000596");
}
