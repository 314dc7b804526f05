//! The conformance kit: one call that checks a plugin's rules, hooks and solvers.
//!
//! It lists the literal game of each case, works out the true value of every state with a plain
//! loop, and holds each hook against that. Of a case that is too large it checks a late position.
//!
//! ```
//! # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
//! # use {game::*, gamesearch::Limits};
//! # use gamesearch::input::{InputError, Reader};
//! # use gamesearch::plugin::{Case, Problem, Solvers};
//! # impl Problem for Dial {
//! #     type State = Dial;
//! #     const NAME: &str = "dial";
//! #     fn read(input: &mut Reader) -> Result<Case<Dial>, InputError> {
//! #         Ok(Case::new((), Dial(input.number("the mark", 0..=99)?)))
//! #     }
//! #     fn solvers() -> Solvers<Self> { Solvers::puzzle().bfs().iddfs() }
//! # }
//! gamesearch::testing::check::<Dial>(&["28", "55"])?;
//! # Ok::<(), gamesearch::testing::Fault>(())
//! ```

pub(crate) mod abilities;
pub(crate) mod exam;
pub(crate) mod games;
pub(crate) mod puzzles;
mod rules;

use crate::host::{Detail, Host, Position, Request, Typed, TypedPosition};
use crate::plugin::{Case, Plugin, Problem, Value};
use crate::solver::line::legal;
use crate::{GameState, Limits, Moves, Random};
use exam::{Exam, Flaw};
use std::fmt;

const GENERATED_CASES: u64 = 24;
const SOLVER_NODES: u64 = 2_000_000;

/// What [`check`] found wrong. Both `Display` and `Debug` show the hook, a state and the input.
#[derive(Clone, PartialEq, Eq)]
pub struct Fault {
    hook: &'static str,
    report: String,
}

impl Fault {
    /// The name of the method at fault, such as `lower_bound`.
    pub fn hook(&self) -> &'static str {
        self.hook
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is at fault: {}", self.hook, self.report)
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Fault {}

/// Checks a problem on `inputs`, on its sample, and on small generated cases if it has a generator.
///
/// It fails if no case is small enough to check: about 20,000 states.
pub fn check<P: Problem>(inputs: &[&str]) -> Result<(), Fault> {
    let (host, problem) = (Host::from(Plugin::without_kit::<P>()), Typed::<P>::new());
    let generated: Vec<String> = (0..GENERATED_CASES)
        .filter_map(|index| host.generate(0, index, 1 + index as u32))
        .collect();
    let unreadable = |hook, input: &str, error| Fault {
        hook,
        report: format!("{error}\nin the input\n{input}"),
    };
    for input in &generated {
        host.validate(input).map_err(|error| unreadable("generate", input, error))?;
    }
    let sample = Some(P::SAMPLE).filter(|sample| !sample.is_empty());
    let mut checked = 0;
    for input in generated.iter().map(String::as_str).chain(sample).chain(inputs.iter().copied()) {
        for case in Case::read_all::<P>(input).map_err(|error| unreadable("read", input, error))? {
            let case = problem.position(case, 1);
            checked += usize::from(check_case(&problem, &case).map_err(
                |Flaw { hook, message, state }| Fault {
                    hook,
                    report: format!(
                        "{message}\nin the state\n{}\nof the input\n{input}",
                        P::draw(&case.rules, &state)
                    ),
                },
            )?);
        }
    }
    let report =
        "no case is small enough to check: pass one with fewer than 20,000 states".to_owned();
    if checked > 0 { Ok(()) } else { Err(Fault { hook: "SAMPLE", report }) }
}

/// Checks the case, or else the first small position on a random walk. False if there is none.
fn check_case<P: Problem>(
    problem: &Typed<P>,
    case: &TypedPosition<P>,
) -> Result<bool, Flaw<P::State>> {
    let (rules, random) = (&*case.rules, &mut Random::new(0));
    let mut starts = case.starts.clone();
    for round in 0..8 {
        if starts.iter().any(|start| P::is_vast(rules, start)) {
            break;
        }
        rules::repeatable(rules, &starts[0])?;
        if let Some(exam) = Exam::new(rules, &starts, problem.0.horizon(rules)) {
            rules::check::<P>(&exam)?;
            problem.0.checks.iter().try_for_each(|check| check(&exam))?;
            solvers_agree(problem, &case.at(starts[0].clone()))?;
            return Ok(true);
        }
        for _ in 0..2 + 2 * round {
            let mut moves = Moves::new();
            if let moves @ [_, ..] = legal(&starts[0], rules, &mut moves) {
                starts = vec![starts[0].apply(rules, moves[random.index(moves.len())])];
            }
        }
    }
    Ok(false)
}

/// Every exact solver, with hooks and without, must give the same result.
fn solvers_agree<P: Problem>(
    problem: &Typed<P>,
    case: &TypedPosition<P>,
) -> Result<(), Flaw<P::State>> {
    let mut answers: Vec<(String, Value)> = Vec::new();
    for plain in [true, false] {
        for solver in problem.0.list.iter().filter(|solver| solver.exact) {
            let limits = Limits::new().threads(1).nodes(SOLVER_NODES);
            let request = &mut Request {
                solver: Some(solver.name),
                plain,
                ..Request::new(limits, Detail::Moves)
            };
            let name = format!("{}{}", solver.name, if plain { " --plain" } else { "" });
            let flaw = |message| Flaw { hook: "solvers", message, state: case.starts[0].clone() };
            let value = match case.solve(request).into_outcome() {
                Ok(solution) => solution.value,
                Err(stop) if stop.reason() == crate::Reason::UnsoundHook => {
                    return Err(flaw(format!("{name}: {stop}")));
                }
                Err(_) => continue,
            };
            let comparable =
                |other: Value| std::mem::discriminant(&other) == std::mem::discriminant(&value);
            let differs = |&&(_, other): &&(String, Value)| {
                other.result() != value.result() || (comparable(other) && other != value)
            };
            if let Some((other, theirs)) = answers.iter().find(differs) {
                return Err(flaw(format!("{name} gives {value:?}, but {other} gives {theirs:?}")));
            }
            answers.push((name, value));
        }
    }
    Ok(())
}
