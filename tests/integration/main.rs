//! torlife as its users meet it: the command, and the public library.
//!
//! Tests that need Golly or GNU parallel are ignored by default. `.ci/run` runs them.

mod algebra;
mod analyze;
mod awkward_files;
mod building;
mod census;
mod chance;
mod collections;
mod constructions;
mod continuing;
mod convert;
mod defaults;
mod details;
mod doubts;
mod ensemble;
mod failure;
mod families;
mod framing;
mod golly;
mod grids;
mod growth;
mod hexagons;
mod legacy;
mod library;
mod lost_work;
#[cfg(unix)]
mod manual;
mod many_runs;
mod maps;
mod marks;
#[cfg(target_os = "linux")]
mod memory;
mod options;
mod pictures;
mod pixels;
mod plots;
mod random_tables;
mod reading;
mod replacing;
mod round_trips;
mod rule_files;
mod rule_tables;
mod run;
mod search;
mod search_report;
mod several;
#[cfg(target_os = "linux")]
mod signals;
mod splitting;
mod states;
mod stored;
mod styles;
mod support;
mod survey_folders;
mod sweeps;
mod systems;
#[cfg(unix)]
mod terminal;
mod verdicts;
mod views;
mod wrapping;
