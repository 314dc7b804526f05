//! Picks one case of an input, and one start of a case.

use crate::console;
use crate::saved_table::Table;
use crate::selection::no_such_case;
use crate::setup::Setup;
use crate::source::{self, name_case};
use crate::status::{Failure, Result};
use crate::text::counted;
use gamesearch::erased::{InputCase, Position, TablePart};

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

/// [`pick_case`] of the input `text`, with the notes on that case printed.
pub(crate) fn pick_noted_case(
    name: &str,
    text: &str,
    setup: &Setup,
    case: Option<usize>,
) -> Result<Picked> {
    let (name, picked) = pick_case(name, source::parse(name, text, setup)?, case)?;
    for note in picked.remarks().notes() {
        console::note(format_args!("note: {name}: {note}"));
    }
    let part = |table: &Table| {
        let own_part = table.saved.own_part(text, &picked);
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
