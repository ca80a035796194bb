//! The commands in the README and the docs, run as they are printed.

use std::collections::BTreeSet;

use crate::ensemble::assert_same_tables;
use crate::pictures::{gif, png};
use crate::support::*;
use torlife::Pattern;

/// The shell code blocks of a page.
fn blocks(page: &str) -> Vec<String> {
    let page = std::fs::read_to_string(project(page)).unwrap();
    page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

#[track_caller]
fn succeeds(scratch: &Scratch, script: &str) {
    let output = scratch.shell(script);
    assert!(output.status.success(), "{script}: {}", text(&output.stderr));
}

#[test]
fn the_readmes_commands_work_and_drew_its_pictures() {
    let scratch = Scratch::new();
    scratch.write("patterns/acorn.rle", std::fs::read(project("patterns/acorn.rle")).unwrap());
    let script = blocks("README.md").concat().replace("cargo run --release --", "torlife");
    // `watch` needs a terminal.
    let commands: Vec<&str> = script
        .lines()
        .filter(|line| line.starts_with("torlife") && !line.contains(" watch "))
        .collect();
    assert!(commands.len() >= 7);
    commands.iter().for_each(|command| succeeds(&scratch, command));
    assert_eq!(scratch.rows("acorn.csv").len(), 5207);
    for name in ["gun.gif", "acorn.png"] {
        scratch.write(
            &format!("shown-{name}"),
            std::fs::read(project("docs/images").join(name)).unwrap(),
        );
    }

    // The animation shows the cells from -2,-2 on, at six pixels each.
    let frames = gif(&scratch, "shown-gun.gif");
    assert!(frames.len() == 120 && frames == gif(&scratch, "gun.gif"));
    let mut gun = cells(&Pattern::builtin("gosper-gun").unwrap());
    for frame in frames {
        let dark = frame
            .enumerate_pixels()
            .filter(|&(x, y, pixel)| x % 6 == 3 && y % 6 == 3 && pixel[0] < 100);
        let shown = dark.map(|(x, y, _)| (i64::from(x / 6) - 2, i64::from(y / 6) - 2));
        assert_eq!(BTreeSet::from_iter(shown), gun.iter().copied().collect());
        gun = next_by_hand(&gun).into_iter().collect();
    }

    // Another machine may round the plot's shades a little differently.
    let plot = png(&scratch, "shown-acorn.png");
    let made = png(&scratch, "acorn.png");
    assert!(plot.len() == made.len() && plot.iter().zip(&*made).all(|(a, b)| a.abs_diff(*b) < 32));
    // The acorn peaks in generation 4,408 of 5,206, says LifeWiki.
    let blue =
        plot.enumerate_pixels().filter(|(_, _, pixel)| pixel[2] > pixel[0].saturating_add(30));
    let curve: Vec<u32> = blue.map(|(x, _, _)| x).collect();
    let (left, right) = (*curve.iter().min().unwrap(), *curve.iter().max().unwrap());
    assert!((f64::from(curve[0] - left) / f64::from(right - left) - 4408.0 / 5206.0).abs() < 0.005);
}

#[test]
fn the_page_on_building_builds_what_it_shows() {
    let scratch = Scratch::new();
    succeeds(&scratch, &blocks("docs/building.md").concat());
    scratch.write("shown.gif", std::fs::read(project("docs/images/stopped.gif")).unwrap());
    assert!(gif(&scratch, "shown.gif") == gif(&scratch, "stopped.gif"));
    assert_eq!(scratch.json("analyze stopped.rle")["period"], 30);
    assert_eq!(scratch.json("analyze synthesis.rle --now")["census"][0]["count"], 2);
    assert_eq!(scratch.json("analyze early.rle")["census"][0]["name"], "eater 1");
    let page = std::fs::read_to_string(project("docs/building.md")).unwrap();
    assert!(page.contains(&scratch.ok("find glider mirror.rle -g 120")));
}

#[test]
fn the_pages_on_searches_and_rules_work() {
    for page in ["docs/search.md", "docs/rules-and-grids.md", "docs/rule-tables.md"] {
        succeeds(&Scratch::new(), &blocks(page).concat());
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_parallel_recipe_gives_the_laptops_bytes_even_after_a_kill() {
    let (scratch, blocks) = (Scratch::new(), blocks("docs/ensembles.md"));
    let block = |word: &str| blocks.iter().find(|block| block.contains(word)).unwrap();
    succeeds(&scratch, block("--out laptop"));
    succeeds(&scratch, block("parallel "));
    assert_same_tables(&scratch, "parts", "laptop");

    // A stand-in for torlife kills shard 5 as soon as its journal has a batch in it.
    let killer = format!(
        "#!/bin/bash
         [[ $* == *5/8* ]] || exec {BINARY} \"$@\"
         {BINARY} \"$@\" &
         until grep -qs first_seed parts/shard-0005-of-0008.*; do :; done
         kill -9 $!"
    );
    scratch.write("bin/torlife", killer);
    let output = scratch.shell(&format!(
        "rm -r parts; chmod +x bin/torlife; PATH=$PWD/bin:$PATH; set +e; {}",
        block("parallel ")
    ));
    assert!(text(&output.stderr).contains("--shard: 5/8"), "{}", text(&output.stderr));
    succeeds(&scratch, block("parallel "));
    assert_same_tables(&scratch, "parts", "laptop");
}
