//! `table verify`: checks a tablebase or proof against the rules.

use super::claims::print_claims;
use super::info::{about, open};
use crate::commands::context::Context;
use crate::commands::flags::LimitFlags;
use crate::status::{Failure, Result, Status};
use crate::text::{counted, printable, shown};
use crate::{console, table_flag};
use clap::Args;
use gamesearch::erased::{self, ErasedProblem, Header, Mode, SavedTable, Verified};
use gamesearch::{Meter, Reason};
use std::path::{Path, PathBuf};

/// Check a table or proof against the rules alone, and say what it proves
///
/// Exit status: 0 sound, 1 not sound, 2 unreadable, 3 a limit stopped the check.
#[derive(Args)]
pub(super) struct Verify {
    /// A table or a proof
    file: PathBuf,
    /// Print nodes, time and memory on stderr
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Verify {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let limits = &self.limits.allowance().limits;
        let (table, name) = (open(&self.file, limits)?, shown(&self.file));
        let problem = problem_of(&self.file, table.header(), context)?;
        let report = Meter::run(limits, |meter| table.verify(&problem, meter));
        console::end_progress();
        if self.stats {
            console::print_aside(&console::describe_stats(&name, report.stats()));
        }
        match report.into_outcome() {
            Ok(verified) => {
                let input = table.input().map_err(|stop| table_flag::failure(&self.file, &stop))?;
                print_findings(&table, &input, &verified);
                Ok(Status::Done)
            }
            Err(stop) if stop.reason() == Reason::FalseTable => {
                console::say(format_args!("not sound: {}", printable(&erased::cause(&stop))));
                Ok(Status::Differs)
            }
            Err(stop) if stop.reason() == Reason::Table => {
                Err(table_flag::failure(&self.file, &stop))
            }
            Err(stop) => {
                console::note(format_args!("unknown: {name}: {}", stop.reason()));
                Ok(Status::Stopped)
            }
        }
    }
}

/// The problem that a file names, with its options and its way of play.
pub(super) fn problem_of(
    file: &Path,
    header: &Header,
    context: &Context<'_>,
) -> Result<ErasedProblem> {
    find_problem(header, context)
        .map_err(|why| Failure::new(format!("{}: {}", shown(file), printable(&why))))
}

fn find_problem(header: &Header, context: &Context<'_>) -> Result<ErasedProblem, String> {
    let name = &header.problem;
    if name.is_empty() {
        return Err("a program made it through the library, so only `Table::verify` and `Table::iter` can read its states"
            .to_owned());
    }
    if context.name.is_some_and(|wanted| !wanted.eq_ignore_ascii_case(name)) {
        return Err(format!("its problem is `{name}`, so leave out --problem"));
    }
    if !context.options.is_empty() {
        return Err("it has its own options, so leave out --option".to_owned());
    }
    let problem = context.problems.iter().find(|problem| problem.name == name);
    let problem = problem
        .ok_or_else(|| format!("its problem is `{name}`, which this program does not have"))?;
    let problem = problem.with_options(&header.settings())?;
    if header.is_misere {
        problem.in_mode(Mode::Misere).ok_or(format!("`{name}` has no misère play"))
    } else {
        Ok(problem)
    }
}

fn print_findings(table: &SavedTable, input: &str, verified: &Verified) {
    console::say(format_args!("{}\ninput:", about(table.header())));
    let mut text = String::new();
    for line in input.lines() {
        text.extend([format!("    {}", printable(&line.replace('\t', " "))).trim_end(), "\n"]);
        if text.len() > 1 << 16 {
            console::print(&std::mem::take(&mut text));
        }
    }
    console::print(&text);
    print_claims(verified.claims.iter());
    let (states, whole) = (counted(table.states(), "state"), verified.is_whole);
    let is_endgame = table.header().kind.endgame_size().is_some();
    let extent = if whole && !is_endgame { ", which is all that play can reach," } else { "," };
    console::say(format_args!("sound: {states}{extent} checked against the rules"));
    if verified.has_old_reading {
        console::say(
            "relied on: the reading of this input by release 0.2; today it stands for other cases, \
            and these answers are not theirs",
        );
    }
    if is_endgame {
        console::say("relied on: `banked`, that a score is the lead plus the score of the rest");
    }
    if verified.relies_on_canonical {
        console::say("relied on: `canonical`, that the states which it merges play alike");
    }
    if verified.relies_on_same_rules {
        console::say("relied on: the problem's word that some cases have the same rules");
    }
}
