//! Gives the command access to crate-private parts of the engine's public types.

use crate::input::InputError;
use crate::{Limits, MemoryBudget, Reason, Stop};
use std::ops::Range;
use std::time::Duration;

/// The limit that stopped the reading, if the input may be sound.
pub fn stop_of(error: &InputError) -> Option<Reason> {
    error.stop()
}

/// The limits for the rest of a case whose reading took the time `spent`.
pub fn after_reading(limits: Limits, spent: Duration) -> Limits {
    limits.after(spent)
}

/// The limits for one of some `rivals`, which share the threads.
pub fn among_rivals(limits: Limits, rivals: usize) -> Limits {
    limits.among(rivals)
}

/// Marks a search as the last of its process. At a time limit, it then does not free its memory.
pub fn last_in_process(limits: Limits, is_last: bool) -> Limits {
    limits.last_in_process(is_last)
}

/// What went wrong, without the words of the stop's reason if there are more precise ones.
pub fn cause(stop: &Stop) -> String {
    stop.cause()
}

/// Returns true if `reason` means that a hook, a solver or a table is wrong, and is not a limit.
pub fn shows_a_fault(reason: Reason) -> bool {
    matches!(
        reason,
        Reason::UnsoundHook
            | Reason::FalsePlan
            | Reason::Packing
            | Reason::FalseTable
            | Reason::Refuted
    )
}

/// The most memory that the process has occupied so far, if the system reports it.
pub fn peak_memory() -> Option<u64> {
    crate::limits::peak_resident_bytes()
}

/// The title of the case that holds a fault.
pub fn title(error: &InputError) -> Option<&str> {
    error.title()
}

/// The line of a fault, shortened if it is long, and the bytes of it to mark.
pub fn excerpt(error: &InputError) -> (&str, Range<usize>) {
    error.excerpt()
}

/// Returns true if the process may grow by `bytes` and stay within `budget`.
pub fn has_room(budget: &MemoryBudget, bytes: u64) -> bool {
    budget.process_has_room(bytes)
}

/// Runs plugin code, and turns a panic into its message.
///
/// # Errors
///
/// The message, if it panics.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| super::catch_refusal(work)))
        .unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            Err(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned())
        })
}
