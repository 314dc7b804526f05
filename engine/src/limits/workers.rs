//! The thread pool of one search.

use super::Meter;
use crate::Reason;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::Builder;

type ChunkWork<'w, W> = dyn Fn(&mut W, Range<usize>) -> Result<(), Reason> + Sync + 'w;

/// The threads of one search, started when they are first needed.
///
/// The pool is the search's own. In a shared pool a waiting thread would steal a whole other
/// search, and sleep through its own time limit.
pub(crate) struct WorkerPool {
    threads: usize,
    helpers: OnceLock<Option<ThreadPool>>,
}

impl WorkerPool {
    pub(crate) fn new(meter: &Meter<'_>) -> Self {
        Self { threads: meter.threads(), helpers: OnceLock::new() }
    }

    pub(crate) fn size(&self) -> usize {
        self.threads
    }

    /// Runs `work` on every item with its index: in parallel if `together`, or else in order on
    /// this thread.
    pub(crate) fn each<T: Send>(
        &self,
        together: bool,
        items: &mut [T],
        work: &(dyn Fn(usize, &mut T) -> Result<(), Reason> + Sync),
    ) -> Result<(), Reason> {
        if !together || self.threads == 1 {
            return items.iter_mut().enumerate().try_for_each(|(index, item)| work(index, item));
        }
        let waiting = Mutex::new(items.iter_mut().enumerate());
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        self.on_every_thread(&|| {
            std::iter::from_fn(next).try_for_each(|(index, item)| work(index, item))
        })
    }

    /// Distributes the indices below `len` among the `workers`, in chunks. If there are few, the
    /// first worker takes them all.
    pub(crate) fn in_chunks<W: Send>(
        &self,
        workers: &mut [W],
        len: usize,
        work: &ChunkWork<'_, W>,
    ) -> Result<(), Reason> {
        let (next, chunk) = (AtomicUsize::new(0), (len / (64 * self.threads)).clamp(1, 4096));
        self.each(len >= 256, workers, &|_, worker| {
            let starts = std::iter::repeat_with(|| next.fetch_add(chunk, Relaxed));
            let mut chunks = starts.take_while(|&start| start < len);
            let done = chunks.try_for_each(|start| work(worker, start..len.min(start + chunk)));
            done.inspect_err(|_| next.store(len, Relaxed))
        })
    }

    /// Not generic, so that rayon's machinery is compiled once instead of for every game.
    fn on_every_thread(
        &self,
        work: &(dyn Fn() -> Result<(), Reason> + Sync),
    ) -> Result<(), Reason> {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads - 1).build().ok();
        // If the system refuses to start threads, the current thread does the work.
        let Some(helpers) = self.helpers.get_or_init(start) else { return work() };
        let failure = OnceLock::new();
        let run = || work().unwrap_or_else(|reason| _ = failure.set(reason));
        let run_together = || {
            helpers.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| run());
                run();
            });
        };
        if rayon::current_thread_index().is_some() {
            // While it waits, a worker of the caller's pool would start on the caller's next job.
            // That job may need a lock that this search holds, so another thread does the waiting.
            std::thread::scope(|scope| match Builder::new().spawn_scoped(scope, run_together) {
                Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                Err(_) => run(),
            });
        } else {
            run_together();
        }
        failure.into_inner().map_or(Ok(()), Err)
    }
}
