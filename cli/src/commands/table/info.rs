//! `table info`: describes a tablebase or proof without checking it.

use crate::commands::flags::LimitFlags;
use crate::records::{self, Format};
use crate::status::{Result, Status};
use crate::text::{printable, shown};
use crate::{console, table_flag};
use bytesize::ByteSize;
use clap::Args;
use gamesearch::erased::{Header, SavedTable, Tally, ValueKind};
use gamesearch::{Limits, Meter, Reason};
use serde_json::json;
use std::path::{Path, PathBuf};

/// Say what a table or proof holds, without checking it
#[derive(Args)]
pub(super) struct Info {
    /// A table or a proof
    file: PathBuf,
    #[arg(long, default_value = "judge")]
    format: Format,
    #[command(flatten)]
    limits: LimitFlags,
}

pub(super) fn open(path: &Path, limits: &Limits) -> Result<SavedTable> {
    SavedTable::open(path, limits).map_err(|stop| table_flag::failure(path, &stop))
}

/// The lines that name a file's problem and options.
pub(super) fn about(header: &Header) -> String {
    let name =
        if header.problem.is_empty() { "none; made through the library" } else { &header.problem };
    let play = if header.is_misere { ", under misère play" } else { "" };
    let options: Vec<String> =
        header.options.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let options = if options.is_empty() { "none".to_owned() } else { options.join(" ") };
    format!("problem: {}{play}\noptions: {}", printable(name), printable(&options))
}

impl Info {
    pub(super) fn run(&self) -> Result<Status> {
        let limits = &self.limits.allowance().limits;
        let table = open(&self.file, limits)?;
        let census = match Meter::run(limits, |meter| table.census(meter)).into_outcome() {
            Ok(census) => census,
            Err(stop) if stop.reason() == Reason::Table => {
                return Err(table_flag::failure(&self.file, &stop));
            }
            Err(stop) => {
                console::note(format_args!("unknown: {}: {}", shown(&self.file), stop.reason()));
                return Ok(Status::Stopped);
            }
        };
        console::end_progress();
        let header = table.header();
        let role = if header.is_proof { "proof" } else { "table" };
        let values = match header.kind {
            ValueKind::Cost => "distances",
            ValueKind::Outcome => "outcomes",
            ValueKind::Score => "scores",
            ValueKind::Grundy => "Grundy values",
            ValueKind::Estimate => "estimates",
            ValueKind::Endgame(size) => &format!("scores of endgames up to size {size}"),
        };
        let row = |Tally { value, distance, states }: &Tally| {
            let value = records::number_or_text(value);
            records::fields(json!({ "value": value, "distance": distance, "states": states }))
        };
        let (bytes, states) = (table.bytes(), table.states());
        match self.format {
            Format::Csv => {
                console::print(&records::table(Format::Csv, census.iter().map(row).collect()))
            }
            Format::Json => console::say(json!({
                "problem": header.problem,
                "options": header.options.iter().map(|(name, value)| (name.clone(), json!(value))).collect::<records::Fields>(),
                "misere": header.is_misere,
                "kind": role,
                "values": values,
                "version": header.version,
                "bytes": bytes,
                "cases": table.case_count(),
                "states": states,
                "census": census.iter().map(row).collect::<Vec<_>>(),
            })),
            Format::Judge => {
                let bits = 8.0 * bytes as f64 / states.max(1) as f64;
                let mut text = format!(
                    "{}\nkind:    a {role} of {values}\nformat:  version {}\n",
                    about(header),
                    header.version
                );
                text += &format!(
                    "size:    {}, {bits:.1} bits a state\ncases:   {}\nstates:  {states}\n\n",
                    ByteSize(bytes),
                    table.case_count()
                );
                text += &format!("{:>14}  {:>8}  {:>12}\n", "value", "distance", "states");
                for Tally { value, distance, states } in &census {
                    let distance = distance.map_or("-".to_owned(), |distance| distance.to_string());
                    text += &format!("{value:>14}  {distance:>8}  {states:>12}\n");
                }
                console::print(&text);
            }
        }
        Ok(Status::Done)
    }
}
