//! `--proof`: gathers the proof of each case of an input, and writes them as one file.

use crate::batch::Batch;
use crate::lists::Gap;
use crate::setup::Setup;
use crate::source;
use crate::status::{Failure, Result};
use crate::text::shown;
use crate::{console, files};
use gamesearch::erased::{
    self, Durability, Excerpt, InputCase, NewPart, Position, Proof, Request, Solution, prove,
    write_parts,
};
use gamesearch::{Meter, Reason, Stop};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

pub(super) struct Proofs<'p> {
    path: &'p Path,
    /// The text of the cases that are to be proved.
    input: OnceLock<Excerpt<'static>>,
    /// By the numbers of their cases.
    parts: Mutex<BTreeMap<usize, NewPart>>,
    /// The number of cases that are to be proved.
    wanted: OnceLock<usize>,
}

impl<'p> Proofs<'p> {
    pub(super) fn new(path: &'p Path, batch: &Batch<'_>) -> Result<Self> {
        if batch.entries.len() != 1 {
            return Err(Failure::new("--proof takes one input: name a single file"));
        }
        let Setup { problem, solver, .. } = batch.setup;
        if !problem.solver_for(solver, false).exact {
            return Err(Failure::new(format!(
                "--proof needs an exact solver, and {solver} is not one"
            )));
        }
        Ok(Self { path, input: OnceLock::new(), parts: Mutex::default(), wanted: OnceLock::new() })
    }

    /// Keeps the text of the `picked` ones of the `cases` of `text`.
    pub(super) fn set_input(
        &self,
        setup: &Setup,
        text: &str,
        cases: &[InputCase],
        picked: &[&InputCase],
    ) -> Result<()> {
        let excerpt = setup.problem.excerpt(text, cases, picked, &setup.allowance.limits);
        let excerpt = excerpt.map_err(|stop| match stop.reason() {
            Reason::Table => {
                Failure::new(format!("{}: {}", shown(self.path), erased::cause(&stop)))
            }
            reason => Failure::Stopped(shown(self.path), reason),
        })?;
        if let Cow::Borrowed(text) = excerpt.text {
            source::afford(self.path, text.len() as u64, &setup.allowance.memory)?;
        }
        self.input.get_or_init(|| Excerpt { text: excerpt.text.into_owned().into(), ..excerpt });
        self.wanted.get_or_init(|| picked.len());
        Ok(())
    }

    /// Proves one case. Returns a note on the proof, or why there is none. It is a stop only if
    /// the answer turns out to be wrong.
    pub(super) fn add(
        &self,
        setup: &Setup,
        case: (usize, &dyn Position),
        solution: &Solution,
        request: &mut Request<'_>,
        meter: &Meter<'_>,
    ) -> Result<(Option<String>, Option<Gap>), Stop> {
        const INEXACT: &str = "the proof shows that the winner gets this score; to show that they get no more takes too much";
        match prove(&setup.problem, case, solution, request, meter) {
            Ok(Proof { part, lacks_exactness }) => {
                self.parts.lock().unwrap_or_else(PoisonError::into_inner).insert(case.0, part);
                Ok((lacks_exactness.then(|| INEXACT.to_owned()), None))
            }
            Err(stop) if erased::shows_a_fault(stop.reason()) => Err(stop),
            Err(stop) => {
                Ok((None, Some(Gap::Proof { reason: stop.reason(), cause: erased::cause(&stop) })))
            }
        }
    }

    /// Writes the file, if every case has its proof.
    pub(super) fn write(self, setup: &Setup) -> Result<()> {
        let parts = self.parts.into_inner().unwrap_or_else(PoisonError::into_inner);
        let name = shown(self.path);
        if self.wanted.get() == Some(&0) {
            return Err(Failure::new(format!("{name} is not written, as no case was picked")));
        }
        let Some(input) = self.input.get().filter(|_| self.wanted.get() == Some(&parts.len()))
        else {
            console::note(format_args!("note: {name} is not written"));
            return Ok(());
        };
        let mut parts: Vec<NewPart> = parts.into_values().collect();
        files::write(self.path, Durability::PowerCut, &mut |out| {
            write_parts(out, &setup.problem, (setup.misere, true), input, &mut parts)
        })
    }
}
