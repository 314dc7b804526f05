//! Compares a problem's solvers with known values, for the kit and for `solve stress`.
//!
//! Values are compared and not texts, which may differ with the solver and still be right.

use super::{Detail, ErasedProblem, Position, Request, Solution, catch_panic, shows_a_fault};
use crate::plugin::Value;
use crate::{Limits, Stop};
use std::fmt;

/// One way to run a problem: a solver, with its hooks or without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    /// The solver's name.
    pub solver: &'static str,
    /// Whether it ignores the hooks.
    pub plain: bool,
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.solver, if self.plain { " --plain" } else { "" })
    }
}

impl Variant {
    /// The request that runs it.
    pub fn request(self, limits: Limits, detail: Detail) -> Request<'static> {
        Request { solver: Some(self.solver), plain: self.plain, ..Request::new(limits, detail) }
    }
}

impl ErasedProblem {
    /// What really runs for this solver. `--plain` changes nothing for a formula.
    pub fn variant(&self, solver: &str, plain: bool) -> Variant {
        let solver = self.solver_for(solver, plain);
        Variant { solver: solver.name, plain: plain && solver.searches }
    }

    /// Every different way to run the solvers that the problem has chosen.
    pub fn variants(&self) -> Vec<Variant> {
        let mut variants = Vec::new();
        for solver in self.solvers.iter().filter(|solver| !solver.is_implicit) {
            variants.push(Variant { solver: solver.name, plain: false });
            if solver.searches {
                variants.push(Variant { solver: solver.name, plain: true });
            }
        }
        variants
    }
}

/// What is known of one case.
#[derive(Clone, Debug)]
pub struct Expected {
    /// The value of a puzzle, or of each start of a game for two.
    pub values: Vec<Value>,
    /// Whether it is proved that there is nothing better.
    pub optimal: bool,
}

impl From<&Solution> for Expected {
    fn from(solution: &Solution) -> Self {
        Self { values: solution.values.clone(), optimal: solution.optimal }
    }
}

impl Expected {
    /// Returns true if `found` is consistent with what is known.
    pub fn allows(&self, found: &Solution) -> bool {
        let agree = |(&own, &theirs): (&Value, &Value)| match (own, theirs) {
            (Value::Solved(own), Value::Solved(theirs)) => {
                (!self.optimal || own <= theirs) && (!found.optimal || theirs <= own)
            }
            _ => own.agrees_with(theirs),
        };
        self.values.len() == found.values.len() && self.values.iter().zip(&found.values).all(agree)
    }
}

/// The outcome of a cross-check in which no solver was wrong.
#[derive(Debug, Default)]
pub struct Agreement {
    /// For each variant that answered, its solution of each case.
    pub solutions: Vec<Vec<Solution>>,
    /// The variants that stopped, and why.
    pub stopped: Vec<(Variant, Stop)>,
}

/// A solver that is wrong.
#[derive(Debug)]
pub struct Disagreement {
    /// How it was run.
    pub variant: Variant,
    /// What is wrong.
    pub why: String,
    /// Whether it panicked.
    pub panicked: bool,
    /// Its solution of each case, if it gave any.
    pub found: Vec<Solution>,
}

/// Runs each of `variants` on all `cases`, and compares its values with those `expected`.
///
/// # Errors
///
/// The first variant that gives another value, panics, or finds moves that do not replay.
pub fn cross_check(
    cases: &[&dyn Position],
    expected: &[Expected],
    variants: &[Variant],
    limits: &Limits,
    detail: Detail,
) -> Result<Agreement, Disagreement> {
    let mut agreement = Agreement::default();
    for &variant in variants {
        let wrong = |why: String| Disagreement { variant, why, panicked: false, found: Vec::new() };
        let request = &mut variant.request(limits.clone(), detail);
        let solved: Result<Result<Vec<Solution>, Stop>, String> =
            catch_panic(|| cases.iter().map(|case| case.solve(request).into_outcome()).collect());
        match solved {
            Ok(Ok(found)) => match first_difference(expected, &found) {
                Some(why) => return Err(Disagreement { found, ..wrong(why) }),
                None => agreement.solutions.push(found),
            },
            Ok(Err(stop)) if shows_a_fault(stop.reason()) => {
                return Err(wrong(stop.to_string()));
            }
            Ok(Err(stop)) => agreement.stopped.push((variant, stop)),
            Err(panic) => {
                let why = format!("the plugin panicked: {panic}");
                return Err(Disagreement { panicked: true, ..wrong(why) });
            }
        }
    }
    Ok(agreement)
}

fn first_difference(expected: &[Expected], found: &[Solution]) -> Option<String> {
    let case = expected.iter().zip(found).position(|(known, found)| !known.allows(found))?;
    let spaced =
        |values: &[Value]| values.iter().map(Value::to_string).collect::<Vec<_>>().join(" ");
    let (wanted, got) = (spaced(&expected[case].values), spaced(&found[case].values));
    let place = if found.len() > 1 { format!("case {}: ", case + 1) } else { String::new() };
    Some(format!("{place}expected `{wanted}`, found `{got}`"))
}

impl Solution {
    /// Returns true if both can be right. One solver may give a score, and another only who wins.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        Expected::from(other).allows(self)
    }
}
