//! Starts the workers of a batch, and winds up after them.

use super::job::Job;
use super::memory_gate::MemoryGate;
use super::plan::{Batch, Settings};
use super::printer::Printer;
use super::queue::Queue;
use super::saved_work::SavedWork;
use super::stamp::Origin;
use super::wording::Wording;
use super::worker::Worker;
use crate::status::{Result, Status};
use crate::{console, interrupt, records};
use gamesearch::erased::Link;
use serde_json::{Value, json};
use std::collections::BTreeMap;

impl Batch<'_> {
    /// All the settings that change what `job` writes to an output file.
    fn signature(&self, job: &dyn Job) -> Value {
        let problem = &self.setup.problem;
        // Defaults are left out, so that what is stored outlives the addition of an option.
        let options = problem.options.iter().zip(problem.option_specs);
        let options = options
            .filter(|((_, value), spec)| *value != spec.default_value())
            .map(|((name, value), _)| (name.to_owned(), value.into()));
        let mut signature = records::fields(json!({
            "problem": problem.name,
            "options": options.collect::<records::Fields>(),
            "misere": self.setup.misere,
            "cases": self.settings.cases.to_string(),
        }));
        if !problem.banned.is_empty() {
            signature.insert("without".to_owned(), json!(problem.banned));
        }
        signature.extend(job.signature());
        signature.into()
    }

    /// Runs `job` on every case. `join` gives the link to other processes, if they share the work.
    pub(crate) fn run(
        &self,
        job: &dyn Job,
        join: impl FnOnce() -> Result<Option<Link>>,
    ) -> Result<Status> {
        interrupt::wind_up_on_signal();
        let link = join()?;
        let signature = self.signature(job);
        let Settings { output_dir, work_dir, resumes, .. } = &self.settings;
        if *resumes && (job.page().is_some() || job.has_checks()) {
            let what = if job.has_checks() { "a check" } else { "the page" };
            console::note(format_args!(
                "note: {what} needs every case, so --resume skips no input; --work-dir keeps finished cases"
            ));
        }
        let is_stored = output_dir.is_some() || work_dir.is_some();
        let origin = is_stored.then(|| Origin::new(self.setup, signature)).transpose()?;
        let Some((path, origin)) = work_dir.as_ref().zip(origin.as_ref()) else {
            return self.run_workers(job, origin.as_ref(), None, link);
        };
        let saved = SavedWork::open(path, self, job, origin)?;
        let status = saved.flushing(|| self.run_workers(job, Some(origin), Some(&saved), link));
        let is_done = matches!(status, Ok(Status::Done)) && !interrupt::cancel().is_cancelled();
        saved.close(is_done);
        status
    }

    fn run_workers(
        &self,
        job: &dyn Job,
        origin: Option<&Origin>,
        saved: Option<&SavedWork>,
        link: Option<Link>,
    ) -> Result<Status> {
        let worker = Worker {
            batch: self,
            origin,
            saved,
            wording: Wording { batch: self, job },
            printer: &Printer::new(self.settings.has_stdout),
            queue: &Queue::new(self.entries.len()),
            gate: &MemoryGate::default(),
        };
        worker.printer.print_now(&worker.wording.heading());
        if self.is_plural {
            console::start_progress(self.entries.len() as u64);
        }
        let last_inputs = match link {
            Some(mut link) => vec![worker.work(Some(&mut link))],
            None => self.setup.on_every_thread(&|| worker.work(None))?,
        };
        let cut_short: BTreeMap<_, _> = (last_inputs.into_iter().flatten())
            .chain(worker.queue.open_inputs())
            .filter(|input| !input.is_finished())
            .map(|input| (input.index, input))
            .collect();
        for input in cut_short.values() {
            worker.close(input);
        }
        console::end_progress();
        let status =
            worker.printer.finish(self.entries.len(), self.is_plural, self.settings.expects);
        let Settings { resumes, share, .. } = self.settings;
        if self.is_plural && status != Status::Failed && !resumes && share.is_none() {
            self.mechanics.ensure_all_were_seen()?;
        }
        Ok(status)
    }
}
