//! What a survey may trust, replace and delete in its folder.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use torlife::survey::Search;
use torlife::{ErrorKind, Limits};

use crate::search::assert_same_files;
use crate::several::piped;
use crate::support::*;

const WHOLE_SHARD: &str = "shard-0000-of-0001.shard";

fn contents(scratch: &Scratch, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let file = |name: String| (name.clone(), scratch.bytes(&format!("{folder}/{name}")));
    scratch.list(folder).into_iter().map(file).collect()
}

/// Runs `commands` on a copy of `folder`, which they name as `copy`, and returns how many of its
/// batches they reused. Each valid batch of the copy is first given an object that no soup leaves,
/// whose `tally` must be that of one object.
fn reused_batches(scratch: &Scratch, folder: &str, tally: &str, commands: &[String]) -> u64 {
    let with_checksum = |json: &str| {
        let mut crc = flate2::Crc::new();
        crc.update(json.as_bytes());
        format!("{:08x} {json}", crc.sum())
    };
    fs::remove_dir_all(scratch.path("copy")).ok();
    for (name, bytes) in contents(scratch, folder) {
        let marked = |line: &str| match line.get(9..).filter(|json| with_checksum(json) == line) {
            Some(json) => {
                let census = format!("\"census\":{{\"xs1_1\":{tally},");
                with_checksum(&json.replace("\"census\":{", &census)) + "\n"
            }
            None => format!("{line}\n"),
        };
        let text = String::from_utf8(bytes).unwrap();
        scratch.write(&format!("copy/{name}"), String::from_iter(text.lines().map(marked)));
    }
    commands.iter().for_each(|command| drop(scratch.ok(command)));
    let census = scratch.read("copy/census.csv");
    let column = census.lines().next().unwrap().split(',').position(|name| name == "count");
    let rows = census.lines().filter(|row| row.contains("xs1_1,"));
    rows.map(|row| row.split(',').nth(column.unwrap()).unwrap().parse::<u64>().unwrap()).sum()
}

#[test]
fn force_deletes_nothing_for_a_job_that_cannot_run() {
    let scratch = Scratch::new();
    scratch.ok("ensemble --torus 8 --density .4 --seeds 0..2 --out d");
    let before = contents(&scratch, "d");
    let ensemble = "ensemble --density .5 --seeds 0..2 --max-memory 16M --torus";
    for (code, job) in [
        (3, format!("{ensemble} 9000")),
        (3, format!("{ensemble} 8,9000 --shard 1/2")),
        (3, format!("{ensemble} 8 --noise 0,0.1 --every 1 -g 3e4")),
        (2, format!("{ensemble} 8 --shard slurm")),
        (3, "search --soups 9 --rule B2/S --max-work 1e6".into()),
        (3, "search --soups 9 --size 9000 --max-memory 16M".into()),
        (1, "search --inputs glider missing.rle".into()),
    ] {
        scratch.exits(code, &format!("{job} --out d --force"));
        assert!(contents(&scratch, "d") == before, "{job}");
    }
    let (block, search) =
        ("x = 2, y = 2\n2o$2o!\n".repeat(300), "search --inputs - --out d --force");
    let on_a_torus = block.clone() + "x = 1, y = 1, rule = B3/S23:T5,5\no!\n";
    assert_eq!(piped(&scratch, search, on_a_torus.as_bytes()).0, Some(1));
    assert!(contents(&scratch, "d") == before);
    assert_eq!(piped(&scratch, search, block.as_bytes()).0, Some(0));
    assert_eq!(scratch.list("d"), ["census.csv", "manifest.json", "notable.csv", "report.html"]);
}

#[test]
fn a_search_replaces_none_of_its_inputs() {
    let scratch = Scratch::new();
    for name in ["census.csv", "runs.csv", "report.html"] {
        let input = format!("{name}-folder/{name}");
        scratch.write(&input, "0,1,0\n0,0,1\n1,1,1\n");
        let search = format!("search --out {name}-folder --force --inputs");
        scratch.says(2, &format!("{search} {input}"), "is an input");
        scratch.says(2, &format!("{search} {name}-folder"), "is an input");
        assert_eq!(scratch.list(&format!("{name}-folder")), [name]);
    }
}

#[cfg(unix)]
#[test]
fn a_survey_keeps_a_rule_file_that_has_the_name_of_a_table() {
    let scratch = Scratch::new();
    let table = "@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n100000";
    scratch.write("d/census.csv", table);
    std::os::unix::fs::symlink("d/census.csv", scratch.path("Lonely.rule")).unwrap();
    for job in ["ensemble --torus 4 --density .4 --seeds 0..1", "search --size 3 --soups 1"] {
        scratch.says(2, &format!("{job} --rule Lonely.rule --out d --force"), "is an input");
        assert_eq!(scratch.read("d/census.csv"), table);
    }
}

#[test]
fn an_extension_reuses_the_batches_that_it_can_verify_and_no_table() {
    let (scratch, job) = (Scratch::new(), "search --root k_test --soups");
    scratch.ok(&format!("{job} 100 --out long"));
    for folder in ["edited", "bare", "damaged", "gapped"] {
        scratch.ok(&format!("{job} 64 --out {folder}"));
        let census = scratch.read(&format!("{folder}/census.csv"));
        let rows = census.split_inclusive('\n').filter(|row| !row.contains(",blinker,"));
        scratch.write(&format!("{folder}/census.csv"), String::from_iter(rows));
    }
    // The shard has a header, and then a line for every 16 soups.
    let shard = scratch.read(&format!("edited/{WHOLE_SHARD}"));
    let lines = Vec::from_iter(shard.split_inclusive('\n'));
    let miscounted = lines[3].replace("\"xs4_33\":[", "\"xs4_33\":[1");
    scratch.write(&format!("damaged/{WHOLE_SHARD}"), lines[..3].concat() + &miscounted + lines[4]);
    scratch.write(&format!("gapped/{WHOLE_SHARD}"), lines[..2].concat() + &lines[3..].concat());
    fs::remove_file(scratch.path(&format!("bare/{WHOLE_SHARD}"))).unwrap();
    for index in 0..3 {
        scratch.ok(&format!("{job} 64 --out divided --shard {index}/3"));
    }
    for (folder, reused) in
        [("edited", 4), ("bare", 0), ("damaged", 2), ("gapped", 1), ("divided", 6)]
    {
        let extension = ["search --soups 100 --out copy".to_owned()];
        assert_eq!(reused_batches(&scratch, folder, "[1,[0],1]", &extension), reused, "{folder}");
        scratch.ok(&format!("search --soups 100 --out {folder}"));
        assert_same_files(&scratch, folder, "long");
        assert_eq!(scratch.list(folder), scratch.list("long"));
    }
}

#[test]
fn an_ensemble_is_extended_whole_or_in_shards() {
    let (scratch, job) =
        (Scratch::new(), "ensemble --torus 12,16 --density .3,.4 --census --seeds");
    scratch.ok(&format!("{job} 0..120 --out long"));
    let in_shards = |seeds: &str, folder: &str, count: u64| match count {
        1 => vec![format!("{job} {seeds} --out {folder}")],
        _ => (0..count)
            .rev()
            .map(|index| format!("{job} {seeds} --out {folder} --shard {index}/{count}"))
            .chain([format!("merge {folder}")])
            .collect(),
    };
    // Each shard has one batch for each of the four groups. One that straddles two of the new shards
    // is run again.
    for (seeds, before, after, reused) in
        [("0..60", 1, 1, 4), ("30..90", 1, 1, 4), ("0..60", 2, 2, 8), ("0..60", 3, 4, 8)]
    {
        let folder = format!("{seeds}-{before}-{after}");
        in_shards(seeds, &folder, before).iter().for_each(|command| drop(scratch.ok(command)));
        let extension = in_shards("0..120", "copy", after);
        assert_eq!(reused_batches(&scratch, &folder, "1", &extension), reused, "{folder}");
        in_shards("0..120", &folder, after).iter().for_each(|command| drop(scratch.ok(command)));
        let [mut extended, mut long] = [&*folder, "long"].map(|name| contents(&scratch, name));
        assert_eq!(extended.keys().filter(|name| name.starts_with("shard")).count() as u64, after);
        for files in [&mut extended, &mut long] {
            files.retain(|name, _| name.ends_with(".csv") || name.ends_with(".svg"));
        }
        assert!(extended == long, "{folder}");
    }
    scratch.says(1, &format!("{job} 0..60 --out long"), "is extended only by a later end");
}

#[test]
fn an_extension_that_is_stopped_leaves_the_earlier_results() {
    let scratch = Scratch::new();
    scratch.ok("search --size 4 --soups 2000 --out d");
    fs::remove_file(scratch.path(&format!("d/{WHOLE_SHARD}"))).unwrap();
    let before = contents(&scratch, "d");
    let cancel = Arc::new(AtomicBool::new(false));
    let limits = Limits::default().with_cancel_flag(cancel.clone());
    let search = Search::stored_in(scratch.path("d"), Some(4000), &limits).unwrap().unwrap();
    let search = search.on_progress(|_| cancel.store(true, Ordering::Relaxed));
    let failure = search.run_in(scratch.path("d"), Default::default()).unwrap_err();
    assert_eq!(failure.kind(), ErrorKind::Cancelled);
    assert!(before.iter().all(|(name, bytes)| scratch.bytes(&format!("d/{name}")) == *bytes));
    scratch.ok("search --out d");
    scratch.ok("search --size 4 --soups 4000 --out long");
    assert_same_files(&scratch, "d", "long");
}

#[test]
fn a_summary_that_leaves_out_capped_runs_is_made_again() {
    let (scratch, job) =
        (Scratch::new(), "ensemble --torus 20 --density .4 --seeds 0..9 -g 99 --out e");
    scratch.ok(job);
    assert!(scratch.ok(job).contains("already holds"));
    let summary = scratch.read("e/summary.csv");
    scratch.write("e/summary.csv", summary.replacen(",,", ",50.0,", 1));
    scratch.ok(job);
    assert_eq!(scratch.read("e/summary.csv"), summary);
}
