//! `table dump`: lists the states of a tablebase or proof, with their values.

use super::info::open;
use super::verify::problem_of;
use crate::commands::context::Context;
use crate::commands::flags::LimitFlags;
use crate::console;
use crate::records::{self, Format};
use crate::status::{Failure, Result, Status};
use crate::table_flag::{self, Table};
use crate::text::shown;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gamesearch::erased::Dumped;
use gamesearch::{Meter, Reason};
use serde_json::json;
use std::path::PathBuf;

const COLUMNS: [&str; 4] = ["case", "state", "value", "distance"];

/// List the states of a table or proof, each with its value
#[derive(Args)]
pub(super) struct Dump {
    /// A table or a proof
    file: PathBuf,
    /// Only the states with this value, as `table info` shows it: `loss`, `12`, or with the
    /// distance, `loss in 22`
    #[arg(long, allow_negative_numbers = true)]
    value: Option<String>,
    /// Only the states that are this many moves from a goal or the end
    #[arg(long, value_name = "N")]
    distance: Option<u64>,
    /// One object a line, or the same fields as columns
    #[arg(long, default_value = "json", value_parser = PossibleValuesParser::new(["json", "csv"])
        .map(|name| if name == "csv" { Format::Csv } else { Format::Json }))]
    format: Format,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Dump {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let limits = &self.limits.allowance().limits;
        let header = open(&self.file, limits)?.header().clone();
        let problem = problem_of(&self.file, &header, context)?;
        let table = Table::open(&self.file, &problem, header.is_misere, limits)?;
        let (mut text, mut count) = (records::header(self.format, COLUMNS), 0_u64);
        let report = Meter::run(limits, |meter| {
            let is_wanted = |value: &str, distance| self.wants(value, distance);
            table.in_use.dump(&is_wanted, meter, &mut |Dumped { case, position, value, distance }| {
                let value = records::number_or_text(value);
                let row = json!({ "case": case, "state": position.draw(), "value": value, "distance": distance });
                text += &records::record(self.format, records::fields(row));
                count += 1;
                if text.len() > 1 << 16 {
                    console::print(&std::mem::take(&mut text));
                    meter.check()?;
                }
                Ok(())
            })
        });
        console::end_progress();
        console::print(&text);
        let name = shown(&self.file);
        match report.into_outcome() {
            Err(stop) if stop.reason() == Reason::Table => {
                Err(table_flag::failure(&self.file, &stop))
            }
            Err(stop) => {
                let message =
                    format!("{name}: the list ends after {count} states: {}", stop.reason());
                Err(Failure::Unfinished(message, stop.reason()))
            }
            Ok(()) => {
                if count == 0 {
                    console::note(format_args!(
                        "note: {name}: no state fits; `table info` lists its values"
                    ));
                }
                Ok(Status::Done)
            }
        }
    }

    fn wants(&self, value: &str, distance: Option<u64>) -> bool {
        let is_named = |wanted: &String| {
            let timed = distance.map(|distance| format!("{value} in {distance}"));
            timed
                .iter()
                .map(String::as_str)
                .chain([value])
                .any(|name| name.eq_ignore_ascii_case(wanted.trim()))
        };
        self.value.as_ref().is_none_or(is_named)
            && self.distance.is_none_or(|wanted| distance == Some(wanted))
    }
}
