//! Threads that meet after every generation.
//!
//! A generation takes about as long as waking a thread does. Left to itself a pool would doze off at
//! nearly every meeting, so these threads wait by looking for work.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::{ThreadPool, Yield};

/// Runs `work` in `pool`, and keeps `threads` of its threads awake meanwhile.
pub(super) fn awake<T: Send>(
    pool: &ThreadPool,
    threads: usize,
    work: impl FnOnce() -> T + Send,
) -> T {
    pool.scope(|scope| {
        let (at_work, leader) = (Arc::new(()), rayon::current_thread_index().unwrap_or(0));
        let watched = Arc::downgrade(&at_work);
        scope.spawn_broadcast(move |_, thread| {
            let rank = (thread.index() + thread.num_threads() - leader) % thread.num_threads();
            help_while(|| (1..threads).contains(&rank) && watched.strong_count() > 0);
        });
        work()
    })
}

/// Does the jobs side by side, within [`awake`].
pub(super) fn each<Job: Send>(mut jobs: impl Iterator<Item = Job>, work: impl Fn(Job) + Sync) {
    let (own, unfinished) = (jobs.next(), AtomicUsize::new(0));
    rayon::in_place_scope(|scope| {
        for job in jobs {
            unfinished.fetch_add(1, Ordering::Relaxed);
            scope.spawn(|_| {
                work(job);
                unfinished.fetch_sub(1, Ordering::Relaxed);
            });
        }
        own.into_iter().for_each(&work);
        help_while(|| unfinished.load(Ordering::Relaxed) > 0);
    });
}

fn help_while(is_needed: impl Fn() -> bool) {
    while is_needed() {
        if rayon::yield_now() != Some(Yield::Executed) {
            std::thread::yield_now();
        }
    }
}
