//! Tries one input: the reference against a program, or against the problem's other solvers.

use super::program::{self, Ending};
use crate::judging::{judge_bytes, judges_output, solve_all, usual_comparison, without_mark};
use crate::setup::Setup;
use crate::source;
use crate::status::{Failure, Result, guarded};
use gamesearch::Limits;
use gamesearch::erased::{
    Detail, Expected, InputCase, Judgement, Position, Solution, Variant, cross_check, shows_a_fault,
};
use std::ffi::OsString;
use std::time::Duration;

const PROGRAM_TIME: Duration = Duration::from_secs(2);
const REFERENCE_TIME: Duration = Duration::from_secs(10);
/// The literal rules of most large cases are hopeless, so the other solvers get little time.
const RIVAL_TIME: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub(super) enum Symptom {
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

pub(super) struct Mismatch {
    pub(super) symptom: Symptom,
    pub(super) why: String,
    pub(super) expected: String,
    pub(super) output: String,
    pub(super) stderr: String,
}

impl Mismatch {
    fn new(symptom: Symptom, why: String) -> Self {
        Self { symptom, why, expected: String::new(), output: String::new(), stderr: String::new() }
    }
}

pub(super) enum Outcome {
    Passed,
    /// A limit stopped the reference.
    Unsettled,
    /// A limit stopped every solver but the reference.
    Unopposed,
    Failed(Mismatch),
}

pub(super) struct Trial<'a> {
    pub(super) setup: &'a Setup,
    /// The words of someone's command. With none, the problem's solvers are compared.
    pub(super) program: &'a [OsString],
    pub(super) time_limit: Option<Duration>,
}

impl Trial<'_> {
    /// Inputs run side by side, so each search gets one thread.
    fn limits(&self, usual_time: Duration) -> Limits {
        self.setup.allowance.limits.clone().threads(1).time(self.time_limit.unwrap_or(usual_time))
    }

    fn reference(&self) -> Variant {
        self.setup.problem.variant(self.setup.exact_solver(), self.setup.plain)
    }

    pub(super) fn run(&self, text: &str) -> Result<Outcome> {
        let cases = match source::parse(("the input", None), text, self.setup) {
            Err(Failure::Stopped(..)) => return Ok(Outcome::Unsettled),
            cases => cases?,
        };
        let reference = self.reference();
        let request = &mut reference.request(self.limits(REFERENCE_TIME), Detail::Value);
        let broken = |why: String| Ok(Outcome::Failed(Mismatch::new(Symptom::Reference, why)));
        match guarded(reference.solver, || solve_all(&cases, request, &self.setup.allowance.memory))
        {
            Err(panic) => broken(panic.to_string()),
            Ok(Err(stop)) if shows_a_fault(stop.reason()) => broken(stop.to_string()),
            Ok(Err(_)) => Ok(Outcome::Unsettled),
            Ok(Ok(expected)) if self.program.is_empty() => {
                Ok(self.against_solvers(&cases, &expected))
            }
            Ok(Ok(expected)) => self.against_program(text, &cases, &judges_output(&expected)),
        }
    }

    fn against_program(&self, text: &str, cases: &[InputCase], expected: &str) -> Result<Outcome> {
        let time = self.time_limit.unwrap_or(PROGRAM_TIME);
        let run = program::run(self.program, text, time, &self.setup.allowance.memory)?;
        let (symptom, why) = match run.ending {
            Ending::Stopped => return Ok(Outcome::Unsettled),
            Ending::TimedOut => (Symptom::TimeOut, format!("it was still running after {time:?}")),
            Ending::Flooded => (
                Symptom::Flood,
                format!("it wrote more than {}", bytesize::ByteSize(program::MOST_OUTPUT)),
            ),
            Ending::Exited(status) if !status.success() => {
                (Symptom::Crash, format!("it ended with {status}"))
            }
            Ending::Exited(_) => {
                let (output, comparison) =
                    (without_mark(&run.stdout), usual_comparison(self.setup));
                match guarded("judging", || {
                    judge_bytes(self.setup, cases, output, expected, comparison)
                }) {
                    Ok(Ok(Judgement::Accepted)) => return Ok(Outcome::Passed),
                    Ok(Ok(Judgement::Wrong(why))) => (Symptom::Wrong, why),
                    Ok(Ok(Judgement::JuryFailed(why))) => (Symptom::Reference, why),
                    Ok(Err(_)) => return Ok(Outcome::Unsettled),
                    Err(panic) => (Symptom::Reference, panic.to_string()),
                }
            }
        };
        let [output, stderr] = run.texts();
        Ok(Outcome::Failed(Mismatch {
            symptom,
            why,
            expected: expected.to_owned(),
            output,
            stderr,
        }))
    }

    fn against_solvers(&self, cases: &[InputCase], solutions: &[Solution]) -> Outcome {
        let reference = self.reference();
        let mut rivals = self.setup.problem.variants();
        rivals.retain(|&variant| variant != reference);
        let cases: Vec<&dyn Position> = cases.iter().map(|record| &*record.case).collect();
        let expected: Vec<Expected> = solutions.iter().map(Expected::from).collect();
        match cross_check(&cases, &expected, &rivals, &self.limits(RIVAL_TIME), Detail::Value) {
            Ok(agreement) if agreement.solutions.is_empty() => Outcome::Unopposed,
            Ok(_) => Outcome::Passed,
            Err(wrong) => Outcome::Failed(Mismatch {
                symptom: if wrong.panicked { Symptom::Crash } else { Symptom::Wrong },
                why: format!("{} against {reference}: {}", wrong.variant, wrong.why),
                expected: judges_output(solutions),
                output: judges_output(&wrong.found),
                stderr: String::new(),
            }),
        }
    }
}
