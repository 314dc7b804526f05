//! Counts a search's nodes, checks its limits and reports its progress.

use super::{Account, Cancel, Limits, Reservation};
use crate::persist::DiskUse;
use crate::{Known, Reason, Report, Stats, Stop};
use std::cell::Cell;
use std::panic::RefUnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use web_time::Instant;

const MEMORY_EVERY_MS: u64 = 3;
const PROGRESS_EVERY_MS: u64 = 100;
/// A stride of nodes that takes less time than this is lengthened.
const QUICK_STRIDE: Duration = Duration::from_micros(500);
/// The largest stride that a new counter inherits, since its nodes may be slower.
const LONGEST_FIRST_STRIDE: u64 = 32;

/// A search makes this many spot checks at first, and then one per interval. The interval is a
/// prime, so that it does not keep hitting the same move of each state.
const FIRST_SPOT_CHECKS: u32 = 512;
const SPOT_CHECK_EVERY: u32 = 127;

thread_local! {
    /// How many chances for a spot check this thread has had since its search began.
    static CHANCES: Cell<u32> = const { Cell::new(0) };
}

/// Returns true on the first calls of a search, and then on a few. It spaces out a check that costs
/// too much to make on every state.
#[inline]
pub(crate) fn is_spot_check_due() -> bool {
    let chances = CHANCES.replace(CHANCES.get().wrapping_add(1));
    chances < FIRST_SPOT_CHECKS || chances.is_multiple_of(SPOT_CHECK_EVERY)
}

/// Measures one search against its [`Limits`]. Every solver runs under one, and yours can too.
///
/// All threads of the search share the meter, and each takes its own [`NodeCounter`].
///
/// ```
/// use gamesearch::{Known, Limits, Meter, Reason};
///
/// let report = Meter::run::<()>(&Limits::new().nodes(1000), |meter| {
///     let mut nodes = meter.node_counter();
///     for depth in 0.. {
///         nodes.tick()?;
///         meter.prove(Known::MovesAtLeast(depth));
///     }
///     Ok(())
/// });
/// assert_eq!(report.stats().nodes(), 1000);
/// assert_eq!(report.into_outcome().unwrap_err().reason(), Reason::Nodes);
/// ```
#[derive(Debug)]
pub struct Meter<'l> {
    limits: &'l Limits,
    account: Account,
    started: Instant,
    /// When the clock of the time limit was last restarted, in nanoseconds since the start.
    lap: AtomicU64,
    /// The first limit that [`check_room`](Self::check_room) met.
    stop: OnceLock<Reason>,
    nodes: AtomicU64,
    /// The stride of the last counter, for the next: a small search makes one every few nodes.
    stride: AtomicU64,
    known: Mutex<Known>,
    /// The depth of the last complete layer, and the number of states up to that depth.
    layer: [AtomicU64; 2],
    disk: OnceLock<Arc<DiskUse>>,
    memory_due_ms: AtomicU64,
    progress_due_ms: AtomicU64,
}

// A reader holds a meter, and a panic leaves its counters valid.
impl RefUnwindSafe for Meter<'_> {}

impl<'l> Meter<'l> {
    /// A meter for work that needs no report, such as reading input.
    pub(crate) fn new(limits: &'l Limits) -> Self {
        Self::start(limits, limits.account())
    }

    /// Runs a search, and reports its outcome with the nodes, time and memory that it took.
    pub fn run<T>(limits: &'l Limits, search: impl FnOnce(&Self) -> Result<T, Stop>) -> Report<T> {
        Self::run_on(limits, limits.account(), search)
    }

    /// Like [`run`](Self::run), for a search that reuses the tables of an earlier one.
    pub(crate) fn run_on<T>(
        limits: &'l Limits,
        account: Account,
        search: impl FnOnce(&Self) -> Result<T, Stop>,
    ) -> Report<T> {
        let meter = Self::start(limits, account);
        let outcome = search(&meter).map_err(|stop| meter.explain(stop));
        Report { outcome, stats: meter.finish() }
    }

    /// Consumes the meter here, so that its destructor is not compiled again for every search.
    #[inline(never)]
    fn finish(self) -> Stats {
        self.stats()
    }

    fn start(limits: &'l Limits, account: Account) -> Self {
        CHANCES.set(0);
        Self {
            limits,
            account,
            started: Instant::now(),
            lap: AtomicU64::new(0),
            stop: OnceLock::new(),
            nodes: AtomicU64::new(0),
            stride: AtomicU64::new(1),
            known: Mutex::default(),
            layer: Default::default(),
            disk: OnceLock::new(),
            memory_due_ms: AtomicU64::new(MEMORY_EVERY_MS),
            progress_due_ms: AtomicU64::new(PROGRESS_EVERY_MS),
        }
    }

    fn deadline(&self) -> Option<Instant> {
        let lap = self.started + Duration::from_nanos(self.lap.load(Relaxed));
        let own = self.limits.time.and_then(|time| lap.checked_add(time));
        own.into_iter().chain(self.limits.deadline).min()
    }

    /// Gives the next case of an input the whole time limit. If there is one, it returns what the
    /// last case took.
    #[inline]
    pub(crate) fn restart_clock(&self) -> Option<Duration> {
        self.limits.time?;
        let now = self.started.elapsed().as_nanos() as u64;
        Some(Duration::from_nanos(now.saturating_sub(self.lap.swap(now, Relaxed))))
    }

    /// [`check`](Self::check), and that the process has room for `bytes` more. A stop is remembered,
    /// since a plugin may mistake any error of the reader for the end of a list.
    pub(crate) fn check_room(&self, bytes: u64) -> Result<(), Reason> {
        let is_full = || bytes > 0 && !self.limits.has_room(bytes);
        let stop = self.stop().or_else(|| self.check().err());
        match stop.or_else(|| is_full().then_some(Reason::Memory)) {
            Some(reason) => Err(*self.stop.get_or_init(|| reason)),
            None => Ok(()),
        }
    }

    /// The limit that [`check_room`](Self::check_room) has met, if it has.
    pub(crate) fn stop(&self) -> Option<Reason> {
        self.stop.get().copied()
    }

    fn explain(&self, mut stop: Stop) -> Stop {
        stop.known = self.known();
        if stop.reason() == Reason::Disk && stop.detail.is_none() {
            stop.detail = self.disk().fault.get().cloned();
        }
        stop
    }

    pub(crate) fn account(&self) -> &Account {
        &self.account
    }

    pub(crate) fn limits(&self) -> &Limits {
        self.limits
    }

    pub(crate) fn disk(&self) -> &Arc<DiskUse> {
        self.disk.get_or_init(Arc::default)
    }

    /// Records how far a breadth-first search has come.
    pub(crate) fn note_layer(&self, depth: u64, states: u64) {
        self.layer[0].store(depth, Relaxed);
        self.layer[1].store(states, Relaxed);
    }

    /// Takes `bytes` from the memory budget, for a table that is about to be made.
    ///
    /// # Errors
    ///
    /// [`Reason::Memory`] if the budget has no room.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation, Reason> {
        let mut reservation = self.account.reservation();
        reservation.resize(bytes).map(|()| reservation)
    }

    /// How many threads the search may use.
    pub fn threads(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.limits.threads.filter(|_| !cfg!(target_family = "wasm")).unwrap_or_else(|| *CORES)
    }

    /// Returns true if there is a limit on time or nodes.
    pub(crate) fn has_end(&self) -> bool {
        self.deadline().is_some() || self.limits.nodes.is_some()
    }

    /// Returns true if `nodes` is within the node limit.
    pub(crate) fn allows_nodes(&self, nodes: u64) -> bool {
        self.limits.nodes.is_none_or(|most| nodes <= most)
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline().map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The work so far.
    pub fn stats(&self) -> Stats {
        let nodes = self.nodes.load(Relaxed);
        let [depth, states] = self.layer.each_ref().map(|number| number.load(Relaxed));
        let (disk, peak_disk) = self.disk.get().map_or((0, 0), |disk| (disk.bytes(), disk.peak()));
        let (time, memory) = (self.started.elapsed(), self.account.peak());
        Stats { nodes, time, memory, disk, peak_disk, depth, states }
    }

    /// The limits for building an auxiliary table, such as a pattern database. Its nodes are not
    /// counted: the table is shared, so the first case would otherwise be charged for all.
    pub(crate) fn side_limits(&self) -> Limits {
        Limits {
            deadline: self.deadline(),
            nodes: None,
            progress: None,
            work: None,
            threads: self.limits.table_threads.or(self.limits.threads),
            ..self.limits.clone()
        }
    }

    /// Runs another `search`, such as one of the engine's, on what is left of this one's limits, and
    /// counts its nodes here.
    ///
    /// # Errors
    ///
    /// Why that search stopped, if it did.
    pub fn delegate<T>(&self, search: impl FnOnce(&Limits) -> Report<T>) -> Result<T, Stop> {
        let report = search(&self.remaining_limits());
        self.add(&report.stats);
        report.outcome
    }

    /// Runs another `search` with the whole time and node limit, and counts its nodes here. It gets
    /// only its share of the time if it is one of several `sharers`.
    pub(crate) fn delegate_afresh<T>(
        &self,
        sharers: u32,
        search: impl FnOnce(Limits) -> Report<T>,
    ) -> Result<T, Stop> {
        let time = self.limits.time.map(|time| time / sharers.max(1));
        let report = search(Limits { time, is_last: false, ..self.limits.clone() });
        self.add(&report.stats);
        report.outcome
    }

    fn remaining_limits(&self) -> Limits {
        let nodes = self.limits.nodes.map(|most| most.saturating_sub(self.nodes.load(Relaxed)));
        Limits { nodes, deadline: self.deadline(), ..self.limits.clone() }
    }

    fn add(&self, stats: &Stats) {
        self.nodes.fetch_add(stats.nodes, Relaxed);
        self.account.note_peak(stats.memory);
        if stats.states > 0 {
            self.note_layer(stats.depth, stats.states);
        }
        if stats.peak_disk > 0 {
            self.disk().add(stats.disk, stats.peak_disk);
        }
    }

    /// Replaces the partial result that progress reports and a [`Stop`] show.
    pub fn prove(&self, known: Known) {
        *self.known.lock().unwrap_or_else(PoisonError::into_inner) = known;
    }

    fn known(&self) -> Known {
        *self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Checks every limit but the node limit. Loops that expand no nodes call this periodically.
    ///
    /// # Errors
    ///
    /// The limit that was reached.
    pub fn check(&self) -> Result<(), Reason> {
        self.check_at(self.started.elapsed())
    }

    /// [`check`](Self::check), on a few of the steps of a tight loop.
    #[inline]
    pub(crate) fn check_step(&self, step: usize) -> Result<(), Reason> {
        if step % 4096 == 4095 { self.check() } else { Ok(()) }
    }

    /// [`check`](Self::check), on a few of the moves of one state. A large state can have thousands,
    /// each of them slow.
    #[inline]
    pub(crate) fn check_move(&self, index: usize) -> Result<(), Reason> {
        if index % 128 == 127 { self.check() } else { Ok(()) }
    }

    /// Notes a stop that no search recovers from. Freeing millions of states that own memory would
    /// overrun the limit by a tenth, so the last search of a process leaves that to the system.
    #[cold]
    fn ending(&self, reason: Reason) -> Reason {
        if self.limits.is_last {
            self.account.abandon();
        }
        reason
    }

    fn check_at(&self, elapsed: Duration) -> Result<(), Reason> {
        let now = elapsed.as_millis() as u64;
        let is_due = |due: &AtomicU64, every: u64| {
            due.fetch_update(Relaxed, Relaxed, |at| (at <= now).then_some(now + every)).is_ok()
        };
        if self.limits.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Err(self.ending(Reason::Cancelled));
        }
        if self.deadline().is_some_and(|deadline| self.started + elapsed >= deadline) {
            return Err(self.ending(Reason::Time));
        }
        if is_due(&self.memory_due_ms, MEMORY_EVERY_MS) && !self.limits.memory.process_has_room(0) {
            // Make the next memory check due at once, so that the other threads stop too.
            self.memory_due_ms.store(0, Relaxed);
            return Err(Reason::Memory);
        }
        if let Some(report) = &self.limits.progress
            && is_due(&self.progress_due_ms, PROGRESS_EVERY_MS)
        {
            report(self.stats(), self.known());
        }
        Ok(())
    }

    /// A counter for one thread's nodes. Keep it for as long as the thread searches.
    pub fn node_counter(&self) -> NodeCounter<'_> {
        NodeCounter { meter: self, left: 0, stride: self.stride.load(Relaxed), refilled: None }
    }
}

/// One thread's node counter. It takes nodes from the meter in strides, sized so that the clock
/// is read about every millisecond whether a node is cheap or slow.
#[derive(Debug)]
pub struct NodeCounter<'m> {
    meter: &'m Meter<'m>,
    left: u64,
    stride: u64,
    refilled: Option<Duration>,
}

impl<'m> NodeCounter<'m> {
    #[inline]
    pub(crate) fn meter(&self) -> &'m Meter<'m> {
        self.meter
    }

    /// Counts a node that is about to be searched, and now and then checks every limit.
    ///
    /// # Errors
    ///
    /// The limit that was reached.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Reason> {
        if self.left == 0 {
            self.refill()?;
        }
        self.left -= 1;
        Ok(())
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Reason> {
        let now = self.meter.started.elapsed();
        self.meter.check_at(now)?;
        if let Some(then) = self.refilled.replace(now) {
            // Strides shorten as the deadline nears, so that a slice of a frame ends on time.
            let time_left = self.meter.deadline().map(|end| end - (self.meter.started + now));
            let quick =
                now - then < time_left.map_or(QUICK_STRIDE, |left| QUICK_STRIDE.min(left / 8));
            self.stride = if quick { (self.stride * 4).min(4096) } else { self.stride.div_ceil(2) };
        }
        let limit = self.meter.limits.nodes.unwrap_or(u64::MAX);
        let grant = |used: u64| self.stride.min(limit.saturating_sub(used));
        let take = |used: u64| (used < limit).then(|| used + grant(used));
        let used = self.meter.nodes.fetch_update(Relaxed, Relaxed, take);
        self.left = grant(used.map_err(|_| Reason::Nodes)?);
        Ok(())
    }
}

impl Drop for NodeCounter<'_> {
    fn drop(&mut self) {
        self.meter.nodes.fetch_sub(self.left, Relaxed);
        self.meter.stride.store(self.stride.min(LONGEST_FIRST_STRIDE), Relaxed);
    }
}
