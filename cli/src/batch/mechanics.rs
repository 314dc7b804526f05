//! Catches a mistyped name of a mechanic. A level may well lack one, but some level must have it.

use crate::console;
use crate::status::{Failure, Result};
use crate::text::printable;
use gamesearch::erased::InputCase;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const MOST_LISTED: usize = 30;

/// The mechanics that the command line names, each with whether a case has had it.
pub(crate) struct NamedMechanics {
    names: Vec<(String, AtomicBool)>,
    has_other_inputs: bool,
}

impl NamedMechanics {
    pub(super) fn new(names: impl Iterator<Item = String>, has_other_inputs: bool) -> Self {
        Self { names: names.map(|name| (name, false.into())).collect(), has_other_inputs }
    }

    /// Looks for the names among the `cases` of an `input`.
    pub(super) fn look_in(&self, input: &str, cases: &[InputCase]) -> Result<()> {
        for (name, was_seen) in &self.names {
            if cases.is_empty() || cases.iter().any(|it| it.case.mechanics().contains(name)) {
                was_seen.store(true, Relaxed);
                continue;
            }
            let mut known = cases[0].case.mechanics();
            if known.len() > MOST_LISTED {
                known.splice(MOST_LISTED.., ["...".to_owned()]);
            }
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            let lack =
                printable(&format!("no level has the mechanic `{name}`; case 1 has {known}"));
            if !self.has_other_inputs {
                return Err(Failure::new(format!("{input}: {lack}")));
            }
            console::note(format_args!("note: {input}: {lack}"));
        }
        Ok(())
    }

    pub(super) fn ensure_all_were_seen(&self) -> Result<()> {
        match self.names.iter().find(|name| !name.1.load(Relaxed)) {
            Some((name, _)) => {
                Err(Failure::new(format!("no input has the mechanic `{}`", printable(name))))
            }
            None => Ok(()),
        }
    }
}
