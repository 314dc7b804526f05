//! `validate`: is an input exactly what the judge allows?

use super::context::Context;
use super::flags::LimitFlags;
use super::protocol::Protocol;
use crate::batch::find_inputs;
use crate::setup::Allowance;
use crate::status::{Failure, Result, Status, guarded};
use crate::text::shown;
use crate::{console, source};
use clap::Args;
use gamesearch::erased::ErasedProblem;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Check that an input is exactly what the judge's format and ranges allow
#[derive(Args)]
pub(crate) struct Validate {
    /// testlib exits with 0 or 3, kattis with 42 or 43
    #[arg(long, default_value = "testlib")]
    protocol: Protocol,
    /// Files or directories; stdin if absent
    #[arg(short, long, value_name = "PATH", num_args = 1..)]
    input: Vec<PathBuf>,
    /// Flags that a judge system adds; they are ignored
    #[arg(allow_hyphen_values = true)]
    flags: Vec<OsString>,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Validate {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let problem = &context.problem_for(&self.input)?;
        // Ignoring a file that was meant as the input would leave the command waiting on stdin.
        if let Some(file) = self
            .flags
            .first()
            .map(Path::new)
            .filter(|file| self.protocol == Protocol::Testlib && file.is_file())
        {
            return Err(Failure::new(format!("pass {} with --input, or on stdin", shown(file))));
        }
        let allowance = self.limits.allowance();
        let (mut has_fault, mut has_stop) = (false, false);
        for entry in find_inputs(&self.input, problem)? {
            if let Err(failure) = validate(problem, &entry.path, &allowance) {
                console::report(&failure);
                let is_stop = matches!(failure, Failure::Stopped(..));
                has_stop |= is_stop;
                has_fault |= !is_stop;
            }
        }
        // An input that a limit has stopped is neither valid nor invalid.
        Ok(Status::Protocol(match (self.protocol, has_fault, has_stop) {
            (Protocol::Kattis, true, _) => 43,
            (Protocol::Kattis, false, false) => 42,
            (Protocol::Testlib, false, false) => 0,
            _ => 3,
        }))
    }
}

fn validate(problem: &ErasedProblem, path: &Path, allowance: &Allowance) -> Result<()> {
    let name = source::name(path);
    let bytes = source::read_bytes(path, problem.most_bytes, &allowance.memory)?;
    // Validation ends at the first byte that is not ASCII, so nothing after that is decoded.
    let end = bytes
        .iter()
        .position(|byte| !byte.is_ascii())
        .map_or(bytes.len(), |at| bytes.len().min(at + 4));
    let mut text = String::from_utf8_lossy(&bytes[..end]);
    // A whole-file format has no strict form, so it is only read.
    if end < bytes.len() && problem.is_whole_file(&text) {
        let decoded = problem.decode(bytes.clone(), &allowance.memory);
        text = decoded.map_err(|error| Failure::input(&name, error))?.into();
    }
    let path = Some(path).filter(|path| !source::is_stdin(path));
    let read = guarded(&name, || problem.validate(&text, path, &allowance.limits))?;
    read.map_err(|error| Failure::input(&name, error))
}
