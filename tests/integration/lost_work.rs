//! Long jobs can be stopped and resumed, keep out of each other's way, and stay within limits.

use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use torlife::{ErrorKind, Limits};

use crate::search::assert_same_files;
use crate::support::*;

/// A process that ends with its test, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn root_of(scratch: &Scratch, folder: &str) -> String {
    let manifest = scratch.read(&format!("{folder}/manifest.json"));
    let manifest: serde_json::Value = serde_json::from_str(&manifest).unwrap();
    manifest["arguments"]["root"].as_str().unwrap().into()
}

#[test]
fn a_search_with_no_root_resumes_unless_it_is_forced() {
    let scratch = Scratch::new();
    scratch.ok("search --root k_test --soups 20 --out whole --shard 0/1");
    scratch.ok("merge whole");
    // This is what an interruption after the first batch leaves.
    let shard = scratch.read("whole/shard-0000-of-0001.shard");
    let start: String = shard.split_inclusive('\n').take(2).collect();
    scratch.write("d/shard-0000-of-0001.partial", start);
    scratch.says(1, "search --soups 19 --out d", "different job, which differs in its soups");
    scratch.says(0, "search --soups 20 --out d", "root k_test");
    assert_same_files(&scratch, "d", "whole");
    assert!(scratch.ok("search --soups 20 --out d").contains("already"));
    scratch.ok("search --soups 20 --out d --force");
    assert_ne!(root_of(&scratch, "d"), "k_test");
}

#[test]
fn force_leaves_a_running_job_alone() {
    let scratch = Scratch::new();
    let job = "ensemble --torus 8 --density .4 -j 1 -q --out e --seeds";
    let running = Running(scratch.command(&format!("{job} 0..1e9")).spawn().unwrap());
    let journal = scratch.path("e/shard-0000-of-0001.partial");
    wait_until(|| std::fs::read(&journal).is_ok_and(|text| text.contains(&b'\n')));
    for options in ["", "--force", "--force --shard 0/2"] {
        scratch.says(1, &format!("{job} 0..2 {options}"), "a different job is running");
    }
    assert_eq!(scratch.list("e"), ["shard-0000-of-0001.partial"]);
    drop(running);
    scratch.ok(&format!("{job} 0..2 --force"));
}

#[test]
fn merge_refuses_a_huge_batch_unparsed_but_takes_huge_rubbish_as_damage() {
    let scratch = Scratch::new();
    let job = "ensemble --torus 8 --density .4 --seeds 0..2 --out e --shard 0/1";
    scratch.ok(job);
    let cancelled = Limits::default().with_cancel_flag(Arc::new(AtomicBool::new(true)));
    let error = torlife::survey::merge(scratch.path("e"), &cancelled).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);

    let name = "e/shard-0000-of-0001.shard";
    let header = scratch.read(name).lines().next().unwrap().to_owned();
    // This is no batch, so parsing it would find the shard damaged.
    let json = format!("[{}0]", "0,".repeat(1 << 20));
    let mut crc = flate2::Crc::new();
    crc.update(json.as_bytes());
    scratch.write(name, format!("{header}\n{:08x} {json}\n", crc.sum()));
    scratch.says(3, "merge e --max-memory 8M", "--max-memory");
    scratch.write(name, format!("{header}\n{:08x} {json}\n", !crc.sum()));
    scratch.says(1, "merge e --max-memory 8M", "is damaged");
    scratch.ok(&format!("{job} --max-memory 8M"));
}

#[test]
fn a_list_of_pieces_takes_the_memory_of_one_line() {
    let scratch = Scratch::new();
    let comments = "# This line is only a comment.\n".repeat(1 << 17);
    scratch.write("long", format!("o! at=0,0\n{comments}o! at=2,0"));
    assert_eq!(scratch.cells("compose --pieces long --max-memory 1M"), [(0, 0), (2, 0)]);
    scratch.write("wide", "#".repeat(1 << 22));
    scratch.says(3, "compose --pieces wide --max-memory 1M", "wide: the input needs more memory");
    let utf16 = "\u{feff}o! at=1,2\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    scratch.write("utf16", Vec::from_iter(utf16));
    assert_eq!(scratch.cells("compose --pieces utf16"), [(1, 2)]);
}

/// The cells of a torus of side 8 go from -4 to 3, so 4 is the same as -4.
#[test]
fn pieces_meet_through_the_seam_of_a_torus() {
    let scratch = Scratch::new();
    for (piece, expected) in [
        ("obo! at=3,0", &[(-4, 0), (-3, 0), (-2, 0), (3, 0)][..]),
        ("obo! at=3,0 mode=xor", &[(-4, 0), (-2, 0), (3, 0)]),
        ("obo! at=3,0 mode=and", &[(-3, 0)]),
        ("obo! at=3,0 mode=not", &[(-4, 0), (-2, 0)]),
        ("obo! at=3,0 mode=copy", &[(-3, 0), (-2, 0), (3, 0)]),
    ] {
        scratch.write("pieces", format!("3o! at=-4,0\n{piece}"));
        assert_eq!(scratch.cells("compose --pieces pieces --torus 8"), expected, "{piece}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_compose_while_it_waits_for_more_pieces() {
    use nix::sys::signal::{Signal, kill};
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let scratch = Scratch::new();
    let mut command = scratch.command("compose --pieces /dev/stdin -o a.rle");
    let mut child = Running(command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    // The list is read in large blocks. The warning of an overlap shows that the first has been.
    let list = format!("block\nblock\n{}", "# A comment.\n".repeat(100_000));
    child.0.stdin.as_mut().unwrap().write_all(list.as_bytes()).unwrap();
    BufReader::new(child.0.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    kill(nix::unistd::Pid::from_raw(child.0.id() as i32), Signal::SIGTERM).unwrap();
    wait_until(|| child.0.try_wait().unwrap().is_some());
    assert_eq!(child.0.wait().unwrap().code(), Some(143));
    assert!(!scratch.path("a.rle").exists());
}
