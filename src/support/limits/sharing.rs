//! How large a piece of work must be before threads share it.

/// The sizes from which each kind of work is shared. Smaller work is done on one thread.
///
/// These are values and not constants so that tests can have threads share small jobs.
#[derive(Debug)]
pub(crate) struct Sharing {
    /// The least work that one generation must provide for each thread that shares it. With less,
    /// synchronizing the threads after every generation costs too much.
    pub steps_per_thread: usize,
    /// The work that a leap of HashLife must have taken before other threads join it.
    pub work_of_leap: u64,
    /// The bytes that HashLife's node store must have for each thread, so that the threads seldom
    /// fill the store.
    pub store_bytes_per_thread: u64,
    /// The nodes that a batch of HashLife must have before half is given to another thread.
    pub nodes_of_batch: usize,
    /// The spare indices that a thread takes from HashLife's store at a time. It is at least 64.
    pub indices_per_block: usize,
    /// The bytes of RLE that there must be for each thread that reads it.
    pub rle_bytes_per_thread: usize,
    /// The threads that have called `note_thread`, so that a test can check that work was shared.
    #[cfg(test)]
    threads_seen: std::sync::Mutex<Vec<std::thread::ThreadId>>,
}

impl Sharing {
    /// The values that are used outside tests.
    pub const fn shipped() -> Self {
        Self {
            steps_per_thread: 384,
            // This takes about 2 ms, which is far longer than waking a thread.
            work_of_leap: 30_000,
            store_bytes_per_thread: 2 << 20,
            // Half of a smaller batch waits for memory nearly as long as the whole. On the
            // benchmarks 32 did better than 4 or 200.
            nodes_of_batch: 32,
            indices_per_block: 2048,
            rle_bytes_per_thread: 1 << 20,
            #[cfg(test)]
            threads_seen: std::sync::Mutex::new(Vec::new()),
        }
    }

    /// Values under which even the smallest job is shared.
    #[cfg(test)]
    pub fn eager() -> Self {
        Self {
            steps_per_thread: 2,
            work_of_leap: 0,
            store_bytes_per_thread: 1,
            nodes_of_batch: 2,
            indices_per_block: 128,
            rle_bytes_per_thread: 16,
            ..Self::shipped()
        }
    }

    /// The number of threads, other than the caller's, that have done work that can be shared.
    #[cfg(test)]
    pub fn helpers_seen(&self) -> usize {
        let own = std::thread::current().id();
        self.threads_seen.lock().unwrap().iter().filter(|&&thread| thread != own).count()
    }

    /// Notes that this thread is doing work that can be shared. Outside tests it does nothing.
    #[inline(always)]
    pub fn note_thread(&self) {
        #[cfg(test)]
        {
            let (mut seen, own) = (self.threads_seen.lock().unwrap(), std::thread::current().id());
            if !seen.contains(&own) {
                seen.push(own);
            }
        }
    }
}
