//! `list`, `describe` and `completions`: what this program can do.

use super::context::Context;
use crate::console;
use crate::records::{self, Format};
use crate::status::{Result, Status};
use clap::Args;
use clap::builder::PossibleValuesParser;
use gamesearch::erased::ErasedProblem;
use gamesearch::plugin::OptionSpec;
use serde_json::json;

/// List the problems
#[derive(Args)]
pub(crate) struct List {
    #[arg(long, default_value = "judge")]
    format: Format,
}

impl List {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        list(context.problems, self.format)
    }
}

/// Show a problem's rules, input format, limits, solvers, options and sample
#[derive(Args)]
pub(crate) struct Describe {
    name: Option<String>,
    #[arg(long, default_value = "judge")]
    format: Format,
}

impl Describe {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        describe(&context.problem_named(self.name.as_deref().or(context.name))?, self.format)
    }
}

/// Print shell completions
#[derive(Args)]
pub(crate) struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let names = PossibleValuesParser::new(context.problems.iter().map(|problem| problem.name));
        let command = (context.command_line)(context.problems);
        let mut command = command.mut_arg("problem", |flag| flag.value_parser(names));
        let program = command.get_name().to_owned();
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, program, &mut script);
        console::print(&String::from_utf8_lossy(&script));
        Ok(Status::Done)
    }
}

fn summary(problem: &ErasedProblem) -> &str {
    problem.about.lines().next().unwrap_or_default()
}

/// The names of the problem's own solvers, or of those that every puzzle has automatically.
fn solvers(problem: &ErasedProblem, implicit: bool) -> Vec<&str> {
    let solvers = problem.solvers.iter().filter(|solver| solver.is_implicit == implicit);
    solvers.map(|solver| solver.name).collect()
}

fn option_record(spec: &OptionSpec) -> serde_json::Value {
    json!({ "name": spec.name(), "default": spec.default_value(), "values": spec.values(), "help": spec.help() })
}

fn list(problems: &[ErasedProblem], format: Format) -> Result<Status> {
    let width = problems.iter().map(|problem| problem.name.len()).max().unwrap_or(0);
    let line = |problem: &ErasedProblem| {
        format!("{:width$}  {}", problem.name, summary(problem)).trim_end().to_owned() + "\n"
    };
    let record = |problem: &ErasedProblem| {
        records::fields(
            json!({ "problem": problem.name, "summary": summary(problem), "solvers": solvers(problem, false) }),
        )
    };
    console::print(&match format {
        Format::Judge => problems.iter().map(line).collect(),
        _ => records::table(format, problems.iter().map(record).collect()),
    });
    Ok(Status::Done)
}

fn describe(problem: &ErasedProblem, format: Format) -> Result<Status> {
    let (mut solvers, implicit) = (solvers(problem, false), solvers(problem, true));
    if format != Format::Judge {
        let record = json!({
            "problem": problem.name,
            "about": problem.about,
            "solvers": solvers,
            "sample": problem.sample,
            "options": problem.option_specs.iter().map(option_record).collect::<Vec<_>>(),
            "any_plan_solvers": implicit,
        });
        console::print(&records::table(format, vec![records::fields(record)]));
        return Ok(Status::Done);
    }
    let default = format!("{} (default)", solvers[0]);
    solvers[0] = &default;
    let separator = if problem.about.is_empty() { "" } else { ": " };
    console::say(format_args!("{}{separator}{}\n", problem.name, problem.about.trim_end()));
    console::say(format_args!("Solvers: {}", solvers.join(", ")));
    if !implicit.is_empty() {
        console::say(format_args!("For any plan: {}", implicit.join(", ")));
    }
    console::say(format_args!("Largest input: {}", bytesize::ByteSize(problem.most_bytes)));
    if !problem.option_specs.is_empty() {
        console::say("\nOptions, for --option NAME=VALUE:");
    }
    for spec in problem.option_specs {
        let default = spec.default_value();
        let values =
            spec.values().map_or(default.clone(), |values| format!("{values} (default {default})"));
        console::say(format_args!("  {}={values}\n      {}", spec.name(), spec.help()));
    }
    if !problem.sample.is_empty() {
        console::say(format_args!("\nSample input:\n{}", problem.sample.trim_end_matches('\n')));
    }
    Ok(Status::Done)
}
