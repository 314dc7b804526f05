//! `--work-dir`: gives each search its place there, and keeps the results of finished cases.

use super::job::{Done, Job};
use super::plan::Batch;
use super::stamp::{Digest, Origin};
use crate::lists::{Layout, List};
use crate::place::Place;
use crate::status::{Failure, Result};
use crate::text::counted;
use crate::{console, interrupt};
use gamesearch::erased::{FinishedCases, Position};
use gamesearch::{Limits, Stats, WorkDir};
use serde_json::{Value, json};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// A result with longer lists is not saved, as it would have to be held whole.
const MOST_ITEMS: usize = 100_000;
/// Saving a result takes a few microseconds. After this many results, those that were very quick to
/// find are left to be solved again.
const ALWAYS_SAVED: usize = 1000;
const WORTH_SAVING: Duration = Duration::from_micros(50);
const FLUSH_EVERY: Duration = Duration::from_millis(50);

pub(super) struct SavedWork {
    dir: WorkDir,
    /// What decides the rules, beside a case's text.
    rules: String,
    finished: FinishedCases,
    /// How many cases this run has solved.
    solved: AtomicUsize,
}

/// One case of a batch that has a work folder.
pub(super) struct SavedCase<'a> {
    pub(super) work: &'a SavedWork,
    pub(super) input: Digest,
    pub(super) place: &'a Place,
    pub(super) case: &'a dyn Position,
}

impl SavedWork {
    pub(super) fn open(
        path: &Path,
        batch: &Batch<'_>,
        job: &dyn Job,
        origin: &Origin,
    ) -> Result<Self> {
        let (Batch { setup, settings, .. }, signature) = (batch, &origin.run);
        let dir = WorkDir::open(path).map_err(|error| {
            let hint =
                if error.kind() == ErrorKind::ResourceBusy { "; give each its own" } else { "" };
            Failure::new(format!("{}{hint}", Failure::io("use the work folder", path, &error)))
        })?;
        let dir = dir.rules_version(setup.problem.rules_version);
        let inputs: Vec<_> =
            batch.entries.iter().map(|entry| entry.path.to_string_lossy()).collect();
        let about = json!([signature, inputs, settings.picture.is_some()]).to_string();
        let limits = Limits::new()
            .memory(setup.allowance.memory.clone())
            .cancel_on(interrupt::cancel().clone());
        let noting = dir.clone().on_note(|note| console::note(format_args!("note: {note}")));
        let fields: Vec<String> = job.blank().into_iter().map(|(name, _)| name).collect();
        let shaped_by =
            json!({ "table": origin.table, "fields": fields, "page": job.page().is_some() });
        let finished = FinishedCases::open(&noting, &about, &shaped_by.to_string(), &limits);
        let finished = finished
            .map_err(|stop| Failure::new(format!("the finished cases cannot be read: {stop}")))?;
        if finished.count() > 0 {
            console::note(format_args!(
                "note: going on after {}",
                counted(finished.count(), "finished case")
            ));
        }
        let rules = ["problem", "options", "without"].iter().filter_map(|key| signature.get(key));
        Ok(Self {
            dir,
            rules: rules.cloned().collect::<Value>().to_string(),
            finished,
            solved: AtomicUsize::new(0),
        })
    }

    /// Runs `work`, while another thread makes sure that no result waits long to be written.
    pub(super) fn flushing<T>(&self, work: impl FnOnce() -> T) -> T {
        let (running, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let _ends_the_thread = running;
            let flush = move || {
                while ended.recv_timeout(FLUSH_EVERY) == Err(RecvTimeoutError::Timeout) {
                    self.finished.flush();
                }
            };
            // Without the thread, results still go out in blocks and at the end.
            let _ = std::thread::Builder::new().spawn_scoped(scope, flush);
            work()
        })
    }

    pub(super) fn close(&self, is_done: bool) {
        self.finished.close(is_done);
    }
}

impl SavedCase<'_> {
    /// `limits`, with the work folder for this case's searches.
    pub(super) fn limits(&self, limits: Limits) -> Limits {
        let name = self.place.name.clone();
        let dir = self
            .work
            .dir
            .clone()
            .on_note(move |note| console::note(format_args!("note: {name}: {note}")));
        limits.work_dir(&dir, format!("{} {} {}", self.work.rules, self.input, self.place.order.1))
    }

    fn key(&self) -> u64 {
        let (input, case) = self.place.order;
        Digest::of(&format!("{input} {} {case}", self.input)).short()
    }

    /// The result that an earlier run has saved.
    pub(super) fn recall(&self, job: &dyn Job) -> Option<Done> {
        let saved: Value =
            serde_json::from_slice(&self.work.finished.recall(self.key(), self.case)?).ok()?;
        let text = |field: &str| saved[field].as_str().map(str::to_owned);
        let list = |&(field, layout): &(&'static str, Layout)| {
            let items = saved["lists"][field].as_array()?.clone();
            let is_hidden = saved["hidden"].as_array()?.contains(&field.into());
            Some((List::of(field, items), if is_hidden { Layout::Hidden } else { layout }))
        };
        let done = Done {
            answer: text("answer")?,
            text: text("text")?,
            fields: saved["fields"].as_object()?.clone(),
            lists: job.lists().iter().filter_map(list).collect(),
            gap: None,
            note: text("note"),
            doubt: text("doubt"),
            rejection: text("rejection"),
        };
        job.page().inspect(|page| page.insert(self.place, text("picture")));
        Some(done)
    }

    /// Saves a result that is whole.
    pub(super) fn record(&self, job: &dyn Job, done: &Done, stats: Stats) {
        let Done { answer, text, fields, lists, gap, note, doubt, rejection } = done;
        let is_trifle =
            self.work.solved.fetch_add(1, Relaxed) >= ALWAYS_SAVED && stats.time() < WORTH_SAVING;
        if is_trifle || gap.is_some() || lists.iter().any(|(list, _)| list.len > MOST_ITEMS) {
            return;
        }
        let items = |list: &List| (0..list.len).map(&list.item).collect::<Value>();
        let hidden = lists.iter().filter(|(_, layout)| matches!(layout, Layout::Hidden));
        let saved = json!({
            "answer": answer,
            "text": text,
            "fields": fields,
            "lists": lists.iter().map(|(list, _)| (list.field, items(list))).collect::<Value>(),
            "hidden": hidden.map(|(list, _)| list.field).collect::<Value>(),
            "note": note,
            "doubt": doubt,
            "rejection": rejection,
            "picture": job.page().and_then(|page| page.entry(self.place)),
        });
        self.work.finished.record(
            self.key(),
            self.case,
            stats.nodes(),
            saved.to_string().as_bytes(),
        );
    }
}
