//! How a command ends.

use crate::text::shown;
use gamesearch::Reason;
use gamesearch::input::InputError;
use std::io;
use std::path::Path;
use std::process::ExitCode;

/// An exit status. If several apply, the greatest is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Done,
    /// The status that a judge's protocol asks for.
    Protocol(u8),
    Stopped,
    /// A check found a difference, or an answer was shown to be wrong.
    Differs,
    Failed,
}

impl Status {
    /// The status of work that has stopped for this `reason`.
    pub(crate) fn of_stop(reason: Reason) -> Self {
        match reason {
            _ if gamesearch::erased::shows_a_fault(reason) => Self::Differs,
            Reason::Table => Self::Failed,
            _ => Self::Stopped,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Done => 0,
            Status::Differs => 1,
            Status::Failed => 2,
            Status::Stopped => 3,
            Status::Protocol(code) => code,
        })
    }
}

/// Why a command, or one input of it, could not go on.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{0}")]
    Message(String),
    /// A fault in the file with this name.
    #[error("{0}: {1}")]
    Input(String, InputError),
    /// The file with this name may be sound, but a limit stopped its reading.
    #[error("{0}: {1} while reading the input")]
    Stopped(String, Reason),
    /// Other work was stopped for this reason, which the message gives too.
    #[error("{0}")]
    Unfinished(String, Reason),
}

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    pub(crate) fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::Message(format!("cannot {verb} {}: {error}", shown(path)))
    }

    pub(crate) fn input(name: &str, error: InputError) -> Self {
        match gamesearch::erased::stop_of(&error) {
            Some(reason) => Self::Stopped(name.to_owned(), reason),
            None => Self::Input(name.to_owned(), error),
        }
    }
}

/// Runs plugin code, and turns a panic or a refusal into a failure.
pub(crate) fn guarded<T>(name: &str, work: impl FnOnce() -> T) -> Result<T> {
    let outcome = gamesearch::erased::catch_panic(|| gamesearch::erased::catch_refusal(work));
    let outcome = outcome.unwrap_or_else(|panic| Err(format!("the plugin panicked: {panic}")));
    outcome.map_err(|why| Failure::new(format!("{name}: {why}")))
}
