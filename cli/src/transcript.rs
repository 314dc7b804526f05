//! What `--moves` prints and `replay` reads: the answer, and below it the moves.

use crate::status::{self, guarded};
use gamesearch::Stop;
use gamesearch::erased::{
    Claimed, Detail, ErasedProblem, PlayState, Position, Solution, read_claim,
};

/// The moves of `text`, if the problem does not write them a line each.
pub(crate) fn split(
    problem: &ErasedProblem,
    from: &dyn Position,
    text: &str,
) -> status::Result<Option<Vec<String>>> {
    guarded(problem.name, || from.split_moves(text, &problem.options))
}

/// Returns true if an answer ends in its own plan, one move a line, which need not be repeated.
pub(crate) fn ends_in_its_moves(case: &dyn Position, solution: &Solution) -> bool {
    let answer = answer_of(solution);
    let is_plan = |first: usize| {
        let mut steps = answer[first..].iter().zip(&solution.moves);
        let end = steps.try_fold(case.at_start(solution.start), |position, (line, wanted)| {
            position.play(line).filter(|(name, _)| name == wanted).map(|(_, next)| next)
        });
        end.is_some()
    };
    matches!(read_claim(case, &solution.text), Some(Claimed::Plan(_)))
        && answer.len().checked_sub(solution.moves.len()).is_some_and(is_plan)
}

/// How many of the first `lines` are the answer to `case`, and not moves from `start`.
pub(crate) fn answer_lines(
    case: &dyn Position,
    start: &dyn Position,
    lines: &[&str],
    solve: impl FnOnce(Detail) -> Result<Solution, Stop>,
) -> Result<usize, Stop> {
    let Some((first, rest)) = lines.split_first() else { return Ok(0) };
    let play = |lines: &[&str]| {
        lines.iter().try_fold(start.at_start(0), |position, line| Some(position.play(line)?.1))
    };
    let cost_of = |lines: &[&str]| {
        play(lines).filter(|end| end.play_state() == PlayState::Solved).map(|end| end.spent())
    };
    let solves = |lines: &[&str]| cost_of(lines).is_some();
    // A plan below its own cost needs no search, which might give another answer or none.
    let heading = usize::from(first.parse::<u64>().is_err() && start.play(first).is_none());
    if let Some(cost) = lines.get(heading).and_then(|line| line.parse().ok())
        && cost_of(&lines[heading + 1..]) == Some(cost)
        && !solves(lines)
    {
        return Ok(heading + 1);
    }
    if start.play(first).is_none() {
        let solution = solve(Detail::Value)?;
        let answer = answer_of(&solution);
        let is_heading = |line: &&&str| answer.contains(line) && start.play(line).is_none();
        return Ok(match lines.strip_prefix(&answer[..]) {
            Some([_, ..]) => answer.len(),
            // The answer may end in a plan, and another program's answer in a different plan.
            _ => lines.iter().take_while(is_heading).count(),
        });
    }
    // A number can be both an answer and a move. Then it is the answer above the solver's own
    // moves, or above a solution that it would spoil.
    let may_be_best =
        |end: Box<dyn Position>| rest.len() < 2 || end.play_state() != PlayState::Open;
    if first.parse::<i128>().is_err() || !play(rest).is_some_and(may_be_best) {
        return Ok(0);
    }
    let solution = solve(Detail::Moves)?;
    let answer = answer_of(&solution);
    Ok(match lines.strip_prefix(&answer[..]) {
        Some([]) if ends_in_its_moves(case, &solution) => answer.len() - solution.moves.len(),
        Some(moves) if *moves == solution.moves || (solves(moves) && !solves(lines)) => {
            answer.len()
        }
        _ => 0,
    })
}

fn answer_of(solution: &Solution) -> Vec<&str> {
    solution.text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}
