//! Opens the tablebase of `--table`, and reports why it cannot serve a case.

use crate::status::{Failure, Result, guarded};
use crate::text::{printable, shown};
use crate::{console, interrupt};
use gamesearch::erased::{self, ErasedProblem, Fit, Position, SavedTable, TableInUse, TablePart};
use gamesearch::{Limits, Reason, Stop};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Once;

pub(crate) struct Table {
    pub(crate) path: PathBuf,
    pub(crate) in_use: TableInUse,
}

/// The failure to report if `stop` prevents the use of the tablebase at `path`.
pub(crate) fn failure(path: &Path, stop: &Stop) -> Failure {
    match stop.reason() {
        Reason::Table | Reason::FalseTable => {
            Failure::new(format!("{}: {}", shown(path), printable(&erased::cause(stop))))
        }
        reason => Failure::Stopped(shown(path), reason),
    }
}

impl Table {
    pub(crate) fn open(
        path: &Path,
        problem: &ErasedProblem,
        is_misere: bool,
        limits: &Limits,
    ) -> Result<Self> {
        let (name, is_checking) = (shown(path), Cell::new(false));
        let on_check = || {
            is_checking.set(true);
            console::note(format_args!(
                "note: {name} was made by another program, so it is first checked against the rules"
            ));
        };
        let open =
            || SavedTable::open(path, limits)?.take_into_use(problem, is_misere, limits, &on_check);
        let opened = guarded(&name, open)?;
        console::end_progress();
        let in_use = opened.map_err(|stop| match stop.reason() {
            reason if is_checking.get() && reason != Reason::Table => Failure::Unfinished(
                format!("{name} could not be checked: {reason}; use it once with higher limits"),
                reason,
            ),
            _ => failure(path, &stop),
        })?;
        let _no_stray_file = interrupt::delay_exit();
        if let Err(error) = in_use.remember_check() {
            console::note(format_args!(
                "note: {name} will be checked again the next time, as it cannot be written: {error}"
            ));
        }
        Ok(Self { path: path.to_owned(), in_use })
    }

    /// Finds the part of the tablebase that has the rules of `case`, or `None` if the solver must
    /// run. `own_part` is the part that was made from the same text, if there is one.
    pub(crate) fn part_for(
        &self,
        case: &dyn Position,
        own_part: Option<usize>,
    ) -> Result<Option<TablePart>, Stop> {
        static UNPROVED: Once = Once::new();
        match self.in_use.fit(case, own_part)? {
            Fit::Serves(part) => return Ok(Some(part)),
            Fit::Unneeded => {}
            Fit::Unproved => UNPROVED.call_once(|| {
                console::note(format_args!(
                    "note: {} is not used: it was made from another input, and the problem's solvers lack \
                    `.compare_rules()` to tell that the rules are the same",
                    shown(&self.path)
                ));
            }),
        }
        Ok(None)
    }

    /// The failure to report if the tablebase cannot be used for the case `name`.
    pub(crate) fn refusal(&self, name: &str, stop: &Stop) -> Failure {
        Failure::new(format!("{name}: {}", failure(&self.path, stop)))
    }
}
