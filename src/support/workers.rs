//! Shares out work among threads. Every thread that the library starts is in a [`WorkerPool`], or
//! else reads ahead for a [`Feed`].
//!
//! There are three ways to use a pool. [`side_by_side`] runs a few short jobs at once and waits for
//! them all, as an engine does in each generation. [`in_order`] runs a long series of independent
//! jobs, such as files or soups, and delivers their results in order. A [`Backlog`] does the same
//! for jobs that arise one at a time while the caller is busy, such as the frames of a GIF.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

use crate::support::error::{Error, ErrorKind, Limit, Result};
use crate::support::limits::Limits;

/// A shared handle to a pool of threads. The threads end when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct WorkerPool(Arc<ThreadPool>);

impl WorkerPool {
    /// Starts `threads` threads. Returns `None` if `threads` is at most 1 or the system refuses to
    /// start them. The caller should then do the work on its own thread.
    fn new(threads: usize) -> Option<Self> {
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build());
        Some(Self(Arc::new(pool?.ok()?)))
    }

    /// Runs `work` in the pool and returns its result. `work` may call [`side_by_side`] many times,
    /// and `threads` threads, including the one that runs `work`, are kept awake for those calls.
    ///
    /// Waking a thread takes about as long as computing a generation, and an idle pool would go to
    /// sleep after nearly every one. So these threads poll for jobs instead of sleeping.
    pub fn keep_awake<T: Send>(&self, threads: usize, work: impl FnOnce() -> T + Send) -> T {
        self.0.scope(|scope| {
            let at_work = Arc::new(());
            let watched = Arc::downgrade(&at_work);
            let leader = rayon_core::current_thread_index().unwrap_or(0);
            scope.spawn_broadcast(move |_, thread| {
                let rank = (thread.index() + thread.num_threads() - leader) % thread.num_threads();
                help_while(|| (1..threads).contains(&rank) && watched.strong_count() > 0);
            });
            work()
        })
    }
}

/// The threads that share one call of an engine.
pub(crate) struct Threads {
    /// `None` if the caller is to do all the work itself.
    pool: Option<WorkerPool>,
    /// The number of threads, including the caller's.
    pub count: usize,
}

impl Threads {
    /// Runs `work`, which may call [`side_by_side`] with up to [`Self::count`] jobs at a time.
    #[inline]
    pub fn keep_awake<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.keep_awake(self.count, work),
            None => work(),
        }
    }
}

/// A [`WorkerPool`] that is started when it is first needed. A clone does not share the threads,
/// but starts its own, and so does the copy in a forked process.
#[derive(Default)]
pub(crate) struct LazyPool {
    pool: Option<WorkerPool>,
    /// The ID of the process that started the pool.
    process: u32,
}

impl LazyPool {
    /// The pool, which is started with `threads` threads unless it is already running. `None` if
    /// the caller should work on its own thread: see [`WorkerPool::new`].
    pub fn get(&mut self, threads: usize) -> Option<WorkerPool> {
        self.forget_if_inherited();
        if self.pool.is_none() {
            (self.pool, self.process) = (WorkerPool::new(threads), std::process::id());
        }
        self.pool.clone()
    }

    /// As many threads as are `wanted`, as far as `limits` and the system allow, and at least one.
    #[inline]
    pub fn threads(&mut self, wanted: usize, limits: &Limits) -> Threads {
        let pool = if wanted > 1 { self.get(limits.threads()) } else { None };
        Threads { count: if pool.is_some() { wanted.min(limits.threads()) } else { 1 }, pool }
    }

    /// Forgets a pool that this process inherited by `fork`, which copies no threads. Even dropping
    /// such a pool could wait for ever, on a lock that one of its threads held.
    fn forget_if_inherited(&mut self) {
        std::mem::forget(self.pool.take_if(|_| self.process != std::process::id()));
    }
}

impl Drop for LazyPool {
    fn drop(&mut self) {
        self.forget_if_inherited();
    }
}

impl Clone for LazyPool {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A queue of jobs that run in the background. Results are taken in the order in which the jobs
/// were pushed.
pub(crate) struct Backlog<T> {
    pool: LazyPool,
    results: VecDeque<mpsc::Receiver<std::thread::Result<T>>>,
}

impl<T: Send + 'static> Backlog<T> {
    pub fn new() -> Self {
        Self { pool: LazyPool::default(), results: VecDeque::new() }
    }

    /// Starts `job` in a pool with this number of `threads`. If that is 1, the job is done before this
    /// returns.
    pub fn push(&mut self, threads: usize, job: impl FnOnce() -> T + Send + 'static) {
        let (sender, receiver) = mpsc::sync_channel(1);
        let job = move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(job))));
        match (threads > 1).then(|| self.pool.get(threads)).flatten() {
            Some(WorkerPool(pool)) => pool.spawn_fifo(job),
            None => job(),
        }
        self.results.push_back(receiver);
    }

    /// Waits for the oldest job and returns its result, or returns `None` if the queue holds at
    /// most `kept` jobs. If the job panicked, the panic is resumed on this thread.
    pub fn pop_beyond(&mut self, kept: usize) -> Option<T> {
        let oldest = (self.results.len() > kept).then(|| self.results.pop_front())??;
        Some(oldest.recv().ok()?.unwrap_or_else(|cause| panic::resume_unwind(cause)))
    }
}

/// An iterator over the items that a thread of its own produces. Waiting for an item ends on a
/// cancellation, even if that thread is blocked on a pipe. An error is the last item.
pub(crate) struct Feed<T> {
    /// `None` once the producer has ended or is no longer wanted.
    items: Option<mpsc::Receiver<Result<T>>>,
    limits: Limits,
}

impl<T: Send + 'static> Feed<T> {
    /// The most items that are produced before they are asked for.
    const AHEAD: usize = 16;

    /// Starts `produce`, which is given a function to call with each item. That function fails once
    /// the feed has been dropped.
    pub fn new(
        limits: &Limits,
        produce: impl FnOnce(&mut dyn FnMut(T) -> Result<()>) -> Result<()> + Send + 'static,
    ) -> Self {
        let (sender, items) = mpsc::sync_channel(Self::AHEAD);
        let own_sender = sender.clone();
        let started = std::thread::Builder::new().spawn(move || {
            let unwanted = |_| Error::new(ErrorKind::Cancelled, "no more items are wanted");
            let outcome = produce(&mut |item| own_sender.send(Ok(item)).map_err(unwanted));
            outcome.or_else(|error| own_sender.send(Err(error))).ok();
        });
        started.map(drop).or_else(|error| sender.send(Err(error.into()))).ok();
        Self { items: Some(items), limits: limits.clone() }
    }
}

impl<T> Iterator for Feed<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        let items = self.items.take()?;
        loop {
            if let Err(cancellation) = self.limits.check_cancel() {
                return Some(Err(cancellation));
            }
            match items.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return None,
                Ok(item) => {
                    self.items = Some(items);
                    return Some(item);
                }
            }
        }
    }
}

/// Calls `work` on all the jobs in parallel, and returns when they have all finished. The first job
/// runs on the calling thread, and a panic in any job reaches the caller. If there is more than one
/// job, the call must be inside [`WorkerPool::keep_awake`].
pub(crate) fn side_by_side<Job: Send>(
    mut jobs: impl Iterator<Item = Job>,
    work: impl Fn(Job) + Sync,
) {
    /// Decrements the count of unfinished jobs when it is dropped, even during a panic.
    struct Unfinished<'a>(&'a AtomicUsize);

    impl Drop for Unfinished<'_> {
        fn drop(&mut self) {
            self.0.fetch_sub(1, Ordering::Relaxed);
        }
    }

    let own = jobs.next();
    let mut jobs = jobs.peekable();
    if jobs.peek().is_none() {
        return own.into_iter().for_each(work);
    }
    let unfinished = AtomicUsize::new(0);
    rayon_core::in_place_scope(|scope| {
        for job in jobs {
            unfinished.fetch_add(1, Ordering::Relaxed);
            scope.spawn(|_| {
                let _unfinished = Unfinished(&unfinished);
                work(job);
            });
        }
        own.into_iter().for_each(&work);
        help_while(|| unfinished.load(Ordering::Relaxed) > 0);
    });
}

/// Runs the pool's pending jobs on this thread, without sleeping, until `is_needed` returns
/// `false`.
fn help_while(is_needed: impl Fn() -> bool) {
    while is_needed() {
        if rayon_core::yield_now() != Some(Yield::Executed) {
            std::thread::yield_now();
        }
    }
}

/// Calls `work` for each job, on as many threads as `limits` allow, and passes each job and its
/// result to `accept` on the calling thread, in the order of the jobs. An error from `accept`, or a
/// cancellation, stops everything and is returned.
///
/// At most `ahead` jobs for each thread are queued, running or waiting to be accepted, so a slow
/// job stalls the others only once that many have built up. Each job gets an equal share of the
/// memory. A job that exceeds its share is run again alone with all of the memory, so that no
/// result depends on the number of threads.
pub(crate) fn in_order<Job: Send, T: Send>(
    mut jobs: impl Iterator<Item = Job>,
    ahead: usize,
    limits: &Limits,
    work: impl Fn(&Job, &Limits) -> Result<T> + Sync,
    mut accept: impl FnMut(Job, Result<T>) -> Result<()>,
) -> Result<()> {
    let threads = limits.threads().min(jobs.size_hint().1.unwrap_or(usize::MAX));
    let Some(WorkerPool(pool)) = WorkerPool::new(threads) else {
        return jobs.try_for_each(|job| {
            limits.check_cancel()?;
            let outcome = work(&job, limits);
            accept(job, outcome)
        });
    };
    let share = limits.share(threads).with_max_threads(1);
    // A job holds the read lock while it runs, so taking the write lock waits for the running jobs
    // and keeps others from starting. The value becomes `false` to make queued jobs do nothing.
    let is_wanted = RwLock::new(true);
    let lock_out_workers = || is_wanted.write().unwrap_or_else(PoisonError::into_inner);
    pool.in_place_scope_fifo(|scope| {
        let mut under_way = VecDeque::new();
        let mut serve = || loop {
            for job in jobs.by_ref().take(ahead * threads - under_way.len()) {
                let (sender, receiver) = mpsc::sync_channel(1);
                let (work, share, is_wanted) = (&work, &share, &is_wanted);
                scope.spawn_fifo(move |_| {
                    let is_wanted = is_wanted.read().unwrap_or_else(PoisonError::into_inner);
                    if *is_wanted && !share.is_cancelled() {
                        let outcome = work(&job, share);
                        sender.send((job, outcome)).ok();
                    }
                });
                under_way.push_back(receiver);
            }
            // The queue is empty when all jobs are done. A job that sends nothing was cancelled, or
            // else it panicked, and the scope will then resume the panic.
            let Some(Ok((job, mut outcome))) = under_way.pop_front().map(|next| next.recv()) else {
                return limits.check_cancel();
            };
            // No job runs while a failure is accepted, so `accept` may then use the whole limits.
            let _alone = outcome.is_err().then(lock_out_workers);
            if outcome.as_ref().is_err_and(|error| error.limit() == Some(Limit::Memory)) {
                outcome = work(&job, limits);
            }
            accept(job, outcome)?;
        };
        let outcome = serve();
        *lock_out_workers() = false;
        outcome
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "a worker's fault")]
    fn a_panic_in_a_worker_reaches_the_caller() {
        let work = |job| assert!(job == 0, "a worker's fault");
        WorkerPool::new(2).unwrap().keep_awake(2, || side_by_side(0..2, work));
    }

    #[test]
    fn a_job_too_large_for_its_share_is_done_alone_and_keeps_its_place() {
        let limits = Limits::shared(3, crate::support::limits::Sharing::shipped())
            .with_max_memory(100 << 20);
        let work = |&size: &u128, limits: &Limits| limits.check_memory("the job", size << 20);
        let mut outcomes = Vec::new();
        let accept = |size, outcome: Result<()>| {
            outcomes.push((size, outcome.is_ok()));
            Ok(())
        };
        in_order([1, 90, 101, 2].into_iter(), 1, &limits, work, accept).unwrap();
        assert_eq!(outcomes, [(1, true), (90, true), (101, false), (2, true)]);
    }
}
