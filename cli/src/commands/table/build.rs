//! `table build`: solves every reachable state, and saves a tablebase.

use super::claims::print_claims;
use crate::commands::context::Context;
use crate::commands::flags::{InputFlag, SearchFlags};
use crate::selection::Selection;
use crate::setup::Setup;
use crate::status::{Failure, Result, Status};
use crate::text::{counted, shown};
use crate::{console, files, source};
use clap::Args;
use gamesearch::erased::{self, Durability, Excerpt, build_table, write_parts};
use gamesearch::{Meter, Reason};
use std::path::PathBuf;

/// Solve every state that the input's starts can reach, and save the values
///
/// The values are those that the solver gives: distances, outcomes, scores or Grundy values.
/// The limits hold for the whole table.
#[derive(Args)]
pub(super) struct Build {
    #[command(flatten)]
    input: InputFlag,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Only these cases: one (5), a range (3-7), or every Nth from the Kth (2/8)
    #[arg(long, value_name = "CASES")]
    case: Option<Selection>,
    /// Solve all positions up to this size instead, for searches to look up
    ///
    /// The input gives only the rules. The problem says what a size is, and must offer endgames.
    #[arg(long, value_name = "SIZE")]
    endgames: Option<u32>,
    /// Print nodes, time and memory on stderr
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Build {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let input = self.input.or_stdin();
        let setup = self.search.setup(&context.problem_for(&[input])?)?;
        files::refuse_overwriting([&self.output], [input])?;
        files::ensure_writable(&self.output)?;
        source::with_input_text(input, &setup, |text| self.build(&setup, text))
    }

    fn build(&self, setup: &Setup, text: &str) -> Result<Status> {
        let name = source::name(self.input.or_stdin());
        let input = source::parse((&name, self.input.named()), text, setup)?;
        console::print_aside(&source::all_notes(&name, &input).collect::<String>());
        let picked = self.case.unwrap_or(Selection::ALL).indices(input.len(), &name)?;
        let cases: Vec<_> = picked.iter().map(|index| (index + 1, &*input[index].case)).collect();
        if cases.is_empty() {
            return Err(Failure::new(format!("{name} has no case to solve")));
        }
        let limits = &setup.allowance.limits;
        let report = Meter::run(limits, |meter| {
            let picked: Vec<_> = picked.iter().map(|index| &input[index]).collect();
            let excerpt = match setup.problem.excerpt(text, &input, &picked, limits) {
                // Unlike a proof, a table is not made to be handed on, so it may hold other cases.
                Err(stop) if stop.reason() == Reason::Table && picked.len() < input.len() => {
                    let all: Vec<_> = input.iter().collect();
                    let whole = setup.problem.excerpt(text, &input, &all, limits)?;
                    Excerpt { has_other_cases: true, ..whole }
                }
                excerpt => excerpt?,
            };
            Ok((
                excerpt,
                build_table(
                    &setup.problem,
                    &cases,
                    setup.solver,
                    setup.plain,
                    self.endgames,
                    meter,
                )?,
            ))
        });
        console::end_progress();
        if self.stats {
            console::print_aside(&console::describe_stats(&name, report.stats()));
        }
        let (excerpt, mut parts) = match report.into_outcome() {
            Ok(built) => built,
            Err(stop) if stop.reason() == Reason::Table => {
                return Err(Failure::new(format!(
                    "{name} can have no table: {}",
                    erased::cause(&stop)
                )));
            }
            Err(stop) => {
                console::note(format_args!("unknown: {name}: {stop}"));
                return Ok(Status::of_stop(stop.reason()));
            }
        };
        files::write(&self.output, Durability::PowerCut, &mut |out| {
            write_parts(out, &setup.problem, (setup.misere, false), &excerpt, &mut parts)
        })?;
        let mut claims: Vec<_> = parts.iter().flat_map(|part| &part.claims).collect();
        claims.sort_by_key(|claim| claim.case);
        print_claims(claims.into_iter().filter(|_| self.endgames.is_none()));
        let states = parts.iter().map(|part| part.states()).sum::<u64>();
        console::note(format_args!("{} holds {}", shown(&self.output), counted(states, "state")));
        if excerpt.has_other_cases {
            console::note(format_args!(
                "note: it holds all the text of {name}, as its cases cannot be read apart"
            ));
        }
        Ok(Status::Done)
    }
}
