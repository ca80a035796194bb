//! The formats of older programs, by their manuals.

use torlife::ErrorKind;

use crate::support::*;

#[test]
fn dblife_has_counts_and_a_corner() {
    let (pattern, _) = read("! \"main\"\n3k4h@!\n.O\n.\n12.2O\n");
    assert_eq!(cells(&pattern), [(-3, -3), (8, -1), (9, -1)]);
    assert!(refusal("! a\n@!\n3O\n2g\n").to_string().starts_with("4:1"));
}

#[test]
fn xlife_has_offsets_steps_and_spaces() {
    assert_eq!(cells(&read("#R 10 20\n1 0\n#R -5 0\n0 0\n#A\n2 2").0), [(-5, 0), (2, 2), (11, 20)]);
    assert_eq!(cells(&read("#D\n1 0\n1 1\n-2 1\n1 0\n1 0\n").0), GLIDER);
    assert_eq!(cells(&read("#D\n#D A remark\n2 0\n2 0\n").0), [(2, 0)]);
    assert_eq!(cells(&read("#P 0 0\n *\n  *\n***\n").0), GLIDER);
}

#[test]
fn an_xlife_block_is_flipped_then_turned_then_moved() {
    let with =
        |includes: &str| format!("#B a\n#R\n1 0\n3 2\n#E\n#B b\n#I :a 10 0 1\n#E\n{includes}\n");
    let included = |includes| cells(&read(with(includes)).0);
    assert_eq!(included("#I :a 5 5"), [(6, 5), (8, 7)]);
    assert_eq!(included("#I :a 0 0 -3"), [(0, 1), (-2, 3)]);
    assert_eq!(included("#I :a 0 0 1 -1"), [(0, 1), (2, 3)]);
    assert_eq!(included("#I :b 0 0 0 -1"), [(8, -3), (10, -1)]);
    for (includes, wanted) in
        [("#I ss:l 1 1", "another file, 'ss:l'"), ("#I :c", "no XLife block"), ("", "only blocks")]
    {
        assert!(refusal(with(includes)).to_string().contains(wanted), "{includes}");
    }
    assert_eq!(refusal("#B a\n#I :a 1 1\n#E\n#I :a").kind(), ErrorKind::Limit);
}

/// `do_loadfile` in XLife 3.5 counts the `#P` line as a row.
#[test]
fn an_xlife_picture_is_flipped_about_the_row_above_it() {
    let (pattern, _) = read("#B a\n#P\n*\n#E\n#B a\n#P\n**\n#E\n#I :a\n#I :a 5 0 0 -1\n");
    assert_eq!(cells(&pattern), [(5, -2), (0, 0)]);
}

#[test]
fn a_delayed_xlife_block_joins_what_has_run_so_long() {
    let (pattern, _) = read("#B bar\n#R\n0 0\n1 0\n2 0\n#E\n#I :bar\n#I :bar 10 0 0 1 3\n");
    assert_eq!(cells(&pattern), [(1, -1), (1, 0), (10, 0), (11, 0), (12, 0), (1, 1)]);
}

#[test]
fn mcell_has_colours_and_gollys_rule() {
    let (pattern, _) = read("#MCell 4.20\n#GAME Special\n#GOLLY B36/S23\n#L .B$..bA$ABX\n");
    assert_eq!(
        (cells(&pattern), pattern.rule().unwrap().to_string()),
        (GLIDER.into(), "B36/S23".into())
    );
    assert!(refusal("#MCell 4.20\n#GAME Margolus\n#L A").to_string().contains("Margolus"));
}

#[test]
fn a_lexicon_entry_gives_its_name_and_first_diagram() {
    let (pattern, warning) =
        read(":flier: (p4) It flies,\n   e.g. so:\n\t.*.\n\t..*\n\t***\n   Or not:\n\t**\n\t**\n");
    assert_eq!((cells(&pattern), pattern.name()), (GLIDER.into(), Some("flier")));
    assert!(warning.contains("only the first diagram"));
    assert!(refusal(":a: Words\n\t.*.\n\t.a*\n\t***\n").to_string().starts_with("3:2"));
}

/// Rule 30's first rows are in every account of it.
#[test]
fn wolframs_rules_draw_their_triangles() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.cells("run o! --at 3,0 --rule W30 -g 3"),
        drawn("...O ..OOO .OO..O OO.OOOO")
    );
    assert_eq!(scratch.json("run o! --rule w30:T -g 0")["rule"], "W30");
}
