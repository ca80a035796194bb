//! Many soups, run to stability, and their statistics.
//!
//! A `job` is cut into batches of consecutive seeds. A `shard` is a journal of finished batches,
//! and `merge` folds the shards into tables. A run with no shards is shard 0 of 1, merged at once.
//! Every sum is of integers and every order is the job's own, so no byte of the tables depends on
//! threads, shards or interruptions.

mod batch;
mod curves;
mod directory;
mod job;
mod merge;
mod shard;
mod tables;

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc;

pub(crate) use directory::Directory;
pub(crate) use job::{Job, Shard};
pub(crate) use merge::merge;

use crate::error::Result;
use crate::limits::Limits;
use crate::simulation::SimulationBuilder;
use batch::Batch;
use shard::{Header, Journal};

/// Batches under way for each thread. Results are written in order, so one slow batch holds up the
/// rest only when this many have passed it.
const BATCHES_AHEAD: usize = 16;

/// Runs what is left of one part of a job into `directory`. `progress` is told the runs done.
pub(crate) fn run_part(
    job: &Job,
    part: Shard,
    directory: &Directory,
    simulations: &SimulationBuilder,
    limits: &Limits,
    mut progress: impl FnMut(u64),
) -> Result<()> {
    let header = Header::new(job, part);
    let Some(mut journal) = Journal::resume(&directory.shard(part), &header)? else {
        return Ok(());
    };
    let (groups, samples) = (job.groups()?, job.samples(limits)?);
    let mut done: u64 =
        job.batches(part)?.take(journal.batches()).map(|(_, seeds)| seeds.end - seeds.start).sum();
    progress(done);

    let threads = simulations.thread_count();
    let simulations = simulations.clone().threads(1).limits(limits.shared_among(threads));
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
    let mut batches = job.batches(part)?.skip(journal.batches());
    pool.in_place_scope_fifo(|scope| -> Result<()> {
        let mut under_way = VecDeque::new();
        loop {
            for (group, seeds) in batches.by_ref().take(BATCHES_AHEAD * threads - under_way.len()) {
                let (sender, receiver) = mpsc::channel();
                let (group, samples, simulations) = (&groups[group], &samples, &simulations);
                scope.spawn_fifo(move |_| {
                    drop(sender.send(Batch::run(job, group, seeds, samples, simulations)))
                });
                under_way.push_back(receiver);
            }
            let Some(receiver) = under_way.pop_front() else { return Ok(()) };
            let batch = receiver.recv().map_err(io::Error::other)??;
            journal.append(&batch)?;
            done += batch.runs.len() as u64;
            progress(done);
        }
    })?;
    journal.finish()
}
