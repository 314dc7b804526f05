//! The limits on a search's time, nodes, memory and threads, and their enforcement.
//!
//! This file has the settings, [`Limits`]. `meter` checks a running search or reader against them.
//! `memory` accounts for the memory budget, `system` reads memory figures from Linux, and `workers`
//! is the thread pool.

mod memory;
mod meter;
mod system;
mod workers;

pub(crate) use memory::Account;
pub use memory::{MemoryBudget, Reservation};
pub(crate) use meter::is_spot_check_due;
pub use meter::{Meter, NodeCounter};
pub(crate) use system::peak_resident_bytes;
pub(crate) use workers::WorkerPool;

use crate::{Known, Stats, WorkDir};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use web_time::Instant;

type Progress = dyn Fn(Stats, Known) + Send + Sync;

/// The limits on a search's time, nodes, memory and threads, and its progress callback.
///
/// By default a search may use every core and [most of the free memory](MemoryBudget::default),
/// for as long as it takes.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// use gamesearch::{Reason, bfs};
///
/// let limits = Limits::new().time(std::time::Duration::from_secs(5)).nodes(10);
/// let stop = bfs(&(), &[Dial(55)], &limits).into_outcome().unwrap_err();
/// assert_eq!(stop.reason(), Reason::Nodes);
/// assert_eq!(stop.to_string(), "the node limit was reached; no solution within 2 moves");
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Limits {
    time: Option<Duration>,
    /// The deadline of the enclosing search.
    deadline: Option<Instant>,
    nodes: Option<u64>,
    memory: MemoryBudget,
    threads: Option<usize>,
    cancel: Option<Cancel>,
    progress: Option<Arc<Progress>>,
    /// The work folder, and a digest of the caller's description of the search.
    work: Option<(WorkDir, u64)>,
    /// Where shared tables, such as pattern databases, are saved. An auxiliary search has this but
    /// no `work`.
    table_dir: Option<WorkDir>,
    /// The threads for such tables, if they are not `threads`.
    table_threads: Option<usize>,
    /// Whether the process ends after this search, so that a stop need not free its tables.
    is_last: bool,
}

impl Limits {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops a search this long after it starts.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Stops a search that would search more nodes than this.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Takes memory from this budget, which other searches may share.
    pub fn memory(self, memory: MemoryBudget) -> Self {
        Self { memory, ..self }
    }

    /// Uses at most this many threads. The answer and its moves do not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Stops a search once `cancel` is raised.
    pub fn cancel_on(self, cancel: Cancel) -> Self {
        Self { cancel: Some(cancel), ..self }
    }

    /// Calls `report` about ten times a second, from any thread of the search.
    pub fn on_progress(self, report: impl Fn(Stats, Known) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }

    /// Lets a search write checkpoints to `dir`, resume from them, and spill to disk.
    ///
    /// A solver can identify the starts but not the rules. So `about` must identify the rules
    /// uniquely; the text that they were parsed from will do.
    pub fn work_dir(self, dir: &WorkDir, about: impl AsRef<[u8]>) -> Self {
        let about = xxhash_rust::xxh3::xxh3_64(about.as_ref());
        Self { work: Some((dir.clone(), about)), table_dir: Some(dir.clone()), ..self }
    }

    pub(crate) fn table_dir(&self) -> Option<&WorkDir> {
        self.table_dir.as_ref()
    }

    /// The limits for one of `rivals` concurrent searches, which divide the threads. A shared table
    /// that they all wait for is still built on all threads.
    pub(crate) fn among(self, rivals: usize) -> Self {
        let threads = self.threads.map(|threads| (threads / rivals.max(1)).max(1));
        Self { threads, table_threads: self.threads, ..self }
    }

    pub(crate) fn work(&self) -> Option<(&WorkDir, u64)> {
        self.work.as_ref().map(|(dir, about)| (dir, *about))
    }

    /// The same limits for a search that also depends on something with this `digest`.
    pub(crate) fn shaped_by(self, digest: u64) -> Self {
        Self { work: self.work.map(|(dir, about)| (dir, about ^ digest)), ..self }
    }

    /// The same limits without a work folder, for small searches that need no checkpoints.
    pub(crate) fn without_work(self) -> Self {
        Self { work: None, ..self }
    }

    /// Says whether the process ends after this search.
    pub(crate) fn last_in_process(self, is_last: bool) -> Self {
        Self { is_last, ..self }
    }

    /// The limits that remain after the time `spent`.
    pub(crate) fn after(self, spent: Duration) -> Self {
        Self { time: self.time.map(|time| time.saturating_sub(spent)), ..self }
    }

    /// Returns true if the memory limit lets the process grow by `bytes`.
    pub(crate) fn has_room(&self, bytes: u64) -> bool {
        self.memory.process_has_room(bytes)
    }

    /// The limits for work that serves many cases, whose nodes count against none of them.
    pub(crate) fn without_nodes(self) -> Self {
        Self { nodes: None, ..self }
    }

    pub(crate) fn account(&self) -> Account {
        Account::new(self.memory.clone())
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("time", &self.time)
            .field("nodes", &self.nodes)
            .field("memory", &self.memory)
            .field("threads", &self.threads)
            .field("work_dir", &self.work().map(|work| work.0))
            .finish_non_exhaustive()
    }
}

/// A flag that stops searches from another thread. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Raises the flag, for good.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Returns true if the flag is raised.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
