//! What the kit reports.

use std::fmt;

/// What [`check`](super::check) found wrong. Both `Display` and `Debug` show the hook, a state and the input.
#[derive(Clone, PartialEq, Eq)]
pub struct Fault {
    pub(super) hook: &'static str,
    pub(super) report: String,
}

impl Fault {
    /// The name of the method at fault, such as `lower_bound`; after a panic, `Problem`.
    pub fn hook(&self) -> &'static str {
        self.hook
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is at fault: {}", self.hook, self.report)
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Fault {}

/// How much [`check`](super::check) saw. A hook that is wrong only in larger games can still pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The cases of which every state was checked.
    pub whole: usize,
    /// The cases that were too large for that, but had a part whose values could be worked out.
    pub in_part: usize,
    /// The cases of which no state's value could be worked out.
    pub unsolved: usize,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { whole, in_part, unsolved } = self;
        write!(f, "cases checked whole: {whole}; in part: {in_part}; too large: {unsolved}")
    }
}
