//! `sequence`: the Grundy values of single heaps.
//!
//! They are printed as they are read, since a period stands for more values than memory could hold.

use super::context::Context;
use super::flags::LimitFlags;
use crate::console;
use crate::records::Format;
use crate::status::{Failure, Result, Status};
use clap::Args;
use gamesearch::Meter;
use gamesearch::heaps::{self, HeapRule};
use serde_json::json;
use std::fmt::Write;

const CSV_HEADER: &str = "heap,value,period,preperiod\n";

/// Grundy values of single heaps, and their period
#[derive(Args)]
pub(crate) struct Sequence {
    /// An octal code (0.77), a subtraction set ('{1,3,4}'), nim or grundy
    rule: HeapRule,
    /// The last heap [default: go on until a period is proved, and end with its first round]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=1_000_000_000))]
    up_to: Option<u64>,
    #[arg(long, default_value = "judge")]
    format: Format,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Sequence {
    pub(super) fn run(&self, _: &Context<'_>) -> Result<Status> {
        if self.up_to.is_none() && "grundy".parse().as_ref() == Ok(&self.rule) {
            return Err(Failure::new(
                "no period of this rule is known: give the last heap with --up-to",
            ));
        }
        let report = Meter::run(&self.limits.allowance().limits, |meter| {
            let up_to = self.up_to.unwrap_or(u64::MAX);
            let outcome = meter.delegate(|limits| heaps::sequence(&self.rule, up_to, limits));
            console::end_progress();
            Ok(self.print(&outcome.inspect_err(|stop| meter.prove(stop.known()))?, meter))
        });
        report.into_outcome().unwrap_or_else(|stop| {
            match self.format {
                Format::Json => console::say(json!({
                    "status": "unknown",
                    "reason": stop.to_string(),
                    "period": null,
                    "preperiod": null,
                    "values": null,
                })),
                Format::Csv => console::print(CSV_HEADER),
                Format::Judge => console::say("UNKNOWN"),
            }
            console::note(format_args!("unknown: {stop}"));
            Ok(Status::Stopped)
        })
    }
}

impl Sequence {
    fn print(&self, sequence: &heaps::Sequence, meter: &Meter<'_>) -> Result<Status> {
        let proved = sequence.period().zip(sequence.preperiod());
        let last = self.up_to.or(proved.map(|(period, preperiod)| preperiod + period - 1));
        let last =
            last.ok_or(Failure::new("this rule has no period: give the last heap with --up-to"))?;
        let (period, preperiod) = (json!(sequence.period()), json!(sequence.preperiod()));
        let mut text = match self.format {
            Format::Judge => String::new(),
            Format::Json => format!(r#"{{"period":{period},"preperiod":{preperiod},"values":["#),
            Format::Csv => CSV_HEADER.to_owned(),
        };
        let cells =
            proved.map_or(",".to_owned(), |(period, preperiod)| format!("{period},{preperiod}"));
        let mut gap = None;
        for (heap, value) in (0..=last).map_while(|heap| Some((heap, sequence.value(heap)?))) {
            let _ = match (self.format, heap) {
                (Format::Csv, _) => writeln!(text, "{heap},{value},{cells}"),
                (_, 0) => write!(text, "{value}"),
                (Format::Json, _) => write!(text, ",{value}"),
                (Format::Judge, _) => write!(text, " {value}"),
            };
            if text.len() > 1 << 16 && heap < last {
                console::print(&std::mem::take(&mut text));
                if let Err(reason) = meter.check() {
                    gap = Some(format!("{reason}; the values end at heap {heap}"));
                    break;
                }
            }
        }
        let status = if gap.is_some() { "unknown" } else { "answered" };
        text += &match (self.format, proved) {
            (Format::Csv, _) => String::new(),
            (Format::Json, _) => format!("],\"status\":\"{status}\",\"reason\":{}}}\n", json!(gap)),
            (Format::Judge, Some(_)) => format!("\nperiod {period}, preperiod {preperiod}\n"),
            (Format::Judge, None) => format!("\nno period is proved up to heap {last}\n"),
        };
        console::print(&text);
        console::end_progress();
        match gap {
            Some(gap) => {
                console::note(format_args!("incomplete: {gap}"));
                Ok(Status::Stopped)
            }
            None => Ok(Status::Done),
        }
    }
}
