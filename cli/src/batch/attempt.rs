//! Runs one case under one meter, from its search to the last line of its output.

use super::job::{Done, Job};
use super::memory_gate::Permit;
use super::open_input::Kept;
use super::printer::Chunk;
use super::saved_work::SavedCase;
use super::wording::{Ran, Wording};
use crate::lists::Gap;
use crate::place::Place;
use crate::status::guarded;
use gamesearch::erased::{self, InputCase, Request, SolverCache};
use gamesearch::{Meter, Reason, Stop};
use std::path::Path;

pub(super) struct Attempts<'a> {
    pub(super) wording: &'a Wording<'a>,
    pub(super) path: &'a Path,
    pub(super) place: &'a Place,
    pub(super) record: &'a InputCase,
    pub(super) saved: Option<SavedCase<'a>>,
    /// How many cases are running or waiting, this one included. They share the threads.
    pub(super) rivals: usize,
    /// Whether the process has no other case left to run.
    pub(super) is_last: bool,
    /// Takes the case's output so far, if it can be printed now.
    pub(super) drain: &'a dyn Fn(&mut String),
}

impl Attempts<'_> {
    /// Runs the job, and again with all of the memory if others may have been in its way.
    pub(super) fn run(&self, request: &mut Request<'_>, permit: &mut Permit<'_>) -> (Chunk, Kept) {
        // A linked process has one worker, and must take each step with the other processes.
        let is_linked = request.link.is_some();
        let has_old_tables = !request.cache.is_empty();
        let may_do_better = || !is_linked && (has_old_tables || permit.has_had_company());
        let first = self.attempt(request, if is_linked { 1 } else { self.rivals }, &may_do_better);
        let result = first.or_else(|| permit.alone(|| self.attempt(request, 1, &|| false)));
        result.expect("an attempt that cannot be bettered gives a result")
    }

    fn recall_or_run(
        &self,
        job: &dyn Job,
        request: &mut Request<'_>,
        meter: &Meter<'_>,
    ) -> Result<Done, Stop> {
        let saved = self.saved.as_ref().filter(|_| self.wording.batch.settings.proof.is_none());
        if let Some(done) = saved.and_then(|saved| saved.recall(job)) {
            return Ok(done);
        }
        let done = job.run(self.place, &*self.record.case, request, meter)?;
        if let Some(saved) = saved {
            saved.record(job, &done, meter.stats());
        }
        Ok(done)
    }

    /// Returns `None` if memory ran out, and another attempt `may_do_better`.
    fn attempt(
        &self,
        request: &mut Request<'_>,
        rivals: usize,
        may_do_better: &dyn Fn() -> bool,
    ) -> Option<(Chunk, Kept)> {
        let Wording { batch, job } = *self.wording;
        let limits = erased::among_rivals(batch.setup.allowance.limits.clone(), rivals);
        let limits = erased::after_reading(limits, self.record.remarks().reading_time);
        let limits = self.saved.iter().fold(limits, |limits, saved| saved.limits(limits));
        let report = Meter::run(&erased::last_in_process(limits, self.is_last), |meter| {
            let place = self.place;
            let outcome = guarded(&place.name, || self.recall_or_run(job, request, meter));
            let is_starved = match &outcome {
                Ok(Ok(done)) => match &done.gap {
                    Some(Gap::Moves(reason) | Gap::Questions { reason, .. }) => {
                        *reason == Reason::Memory
                    }
                    Some(Gap::Answer(stop)) => stop.reason() == Reason::Memory,
                    _ => false,
                },
                Ok(Err(stop)) => stop.reason() == Reason::Memory,
                Err(_) => false,
            };
            if is_starved || outcome.is_err() {
                request.cache = SolverCache::default();
            }
            if is_starved && may_do_better() {
                return Ok(None);
            }
            let ran = Ran {
                input: self.path,
                place,
                remarks: self.record.remarks(),
                meter,
                drain: self.drain,
            };
            Ok(Some(self.wording.case(&ran, outcome)))
        });
        report.into_outcome().ok()?
    }
}
