//! A search's `report.html`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use torlife::Limits;
use torlife::survey::Search;

use crate::support::*;

/// Runs the shell's `search`, which must write to the folder `haul`, and then every command of its
/// report. Each must give the object on its card, or the lifespan in its row.
#[cfg(unix)]
fn assert_commands_replay(scratch: &Scratch, search: &str) {
    let succeed = |command: &str| {
        let output = scratch.shell(command);
        assert!(output.status.success(), "{search}: {command}: {}", text(&output.stderr));
        text(&output.stdout)
    };
    // The texts in a part of the page, between its tags.
    let texts = |part: &str| -> Vec<String> {
        let texts = part.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
        texts
            .map(|text| text.trim().replace("&amp;", "&"))
            .filter(|text| !text.is_empty())
            .collect()
    };
    succeed(&format!("{search} --force"));
    let page = scratch.read("haul/report.html");
    let cards = page.split_once("</section>").unwrap().0.split("<article").skip(1);
    for card in cards.map(texts) {
        let [.., code, command] = &card[..] else { panic!("{card:?}") };
        assert!(succeed(command).contains(code), "{command}");
    }
    let rows = page.split("<tr>").filter(|row| row.starts_with("<td>"));
    let rows = Vec::from_iter(rows.map(texts));
    assert!(!rows.is_empty());
    for row in rows {
        // `watch` needs a terminal, and `analyze` takes its pattern in the same way.
        let analysis = succeed(&(row[2].replacen("watch", "analyze", 1) + " --json"));
        let analysis: serde_json::Value = serde_json::from_str(&analysis).unwrap();
        assert_eq!(analysis["lifespan"].to_string(), row[0].replace(',', ""), "{}", row[2]);
    }
}

#[cfg(unix)]
#[test]
fn commands_replay_whatever_the_inputs_are_called() {
    let scratch = Scratch::new();
    let names = ["{a,b}.rle", "-a.rle", "it's  $HOME!.rle", "~", "a&b*.rle", "tab\t.rle"];
    for (name, length) in names.into_iter().zip(3..) {
        // The search's rule is not the one that the files state.
        scratch.write(name, format!("x = {length}, y = 1, rule = B2/S\n{length}o!"));
    }
    assert_commands_replay(&scratch, "torlife search --rule Life --out haul --inputs ./[!h]*");
    assert_commands_replay(&scratch, "torlife search --rule Life --out haul --inputs=-a.rle");
}

#[cfg(unix)]
#[test]
fn commands_replay_under_a_table_and_with_states_from_a_pipe() {
    let scratch = Scratch::new();
    // A cell with no neighbour beside it blinks between states 1 and 2, and any other dies.
    let table = "@RULE Blink\n@TABLE\nn_states:30\nneighborhood:vonNeumann\nsymmetries:none\n\
                 1,0,0,0,0,2\n2,0,0,0,0,1\n3,0,0,0,0,1\n";
    scratch.write("my rules/Blink.rule", table);
    let rle = |body: &str| format!("x = 9, y = 9, rule = Blink\n{body}!\n");
    let bodies = ["C", "AB", "B", "pA", "O.O", ".O$O", "A2$C", ""];
    scratch.write("soups.rle", bodies.map(rle).concat());
    scratch.write("embedded.rle", rle("C") + table);
    for search in [
        "torlife search --rule 'my rules/Blink.rule' --size 3 --soups 4",
        "torlife search --rule-dir 'my rules' --rule Blink --size 3 --soups 4",
        "cat soups.rle | torlife search --rule 'my rules/Blink.rule' --inputs -",
        "cat embedded.rle | torlife search --inputs -",
        "printf 'x = 2, y = 1, rule = 345/2/4\\nBC!' | torlife search --inputs -",
        "torlife search --root k_test --soups 2 --symmetry D2_+1 --rule B36/S23 -g 2e6",
    ] {
        assert_commands_replay(&scratch, &format!("{search} --out haul"));
    }
}

#[test]
fn a_report_shows_a_thousand_kinds_at_most_and_says_so() {
    let scratch = Scratch::new();
    // Under this rule every pattern is a still life, so each row of cells is a kind of object.
    let comb = |bits: u32| {
        let teeth = String::from_iter((0..11).map(|at| ['b', 'o'][(bits >> at & 1) as usize]));
        format!("x = 13, y = 2, rule = B/S012345678\n13o$o{teeth}b!\n")
    };
    scratch.write("combs.rle", String::from_iter((0..1200).chain([5; 3]).map(comb)));
    scratch.ok("search --inputs combs.rle --out haul");
    let (page, census) = (scratch.read("haul/report.html"), scratch.rows("haul/census.csv"));
    assert_eq!((page.matches("<article").count(), census.len()), (1000, 1200));
    assert!(page.contains("1,200 kinds") && page.contains("only the 900 rarest kinds"));
    assert!(census[0][2] == "4" && page.contains(&format!(">{}<", census[0][0])));
}

#[test]
fn a_partial_report_names_no_table() {
    let (scratch, cancel) = (Scratch::new(), Arc::new(AtomicBool::new(false)));
    let limits = Limits::default().with_cancel_flag(cancel.clone());
    let search = Search::new("k_test", 4000).cap(1000).limits(limits);
    let search = search.on_progress(|so_far| cancel.store(so_far.done >= 32, Ordering::Relaxed));
    search.run_in(scratch.path("haul"), Default::default()).unwrap_err();
    let page = scratch.read("haul/report.html");
    assert!(page.contains("were undecided") && !page.contains(".csv"));
}
