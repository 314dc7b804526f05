//! One thread of a batch: opens inputs, has their cases run, and closes those that it finishes.
//!
//! An input's chunks of output are its opening, one for each case, and its closing.

use super::attempt::Attempts;
use super::expect;
use super::memory_gate::{MemoryGate, Permit};
use super::open_input::{Kept, OpenInput};
use super::outputs::Output;
use super::plan::{Batch, Settings};
use super::printer::{Chunk, Outcome, Printer};
use super::queue::{Queue, Work};
use super::saved_work::{SavedCase, SavedWork};
use super::stamp::{Digest, Origin};
use super::wording::{self, Wording};
use crate::place::Place;
use crate::records::Format;
use crate::selection::Selection;
use crate::status::{Failure, Result, guarded};
use crate::text::shown;
use crate::{interrupt, source};
use gamesearch::Reason;
use gamesearch::erased::{Link, Remarks, Request};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// About what a short result takes while it is kept, with its two strings.
const BYTES_A_RESULT: usize = size_of::<OnceLock<Kept>>() + 64;

pub(super) struct Worker<'a> {
    pub(super) batch: &'a Batch<'a>,
    pub(super) wording: Wording<'a>,
    /// What shapes the results, if they are stored.
    pub(super) origin: Option<&'a Origin>,
    pub(super) saved: Option<&'a SavedWork>,
    pub(super) printer: &'a Printer,
    pub(super) queue: &'a Queue<OpenInput>,
    pub(super) gate: &'a MemoryGate,
}

impl Worker<'_> {
    /// Works until the queue is empty.
    /// Returns the input that it was on, if that has cases left.
    pub(super) fn work(&self, mut link: Option<&mut Link>) -> Option<Arc<OpenInput>> {
        let (mut next, mut last) = (None, None);
        while next.is_some() || !interrupt::cancel().is_cancelled() {
            if next.is_none() && self.printer.is_backed_up() && self.gate.present() > 0 {
                std::thread::sleep(Duration::from_millis(5));
                continue;
            }
            match next.take().or_else(|| self.queue.next()) {
                Some(Work::Open(index)) => next = self.open(index),
                Some(Work::Run(input, cases)) => {
                    let mut permit = self.gate.join();
                    let mut request =
                        Request { link: link.as_deref_mut(), ..self.wording.job.request() };
                    for case in cases {
                        self.run(&input, case, &mut request, &mut permit);
                        if interrupt::cancel().is_cancelled() {
                            break;
                        }
                    }
                    last = Some(input).filter(|input| !input.is_finished());
                }
                None => break,
            }
        }
        last
    }

    /// The output file of the input at `index`, whose text has this `digest`.
    fn output(&self, index: usize, digest: Option<Digest>) -> Option<Output<'_>> {
        let folder = self.batch.settings.output_dir.as_deref()?;
        let names_its_input = self.wording.job.column_headings().is_some();
        Some(Output::new(
            folder,
            &self.batch.entries[index],
            self.origin?,
            digest?,
            names_its_input,
        ))
    }

    /// Returns true if `--resume` may skip the input at `index`.
    fn is_done(&self, index: usize, digest: Option<Digest>) -> bool {
        let Batch { settings, entries, .. } = self.batch;
        if !settings.resumes || self.wording.job.page().is_some() || self.wording.job.has_checks() {
            return false;
        }
        let expected =
            match settings.expects.then(|| expect::digest_of_answers(&entries[index].path)) {
                Some(None) => return false,
                expected => expected.flatten(),
            };
        let output = self.output(index, digest);
        let is_whole = settings.cases == Selection::ALL;
        let output = output
            .map(|output| if is_whole { output } else { output.for_some_cases(settings.cases) });
        output.is_some_and(|output| output.is_fresh(expected))
    }

    /// Reads the input at `index`, unless it can be skipped. `digest` is set even if it is wrong.
    fn load(&self, index: usize, digest: &mut Option<Digest>) -> Result<Option<OpenInput>> {
        let Batch { setup, settings, entries, .. } = self.batch;
        let path = &entries[index].path;
        let name = source::name(path);
        let cases = source::with_input_text(path, setup, |text| {
            // A problem that reads whole files may go by their names too.
            let file_name = path.file_name().filter(|_| setup.problem.is_whole_file(text));
            let file_name = file_name.unwrap_or_default().to_string_lossy();
            *digest = self.origin.map(|_| Digest::of_pieces([text, &file_name].into_iter()));
            if self.is_done(index, *digest) {
                return Ok(None);
            }
            let cases = source::parse((&name, Some(path)), text, setup)?;
            let picked = settings.cases.indices(cases.len(), &name)?;
            guarded(&name, || self.batch.mechanics.look_in(&name, &cases))??;
            guarded(&name, || self.wording.job.opened(index, text, &cases, picked))??;
            Ok(Some((cases, picked)))
        })?;
        let Some((cases, picked)) = cases else { return Ok(None) };
        let kept = if settings.output_dir.is_some() || settings.expects { picked.len() } else { 0 };
        source::afford(path, (kept * BYTES_A_RESULT) as u64, &setup.allowance.memory)?;
        let results = std::iter::repeat_with(OnceLock::new).take(kept).collect();
        let unfinished = AtomicUsize::new(picked.len());
        Ok(Some(OpenInput { index, name, digest: *digest, cases, picked, results, unfinished }))
    }

    /// Reads an input, and returns the cases that this worker takes itself.
    fn open(&self, index: usize) -> Option<Work<OpenInput>> {
        let mut digest = None;
        let mut permit = self.gate.join();
        let loaded = match self.load(index, &mut digest) {
            Err(Failure::Stopped(_, Reason::Memory)) if permit.has_had_company() => {
                permit.alone(|| self.load(index, &mut digest))
            }
            loaded => loaded,
        };
        drop(permit);
        let chunk = match loaded {
            Ok(Some(input)) => return Some(self.announce(Arc::new(input))),
            Ok(None) => Some(Chunk { outcome: Some(Outcome::Skipped), ..Chunk::default() }),
            // An input that was never read counts as not finished, like those after it.
            Err(Failure::Stopped(_, Reason::Cancelled)) => None,
            Err(failure) => {
                let path = &self.batch.entries[index].path;
                let mut chunk = self.wording.failed(path, 1, &Remarks::default(), &failure);
                if self.wording.prints_text() {
                    chunk.stdout.insert_str(0, &self.wording.banner(&source::name(path)));
                }
                // Where only some cases were asked for, the file may hold the answers to others.
                let is_whole = self.batch.settings.cases == Selection::ALL;
                self.set_aside(self.output(index, digest).filter(|_| is_whole), &mut chunk);
                Some(chunk)
            }
        };
        self.queue.opened(None);
        self.printer.add((index, 0), Chunk { ends_input: true, ..chunk? });
        None
    }

    /// Offers the cases of an input to the other workers, but for those that it returns.
    fn announce(&self, input: Arc<OpenInput>) -> Work<OpenInput> {
        let count = input.picked.len();
        let own = if self.batch.setup.problem.shares_cache { count } else { count.min(1) };
        self.queue.opened(Some((Arc::clone(&input), own..count)));
        let remarks = input.picked.iter().map(|index| input.cases[index].remarks());
        let mut chunk =
            Chunk { stderr: wording::skipped_headings(&input.name, remarks), ..Chunk::default() };
        if self.wording.prints_text() {
            chunk.stdout = self.wording.banner(&input.name);
        }
        self.printer.add((input.index, 0), chunk);
        if count == 0 {
            self.close(&input);
        }
        Work::Run(input, 0..own)
    }

    fn run(
        &self,
        input: &OpenInput,
        turn: usize,
        request: &mut Request<'_>,
        permit: &mut Permit<'_>,
    ) {
        let index = input.picked.at(turn);
        let order = (input.index, turn + 1);
        let backlog = self.queue.backlog();
        let rivals = self.gate.present() + backlog;
        let name = source::name_case(&input.name, &input.cases, index);
        let title = input.cases[index].remarks().title.as_deref().map(str::to_owned);
        let (place, case) = (
            &Place {
                order: (input.index, index),
                name,
                title,
                is_one_of_many: input.cases.len() > 1,
            },
            &*input.cases[index].case,
        );
        let attempts = Attempts {
            wording: &self.wording,
            path: &self.batch.entries[input.index].path,
            place,
            saved: self.saved.zip(input.digest).map(|(work, input)| SavedCase {
                work,
                input,
                place,
                case,
            }),
            record: &input.cases[index],
            rivals,
            is_last: backlog == 0 && rivals == 1 && input.unfinished.load(SeqCst) == 1,
            drain: &|text| self.printer.print_ahead(order, text),
        };
        let (chunk, kept) = attempts.run(request, permit);
        if let Some(result) = input.results.get(turn) {
            result.get_or_init(|| kept);
        }
        self.printer.add(order, chunk);
        if input.unfinished.fetch_sub(1, SeqCst) == 1 {
            self.close(input);
        }
    }

    /// Judges and writes an input whose cases have all run, or that was interrupted.
    pub(super) fn close(&self, input: &OpenInput) {
        let order = (input.index, input.picked.len() + 1);
        let mut chunk = Chunk { ends_input: input.is_finished(), ..Chunk::default() };
        // The output may be written beside the input, where it would pass for the expected answers.
        let accepted = self.judge(input, &mut chunk);
        if let Some(output) = self.output(input.index, input.digest) {
            self.write(input, output, accepted, &mut chunk);
        }
        self.printer.add(order, chunk);
    }

    /// Does the work of `--expect`. If the answers are right, returns the digest of the expected ones.
    fn judge(&self, input: &OpenInput, chunk: &mut Chunk) -> Option<Digest> {
        if !self.batch.settings.expects || !input.is_finished() {
            return None;
        }
        let path = &self.batch.entries[input.index].path;
        match expect::difference(self.batch.setup, path, input) {
            Ok(None) => return self.origin.and_then(|_| expect::digest_of_answers(path)),
            Ok(Some(difference)) => {
                chunk.outcome = Some(Outcome::Differs);
                chunk.stderr += &(difference + "\n");
            }
            Err(failure) => chunk.add_failure(&failure),
        }
        None
    }

    fn write(
        &self,
        input: &OpenInput,
        output: Output<'_>,
        accepted: Option<Digest>,
        chunk: &mut Chunk,
    ) {
        let Settings { cases, format, .. } = self.batch.settings;
        let is_complete = input.is_finished() && input.kept().all(|kept| kept.is_complete);
        let usual_path = output.path();
        let output = match (input.is_part(), is_complete) {
            (false, _) => output,
            (true, true) => output.claim(cases),
            (true, false) => output.for_some_cases(cases),
        };
        let heading = self.wording.job.column_headings().unwrap_or_default();
        let pieces = [&*heading].into_iter().chain(input.kept().map(|kept| &*kept.text));
        match is_complete.then(|| output.write(pieces.clone(), accepted)) {
            Some(Ok(())) if output.path() == usual_path => return,
            Some(Ok(())) => {
                let [usual, own] = [usual_path, output.path()].map(|path| shown(&path));
                chunk.stderr +=
                    &format!("note: {usual} holds other cases, so these are in {own}\n");
                return;
            }
            Some(Err(failure)) => chunk.add_failure(&failure),
            None => {}
        }
        self.set_aside(Some(output), chunk);
        // What cannot go into a file is printed, so that no finished case is lost.
        if format == Format::Judge {
            chunk.stdout = self.wording.banner(&input.name);
            let order = (input.index, input.picked.len() + 1);
            pieces.for_each(|piece| self.printer.add_text(order, &mut chunk.stdout, piece));
        }
    }

    /// Makes sure that an input with no new output has no stale one.
    fn set_aside(&self, output: Option<Output<'_>>, chunk: &mut Chunk) {
        match output.map_or(Ok(None), |output| output.set_aside_if_stale()) {
            Ok(note) => chunk.stderr.extend(note),
            Err(failure) => chunk.add_failure(&failure),
        }
    }
}
