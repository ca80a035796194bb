//! The command on a terminal: `watch`, Ctrl-C and a dropped login.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

use pty_process::Size;
use pty_process::blocking::{Command, Pty};

use crate::support::*;

struct Terminal {
    pty: Pty,
    child: Child,
    screen: vt100::Parser,
}

impl Terminal {
    fn running(scratch: &Scratch, script: &str) -> Self {
        let (pty, slave) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(12, 60)).unwrap();
        let script = script.replace("torlife", BINARY);
        let command = Command::new("bash").args(["-c", &script]).current_dir(scratch.path(""));
        Self { child: command.spawn(slave).unwrap(), pty, screen: vt100::Parser::new(12, 60, 0) }
    }

    /// Types `keys`, and gives the screen's rows once it shows `wanted`.
    fn after(&mut self, keys: &str, wanted: &str) -> Vec<String> {
        self.pty.write_all(keys.as_bytes()).unwrap();
        while !self.screen.screen().contents().contains(wanted) {
            let mut byte = [0];
            let count = self.pty.read(&mut byte).unwrap_or(0);
            assert!(count > 0, "no {wanted:?} in {}", self.screen.screen().contents());
            self.screen.process(&byte);
        }
        self.screen.screen().rows(0, 60).collect()
    }
}

/// The cells that half blocks show, from the corner of their box.
fn shown(rows: &[String]) -> Vec<(i64, i64)> {
    let mut cells = Vec::new();
    for (row, y) in rows.iter().zip(0..) {
        for (block, x) in row.chars().zip(0..) {
            cells.extend("▀█".contains(block).then_some((x, 2 * y)));
            cells.extend("▄█".contains(block).then_some((x, 2 * y + 1)));
        }
    }
    cells.sort_by_key(|&(x, y)| (y, x));
    let left = cells.iter().map(|cell| cell.0).min().unwrap();
    cells.iter().map(|&(x, y)| (x - left, y - cells[0].1)).collect()
}

#[test]
fn watch_draws_steps_zooms_and_gives_the_terminal_back() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::running(&scratch, "exec torlife watch glider --fps 0.01");
    assert_eq!(shown(&terminal.after("", "generation 0  population 5")), GLIDER);
    assert!(terminal.screen.screen().alternate_screen());
    assert_eq!(
        shown(&terminal.after("n", "generation 1  population 5  paused")),
        drawn("O.O .OO .O")
    );
    assert_eq!(
        shown(&terminal.after("i", "zoom 2:1")),
        drawn("OO..OO OO..OO ..OOOO ..OOOO ..OO ..OO")
    );
    let braille = terminal.after("bo", "zoom 1:1").concat();
    let dots = braille.chars().filter(|symbol| ('⠀'..='⣿').contains(symbol));
    assert_eq!(dots.map(|symbol| (symbol as u8).count_ones()).sum::<u32>(), 5);
    terminal.after("q", "generation 1: population 5");
    assert!(
        !terminal.screen.screen().alternate_screen() && !terminal.screen.screen().hide_cursor()
    );
    assert!(terminal.child.wait().unwrap().success());
}

#[test]
fn watch_plays_to_its_last_generation() {
    let scratch = Scratch::new();
    let mut terminal =
        Terminal::running(&scratch, "exec torlife watch r-pentomino -g 1103 --every 500 --fps 100");
    terminal.after("", "generation 1103: population 116");
    assert!(terminal.child.wait().unwrap().success());
}

#[test]
fn watch_keeps_a_ship_in_view_and_says_how_to_see_each_cell() {
    let scratch = Scratch::new();
    for view in ["auto", "follow"] {
        let script = format!("exec torlife watch glider --every 400 --fps 20 --view {view}");
        let mut terminal = Terminal::running(&scratch, &script);
        assert_eq!(shown(&terminal.after("", "generation 800 ")), GLIDER);
        terminal.after("q", ": population 5");
    }
    let mut terminal = Terminal::running(&scratch, "exec torlife watch glider --torus 50 --fps 1");
    terminal.after("", "60x15");
    terminal.after("q", ": population 5");
}

const ENDLESS: &str =
    "torlife run --soup .5 --torus 256 --rule B2/S -g 1e12 --every 1e9 --snapshots s -q";

#[test]
fn ctrl_c_completes_the_outputs_and_stops_a_shell_loop() {
    let scratch = Scratch::new();
    let script = format!("for n in 1 2; do {ENDLESS} -o $n.rle; exit 7; done");
    let mut terminal = Terminal::running(&scratch, &script);
    scratch.wait_for("s/gen-0000000000000.rle");
    terminal.pty.write_all(b"\x03").unwrap();
    assert_eq!(terminal.child.wait().unwrap().signal(), Some(2));
    assert!(scratch.pattern("1.rle").population() > 0);
}

#[test]
fn a_dropped_login_completes_the_outputs() {
    let scratch = Scratch::new();
    let Terminal { pty, mut child, .. } =
        Terminal::running(&scratch, &format!("exec {ENDLESS} -o a.rle"));
    scratch.wait_for("s/gen-0000000000000.rle");
    drop(pty);
    assert_eq!(child.wait().unwrap().signal(), Some(1));
    assert_eq!(scratch.list(""), ["a.rle", "s"]);
}

#[test]
fn watch_wraps_its_view_round_a_torus() {
    let scratch = Scratch::new();
    let watch = "exec torlife watch glider --torus 10 --at 4,4 --view 0,0,10,10 --fps 0.01";
    assert_eq!(shown(&Terminal::running(&scratch, watch).after("", "generation 0")), GLIDER);
}
