//! `torlife run` with several inputs or grids, and the checks of `--html` that need no browser.

use crate::collections::zip;
use crate::support::*;

#[test]
fn the_long_table_is_the_single_runs_in_order_on_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.write("folder/=b,c.rle", "3o!");
    scratch.write("folder/a.cells", ".OO\nOO.\n.O.");
    let options = "-g 300 --every 7 --columns generation,population,births,density,x --csv -";
    let mut expected = "input,grid,generation,population,births,density,x\n".to_owned();
    let in_folder = |name| std::path::Path::new("folder").join(name).display().to_string();
    for input in ["acorn".into(), in_folder("=b,c.rle"), in_folder("a.cells")] {
        for (size, grid) in [("16", "T16,16"), ("24", "T24,24"), ("70x9", "T70,9")] {
            let field = if input.contains(',') { format!("\"{input}\"") } else { input.clone() };
            let single = scratch.ok(&format!("run {input} --torus {size} {options}"));
            expected
                .extend(single.lines().skip(1).map(|row| format!("{field},\"{grid}\",{row}\n")));
        }
    }
    for threads in [1, 3] {
        assert_eq!(
            scratch.ok(&format!("run acorn folder --torus 16:24:8,70x9 -j {threads} {options}")),
            expected
        );
    }
}

#[test]
fn a_bad_input_is_listed_and_passed_over() {
    let scratch = Scratch::new();
    let (lines, errors) =
        scratch.exits(1, "run block missing.rle glider -g 4 --json --csv all.csv");
    assert!(errors.contains("missing.rle") && errors.contains("1 of 3 inputs failed"), "{errors}");
    assert!(
        lines.lines().count() == 2 && lines.ends_with("\"input\":\"glider\",\"grid\":\"plane\"}\n"),
        "{lines}"
    );
    assert_eq!(scratch.rows("all.csv").len(), 10);
}

#[test]
fn an_archive_with_one_pattern_among_other_files_is_one_run() {
    let scratch = Scratch::new();
    let (readme, ship) = (("readme.txt", "Here is my ship."), ("ship.rle", "bo$2bo$3o!"));
    scratch.write("one.zip", zip(&[readme, ship]));
    scratch.ok("run one.zip -g 4 -o later.rle --csv one.csv");
    assert_eq!(scratch.rows("one.csv")[4], ["4", "5"]);
    scratch.write("damaged.zip", zip(&[readme, ("ship.rle", "x = 3, y = 3\nbo$2%o$3o!")]));
    scratch.says(1, "run damaged.zip -o later.rle", "ship.rle");
    scratch.write("two.zip", zip(&[ship, ("block.rle", "2o$2o!")]));
    scratch.ok("run two.zip -g 4 --csv two.csv");
    assert_eq!(scratch.rows("two.csv").len(), 10);
}

#[test]
fn last_generations_are_saved_by_input_and_grid() {
    let scratch = Scratch::new();
    scratch.ok("run glider acorn --torus 9,20 -g 50 --out-dir last --to rle");
    assert_eq!(
        scratch.list("last"),
        ["acorn.20x20.rle", "acorn.9x9.rle", "glider.20x20.rle", "glider.9x9.rle"]
    );
    assert_eq!(scratch.read("last/acorn.9x9.rle"), scratch.ok("run acorn --torus 9 -g 50 -o -"));
    scratch.ok("run --soup .5 --seed 1 --torus 9,20 --out-dir soups --to mc");
    assert_eq!(scratch.list("soups"), ["soup.20x20.mc", "soup.9x9.mc"]);
}

#[test]
#[cfg(unix)]
fn a_pipe_serves_every_grid() {
    let output =
        Scratch::new().shell("torlife convert glider | torlife run - --torus 8,9 -g 0 --csv - -q");
    assert_eq!(text(&output.stdout).matches(",0,5\n").count(), 2, "{}", text(&output.stderr));
}

#[test]
fn what_would_lose_a_run_or_an_input_is_refused() {
    let scratch = Scratch::new();
    for option in [
        "-o a.rle",
        "--gif a.gif",
        "--html a.html",
        "--frames f",
        "--snapshots s",
        "--trajectory a.npy",
        "--map alive --map-out a.npy",
    ] {
        scratch.says(2, &format!("run block glider {option}"), "needs one input on one grid");
    }
    scratch.write("cells.csv", "1,1\n1,1\n");
    scratch.says(2, "run block cells.csv --csv cells.csv", "cells.csv");
    assert_eq!(
        (scratch.list(""), scratch.read("cells.csv")),
        (vec!["cells.csv".into()], "1,1\n1,1\n".into())
    );
}

#[test]
fn a_legend_names_what_differs_and_only_the_highest_of_many() {
    let scratch = Scratch::new();
    let texts = |arguments: &str| {
        scratch.ok(&format!("run {arguments} -g 3 --plot a.svg"));
        Vec::from_iter(
            scratch.read("a.svg").lines().filter(|line| !line.starts_with('<')).map(str::to_owned),
        )
    };
    let has_all = |texts: Vec<String>, wanted: &[&str]| {
        wanted.iter().all(|text| texts.iter().any(|own| own == text))
    };
    assert!(has_all(
        texts("acorn --torus 32,64 --columns population,density"),
        &["32x32", "64x64", "Population", "Density"]
    ));
    for blocks in 1..=30 {
        scratch.write(&format!("all/{blocks}.rle"), format!("{0}${0}!", "2o2b".repeat(blocks)));
    }
    let legend = texts("all");
    assert!(
        !legend.contains(&"21.rle".into())
            && has_all(legend, &["22.rle", "30.rle", "21 lower curves"])
    );
}

#[test]
fn a_page_that_a_browser_could_not_hold_is_refused_before_any_output() {
    let scratch = Scratch::new();
    scratch.says(3, "run glider --torus 9 -g 1e6 --html a.html --csv a.csv", "--every");
    assert!(scratch.list("").is_empty());
    scratch.ok("run glider --torus 9 -g 1e6 --every 1000 --html a.html");
}
