//! Lets rules that are read from a file give up on a case in the middle of a move.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

struct Refusal(String);

/// Abandons the current case, which the command reports as an error with this reason.
///
/// No limit can stop a search inside a call of the rules. So rules that interpret a user's program
/// count their own work, and call this where one move takes too much. It unwinds like a panic,
/// but prints nothing.
#[cold]
pub fn refuse(why: &str) -> ! {
    resume_unwind(Box::new(Refusal(why.to_owned())))
}

/// Runs `work`, and returns the reason if it calls [`refuse`].
///
/// # Errors
///
/// That reason.
pub fn catch_refusal<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|panic| panic.downcast::<Refusal>().unwrap_or_else(|panic| resume_unwind(panic)).0)
}
