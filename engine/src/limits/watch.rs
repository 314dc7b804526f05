//! Enforces the limits while input is parsed.

use super::{Cancel, Limits, MemoryBudget};
use crate::Reason;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;
use web_time::Instant;

/// Reading the size of the process costs as much as parsing a hundred small cases.
const MEMORY_EVERY: Duration = Duration::from_millis(4);

/// A [`Meter`](super::Meter) for parsing. The time limit is per case, so the clock restarts at
/// each. It also remembers a stop, since a plugin may mistake any error for the end of a list.
#[derive(Debug)]
pub(crate) struct Watch {
    time: Option<Duration>,
    memory: MemoryBudget,
    cancel: Option<Cancel>,
    clocks: Mutex<Clocks>,
    stop: OnceLock<Reason>,
}

#[derive(Debug, Default)]
struct Clocks {
    case_started: Option<Instant>,
    memory_due: Option<Instant>,
}

impl Watch {
    pub(crate) fn new(limits: &Limits) -> Self {
        let watch = Self {
            time: limits.time,
            memory: limits.memory.clone(),
            cancel: limits.cancel.clone(),
            clocks: Mutex::default(),
            stop: OnceLock::new(),
        };
        watch.next_case();
        watch
    }

    /// Starts the clock again. If there is a time limit, it returns what the last case took.
    #[inline]
    pub(crate) fn next_case(&self) -> Option<Duration> {
        self.time?;
        let now = Instant::now();
        let mut clocks = self.clocks.lock().unwrap_or_else(PoisonError::into_inner);
        clocks.case_started.replace(now).map(|started| now - started)
    }

    /// Checks every limit, and that the process has room for `bytes` more.
    pub(crate) fn check(&self, bytes: u64) -> Result<(), Reason> {
        match self.stop().or_else(|| self.limit_reached(bytes)) {
            Some(reason) => Err(*self.stop.get_or_init(|| reason)),
            None => Ok(()),
        }
    }

    /// The limit that a check has met, if any has.
    pub(crate) fn stop(&self) -> Option<Reason> {
        self.stop.get().copied()
    }

    fn limit_reached(&self, bytes: u64) -> Option<Reason> {
        if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Some(Reason::Cancelled);
        }
        let now = Instant::now();
        let mut clocks = self.clocks.lock().unwrap_or_else(PoisonError::into_inner);
        if clocks.case_started.zip(self.time).is_some_and(|(started, time)| now - started >= time) {
            return Some(Reason::Time);
        }
        if bytes == 0 && clocks.memory_due.is_some_and(|due| now < due) {
            return None;
        }
        clocks.memory_due = Some(now + MEMORY_EVERY);
        (!self.memory.process_has_room(bytes)).then_some(Reason::Memory)
    }
}
