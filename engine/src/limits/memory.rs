//! The memory budget. Containers reserve memory before they grow. Memory that they cannot see, such
//! as a state's own heap data, is caught by polling the size of the process.

use super::system;
use crate::Reason;
use crate::hardware::release_free_memory;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

/// Room for the program itself, so that a tiny limit still lets tiny searches run.
const PROGRAM_ALLOWANCE: u64 = 12 << 20;
/// A smaller request does not trigger a check of the size of the process.
const LARGE_REQUEST: u64 = 256 << 10;
/// The default budget where the system does not report its free memory. With 32-bit addresses it
/// must leave room for all that is not counted.
const FALLBACK: u64 = if usize::BITS < 64 { 1 << 30 } else { 4 << 30 };

/// Memory for searches. Clones draw on the same bytes.
#[derive(Clone, Debug)]
pub struct MemoryBudget(Arc<Ledger>);

#[derive(Debug)]
struct Ledger {
    limit: u64,
    used: AtomicU64,
    whole_process: bool,
}

impl MemoryBudget {
    /// `bytes` for the solvers' tables. Heap memory that states own is not counted.
    pub fn for_tables(bytes: u64) -> Self {
        Self(Arc::new(Ledger { limit: bytes, used: AtomicU64::new(0), whole_process: false }))
    }

    /// `bytes` for the whole process, give or take a few MiB. Beyond Linux, where the size of the
    /// process is not read, this is the same as [`for_tables`](Self::for_tables).
    pub fn for_process(bytes: u64) -> Self {
        Self(Arc::new(Ledger { limit: bytes, used: AtomicU64::new(0), whole_process: true }))
    }

    /// Returns true if the process may grow by `extra` bytes.
    pub(crate) fn process_has_room(&self, extra: u64) -> bool {
        let fits = || {
            let ceiling = self.0.limit.saturating_add(PROGRAM_ALLOWANCE);
            system::resident_bytes().is_none_or(|size| size.saturating_add(extra) <= ceiling)
        };
        if !self.0.whole_process || fits() {
            return true;
        }
        release_free_memory();
        fits()
    }

    fn take(&self, bytes: u64) -> Result<(), Reason> {
        if bytes >= LARGE_REQUEST && !self.process_has_room(bytes) {
            return Err(Reason::Memory);
        }
        let add = |used: u64| used.checked_add(bytes).filter(|&total| total <= self.0.limit);
        self.0.used.fetch_update(Relaxed, Relaxed, add).map(drop).map_err(|_| Reason::Memory)
    }
}

impl Default for MemoryBudget {
    /// One budget for the process: four fifths of what the machine or container had free for it
    /// on first use. Beyond Linux it is 4 GiB, or 1 GiB with 32-bit addresses, as in WebAssembly.
    fn default() -> Self {
        static MACHINE: LazyLock<MemoryBudget> = LazyLock::new(|| {
            let own = system::resident_bytes().unwrap_or(0);
            let bytes = system::free_bytes()
                .map_or(FALLBACK, |free| (free / 5 * 4 + own).saturating_sub(PROGRAM_ALLOWANCE));
            MemoryBudget::for_process(bytes)
        });
        MACHINE.clone()
    }
}

/// One search's share of a budget.
#[derive(Clone, Debug)]
pub(crate) struct Account(Arc<Balance>);

#[derive(Debug)]
struct Balance {
    budget: MemoryBudget,
    held: AtomicU64,
    peak: AtomicU64,
    is_abandoned: AtomicBool,
}

impl Account {
    pub(crate) fn new(budget: MemoryBudget) -> Self {
        Self(Arc::new(Balance {
            budget,
            held: AtomicU64::new(0),
            peak: AtomicU64::new(0),
            is_abandoned: AtomicBool::new(false),
        }))
    }

    pub(crate) fn reservation(&self) -> Reservation {
        Reservation { account: self.clone(), bytes: 0 }
    }

    /// Allows this account's containers to be leaked, because the process is about to exit.
    pub(super) fn abandon(&self) {
        self.0.is_abandoned.store(true, Relaxed);
    }

    /// Counts `bytes` that were held on top of this account's own.
    pub(super) fn note_peak(&self, bytes: u64) {
        self.0.peak.fetch_max(self.0.held.load(Relaxed) + bytes, Relaxed);
    }

    pub(crate) fn peak(&self) -> u64 {
        self.0.peak.load(Relaxed)
    }

    /// The bytes of the budget that are not reserved.
    pub(crate) fn spare(&self) -> u64 {
        let ledger = &self.0.budget.0;
        ledger.limit.saturating_sub(ledger.used.load(Relaxed))
    }
}

/// Bytes of a [`MemoryBudget`] that one table holds, from [`Meter::reserve`](super::Meter::reserve).
/// They go back to the budget on drop.
#[derive(Debug)]
#[must_use]
pub struct Reservation {
    account: Account,
    bytes: u64,
}

impl Reservation {
    /// Drops the container that this reservation covers, or leaks it if the account is abandoned.
    pub(crate) fn dispose_of<T>(&self, table: T) {
        if self.account.0.is_abandoned.load(Relaxed) {
            std::mem::forget(table);
        }
    }

    /// Holds this many `bytes` in all. Call it before the table grows.
    ///
    /// # Errors
    ///
    /// [`Reason::Memory`] if the budget has no room. The reservation then stays as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Reason> {
        let balance = &self.account.0;
        if let Some(more) = bytes.checked_sub(self.bytes) {
            balance.budget.take(more)?;
            balance.peak.fetch_max(balance.held.fetch_add(more, Relaxed) + more, Relaxed);
        } else {
            balance.budget.0.used.fetch_sub(self.bytes - bytes, Relaxed);
            balance.held.fetch_sub(self.bytes - bytes, Relaxed);
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.bytes > 0 {
            // Shrinking cannot fail.
            let _ = self.resize(0);
        }
    }
}
