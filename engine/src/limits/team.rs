use super::Meter;
use crate::Reason;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::OnceLock;

/// The threads of one search, started when they are first needed.
///
/// The pool is the search's own. In a shared pool a waiting thread would steal a whole other
/// search, and sleep through its own time limit.
pub(crate) struct Team {
    threads: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Team {
    pub(crate) fn new(meter: &Meter<'_>) -> Self {
        Self { threads: meter.threads(), pool: OnceLock::new() }
    }

    pub(crate) fn size(&self) -> usize {
        self.threads
    }

    /// Runs `work` on every item, with its index; in order on this thread unless `together`.
    pub(crate) fn each<T: Send>(
        &self,
        together: bool,
        items: &mut [T],
        work: &(dyn Fn(usize, &mut T) -> Result<(), Reason> + Sync),
    ) -> Result<(), Reason> {
        let run = |(index, item): (usize, &mut T)| work(index, item);
        // Where the system refuses threads, this one does the work.
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        if together
            && self.threads > 1
            && let Some(pool) = self.pool.get_or_init(start)
        {
            return pool
                .install(|| items.par_iter_mut().with_max_len(1).enumerate().try_for_each(run));
        }
        items.iter_mut().enumerate().try_for_each(run)
    }
}
