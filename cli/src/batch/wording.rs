//! What is printed for a case or a failure, in each format.

use super::printer::{Kind, Piece};
use super::{Batch, Done, Job, Place};
use crate::args::Format;
use crate::console;
use crate::records::{self, Fields};
use crate::status::{Failure, Result};
use gamesearch::{Report, Stats};
use serde_json::json;
use std::path::Path;

pub(super) struct Wording<'a> {
    pub(super) batch: &'a Batch<'a>,
    pub(super) job: &'a dyn Job,
}

/// A case that has run.
pub(super) struct Worded {
    pub(super) piece: Piece,
    /// Its output in the default format.
    pub(super) text: String,
    /// The judge's answer, if it has one.
    pub(super) answer: Option<String>,
}

impl Wording<'_> {
    /// What comes before the first input.
    pub(super) fn heading(&self) -> String {
        match self.batch.args.format {
            Format::Judge => {
                self.job.table_heading().filter(|_| self.prints_text()).unwrap_or_default()
            }
            format => {
                let record = self.blank_record("".as_ref(), 0);
                records::header(format, record.keys().map(String::as_str))
            }
        }
    }

    pub(super) fn prints_text(&self) -> bool {
        self.batch.args.format == Format::Judge && self.batch.args.output_dir.is_none()
    }

    pub(super) fn banner(&self, name: &str) -> String {
        if self.batch.is_plural && self.job.table_heading().is_none() {
            format!("==> {name} <==\n")
        } else {
            String::new()
        }
    }

    pub(super) fn case(&self, input: &Path, place: &Place, report: Result<Report<Done>>) -> Worded {
        let mut worded = match report {
            Ok(report) => self.reported(input, place, report),
            Err(failure) => {
                let piece = self.failed(input, place.order.1 + 1, &failure);
                Worded { piece, text: self.job.unknown(place), answer: None }
            }
        };
        if self.prints_text() {
            worded.piece.stdout = format!("{}\n", worded.text);
        }
        worded
    }

    pub(super) fn failed(&self, input: &Path, case: usize, failure: &Failure) -> Piece {
        let (case, reason) = match failure {
            Failure::Input(_, error) => (error.case().unwrap_or(case), error.to_string()),
            other => (case, other.to_string()),
        };
        let (kind, status) = match failure {
            Failure::Memory(_) => (Kind::Unknown, "unknown"),
            _ => (Kind::Error, "error"),
        };
        let stdout = match kind {
            Kind::Unknown if self.prints_text() => "UNKNOWN\n".to_owned(),
            _ => self.record(
                input,
                case,
                records::fields(json!({ "status": status, "reason": reason })),
            ),
        };
        Piece { stdout, stderr: console::render(failure), kind: Some(kind), ends_input: false }
    }

    fn reported(&self, input: &Path, place: &Place, report: Report<Done>) -> Worded {
        let (name, stats) = (&place.name, report.stats());
        let (mut fields, mut stderr, text, answer) = match report.into_outcome() {
            Ok(Done { answer, text, fields, note }) => {
                let note = note.map_or(String::new(), |note| format!("note: {name}: {note}\n"));
                (fields, note, text, Some(answer))
            }
            Err(stop) => {
                let fields = records::fields(json!({ "reason": stop.to_string() }));
                (fields, format!("unknown: {name}: {stop}\n"), self.job.unknown(place), None)
            }
        };
        let (kind, status) = if answer.is_some() {
            (Kind::Answered, "answered")
        } else {
            (Kind::Unknown, "unknown")
        };
        fields.extend(records::fields(json!({
            "status": status,
            "nodes": stats.nodes(),
            "seconds": stats.time().as_micros() as f64 / 1e6,
        })));
        stderr.extend(self.batch.args.stats.then(|| describe(name, stats)));
        let stdout = self.record(input, place.order.1 + 1, fields);
        Worded {
            piece: Piece { stdout, stderr, kind: Some(kind), ends_input: false },
            text,
            answer,
        }
    }

    fn record(&self, input: &Path, case: usize, fields: Fields) -> String {
        match self.batch.args.format {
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
            "problem": self.batch.setup.host.name,
        }));
        record.extend(self.job.blank());
        record.extend(records::fields(json!({ "reason": null, "nodes": 0, "seconds": 0.0 })));
        record
    }
}

fn describe(name: &str, stats: Stats) -> String {
    let (states, memory) =
        (console::counted(stats.nodes(), "state"), bytesize::ByteSize(stats.memory()));
    format!("stats: {name}: {states} searched, time {:.3?}, memory {memory}\n", stats.time())
}
