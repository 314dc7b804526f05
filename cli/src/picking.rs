//! Picks one case of an input, and one start of a case.

use crate::console;
use crate::selection::no_such_case;
use crate::setup::Setup;
use crate::source::{self, name_case};
use crate::status::{Failure, Result};
use crate::table_flag::Table;
use crate::text::counted;
use gamesearch::erased::{InputCase, Position, TablePart};
use std::path::Path;

/// The case numbered `case`, or else the first, and its name.
pub(crate) fn pick_case(
    name: &str,
    mut cases: Vec<InputCase>,
    case: Option<usize>,
) -> Result<(String, InputCase)> {
    let (count, number) = (cases.len(), case.unwrap_or(1));
    if !(1..=count).contains(&number) {
        return Err(no_such_case(number, count, name));
    }
    if case.is_none() && count > 1 {
        console::note(format_args!("note: this is case 1 of {count}; choose another with --case"));
    }
    Ok((name_case(name, &cases, number - 1), cases.swap_remove(number - 1)))
}

/// A case to play, with the part of `--table` that serves it.
pub(crate) struct Picked {
    pub(crate) case: Box<dyn Position>,
    pub(crate) table: Option<TablePart>,
}

/// [`pick_case`] of the input `text`, with the notes on that case printed. An input with no `path`
/// is the problem's sample.
pub(crate) fn pick_noted_case(
    path: Option<&Path>,
    text: &str,
    setup: &Setup,
    case: Option<usize>,
) -> Result<Picked> {
    let name = path.map_or_else(|| "the sample".to_owned(), source::name);
    let cases = source::parse((&name, path), text, setup)?;
    let own_parts =
        setup.table.as_ref().map(|table| table.in_use.own_parts(&setup.problem, text, &cases));
    let (name, picked) = pick_case(&name, cases, case)?;
    for note in picked.remarks().notes() {
        console::note(format_args!("note: {name}: {note}"));
    }
    let part = |table: &Table| {
        let own_part = own_parts.and_then(|parts| parts[case.unwrap_or(1) - 1]);
        table.part_for(&*picked.case, own_part).map_err(|stop| table.refusal(&name, &stop))
    };
    Ok(Picked { table: setup.table.as_ref().map_or(Ok(None), part)?, case: picked.case })
}

/// The start numbered `start`, from 1.
pub(crate) fn pick_start(case: &dyn Position, start: usize) -> Result<Box<dyn Position>> {
    if !(1..=case.starts()).contains(&start) {
        return Err(Failure::new(format!(
            "there is no start {start}: the case has {}",
            counted(case.starts(), "start")
        )));
    }
    Ok(case.at_start(start - 1))
}
