//! No option does nothing in silence, and the command's messages name the right cause.
//!
//! Every option that `--help` lists needs a [`Case`] for each command that has it. When you add
//! one, show a command line on which it changes the result, and those on which it gets a warning.

use std::collections::{BTreeMap, HashMap};

use torlife::Pattern;

use crate::support::*;
use Expect::*;

/// What an option does when it is added to a command line.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Expect {
    /// It changes what is printed or written, and gets no warning.
    Effect,
    /// It changes nothing, and a warning says so.
    Warning,
    /// Its effect does not show in one run's output. The case says where it is tested instead.
    Elsewhere,
}

/// The commands that a case is for, the option with a value, and what it does on each of some
/// command lines, which are separated by `|`.
type Case = (&'static str, &'static str, Expect, &'static str);

/// The commands that take an INPUT and write their result.
const READERS: &str = "run convert info compose diff find analyze";
/// The commands that can draw a picture of cells.
const PAINTERS: &str = "run convert compose diff find";
const SURVEYS: &str = "ensemble search";
const PICTURE: &str = "p.rle -o a.png --scale 3";
const TEXT: &str = "p.rle -o a.rle";

#[rustfmt::skip]
const CASES: &[Case] = &[
    (READERS, "--torus 40", Effect, "p.rle"),
    (READERS, "--plane", Effect, "torus.rle"),
    (READERS, "--rule B2/S", Effect, "p.rle"),
    (READERS, "--rule-dir rules", Effect, "p.rle --rule Flip"),
    (SURVEYS, "--rule-dir rules", Effect, "--rule Flip"),
    (READERS, "--rule-dir rules", Warning, "p.rle"),
    (SURVEYS, "--rule-dir rules", Warning, ""),
    ("run convert info compose diff find", "--keep-states", Effect, "marked.rle --rule B36/S23"),
    ("analyze", "--keep-states", Elsewhere, "It judges the live cells either way; see marks.rs."),
    ("run convert info compose diff find", "--flatten", Effect, "marked.rle"),
    ("analyze", "--flatten", Elsewhere, "It judges the live cells either way; see marks.rs."),
    (READERS, "--keep-states", Warning, "p.rle"),
    (READERS, "--soup .2", Effect, "--seed 1"),
    (READERS, "--seed 1", Effect, "--soup .2"),
    (READERS, "--size 5", Effect, "--soup .2 --seed 1"),
    (READERS, "--hashsoup a", Effect, ""),
    (READERS, "--symmetry C2_1", Effect, "--hashsoup a"),
    (READERS, "--seed 1", Warning, "--hashsoup a"),
    (READERS, "--size 5", Warning, "--hashsoup a"),
    (READERS, "--symmetry C2_1", Warning, "--soup .2 --seed 1"),
    ("run convert info analyze", "--seed 1", Warning, "p.rle"),
    ("run convert info analyze", "--size 5", Warning, "p.rle"),
    ("run convert info analyze", "--symmetry C2_1", Warning, "p.rle"),
    (READERS, "--crop 0,0,2,2", Effect, "p.rle"),
    (READERS, "--rotate 90", Effect, "p.rle"),
    ("run convert info compose diff find", "--flip x", Effect, "p.rle --rule B2/S2345H"),
    ("analyze", "--flip x", Effect, "p.rle"),
    (READERS, "--at 7,7", Effect, "p.rle"),
    (READERS, "--oversize clip", Effect, "p.rle --torus 4"),
    (READERS, "--oversize clip", Warning, "p.rle"),
    (READERS, "--from life106", Effect, "p.rle"),
    (READERS, "--invert", Effect, "p.pbm"),
    (READERS, "--cell-size 2", Effect, "p.pbm"),
    ("run convert info compose analyze", "--from life106", Warning, "glider | --hashsoup a"),
    (READERS, "--invert", Warning, "p.rle | drawn.png | --hashsoup a"),
    (READERS, "--cell-size 2", Warning, "p.rle | drawn.png | --hashsoup a"),

    (PAINTERS, "--output a.rle", Effect, "p.rle"),
    (PAINTERS, "--to life106", Effect, TEXT),
    ("diff find", "--to life106", Warning, "! glider p.rle"),
    (PAINTERS, "--view 0,0,5,5", Effect, PICTURE),
    (PAINTERS, "--scale 2", Effect, "p.rle -o a.png --view 0,0,90,2"),
    (PAINTERS, "--margin 3", Effect, PICTURE),
    (PAINTERS, "--theme dark", Effect, PICTURE),
    (PAINTERS, "--grid-lines", Effect, PICTURE),
    (PAINTERS, "--caption", Effect, PICTURE),
    (PAINTERS, "--colors red,blue", Effect, PICTURE),
    (PAINTERS, "--pixels 90x50", Effect, "p.rle -o a.png | p.rle -o a.svg"),
    (PAINTERS, "--hexagons", Effect, "p.rle -o a.png --scale 3 --rule B2/S2345H"),
    (PAINTERS, "--hexagons", Warning, "p.rle -o a.png --scale 3 | p.rle -o a.rle"),
    (PAINTERS, "--colors red,blue", Warning, TEXT),
    (PAINTERS, "--pixels 90x50", Warning, TEXT),
    (PAINTERS, "--theme dark", Warning, "p.rle -o a.png --scale 3 --colors red,blue"),
    (PAINTERS, "--view 0,0,5,5", Warning, TEXT),
    (PAINTERS, "--scale 2", Warning, TEXT),
    (PAINTERS, "--margin 3", Warning, TEXT),
    (PAINTERS, "--theme dark", Warning, TEXT),
    (PAINTERS, "--grid-lines", Warning, TEXT),
    (PAINTERS, "--caption", Warning, TEXT),
    (PAINTERS, "--margin 3", Warning, "p.rle -o a.png --scale 1 --view 0,0,5,5"),
    (PAINTERS, "--margin 3", Warning, "p.rle -o a.png --scale 1 --torus 20"),

    (READERS, "--max-memory 1M", Effect, "--soup .5 --seed 1 --size 4000 --crop 0,0,1,1"),
    (READERS, "--max-cells 1", Effect, "p.rle"),
    ("ensemble search merge watch", "--max-memory", Elsewhere, "It is a bound; see memory.rs."),
    ("ensemble search merge watch", "--max-cells", Elsewhere, "It is a bound, as in the others."),
    (READERS, "--threads", Elsewhere, "It changes only the speed."),
    ("ensemble search merge watch", "--threads", Elsewhere, "It changes only the speed."),
    ("run analyze", "--engine hashlife", Effect, "! p.rle -g 1 --rule Bosco"),
    ("ensemble", "--engine hashlife", Effect, "-g 1 --rule Bosco"),
    ("run", "--max-work 1", Effect, "! r-pentomino --until-stable"),
    ("analyze", "--max-work 1", Effect, "! r-pentomino"),
    ("convert", "--max-work", Elsewhere, "It bounds the analysis for an apgcode, as in analyze."),
    ("search", "--max-work 1e8", Effect, ""),
    ("run convert", "--max-work 1", Warning, "p.rle | p.rle --strict"),

    ("run", "--generations 3", Effect, "! p.rle"),
    ("run", "--html a.html", Effect, "p.rle"),
    ("run", "--map alive --map-out a.npy", Effect, "p.rle"),
    ("run", "--map-out a.png --map changes", Effect, "p.rle"),
    ("run", "--out-dir out --to mc", Effect, "p.rle"),
    ("run", "--until 3", Effect, "! p.rle"),
    ("convert analyze", "--alpha 1", Effect, "chance.rle"),
    ("convert analyze", "--noise 0", Effect, "noise.rle"),
    ("run", "--until-stable", Effect, "! p.rle"),
    ("run", "--csv a.csv", Effect, "p.rle"),
    ("run", "--columns x", Effect, "p.rle --csv a.csv"),
    ("run", "--plot a.svg", Effect, "p.rle"),
    ("run", "--snapshots s", Effect, "p.rle"),
    ("run", "--frames f", Effect, PICTURE),
    ("run", "--gif a.gif", Effect, PICTURE),
    ("run", "--trajectory a.npy", Effect, "p.rle"),
    ("run", "--alpha .5", Effect, "--soup .5 --seed 1"),
    ("run", "--noise .5", Effect, "--soup .5 --seed 1 --torus 9"),
    ("run", "--seed 1", Effect, "p.rle --alpha .5"),
    ("run", "--force", Effect, "p.rle --frames old --scale 1"),
    ("run", "--every 2", Effect, "p.rle --csv a.csv | p.rle --snapshots s"),
    ("run", "--every 2", Warning, "p.rle | p.rle --csv a.csv --log-samples 1"),
    ("run", "--every 2", Warning, "p.rle --snapshots s --frame-every 3"),
    ("run", "--frame-every 2", Effect, "p.rle --snapshots s"),
    ("run", "--frame-every 2", Warning, "p.rle --csv a.csv"),
    ("run", "--log-samples 1", Effect, "p.rle --csv a.csv"),
    ("run", "--log-samples 1", Warning, "p.rle --snapshots s"),
    ("run", "--trail", Effect, PICTURE),
    ("run", "--trail", Warning, TEXT),
    ("run", "--fps 5", Effect, "p.rle --gif a.gif --scale 1"),
    ("run", "--fps 5", Warning, "p.rle --frames f --scale 1"),
    ("run", "--loop", Effect, "! blinker --gif a.gif --scale 1"),
    ("run", "--title a", Effect, "p.rle --plot a.svg"),
    ("run", "--log-x", Effect, "p.rle --plot a.svg"),
    ("run", "--log-y", Effect, "p.rle --plot a.svg"),
    ("run convert", "--strict", Effect, "glider --to life106"),
    ("run info analyze", "--json", Effect, "p.rle"),
    ("diff find", "--json", Effect, "! block p.rle"),
    ("info analyze", "--csv a.csv", Effect, "! p.rle"),
    ("find", "--csv a.csv", Effect, "! block p.rle"),
    ("convert", "--out-dir d", Effect, "p.rle --to rle"),
    ("convert", "--gzip", Effect, "p.rle --to rle --out-dir d"),
    ("convert", "--gzip", Warning, "p.rle --to rle -o a.rle"),
    ("convert compose", "--name a", Effect, "p.rle"),
    ("convert compose", "--author a", Effect, "p.rle"),
    ("convert compose", "--comment a", Effect, "p.rle"),
    ("convert compose", "--no-comments", Effect, "glider"),
    ("compose", "--pieces list", Effect, "p.rle"),
    ("info", "--duplicates", Effect, "p.rle"),
    ("info", "--ignore phase", Effect, "glider obo$b2o$bo! --duplicates"),
    ("info", "--ignore phase", Warning, "glider"),
    ("info convert analyze", "--each", Effect, "rows"),
    ("find", "--each", Effect, "! block rows"),
    ("info convert analyze", "--each", Warning, "--hashsoup a"),
    ("diff", "--ignore phase,position", Effect, "! glider obo$b2o$bo!"),
    ("find", "--remove", Effect, "! block p.rle -o -"),
    ("find", "--replace o!", Effect, "! block p.rle -o -"),
    ("analyze", "--generations 1", Effect, "! glider"),
    ("analyze", "--objects", Effect, "! p.rle"),
    ("analyze", "--details", Effect, "! glider"),
    ("analyze", "--now", Effect, "! r-pentomino"),
    ("find", "--generations 70", Effect, "! glider r-pentomino"),

    ("ensemble", "--torus 9", Effect, ""),
    ("ensemble", "--density .1", Effect, ""),
    ("ensemble", "--seeds 0..2", Effect, "! --torus 8 --density .4 --out d"),
    ("ensemble", "--size 4", Effect, ""),
    ("ensemble", "--log-samples 1", Effect, ""),
    ("ensemble", "--every 10", Effect, "-g 50"),
    ("ensemble", "--census", Effect, ""),
    ("ensemble", "--alpha .5", Effect, "-g 50"),
    ("ensemble", "--noise .5", Effect, "-g 50"),
    ("ensemble", "--out d", Effect, "! --torus 8 --density .4 --seeds 0..2"),
    ("search", "--root a", Effect, "! --soups 1 --out d"),
    ("search", "--soups 1", Effect, "! --root a --out d"),
    ("search", "--out d", Effect, "! --root a --soups 1"),
    ("search", "--symmetry C2_1", Effect, ""),
    ("search", "--size 5", Effect, "! --soups 1 --density .3 --out d"),
    ("search", "--density .3", Effect, "! --soups 1 --size 5 --out d"),
    ("search", "--inputs codes", Effect, "! --out d"),
    (SURVEYS, "--rule B38/S23", Effect, ""),
    (SURVEYS, "--generations 9999", Effect, ""),
    (SURVEYS, "--shard 0/2", Effect, ""),
    (SURVEYS, "--force", Elsewhere, "It needs an earlier job; see lost_work.rs."),
];

/// The options of `watch` that are its own. It needs a terminal, so they are left to terminal.rs.
/// The rest of its options it shares with `run`, whose code warns about them.
const WATCH_OPTIONS: &str = "--fps --every --generations --view --braille --theme";

/// The whole command line for a case's `line`. Unless that starts with `!`, it gets the arguments
/// that `command` needs in order to show the pattern that it works on.
fn command_line(command: &str, line: &str) -> String {
    let output = if line.contains("-o ") { "" } else { "-o -" };
    let usual = match command {
        _ if line.starts_with('!') => String::new(),
        "run" => "-g 4".into(),
        "analyze" => "-g 50 --objects".into(),
        "diff" => format!("o! {output}"),
        "find" => format!("o! --remove {output}"),
        "ensemble" => "--torus 8 --density .4 --seeds 0..2 --out d".into(),
        "search" => "--root a --soups 1 --out d".into(),
        _ => String::new(),
    };
    format!("{command} {usual} {}", line.trim_start_matches('!'))
}

/// What a command did: its exit code, its standard output and the files that it left.
type Outcome = (Option<i32>, Vec<u8>, BTreeMap<String, Vec<u8>>);

/// Runs `arguments` in a new folder of small inputs. Also returns standard error.
fn outcome(arguments: &str, drawn: &[u8]) -> (Outcome, String) {
    let scratch = Scratch::new();
    scratch.write("p.rle", "2o7b3o$2o4$5b2o$5bobo$6bo!");
    scratch.write("torus.rle", "x = 9, y = 2, rule = B3/S23:T30,30\n2o4b3o$2o!");
    scratch.write("chance.rle", "#C Chance: alpha=0.5 noise=0 seed=1\n3o!");
    scratch.write("noise.rle", "#C Chance: alpha=1 noise=0.5 seed=1\nx=3,y=1,rule=Life:T9\n3o!");
    scratch.write("p.pbm", "P1 6 4\n111100 111100 111100 111100");
    scratch.write("marked.rle", "x = 2, y = 2, rule = LifeHistory\nAC$2A3B!");
    scratch.write(
        "rules/Flip.rule",
        "@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n100000",
    );
    scratch.write("codes", "xs4_33\nxq4_153");
    scratch.write("rows", "OO\nOO\n\nOOO");
    scratch.write("list", "block at=30,30");
    scratch.write("drawn.png", drawn);
    scratch.write("old/gen-000099.png", drawn);
    let output = scratch.output(arguments);
    let files = walkdir::WalkDir::new(scratch.path("")).into_iter().filter_map(|entry| {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(scratch.path("")).unwrap().display().to_string();
        Some((name, std::fs::read(path).ok()?))
    });
    ((output.status.code(), output.stdout, files.collect()), text(&output.stderr))
}

fn name_of(option: &str) -> &str {
    option.split(' ').next().unwrap()
}

#[test]
fn every_option_of_every_command_has_a_case() {
    let scratch = Scratch::new();
    let help = scratch.ok("--help");
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let lines = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands = lines.map(|line| name_of(line.trim())).filter(|&command| command != "help");
    let has_case = |command: &str, name: &str| {
        CASES.iter().any(|(commands, option, ..)| {
            commands.split(' ').any(|own| own == command) && name_of(option) == name
        })
    };
    let (mut count, mut missing) = (0, Vec::new());
    for command in commands {
        let help = scratch.ok(&format!("{command} --help"));
        // An option's own line is indented less than the text that describes it.
        let lines =
            help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
        for name in lines.filter_map(|line| line.split(' ').find(|word| word.starts_with("--"))) {
            count += 1;
            let is_covered = has_case(command, name)
                || ["--help", "--quiet"].contains(&name)
                || command == "watch"
                    && (WATCH_OPTIONS.split(' ').any(|own| own == name) || has_case("run", name));
            missing.extend((!is_covered).then(|| format!("{command} {name}")));
        }
    }
    assert!(count > 200, "the help was misread");
    assert!(missing.is_empty(), "these need a case: {missing:?}");
}

#[test]
fn each_option_has_its_effect_or_its_warning() {
    let drawn = Scratch::new().output("convert glider --to png --scale 2").stdout;
    let (mut baselines, mut faults) = (HashMap::new(), Vec::new());
    for &(commands, option, expected, lines) in CASES.iter().filter(|case| case.2 != Elsewhere) {
        for command in commands.split(' ') {
            for line in lines.split('|').map(|line| command_line(command, line.trim())) {
                // A case for `--output` replaces the usual `-o -`.
                let added = match name_of(option) {
                    "--output" => format!("{} {option}", line.replace("-o -", "")),
                    _ => format!("{line} {option}"),
                };
                let (without, _) =
                    baselines.entry(line).or_insert_with_key(|line| outcome(line, &drawn));
                let (with, message) = outcome(&added, &drawn);
                let is_warned = message.contains("has no effect");
                let is_right = match expected {
                    Warning => is_warned && with == *without && matches!(with.0, Some(0 | 4)),
                    _ => !is_warned && with != *without && !message.contains("--help"),
                };
                faults.extend((!is_right).then(|| format!("{added}: no {expected:?}: {message}")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_option_that_one_input_of_several_uses_gets_no_warning() {
    let scratch = Scratch::new();
    scratch.write("p.pbm", "P1 2 1\n10");
    assert_eq!(scratch.exits(0, "info glider p.pbm block --invert").1, "");
    assert_eq!(scratch.exits(0, "info glider block --invert").1.lines().count(), 1);
    scratch.ok("convert glider -o glider.png");
    scratch.says(0, "convert glider.png --invert --strict", "has no effect");
}

/// This is no [`Case`], since the lines' colour still goes into the file's palette.
#[test]
fn grid_lines_between_tiny_cells_get_a_warning() {
    Scratch::new().says(0, "convert glider -o a.png --scale 2 --grid-lines", "has no effect");
}

#[test]
fn a_pasted_address_gives_the_soup_with_its_symmetry_and_rule() {
    let scratch = Scratch::new();
    let soup = |options: &str| scratch.ok(&format!("convert --hashsoup {options}"));
    let site = "https://catagolue.hatsya.com";
    for (address, options) in [
        (format!("{site}/hashsoup/D8_1/k_abc1/b3s23"), "--symmetry D8_1"),
        (format!("{site}/hashsoup/D2_%2B1/k_abc1/b36s23/?a#b"), "--symmetry D2_+1 --rule B36/S23"),
        ("hashsoup/C2_4/k_abc1".into(), "--symmetry C2_4"),
        (format!("{site}/hashsoup/D8_1/k_abc1/b36s23 --symmetry C1 --rule Life"), ""),
    ] {
        assert_eq!(soup(&address), soup(&format!("k_abc1 {options}")), "{address}");
    }
    scratch.says(2, &format!("info --hashsoup {site}/object/xq4_153/b3s23"), "not the address");
    scratch.says(2, &format!("info --hashsoup {site}/hashsoup/D12/k_abc1/b3s23"), "'D12'");
    for id in ["hashsoup", "a/b#c%41", " a"] {
        let expected = Pattern::hashsoup(id, Default::default());
        assert_eq!(Pattern::parse_hashsoup(id, None).unwrap(), expected);
    }
}

#[test]
fn a_search_with_a_low_cap_is_told_to_raise_the_cap() {
    let (_, message) = Scratch::new().exits(3, "search --root a --soups 50 -g 10 --out d");
    assert!(message.contains("raise -g") && !message.contains("work"), "{message}");
}

#[test]
fn the_cells_that_differ_are_saved_under_a_rule_that_has_their_states() {
    let scratch = Scratch::new();
    assert!(scratch.exits(4, "diff glider sawfish -o d.rle").0.starts_with("different"));
    let rule = Pattern::builtin("sawfish").unwrap().rule_line();
    assert_eq!(scratch.pattern("d.rle").rule_line(), rule);
}

#[test]
fn a_usage_error_shows_the_usage_line_of_the_help() {
    let scratch = Scratch::new();
    let help = scratch.ok("run --help");
    let usage = help.lines().find(|line| line.starts_with("Usage:")).unwrap();
    scratch.says(2, "run glider --loop --trail -o a.png", &format!("{usage}\n"));
}

#[test]
fn no_name_can_command_the_terminal() {
    let scratch = Scratch::new();
    let name = "a\u{9b}b\u{202e}c";
    scratch.write(&format!("{name}.rle"), format!("#N {name}\nx = 2, y = 2\n2o$2o!"));
    for arguments in [
        format!("search --root a --soups 1 --out {name} --shard 0/1"),
        format!("merge {name}"),
        format!("convert glider --to rle --out-dir {name}"),
        format!("run glider --{name}"),
        format!("run glider -g {name}"),
        format!("info {name}.rle --json"),
        format!("analyze {name}.rle --json"),
        format!("find block {name}.rle --json"),
    ] {
        let output = scratch.output(&arguments);
        let printed = text(&output.stdout) + &text(&output.stderr);
        assert!(!printed.is_empty() && !printed.contains(['\u{9b}', '\u{202e}']), "{printed:?}");
    }
    assert_eq!(scratch.json(&format!("info {name}.rle"))["input"], format!("{name}.rle"));
}

#[test]
fn the_short_help_fits_a_screen_and_names_the_long_one() {
    let scratch = Scratch::new();
    for command in READERS.split(' ').chain(["ensemble", "search", "watch"]) {
        let help = scratch.ok(&format!("{command} -h"));
        assert!(help.lines().count() <= 40 && !help.contains("--max-cells"), "{help}");
        assert!(help.contains("--help lists") && help.contains(&format!("torlife {command}")));
    }
}

#[test]
fn a_likely_first_guess_is_told_what_to_write() {
    let scratch = Scratch::new();
    scratch.says(2, "convert glider b.cells", "to write b.cells, put -o before it");
    scratch.says(2, "convert glider --to csv", "matrix or coordinates");
    scratch.says(2, "ensemble --torus 8 --density .5 --out d --seeds 10", "write 0..10");
    scratch.says(2, "run glider --frames d --to svg", "--snapshots");
    scratch.says(2, "run glider --walls", ":P100,100");
    assert!(scratch.list("").is_empty());
    scratch.says(0, "run glider -o pop.csv", "--csv writes the populations");
}
