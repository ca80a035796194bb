//! One splitter cuts every text into its patterns, whatever their formats and however they were saved.

use proptest::prelude::*;
use torlife::{Input, Reader};

use crate::several::piped;
use crate::support::*;

/// A glider in each format, as a file of its own would have it.
const GLIDERS: [&str; 12] = [
    "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "bo$2bo$3o!\n",
    "!Name: Glider\n.O.\n..O\nOOO\n",
    ".O.\n..O\nOOO\n",
    "0,1,0\n0,0,1\n1,1,1\n",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n",
    "[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]\n",
    "{\"name\": \"Glider\",\n\n \"cells\": [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]}\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "#Life 1.05\n#P 0 0\n.*\n..*\n***\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$3A\n",
    "-#-\n--#\n###\n",
];

const FENCES: [(&str, &str); 5] = [
    ("```\n", "```\n"),
    ("~~~text\n", "~~~\n"),
    ("[code]", "[/code]\n"),
    ("[Code=rle]\n", "[/CODE] "),
    ("```rle\n", "``` "),
];

/// `text` as it is, and as Windows and email would save it.
fn savings(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let quoted = String::from_iter(text.lines().map(|line| format!("> {line}\n")));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [text.into(), windows.into(), utf16, quoted.into()]
}

/// The cells of each pattern that `bytes` plainly have, or the first error.
fn patterns_in(bytes: &[u8]) -> Result<Vec<Vec<(i64, i64)>>, String> {
    let (scratch, reader) = (Scratch::new(), Reader::new());
    scratch.write("file", bytes);
    let read = |input: Input| input.read(&reader).map(|(pattern, _)| cells(&pattern));
    let all: torlife::Result<_> =
        Input::new(scratch.path("file")).patterns(&reader).map(read).collect();
    all.map_err(|error| error.to_string())
}

#[test]
fn each_format_is_found_alone_and_among_others_in_any_code_block() {
    for (number, glider) in GLIDERS.iter().enumerate() {
        let (open, close) = FENCES[number % FENCES.len()];
        let other = GLIDERS[(number + 5) % GLIDERS.len()];
        let alone = format!("A glider:\n\n{open}{glider}{close}That is all.\n");
        let post = format!("{alone}Or this:\n{open}{other}{close}");
        for (text, count) in [(*glider, 1), (&alone, 1), (&post, 2)] {
            // Quoting marks are no part of JSON, which is refused with them.
            let kinds = if text.contains('{') { 3 } else { 4 };
            for bytes in &savings(text)[..kinds] {
                assert_eq!(patterns_in(bytes), Ok(vec![GLIDER.into(); count]), "{text}");
            }
        }
    }
}

#[test]
fn files_that_were_joined_give_each_pattern_or_a_refusal() {
    for first in GLIDERS {
        for second in GLIDERS {
            let text = format!("{first}\n{second}");
            match patterns_in(text.as_bytes()) {
                // Rows of plaintext and of Life 1.05 go on past an empty line.
                Ok(found)
                    if found.len() == 1 && first.contains("..") && second.starts_with('.') =>
                {
                    assert_eq!(found[0].len(), 10);
                }
                Ok(found) => assert_eq!(found, [GLIDER, GLIDER], "{text}"),
                Err(message) => {
                    assert!(first != second || message.contains("gap"), "{text}{message}")
                }
            }
        }
    }
}

#[test]
fn a_name_in_an_old_encoding_is_read_wherever_it_lies() {
    let scratch = Scratch::new();
    let filler = format!("#N Größe\n#C {}\nx = 1, y = 1\no!\n", "filler ".repeat(20_000)).repeat(9);
    let last = b"#N Gr\xf6\xdfe der Erzeugung f\xfcr Sch\xfcler\nx = 1, y = 1\no!\n";
    scratch.write("a.rle", [filler.as_bytes(), last].concat());
    assert_eq!(scratch.json("info a.rle#9")["name"], "Größe");
    assert_eq!(scratch.json("info a.rle#10")["name"], "Größe der Erzeugung für Schüler");
}

#[test]
fn a_long_list_of_plaintext_has_the_same_patterns_as_a_short_one() {
    let reader = Reader::new();
    let count = |text: &str, each: bool| {
        let input = Input::new(text.repeat(6000));
        let is_glider = |input: &Input| cells(&input.read(&reader).unwrap().0) == GLIDER;
        match each {
            true => input.each(&reader).filter(is_glider).count(),
            false => input.patterns(&reader).filter(is_glider).count(),
        }
    };
    assert_eq!(count(GLIDERS[2], false), 6000);
    assert_eq!(count(".O.\n..O\nOOO\n\n", true), 6000);
    assert_eq!(count("[[0, 1, 0], [0, 0, 1], [1, 1, 1]]\n", false), 6000);
}

#[test]
fn every_command_takes_all_of_a_post_or_refuses_it_but_run_takes_the_first() {
    let scratch = Scratch::new();
    let post = "x = 3, y = 1\n3o!\n\nx = 2, y = 2\n2o$2o!\n";
    scratch.write("in/post", post);
    scratch.write("in/tub.rle", "bo$obo$bo!");
    for command in ["info", "analyze"] {
        assert_eq!(scratch.ok(&format!("{command} in --json")).lines().count(), 3);
    }
    assert!(scratch.ok("find block in/post --json").contains("post#2"));
    assert_eq!(scratch.ok("convert in/post --to apgcode"), "xp2_7\nxs4_33\n");
    assert_eq!(piped(&scratch, "convert - --to apgcode", post.as_bytes()).1, "xp2_7\nxs4_33\n");
    scratch.ok("convert in --out-dir out --to mc");
    assert_eq!(scratch.list("out"), ["post#1.mc", "post#2.mc", "tub.mc"]);
    scratch.says(2, "convert in/post -o a.mc", "FILE#1, or write a file for each with --out-dir");
    for command in ["diff in/post block", "compose in/post", "find block in/post --remove -o a"] {
        scratch.says(1, command, "FILE#1");
    }
    assert_eq!(scratch.list(""), ["in", "out"]);
    scratch.says(0, "run in/post", "only the first");
}

#[test]
fn a_line_with_too_many_patterns_is_refused() {
    assert_eq!(patterns_in("[code]o![/code] ".repeat(1000).as_bytes()).unwrap().len(), 1000);
    assert!(patterns_in("[code]o![/code] ".repeat(2000).as_bytes()).unwrap_err().contains("4096"));
}

/// Lines that start or end something, from which the fuzzer makes texts.
#[rustfmt::skip]
const LINES: [&str; 30] = [
    "", "", "x = 1, y = 1", "x = 1, y = 1, rule = A", "o!", "2o$", "!", "o! bo$o!", "#N é", "#C ```",
    "!Name: a", ".O.", "O", "0,1,1", "1 2", "[[0, 1],", "[1, 1]]", "{\"x\": [1],", "xs4_33", "prose",
    "```", "~~~", "[code]", "[/code]", "`o!`", "@RULE A", "@TABLE", "#Life 1.05", "[M2]", "> ",
];

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_is_split_without_a_panic(
        lines in prop::collection::vec((0..LINES.len(), 0..6usize), 0..14),
    ) {
        let ends = ["\n", "\n", "\n", "\r\n", "\r", " "];
        let text = String::from_iter(lines.iter().flat_map(|&(line, end)| [LINES[line], ends[end]])) + "\n";
        let (input, reader) = (Input::new(&text), Reader::new());
        let first = reader.read(text.as_bytes()).map(|(pattern, _)| pattern).ok();
        // A panic would end the splitter's thread, and leave no input at all.
        prop_assert!(!Vec::from_iter(input.each(&reader).map(|input| input.read(&reader))).is_empty());
        match &Vec::from_iter(input.patterns(&reader).map(|input| input.read(&reader).ok()))[..] {
            [only] => prop_assert_eq!(only.as_ref().map(|(pattern, _)| pattern), first.as_ref()),
            others => prop_assert!(others.len() > 1),
        }
    }
}
