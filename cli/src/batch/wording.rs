//! What is printed for a case or a failure, in each format.

use super::job::{Done, Job};
use super::open_input::Kept;
use super::plan::Batch;
use super::printer::{Chunk, Outcome};
use crate::console;
use crate::lists::{Gap, INDENT, Layout, List, Sink};
use crate::place::Place;
use crate::records::{self, Fields, Format};
use crate::status::{Failure, Result};
use crate::text::counted;
use gamesearch::erased::{self, Remarks};
use gamesearch::{Meter, Reason, Stats, Stop};
use serde_json::{Value, json};
use std::fmt::Write;
use std::path::Path;

pub(super) struct Wording<'a> {
    pub(super) batch: &'a Batch<'a>,
    pub(super) job: &'a dyn Job,
}

/// A case that has run.
pub(super) struct Ran<'a> {
    pub(super) input: &'a Path,
    pub(super) place: &'a Place,
    pub(super) remarks: &'a Remarks,
    /// The meter of its search, which its output keeps to as well.
    pub(super) meter: &'a Meter<'a>,
    /// Takes its stdout so far, if that can be printed now.
    pub(super) drain: &'a dyn Fn(&mut String),
}

impl Wording<'_> {
    /// What comes before the first input.
    pub(super) fn heading(&self) -> String {
        match self.batch.settings.format {
            Format::Judge => {
                self.job.column_headings().filter(|_| self.prints_text()).unwrap_or_default()
            }
            format => {
                let record = self.blank_record("".as_ref(), 0);
                records::header(format, record.keys().map(String::as_str))
            }
        }
    }

    pub(super) fn prints_text(&self) -> bool {
        self.batch.settings.format == Format::Judge && self.batch.settings.output_dir.is_none()
    }

    pub(super) fn banner(&self, name: &str) -> String {
        if self.batch.is_plural && self.job.column_headings().is_none() {
            format!("==> {name} <==\n")
        } else {
            String::new()
        }
    }

    pub(super) fn case(&self, ran: &Ran<'_>, outcome: Result<Result<Done, Stop>>) -> (Chunk, Kept) {
        let Ran { place, remarks, .. } = *ran;
        let stats = ran.meter.stats();
        let outcome = outcome.and_then(|outcome| match (outcome, &self.batch.setup.table) {
            (Err(stop), Some(table)) if stop.reason() == Reason::Table => {
                Err(table.refusal(&place.name, &stop))
            }
            (outcome, _) => Ok(outcome),
        });
        let (mut chunk, mut kept) = match outcome {
            Ok(Ok(done)) => self.answered(ran, stats, done),
            Ok(Err(stop)) => self.unanswered(place, self.stopped(ran, stats, &stop)),
            Err(failure) => {
                self.unanswered(place, self.failed(ran.input, place.order.1 + 1, remarks, &failure))
            }
        };
        let doubts = remarks.doubts.iter().map(|doubt| format!("note: {}: {doubt}\n", place.name));
        chunk.stderr.insert_str(0, &doubts.collect::<String>());
        if self.batch.settings.shows_stats {
            chunk.stderr += &console::describe_stats(&place.name, stats);
        }
        if self.prints_text() {
            chunk.stdout = std::mem::take(&mut kept.text);
        }
        (chunk, kept)
    }

    /// The `text` of a case. On a terminal, the cases of a collection say which they are.
    fn labelled(&self, place: &Place, text: String) -> String {
        let is_read_by_a_person = self.prints_text() && console::is_stdout_a_terminal();
        let names_itself = || {
            self.job.column_headings().is_some()
                || (place.title.is_none() && text.starts_with("Case #"))
        };
        if !is_read_by_a_person || !place.is_one_of_many || names_itself() {
            return text;
        }
        let name = erased::case_name(place.order.1 + 1, place.title.as_deref());
        format!("{name}:{}{text}", if text.contains('\n') { '\n' } else { ' ' })
    }

    fn unanswered(&self, place: &Place, chunk: Chunk) -> (Chunk, Kept) {
        let text = self.labelled(place, self.job.unknown(place)) + "\n";
        (chunk, Kept { text, answer: None, is_complete: false })
    }

    fn stopped(&self, ran: &Ran<'_>, stats: Stats, stop: &Stop) -> Chunk {
        let mut fields = measured(ran.remarks, None, stats);
        fields.extend(unknown(stop));
        Chunk {
            stdout: self.record(ran.input, ran.place.order.1 + 1, fields),
            stderr: format!("unknown: {}: {stop}\n", ran.place.name),
            outcome: Some(Outcome::of_stop(stop.reason(), Outcome::Unknown)),
            ends_input: false,
        }
    }

    fn answered(&self, ran: &Ran<'_>, stats: Stats, done: Done) -> (Chunk, Kept) {
        let Done { answer, mut text, fields, lists, mut gap, note, doubt, rejection } = done;
        let (settings, name) = (&self.batch.settings, &ran.place.name);
        let mut chunk = Chunk::default();
        for note in note.iter().chain(&doubt) {
            chunk.stderr += &format!("note: {name}: {note}\n");
        }
        if self.prints_text() || settings.output_dir.is_some() {
            let mut sink =
                Sink::new(ran.meter, if self.prints_text() { ran.drain } else { &|_| {} });
            sink.text = self.labelled(ran.place, text);
            for (list, layout) in &lists {
                lay_out(list, *layout, &mut sink);
            }
            text = sink.text + "\n";
            gap = gap.or(sink.gap);
        }
        if settings.format != Format::Judge {
            let mut record = self.blank_record(ran.input, ran.place.order.1 + 1);
            record.extend(fields.into_iter().chain(measured(ran.remarks, doubt, stats)));
            record["status"] = "answered".into();
            record["reason"] = gap.as_ref().map(Gap::to_string).into();
            if let Some(Gap::Answer(stop)) = &gap {
                record.extend(unknown(stop));
            }
            let mut sink = Sink::new(ran.meter, ran.drain);
            records::write_record(settings.format, record, &lists, &mut sink);
            chunk.stdout = sink.text;
            gap = gap.or(sink.gap);
        }
        let kind = if matches!(gap, Some(Gap::Answer(_))) { "unknown" } else { "incomplete" };
        chunk.stderr.extend(gap.iter().map(|gap| format!("{kind}: {name}: {gap}\n")));
        chunk.stderr.extend(rejection.iter().map(|why| format!("failed: {name}: {why}\n")));
        chunk.outcome = Some(match gap {
            _ if rejection.is_some() => Outcome::Rejected,
            Some(Gap::Answer(_)) => Outcome::Unknown,
            None => Outcome::Answered,
            Some(Gap::Panic { .. }) => Outcome::Error,
            Some(Gap::Moves(reason) | Gap::Page(reason) | Gap::Proof { reason, .. }) => {
                Outcome::of_stop(reason, Outcome::Incomplete)
            }
            Some(_) => Outcome::Incomplete,
        });
        // What the page or the proof lacks is not missing from the output.
        let is_complete = matches!(gap, None | Some(Gap::Page(_) | Gap::Proof { .. }));
        (chunk, Kept { text, answer: Some(answer), is_complete })
    }

    pub(super) fn failed(
        &self,
        input: &Path,
        case: usize,
        remarks: &Remarks,
        failure: &Failure,
    ) -> Chunk {
        let (case, title, reason) = match failure {
            Failure::Input(_, error) => {
                (error.case().unwrap_or(case), erased::title(error), error.to_string())
            }
            other => (case, remarks.title.as_deref(), other.to_string()),
        };
        let (outcome, status) = match failure {
            Failure::Stopped(..) => (Outcome::Unknown, "unknown"),
            _ => (Outcome::Error, "error"),
        };
        let stdout = match outcome {
            Outcome::Unknown if self.prints_text() => "UNKNOWN\n".to_owned(),
            _ => self.record(
                input,
                case,
                records::fields(json!({
                    "status": status,
                    "reason": reason,
                    "title": title,
                    "notes": remarks.notes().collect::<Vec<_>>(),
                })),
            ),
        };
        Chunk {
            stdout,
            stderr: console::render(failure),
            outcome: Some(outcome),
            ends_input: false,
        }
    }

    fn record(&self, input: &Path, case: usize, fields: Fields) -> String {
        match self.batch.settings.format {
            Format::Judge => String::new(),
            format => {
                let mut record = self.blank_record(input, case);
                record.extend(fields);
                records::record(format, record)
            }
        }
    }

    /// The record of a case that has no result.
    fn blank_record(&self, input: &Path, case: usize) -> Fields {
        let mut record = records::fields(json!({
            "input": input.to_string_lossy(),
            "case": case,
            "problem": self.batch.setup.problem.name,
        }));
        record.extend(self.job.blank());
        record.extend(records::fields(
            json!({ "reason": null, "nodes": 0, "seconds": 0.0, "title": null, "notes": [] }),
        ));
        for bound in ["at_least", "at_most"] {
            record.entry(bound).or_insert(Value::Null);
        }
        let problem = &self.batch.setup.problem;
        let options = problem.options.iter().map(|(name, value)| (name.to_owned(), value.into()));
        record.insert("options".to_owned(), options.collect::<Fields>().into());
        record.insert("version".to_owned(), env!("CARGO_PKG_VERSION").into());
        if !problem.banned.is_empty() {
            record.insert("without".to_owned(), json!(problem.banned));
        }
        record
    }
}

/// The fields of a case that has met this `stop`.
fn unknown(stop: &Stop) -> Fields {
    let (least, most) = stop.known().bounds();
    let reason = stop.to_string();
    records::fields(
        json!({ "status": "unknown", "reason": reason, "at_least": least, "at_most": most }),
    )
}

/// The fields that every case has that has run, whatever came of it.
fn measured(remarks: &Remarks, doubt: Option<String>, stats: Stats) -> Fields {
    records::fields(json!({
        "nodes": stats.nodes(),
        "seconds": stats.time().as_micros() as f64 / 1e6,
        "title": remarks.title,
        "notes": remarks.notes().chain(doubt.as_deref()).collect::<Vec<_>>(),
    }))
}

/// Adds a list to a text in the default format.
fn lay_out(list: &List, layout: Layout, sink: &mut Sink<'_>) {
    match layout {
        Layout::Hidden => {}
        Layout::Lines => {
            sink.write(list, |text, _, item| text.extend(["\n", &records::plain(item)]))
        }
        Layout::Joined(separator) => sink.write(list, |text, index, item| {
            text.extend([if index > 0 { separator } else { "\n" }, &records::plain(item)]);
        }),
        Layout::Boards(label) => sink.write(list, |text, index, item| {
            let _ = if index == 0 { write!(text, "\n{INDENT}{label}:") } else { writeln!(text) };
            text.extend(records::plain(item).lines().flat_map(|line| ["\n", INDENT, line]));
        }),
        Layout::Labelled(label) => {
            let _ =
                write!(sink.text, "\n{INDENT}{label}: {}", if list.len == 0 { "-" } else { "" });
            sink.write(list, |text, index, item| {
                text.extend([
                    if index > 0 { records::separator(item) } else { "" },
                    &records::plain(item),
                ]);
            });
        }
    }
}

/// One note for all that was skipped in the input `name`, since a collection has a title a case.
pub(super) fn skipped_headings<'r>(
    name: &str,
    remarks: impl Iterator<Item = &'r Remarks>,
) -> String {
    let mut notes = remarks.flat_map(|remarks| &remarks.skipped);
    match (notes.next(), notes.count()) {
        (None, _) => String::new(),
        (Some(first), 0) => format!("note: {name}: {first}\n"),
        (Some(first), more) => {
            format!("note: {name}: {first}, and {}\n", counted(more, "other"))
        }
    }
}
