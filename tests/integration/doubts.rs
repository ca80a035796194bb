//! A file that can well mean two patterns is refused with the cause, and one option settles it.

use crate::support::*;

#[test]
fn a_doubt_is_refused_and_then_settled_by_the_option_that_the_message_names() {
    let scratch = Scratch::new();
    let enlarged = format!("P1 6 4\n{}{}", "111100 ".repeat(2), "001111 ".repeat(2));
    for (content, cause, option, expected) in [
        ("1 1\n1 0\n0 1", "a matrix or coordinates", "--from matrix", drawn("OO O .O")),
        ("12 12\n2 0\n3 1", "the board's size", "--from life106", vec![(2, 0), (3, 1), (12, 12)]),
        ("9,9\n0,0\n9,2", "the board's size", "--from coordinates", vec![(0, 0), (9, 2), (9, 9)]),
        ("0,1\n2,5", "may be a header", "--from coordinates", vec![(0, 1), (2, 5)]),
        ("x,y,lit\n0,0,1\n1,0,0", "'lit'", "--from coordinates", drawn("OO")),
        ("OOO\nOXX", "O may be dead", "--from cells", drawn(". .OO")),
        ("O O\nO O", "the spaces", "--from cells", drawn("OO OO")),
        ("[M2]\n**$\n.*$\n4 0 0 0 2", "truncated, or it is", "--from mc", vec![(1, 1)]),
        (&enlarged, "looks enlarged", "--cell-size 2", drawn("OO .OO")),
    ] {
        scratch.write("a", content);
        let (_, message) = scratch.exits(1, "convert a -q");
        assert!(message.contains(cause) && message.contains(option), "{content}: {message}");
        assert_eq!(scratch.cells(&format!("convert a {option}")), expected, "{content}");
    }
}

#[test]
fn rows_with_a_gap_are_several_boards_or_one_as_the_user_says() {
    let scratch = Scratch::new();
    for (content, format) in [
        ("0,1,1\n1,1,0\n\n1,0,0\n0,0,1\n", "matrix"),
        ("# first\n0 1 1\n1 1 0\n# second\n1 0 0\n0 0 1\n", "matrix"),
        ("011\n110\n\n100\n001\n", "cells"),
        ("1 0\n2 0\n0 1\n1 1\n\n0 2\n2 3\n", "life106"),
    ] {
        scratch.write("a", content);
        scratch.says(1, "run a", "--each");
        assert_eq!(scratch.json("info a#2")["population"], 2, "{content}");
        assert_eq!(scratch.cells(&format!("convert a --from {format}")), drawn(".OO OO O ..O"));
    }
    assert_eq!(cells(&read("0,1,0\n\n0,0,1\n\n1,1,1\n").0), GLIDER);
}

#[test]
fn what_has_no_reader_is_named_for_what_it_seems_to_be() {
    for (content, cause) in [
        ("14\n6\n1 1\n2 1\n", "a size or a count"),
        (",X,,\nX,,X,\n", "left empty"),
        ("\t1\t1\t\n1\t\t\t1\n\t1\t1\t\n", "left empty"),
        ("// saved\n{\"board\": [[0, 1], [1, 1]]}", "JSON with comments"),
        ("x\n3\n4\n9\n", "only one column"),
        ("import golly as g\ng.putcells(g.parse(\"\nx = 3, y = 1\n3o!\"))", "a script"),
    ] {
        let message = refusal(content).to_string();
        assert!(message.contains(cause), "{content}: {message}");
    }
}

#[test]
fn what_can_mean_only_one_pattern_is_read() {
    assert_eq!(cells(&read("1 1\n1 1\n").0), drawn("OO OO"));
    assert_eq!(cells(&read("x,y\n0,0\n1,0\n\n2,0\n").0), drawn("OOO"));
    let records = r#"[{"x": 0, "y": 0, "isAlive": false}, {"x": 1, "y": 0, "isAlive": true}]"#;
    assert_eq!(cells(&read(records).0), [(1, 0)]);
    // The first of these cells is the furthest, but it touches the others.
    assert_eq!(cells(&read("2 2\n1 2\n0 2\n2 1\n1 0\n").0), GLIDER);
}
