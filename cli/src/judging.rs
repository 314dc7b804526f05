//! Judges a contestant's output as a judge system would: as bytes, with no normalising.

use crate::setup::Setup;
use gamesearch::erased::{
    self, Comparison, InputCase, Judgement, LetterCase, Request, Solution, judge,
};
use gamesearch::{MemoryBudget, Reason, Stop};

/// How outputs of this problem are compared if no flag says otherwise.
pub(crate) fn usual_comparison(setup: &Setup) -> Comparison {
    let case = if setup.problem.ignores_case { LetterCase::Ignored } else { LetterCase::Usual };
    Comparison { case, minds_spacing: false }
}

/// An output without the UTF-8 byte order mark that testlib skips.
pub(crate) fn without_mark(output: &[u8]) -> &[u8] {
    output.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(output)
}

pub(crate) fn judge_bytes(
    setup: &Setup,
    cases: &[InputCase],
    output: &[u8],
    jury: &str,
    comparison: Comparison,
) -> Result<Judgement, Reason> {
    match str::from_utf8(output) {
        Ok(text) if !text.contains('\0') => {
            judge(cases, text, jury, comparison, &setup.allowance.limits)
        }
        _ => Ok(Judgement::Wrong("the output is binary, or is not in UTF-8".to_owned())),
    }
}

/// The solution of every case. Each has the limits to itself, but all must fit in `memory`.
pub(crate) fn solve_all(
    cases: &[InputCase],
    request: &mut Request<'_>,
    memory: &MemoryBudget,
) -> Result<Vec<Solution>, Stop> {
    let mut solutions = Vec::new();
    for (number, record) in (1_usize..).zip(cases) {
        solutions.push(record.case.solve(request).into_outcome()?);
        // A small search ends before it looks at the size of the process.
        if number.is_multiple_of(1024) && !erased::has_room(memory, 0) {
            return Err(Reason::Memory.into());
        }
    }
    Ok(solutions)
}

pub(crate) fn judges_output(solutions: &[Solution]) -> String {
    solutions.iter().flat_map(|solution| [&solution.text, "\n"]).collect()
}
