//! The results of the conformance kit: a fault, or how much was covered.

use crate::check::Flaw;
use crate::erased::TypedPosition;
use crate::plugin::Problem;
use std::fmt;

/// What [`Fault::hook`] gives if no case could be checked.
const NO_SMALL_CASE: &str = "SAMPLE";

/// What [`check`](super::check) found wrong. Both `Display` and `Debug` show the hook, a state and the input.
#[derive(Clone, PartialEq, Eq)]
pub struct Fault {
    pub(super) hook: &'static str,
    pub(super) report: String,
}

impl Fault {
    /// The name of the item at fault, such as `lower_bound`, `read` or `solvers`. After a panic it is
    /// `Problem`, and if no case was small enough, `SAMPLE`.
    pub fn hook(&self) -> &'static str {
        self.hook
    }

    /// The fault for a `flaw`, with a picture of its state.
    pub(super) fn in_state<P: Problem>(case: &TypedPosition<P>, flaw: Flaw<P::State>) -> Self {
        let picture = P::draw(case.referee().rules, &flaw.state);
        let report = format!("{}\nin the state\n{}", flaw.message, picture.trim_end());
        Self { hook: flaw.hook, report }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.hook {
            NO_SMALL_CASE => f.write_str(&self.report),
            hook => write!(f, "`{hook}` is at fault: {}", self.report),
        }
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Fault {}

/// How much [`check`](super::check) covered. A hook that is wrong only in larger games can still
/// pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The cases of which every state was checked.
    pub whole: usize,
    /// The cases that were too large for that, but had a part whose values could be worked out.
    pub in_part: usize,
    /// The cases of which no state's value could be worked out.
    pub unsolved: usize,
    /// The runs of a solver whose answer was compared with the true value, or with another solver's.
    pub compared: usize,
    /// The runs of a solver that stopped with no answer, at the kit's limit on nodes or at a cycle.
    pub stopped: usize,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { whole, in_part, unsolved, stopped, .. } = self;
        write!(f, "cases checked whole: {whole}; in part: {in_part}; too large: {unsolved}")?;
        if *stopped > 0 {
            write!(f, "; solver runs compared: {}; stopped: {stopped}", self.compared)?;
        }
        Ok(())
    }
}

/// The coverage so far, and what stood in the way of more.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) coverage: Coverage,
    /// Why a game's merged graph could not be trusted.
    pub(super) refused_merge: Option<Fault>,
    /// The start of the first case that was too large, as its problem draws it.
    pub(super) too_large: Option<String>,
    /// The last solver that stopped, and why.
    pub(super) last_stop: Option<String>,
}

impl Tally {
    pub(super) fn has_checked_a_case(&self) -> bool {
        self.coverage.whole + self.coverage.in_part > 0
    }

    /// The coverage, unless it is too little to mean anything.
    pub(super) fn into_coverage(self, most_states: u64) -> Result<Coverage, Fault> {
        if !self.has_checked_a_case() {
            let mut report = format!(
                "no case is small enough to check: pass one with at most {most_states} states, one \
                that ends, or a puzzle that a solver can finish, or allow more with `Kit::max_states`"
            );
            if let Some(start) = &self.too_large {
                report += &format!("\nthis case is too large:\n{}", start.trim_end());
            }
            return Err(self.refused_merge.unwrap_or(Fault { hook: NO_SMALL_CASE, report }));
        }
        if self.coverage.compared == 0 {
            let why =
                self.last_stop.unwrap_or("no case is small enough to have a true value".into());
            let report = format!("no solver gave an answer that could be compared; {why}");
            return Err(Fault { hook: "solvers", report });
        }
        Ok(self.coverage)
    }
}
