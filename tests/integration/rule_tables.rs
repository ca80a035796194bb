//! Golly's rule files: what they mean, where they are found, and how they are saved.

use torlife::{Cell, Engine, ErrorKind, Limits, Pattern, Reader, Rect, Rule, Simulation};

use crate::random_tables;
use crate::support::*;

/// Cells in state 1 move right, and leave cells in state 2 behind.
const SLIDE: &str = "@RULE Slide\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    var a={0,1,2}\nvar b={a}\n1,a,b,2\n0,1,a,1\n@COLORS\n0 1 2 3\n1 10 20 30\n2 10 20 30\n";
const SLIDER: &str = "x = 2, y = 1, rule = Slide\nBA!\n";

fn line_table(settings: &str, lines: &str) -> String {
    format!(
        "@RULE T\n@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:{settings}\n{lines}\n"
    )
}

/// The next state of the middle one of three cells in a row.
fn middle(table: &str, cells: [u8; 3]) -> u8 {
    let (limits, row) = (Limits::default(), Rect::new(0, 0, 3, 1).unwrap());
    let pattern = Pattern::default().with_rule(table.parse().unwrap());
    let next = pattern.with_matrix(row, &cells, &limits).unwrap().advanced(1, &limits).unwrap();
    next.state(Cell::new(1, 0))
}

fn body(rle: &str) -> &str {
    rle.lines().find(|line| line.ends_with('!')).unwrap()
}

#[test]
fn the_first_match_wins_by_line_then_by_bound_value_then_by_symmetry() {
    let lines = line_table("none", "0,1,0,2\n0,1,0,3");
    assert_eq!(
        [middle(&lines, [1, 0, 0]), middle(&lines, [0, 0, 1]), middle(&lines, [0, 3, 0])],
        [2, 0, 3]
    );
    // bgolly gives 2 for both.
    let bound = line_table("reflect", "var a={2,1}\nvar b={1,2}\n0,a,b,a");
    assert_eq!([middle(&bound, [1, 0, 2]), middle(&bound, [2, 0, 1])], [2, 2]);
    let twice = line_table("none", "var a={1,2}\n0,a,a,3\nvar a={3}\n0,a,0,a");
    assert_eq!(
        [[1, 0, 1], [1, 0, 2], [3, 0, 3], [3, 0, 0]].map(|cells| middle(&twice, cells)),
        [3, 0, 0, 3]
    );
}

#[test]
fn a_tree_means_what_a_table_does() {
    // The tree asks about N, W, E, S and the cell itself. Only a live cell to the west gives life.
    let tree = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=8\n\
        1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n5 6 6\n";
    assert_eq!([[1, 0, 0], [0, 1, 1]].map(|cells| middle(tree, cells)), [1, 0]);
}

#[test]
fn slips_are_read_as_golly_reads_them_with_a_warning() {
    for (lines, wanted) in [
        ("0,1x,0,2", "6:3: '1x' is read as 1"),
        ("0,1,0,2,3", "6:9: only the first 4"),
        ("01023", "6:5: only the first 4"),
        ("var 3={1}\n0,3,0,2", "6:5: the variable 3 hides"),
        ("symmetries:reflect\n0,0,1,2", "the last symmetry"),
    ] {
        let table = line_table("none", lines);
        let (_, warnings) = Reader::new().find_rule(&table).unwrap();
        assert!(warnings[0].to_string().contains(wanted), "{lines}: {warnings:?}");
        assert!(warnings[0].is_only_advice());
        assert_eq!(middle(&table, [1, 0, 0]), 2, "{lines}");
    }
}

#[test]
fn a_bad_line_is_located_and_explained() {
    let scratch = Scratch::new();
    let tree = |nodes: &str| format!("@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n{nodes}");
    for (text, wanted) in [
        (line_table("none", "0,1,0"), "T.rule:6:1: a transition has 4 entries, and this has 3"),
        (line_table("none", "  0,1,q,2"), "T.rule:6:7: 'q' is not a state"),
        (line_table("none", "0,1,4,2"), "T.rule:6:5: the states go from 0 to 3"),
        (line_table("none", "0,{1,2},0,2"), "T.rule:6:3: '{1' is not"),
        (line_table("none", "var a={1,2}\n0,1,0,a"), "T.rule:7:7: a variable in the output"),
        (line_table("none", "var a={}"), "T.rule:6:5: expected a name and its states"),
        (line_table("rotate4", ""), "T.rule:5:12: symmetries is one of none, reflect, permute"),
        (line_table("none", "n_states:5"), "T.rule:6:10: n_states has already"),
        ("@TABLE\nn_states:257".into(), "T.rule:2:10: the number of states goes from 2 to 256"),
        (
            "@TABLE\nn_states:2\n0,0,0,0".into(),
            "T.rule:3:1: the table must first give neighborhood:",
        ),
        ("@RULE T\n@COLORS".into(), "T.rule: the rule file has no @TABLE or @TREE"),
        (tree("1 0 2"), "T.rule:5:5: '2' is not a state"),
        (tree("1 0 1\n3 0 0"), "T.rule:6:3: '0' is not an earlier node"),
        (tree("1 0 1"), "T.rule:4:1: the tree has 1 nodes, not 2"),
        (tree("1 0 1\n2 0 0"), "T.rule:6:1: the last node must be of level 5"),
    ] {
        scratch.write("T.rule", text);
        scratch.says(2, "run o! --rule T.rule", wanted);
    }
    // A broken file beside a pattern stops only what needs the rule.
    scratch.write("p.rle", "x = 1, y = 1, rule = T\nC!");
    scratch.says(0, "convert p.rle -o q.rle --strict", "T.rule:6:1");
    scratch.says(1, "run p.rle", "T.rule:6:1");
    scratch.write("p.rle", format!("x = 1, y = 1, rule = T\nC!\n{}", line_table("none", "0,1,0")));
    scratch.says(1, "info p.rle", "p.rle:8:1: a transition");
}

#[test]
fn a_table_that_would_explode_is_refused() {
    let all = Vec::from_iter((0..256).map(|state| state.to_string())).join(",");
    let start = format!(
        "@RULE T\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n\
         var a={{{all}}}\nvar b={{a}}\nvar c={{a}}\nvar d={{a}}\nvar e={{a}}\nvar f={{a}}\n"
    );
    let error = format!("{start}1,a,b,c,d,a,b,c,d,1").parse::<Rule>().unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("repeated variables"));
    let small = Reader::new().limits(Limits::default().with_max_memory(1 << 20));
    let error = small.find_rule(&format!("{start}1,a,b,c,d,e,f,a,b,1")).unwrap_err();
    assert_eq!(error.limit(), Some(torlife::Limit::Memory));
}

#[test]
fn damaged_rule_files_never_cause_a_panic() {
    let tree = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3";
    let (mut read, mut refused) = (0, 0);
    for text in [SLIDE, tree] {
        for at in 0..text.len() {
            for inserted in ["", "9", "\n", "é", ",", "@", "99999999999999999999"] {
                let damaged = format!("{}{inserted}{}", &text[..at], &text[at + 1..]);
                match Reader::new().find_rule(&damaged) {
                    Ok(_) => read += 1,
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(read > 100 && refused > 100);
}

#[test]
fn every_engine_agrees_with_cells_on_random_tables() {
    let grids =
        ["P0,0", "T32,32", "T70,23", "P25,30", "K24*+1,22", "C23,24", "S25", "T0,21", "T30+3,20"];
    for (soup, grid) in random_tables::soups(1).into_iter().zip(grids.into_iter().cycle()) {
        let soup = soup.with_topology(grid.parse().unwrap()).unwrap();
        let run = |engine| {
            let mut simulation = Simulation::builder().engine(engine).start(&soup).unwrap();
            let mut curve = Vec::new();
            simulation.advance_with(11, |_, population| curve.push(population)).unwrap();
            (simulation.pattern().unwrap(), curve)
        };
        let (expected, table) = (run(Engine::Cells), soup.rule().unwrap());
        assert!(expected.0 != soup);
        let leaps = ["P0,0", "T32,32"].contains(&grid).then_some(Engine::HashLife);
        for engine in [Engine::Auto, Engine::Tiles].into_iter().chain(leaps) {
            assert!(run(engine) == expected, "{engine:?} on {grid}: {}", table.table().unwrap());
        }
    }
}

#[test]
fn a_table_is_looked_for_in_order() {
    let scratch = Scratch::new();
    let places = [
        "in/WireWorld.rule",
        "first/WireWorld.rule",
        "second/WireWorld.rule",
        "listed/WireWorld.rule",
    ];
    let table = |state: usize| {
        format!(
            "@RULE WireWorld\n@TABLE\nn_states:9\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,{state}\n"
        )
    };
    places.iter().zip(4..).for_each(|(place, state)| scratch.write(place, table(state)));
    let next = || {
        let mut command =
            scratch.command("run in/p.rle -g 1 -o - --rule-dir first --rule-dir second");
        body(&text(&command.env("TORLIFE_RULE_PATH", "listed").output().unwrap().stdout)).to_owned()
    };
    let pattern = "x = 1, y = 1, rule = WireWorld\nA!\n";
    scratch.write("in/p.rle", format!("{pattern}{}", table(8)));
    assert_eq!(next(), "H!");
    scratch.write("in/p.rle", pattern);
    for (place, expected) in places.into_iter().zip(["D!", "E!", "F!", "G!"]) {
        assert_eq!(next(), expected);
        std::fs::remove_file(scratch.path(place)).unwrap();
    }
    assert_eq!(next(), "B!");
}

#[test]
fn a_name_never_leads_out_of_a_folder_and_a_notation_never_means_a_file() {
    let scratch = Scratch::new();
    scratch.write("Slide.rule", SLIDE);
    scratch.write("in/p.rle", SLIDER.replace("Slide", "../Slide"));
    scratch.says(1, "run in/p.rle", "cannot simulate");
    scratch.write("in/.._Slide.rule", SLIDE);
    assert_eq!(body(&scratch.ok("run in/p.rle -g 1 -o -")), "2BA!");

    scratch.write("Life.rule", SLIDE);
    assert_eq!(scratch.json("run 3o! --rule Life --rule-dir . -g 1")["population"], 3);
    scratch.ok("run 3o! --rule Life.rule -g 1 -o a.rle");
    assert_eq!(scratch.json("run a.rle -g 1")["population"], 5);
}

#[test]
fn a_pattern_keeps_its_states_without_its_rule() {
    let scratch = Scratch::new();
    scratch.write("p.rle", "x = 3, y = 1, rule = Nowhere\nBpAyO!");
    scratch.says(1, "run p.rle", "no Nowhere.rule in '.'");
    scratch.says(2, "run glider --rule Nowhere", "--rule-dir");
    scratch.says(2, "info glider block --rule Nowhere", "--rule-dir");
    for format in ["mc", "png"] {
        scratch.ok(&format!("convert p.rle -o q.{format} --strict"));
        assert_eq!(body(&scratch.ok(&format!("convert q.{format}"))), "BpAyO!");
        scratch.ok(&format!("diff p.rle q.{format}"));
    }
    scratch.write("list", "p.rle\np.rle at=0,5");
    scratch.ok("compose --pieces list -o two.rle");
    assert_eq!(scratch.ok("find p.rle two.rle --csv -").lines().count(), 3);
    scratch.write("other.rle", "x = 3, y = 1, rule = Nowhere\nBpByO!");
    scratch.exits(4, "diff p.rle other.rle");
}

#[test]
fn a_table_goes_with_the_pattern_unless_it_can_be_found_by_name() {
    let scratch = Scratch::new();
    scratch.write("in/Slide.rule", SLIDE);
    scratch.write("in/p.rle", SLIDER);
    for format in ["rle", "png"] {
        scratch.ok(&format!("run in/p.rle -g 2 -o a.{format} --strict"));
        assert_eq!(body(&scratch.ok(&format!("run a.{format} -g 1 -o -"))), "4BA!");
    }
    assert!(scratch.read("a.rle").ends_with(&format!("!\n\n{SLIDE}")));
    assert_eq!(body(&scratch.ok("run a.rle --rule Slide:T9,1 -g 1 -o -")), "4BA!");
    scratch.write("p.rle", SLIDER);
    assert!(!scratch.ok("convert p.rle --rule-dir in").contains("@RULE"));
    assert!(!scratch.ok("convert wire-clock").contains("@RULE"));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved_or_pasted() {
    let (clean, _) = read(format!("{SLIDER}{SLIDE}"));
    let quoted =
        String::from_iter(format!("{SLIDER}{SLIDE}").lines().map(|line| format!("> {line} \n")));
    let utf16 =
        format!("\u{feff}{SLIDER}{SLIDE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for pasted in [
        format!("\u{feff}{SLIDER}{SLIDE}").replace('\n', "\r\n").into_bytes(),
        format!("{SLIDER}{SLIDE}").replace(' ', "\u{a0}").into_bytes(),
        format!("{SLIDE}\n{SLIDER}").into_bytes(),
        format!("A rule:\n[code]{SLIDE}[/code]\nand a ship:\n[code]{SLIDER}[/code]").into_bytes(),
        format!("```\n{SLIDER}{SLIDE}```\nEnjoy!").into_bytes(),
        quoted.into_bytes(),
        utf16,
    ] {
        let (pattern, warnings) = read(&pasted);
        assert!(pattern == clean && warnings.is_empty(), "{}: {warnings}", text(&pasted));
        assert_eq!(pattern.rule().unwrap().table(), Some(SLIDE));
    }
    assert!(
        read(format!("{}{SLIDE}", SLIDER.replace("Slide", "Star Wars"))).1.contains("left out")
    );
}

#[test]
fn pictures_have_the_rules_colours_and_a_family_shares_them() {
    let scratch = Scratch::new();
    let (table, colours) = SLIDE.split_at(SLIDE.find("@COLORS").unwrap());
    scratch.write("Slide-1.rule", table);
    scratch.write("Slide-shared.rule", colours);
    let pixels = |options: &str| {
        scratch.ok(&format!("convert A.A! --rule Slide-1.rule --scale 1 -o a.png {options}"));
        image::load_from_memory(&scratch.bytes("a.png")).unwrap().into_rgb8().into_raw()
    };
    assert_eq!(pixels(""), [10, 20, 30, 1, 2, 3, 10, 20, 30]);
    assert_eq!(pixels("--theme mono"), [0, 0, 0, 255, 255, 255, 0, 0, 0]);
}

#[test]
fn wireworld_has_a_period_though_its_population_never_changes() {
    let scratch = Scratch::new();
    let analysis = scratch.json("analyze wire-clock");
    assert_eq!((&analysis["kind"], &analysis["period"]), (&"settles".into(), &10.into()));
    let curve = scratch.ok("run wire-clock -g 1 --csv - --columns population,alive,births,deaths");
    assert!(curve.ends_with("\n51,51,0,0\n"), "{curve}");
}

#[test]
fn a_table_under_which_empty_space_changes_needs_a_finite_grid() {
    let scratch = Scratch::new();
    scratch.write("T.rule", line_table("none", "0,0,0,3"));
    scratch.says(1, "run o! --rule T.rule", "--torus");
    assert_eq!(body(&scratch.ok("run b! --rule T.rule --torus 5x1 -g 1 -o -")), "5C!");
}

#[test]
fn shards_carry_their_table_and_a_changed_one_is_another_job() {
    let scratch = Scratch::new();
    scratch.write("Slide.rule", SLIDE);
    let job = "ensemble --torus 9 --density 0.3 --seeds 0..6 --rule Slide.rule";
    scratch.ok(&format!("{job} --out whole"));
    scratch.ok(&format!("{job} --out parts --shard 0/2"));
    scratch.ok(&format!("{job} --out parts --shard 1/2"));
    scratch.write("Slide.rule", SLIDE.replace("1,a,b,2", "1,a,b,0"));
    scratch.says(1, &format!("{job} --out parts --shard 1/2"), "different job");
    std::fs::remove_file(scratch.path("Slide.rule")).unwrap();
    scratch.ok("merge parts");
    crate::ensemble::assert_same_tables(&scratch, "parts", "whole");
}

#[test]
fn symmetries_follow_from_what_a_table_means_and_not_from_what_it_declares() {
    let limits = Limits::default();
    let digests = |neighbourhood: &str, symmetries: &str, lines: &str| {
        let table = format!(
            "@RULE T\n@TABLE\nn_states:3\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n{lines}"
        );
        // A shape with no symmetry, its mirror image, and the first after a quarter of a turn.
        ["2AB$A!", "B2A$2.A!", "2A$.A$.B!"].map(|cells| {
            let text = format!("x = 0, y = 0, rule = T\n{cells}\n{table}");
            read(text).0.digest(&limits).unwrap()
        })
    };
    let declared = digests("vonNeumann", "permute", "010002");
    assert_eq!(declared, digests("vonNeumann", "none", "010002\n001002\n000102\n000012"));
    assert!(declared[0] == declared[1] && declared[0] == declared[2]);

    let [shape, mirrored, turned] = digests("vonNeumann", "rotate4", "012002");
    assert!(shape != mirrored && shape == turned);
    let [shape, mirrored, turned] = digests("vonNeumann", "none", "010002");
    assert!(shape == mirrored && shape != turned);
    // Only a sixth of a turn is a symmetry of hexagons.
    let [shape, _, turned] = digests("hexagonal", "permute", "01000002");
    assert_ne!(shape, turned);
}

#[test]
fn a_rule_file_in_a_folder_or_an_archive_serves_the_patterns_and_is_no_input() {
    let scratch = Scratch::new();
    let files = [("Slide.rle", SLIDER), ("Slide.rule", SLIDE)];
    files.iter().for_each(|(name, text)| scratch.write(&format!("in/{name}"), text));
    scratch.write("in.zip", crate::collections::zip(&files));
    for (input, output) in [("in", "a"), ("in.zip", "b")] {
        scratch.ok(&format!("convert {input} --out-dir {output} --to rle --strict"));
        assert_eq!(scratch.list(output), ["Slide.rle"]);
        assert!(scratch.read(&format!("{output}/Slide.rle")).contains("@RULE Slide"));
    }
}
