//! Tries one input: the reference against a program, or against the problem's other solvers.

use super::program::{self, Ending};
use crate::commands::check::reference;
use crate::setup::Setup;
use crate::status::{Result, guarded};
use crate::{args, source};
use gamesearch::host::{self, Detail, Judgement, Position, Request, judge};
use gamesearch::{Reason, Stop};
use std::ffi::OsString;
use std::time::Duration;

const PROGRAM_TIME: Duration = Duration::from_secs(2);
const REFERENCE_TIME: Duration = Duration::from_secs(10);
/// The literal rules of most large cases are hopeless, so the other solvers get little time.
const RIVAL_TIME: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub(super) enum Kind {
    #[error("Wrong answer")]
    Wrong,
    #[error("The reference is wrong")]
    Reference,
    #[error("Crash")]
    Crash,
    #[error("Time-out")]
    TimeOut,
    #[error("Too much output")]
    Flood,
}

pub(super) struct Fault {
    pub(super) kind: Kind,
    pub(super) why: String,
    pub(super) expected: String,
    pub(super) output: String,
    pub(super) stderr: String,
}

pub(super) enum Outcome {
    Passed,
    /// A limit stopped the reference.
    Unsettled,
    /// A limit stopped every solver but the reference.
    Unopposed,
    Failed(Fault),
}

pub(super) struct Trial<'a> {
    setup: &'a Setup,
    program: &'a [OsString],
    time_limit: Option<Duration>,
}

impl<'a> Trial<'a> {
    pub(super) fn new(setup: &'a Setup, args: &'a args::Stress) -> Self {
        Self { setup, program: &args.program, time_limit: args.search.limits.time_limit }
    }

    fn answer(
        &self,
        cases: &[&dyn Position],
        mut request: Request<'_>,
        time: Duration,
    ) -> Result<Result<String, Stop>> {
        request.limits = request.limits.threads(1).time(self.time_limit.unwrap_or(time));
        guarded(request.solver.unwrap_or_default(), || reference(cases, &mut request))
    }

    pub(super) fn run(&self, text: &str) -> Result<Outcome> {
        let input = source::parse("the input", text, self.setup)?;
        let cases: Vec<&dyn Position> = input.cases.iter().map(|(case, _)| &**case).collect();
        let Ok(expected) =
            self.answer(&cases, self.setup.exact_request(Detail::Value), REFERENCE_TIME)?
        else {
            return Ok(Outcome::Unsettled);
        };
        if self.program.is_empty() {
            self.against_solvers(&cases, &expected)
        } else {
            self.against_program(text, &cases, &expected)
        }
    }

    fn against_program(
        &self,
        text: &str,
        cases: &[&dyn Position],
        expected: &str,
    ) -> Result<Outcome> {
        let time = self.time_limit.unwrap_or(PROGRAM_TIME);
        let run = program::run(self.program, text, time)?;
        let (output, stderr) = (
            String::from_utf8_lossy(&run.stdout).into_owned(),
            String::from_utf8_lossy(&run.stderr).into_owned(),
        );
        let fault = match run.ending {
            Ending::Cancelled => return Ok(Outcome::Unsettled),
            Ending::TimedOut => {
                Some((Kind::TimeOut, format!("it was still running after {time:?}")))
            }
            Ending::Flooded => Some((
                Kind::Flood,
                format!("it wrote more than {}", bytesize::ByteSize(program::MOST_OUTPUT)),
            )),
            Ending::Exited(status) if !status.success() => {
                Some((Kind::Crash, format!("it ended with {status}")))
            }
            Ending::Exited(_) => match host::decode(run.stdout, &self.setup.allowance.memory) {
                Ok(output) => difference(cases, &output, expected),
                Err(junk) => Some((Kind::Wrong, junk.to_string())),
            },
        };
        Ok(fault.map_or(Outcome::Passed, |(kind, why)| {
            Outcome::Failed(Fault { kind, why, expected: expected.to_owned(), output, stderr })
        }))
    }

    fn against_solvers(&self, cases: &[&dyn Position], expected: &str) -> Result<Outcome> {
        let own = self.setup.exact_request(Detail::Value);
        let solvers = self
            .setup
            .host
            .solvers
            .iter()
            .flat_map(|solver| [(solver.name, false), (solver.name, true)]);
        let mut outcome = Outcome::Unopposed;
        for (name, plain) in
            solvers.filter(|&(name, plain)| (Some(name), plain) != (own.solver, own.plain))
        {
            let request =
                Request { solver: Some(name), plain, ..self.setup.request(Detail::Value) };
            let (output, fault) = match self.answer(cases, request, RIVAL_TIME) {
                Ok(Ok(output)) => (output.clone(), difference(cases, &output, expected)),
                Ok(Err(stop)) if stop.reason() == Reason::UnsoundHook => {
                    (String::new(), Some((Kind::Wrong, stop.to_string())))
                }
                Ok(Err(_)) => continue,
                Err(panic) => (String::new(), Some((Kind::Crash, panic.to_string()))),
            };
            if let Some((kind, why)) = fault {
                let why = format!(
                    "{name}{} against {}: {why}",
                    if plain { " --plain" } else { "" },
                    own.solver.unwrap_or_default()
                );
                return Ok(Outcome::Failed(Fault {
                    kind,
                    why,
                    expected: expected.to_owned(),
                    output,
                    stderr: String::new(),
                }));
            }
            outcome = Outcome::Passed;
        }
        Ok(outcome)
    }
}

fn difference(cases: &[&dyn Position], output: &str, expected: &str) -> Option<(Kind, String)> {
    match judge(cases, output, expected) {
        Judgement::Accepted => None,
        Judgement::Wrong(why) => Some((Kind::Wrong, why)),
        Judgement::JuryFailed(why) => Some((Kind::Reference, why)),
    }
}
